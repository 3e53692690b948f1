// nanobind's casters: a view may be an argument, and a view or an array a result.
#pragma once

#include <lazuli/array/array.hpp>
#include <lazuli/array/expression.hpp>
#include <lazuli/array/view.hpp>
#include <lazuli/interop/python/call.hpp>
#include <lazuli/interop/python/export.hpp>
#include <lazuli/interop/python/import.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

namespace lazuli::detail {

// How signatures show it, in the form of nanobind's own arrays.
template <class T, int Rank, class Space>
constexpr auto python_name() {
  using nb::detail::const_name;
  constexpr array_kind of = array_kind::of_view<T, Rank, Space>();
  constexpr int code = of.type.code;
  constexpr auto letters =
      const_name<code == kDLInt>("int", "") + const_name<code == kDLUInt>("uint", "") +
      const_name<code == kDLFloat>("float", "") + const_name<code == kDLBfloat>("bfloat", "") +
      const_name<code == kDLComplex>("complex", "");
  return const_name("ndarray[dtype=") +
         const_name<code == kDLBool>(const_name("bool"), letters + const_name<8 * sizeof(T)>()) +
         const_name(", ndim=") + const_name<static_cast<std::size_t>(Rank)>() +
         const_name<of.space == kDLCPU>(", device='cpu'", ", device='cuda'") +
         const_name<of.writable>("]", ", writable=False]");
}

// Within a catch block: why an array could not be shared.
inline std::string why_not_shared(nb::handle array) {
  const std::string what =
      text_from({"an object of type ", nb::inst_name(array).c_str(), " that cannot be shared: "});
  try {
    throw;
  } catch (const nb::python_error& raised) {
    return what + nb::str(raised.value()).c_str();
  } catch (const nb::cast_error&) {
    return what + "its description of itself is malformed";
  } catch (const std::exception& thrown) {
    return what + thrown.what();
  }
}

template <class T, int Rank, class Space>
struct result_caster {
  static constexpr auto Name = python_name<T, Rank, Space>(); // NOLINT(*-identifier-naming)

  template <class E>
  static nb::handle from_cpp(E&& result, nb::rv_policy /*policy*/,
                             nb::detail::cleanup_list* temporaries) noexcept {
    try {
      const any_view elements = any_view::of(result);
      const python_call* call = python_call::find(temporaries);
      const python::library library =
          call == nullptr ? python::library::none : call->library_for(elements.on_device());
      const bool chosen = library != python::library::none && library != python::library::numpy;
      return (chosen ? as_array_of(library, elements) : as_default_array(elements)).release();
    } catch (nb::python_error& raised) {
      raised.restore();
    } catch (const std::exception& thrown) {
      PyErr_SetString(PyExc_ValueError, thrown.what());
    }
    return {};
  }
};

// If a caster merely fails, nanobind's error names no element type, rank or device of what was
// given. So on the last try this one succeeds, and throws when it is asked for the view.
template <class T, int Rank, class Space>
class view_caster : public result_caster<T, Rank, Space> {
public:
  using Value = view<T, Rank, Space>;

  template <class U>
  using Cast = nb::detail::movable_cast_t<U>;

  // NOLINTNEXTLINE(bugprone-exception-escape): only if there is no memory for a message
  bool from_python(nb::handle array, std::uint32_t flags,
                   nb::detail::cleanup_list* temporaries) noexcept {
    python_call alone;
    python_call& call = temporaries == nullptr ? alone : python_call::of(*temporaries);
    const bool last = call.is_last_try((flags & nb::detail::cast_flags::convert) != 0);
    refusal_.clear();
    try {
      if (!take(array, call)) {
        return false;
      }
    } catch (const std::exception&) {
      refusal_ = wanted.refusal(why_not_shared(array));
    }
    refusal_ = refusal_.empty() ? refusal_ : call.add_refusal(refusal_);
    return refusal_.empty() || last;
  }

  // The casters of containers, which may not throw, ask this first.
  template <class U>
  [[nodiscard]] bool can_cast() const noexcept {
    return refusal_.empty();
  }

  explicit operator Value*() { return &checked(); }
  explicit operator Value&() { return checked(); }
  explicit operator Value&&() { return std::move(checked()); }

private:
  static constexpr array_kind wanted = array_kind::of_view<T, Rank, Space>();

  // False if it is no array at all.
  bool take(nb::handle array, python_call& call) {
    std::optional<python_offer> given = ask_for_elements(array);
    if (given && !wanted.accepts(given->elements.kind())) {
      refusal_ = wanted.refusal(given->elements.kind());
    } else if (given) {
      value_.rebind(detail::accept<T, Rank, Space>(std::move(given->elements)));
      if constexpr (std::same_as<Space, device>) {
        call.borrow(internals::of(value_).storage, given->stream);
      }
      call.note(given->library);
    }
    return given.has_value();
  }

  Value& checked() {
    if (!refusal_.empty()) {
      throw nb::type_error(refusal_.c_str());
    }
    return value_;
  }

  Value value_;
  std::string refusal_;
};

template <class Result, class T, int Rank, class Space>
struct only_result_caster : result_caster<T, Rank, Space> {
  using Value = Result;

  template <class U>
  using Cast = Result;

  bool from_python(nb::handle /*array*/, std::uint32_t /*flags*/,
                   nb::detail::cleanup_list* /*temporaries*/) noexcept {
    static_assert(never<Result>, "lazuli: take an array from Python as a view, which copies "
                                 "nothing: lz::device_view or lz::host_view");
    return false;
  }

  explicit operator Result();
};

} // namespace lazuli::detail

namespace nanobind::detail {

template <class T, int Rank, class Space>
struct type_caster<lazuli::view<T, Rank, Space>> : lazuli::detail::view_caster<T, Rank, Space> {};

template <class T, int Rank, class Space>
struct type_caster<lazuli::array<T, Rank, Space>>
    : lazuli::detail::only_result_caster<lazuli::array<T, Rank, Space>, T, Rank, Space> {};

template <class T, class Node>
struct type_caster<lazuli::reshaped<T, Node>>
    : lazuli::detail::only_result_caster<lazuli::reshaped<T, Node>, T, Node::rank,
                                         typename Node::space> {};

template <class Node>
struct type_caster<lazuli::expression<Node>> {
  static_assert(lazuli::detail::never<Node>,
                "lazuli: an expression cannot go to Python; return lz::eval(e)");
};

} // namespace nanobind::detail
