// Turns a view into an array of a Python library.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/interop/loan.hpp>
#include <lazuli/interop/python/array.hpp>
#include <lazuli/interop/python/library.hpp>

#include <cstddef>

namespace lazuli {
namespace detail {

// PyTorch has no negative strides. One that is never taken loses its sign.
inline void fit_strides_to_torch(any_view& elements) {
  for (std::size_t axis = 0; axis < max_rank; ++axis) {
    if (elements.strides[axis] < 0 && elements.extents[axis] > 1) {
      throw nb::value_error("a PyTorch tensor cannot have negative strides; return lz::eval(v)");
    }
    elements.strides[axis] = magnitude(elements.strides[axis]);
  }
}

inline nb::object as_array_of(python::library library, any_view elements) {
  if (library == python::library::none) {
    return python_array::make(elements);
  }
  const library_facts* facts = facts_of(library, elements.on_device());
  if (facts == nullptr) {
    throw nb::value_error(("that library cannot hold an " + elements.kind.text()).c_str());
  }
  if (library == python::library::torch) {
    fit_strides_to_torch(elements);
  }
  if (library == python::library::jax) { // which writes nothing, and takes nothing read-only
    elements.kind.writable = true;
  }
  return nb::module_::import_(facts->module).attr(facts->importer)(python_array::make(elements));
}

// For a result that no argument chooses a library for.
inline nb::object as_default_array(const any_view& elements) {
  if (!elements.on_device() && elements.kind.type.code != kDLBfloat) {
    try {
      return as_array_of(python::library::numpy, elements);
    } catch (const nb::python_error& failure) {
      if (!failure.matches(PyExc_ImportError)) {
        throw;
      }
    }
  }
  return python_array::make(elements);
}

} // namespace detail

namespace python {

/// An array of that library, which shares the elements and keeps them alive. The GIL must be held.
template <array_or_view E>
[[nodiscard]] nanobind::object cast(E&& v, library to) {
  return detail::as_array_of(to, detail::any_view::of(v));
}

} // namespace python
} // namespace lazuli
