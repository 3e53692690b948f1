// `lazuli.Array`: the Python object that offers elements by each protocol.
#pragma once

#include <lazuli/interop/dlpack.hpp>
#include <lazuli/interop/loan.hpp>
#include <lazuli/interop/python/protocols.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace lazuli::detail {

// Extensions share the Python type by this name, so the tag changes whenever the layout does.
class [[gnu::abi_tag("v1")]] python_array {
public:
  explicit python_array(const any_view& elements) : lent_(elements) {}

  static nb::object make(const any_view& elements) {
    if (!nb::type<python_array>().is_valid()) {
      define_type();
    }
    return nb::cast(new python_array(elements), nb::rv_policy::take_ownership);
  }

private:
  static void define_type() {
    using nb::arg;
    using self = python_array&;
    nb::class_<python_array> type(nb::borrow(PyImport_AddModule("_lazuli")), "Array",
                                  "Elements that C++ shares, for from_dlpack or asarray.");
    type.attr("__module__") = "lazuli";
    type.def("__dlpack__", &python_array::capsule, nb::kw_only(), arg("stream") = nb::none(),
             arg("max_version") = nb::none(), arg("dl_device") = nb::none(),
             arg("copy") = nb::none())
        .def("__dlpack_device__", &python_array::device)
        .def_prop_ro("__array_interface__", [](self a) { return a.description(false); })
        .def_prop_ro("__cuda_array_interface__", [](self a) { return a.description(true); })
        .def_prop_ro("shape", [](self a) { return a.tuple_of(a.lent_.elements.extents, 1); })
        .def("__repr__", [](self a) {
          return nb::str(("<lazuli.Array: " + a.lent_.elements.kind.text() + ">").c_str());
        });
  }

  [[nodiscard]] nb::tuple device() const {
    return nb::make_tuple(static_cast<int>(lent_.elements.kind.space), lent_.elements.device_id);
  }

  [[nodiscard]] nb::tuple tuple_of(const std::array<index_t, max_rank>& values,
                                   index_t unit) const {
    nb::list all;
    std::for_each_n(values.begin(), lent_.elements.kind.rank,
                    [&](index_t value) { all.append(value * unit); });
    return nb::tuple(all);
  }

  // The legacy stream is named, since any other might not outlive the object.
  nb::dict description(bool for_device) {
    const any_view& all = lent_.elements;
    if (all.on_device() != for_device) {
      throw nb::attribute_error(("this is an " + all.kind.text()).c_str());
    }
    lent_.hand_to(cudaStreamLegacy);
    lent_.expect_any_stream();
    const bool empty = std::count(all.extents.begin(), all.extents.begin() + all.kind.rank, 0) > 0;
    nb::dict entries;
    entries["version"] = 3;
    entries["shape"] = tuple_of(all.extents, 1);
    entries["strides"] = tuple_of(all.strides, all.kind.type.bits / 8);
    entries["typestr"] = nb::str(typestr_of(all.kind.type).c_str());
    entries["data"] = nb::make_tuple(
        empty && for_device ? 0 : reinterpret_cast<std::uintptr_t>(all.first), !all.kind.writable);
    if (for_device) {
      entries["stream"] = number_of(cudaStreamLegacy);
    }
    return entries;
  }

  [[nodiscard]] nb::object capsule(nb::handle stream, nb::handle max_version, nb::handle wanted,
                                   nb::handle copy) const {
    if (copy.is(Py_True) || !(wanted.is_none() || device().equal(wanted))) {
      throw nb::buffer_error("a lazuli.Array is shared where it is, and never copied");
    }
    if (!max_version.is_none() && nb::cast<int>(max_version[0]) >= DLPACK_MAJOR_VERSION) {
      return capsule_of<DLManagedTensorVersioned>(stream);
    }
    if (!lent_.elements.kind.writable) {
      throw nb::buffer_error("the array is read-only, which DLPack before 1.0 cannot say");
    }
    return capsule_of<DLManagedTensor>(stream);
  }

  template <dlpack_tensor Managed>
  [[nodiscard]] nb::object capsule_of(nb::handle stream) const {
    auto* managed = detail::lend<Managed>(lent_.elements, [&](loan& lent) {
      if (cudaStream_t consumers = stream_from(stream);
          lent.elements.on_device() && number_of(consumers) == no_wait) {
        lent.expect_any_stream();
      } else {
        lent.hand_to(consumers);
      }
    });
    PyObject* made = PyCapsule_New(managed, capsule_name<Managed>, [](PyObject* unused) {
      if (PyCapsule_IsValid(unused, capsule_name<Managed>) != 0) {
        const nb::error_scope pending;
        auto* tensor = static_cast<Managed*>(PyCapsule_GetPointer(unused, capsule_name<Managed>));
        tensor->deleter(tensor);
      }
    });
    if (made == nullptr) {
      managed->deleter(managed);
      throw nb::python_error();
    }
    return nb::steal(made);
  }

  loan lent_;
};

} // namespace lazuli::detail
