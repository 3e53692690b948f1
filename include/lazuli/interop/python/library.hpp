// The Python libraries whose arrays can be recognised and made.
#pragma once

#include <lazuli/interop/python/protocols.hpp>

#include <array>
#include <cstdint>
#include <string_view>

namespace lazuli {
namespace python {

/// Whose array a result becomes. `none` stands for a `lazuli.Array`, which any of them can take.
enum class library : std::uint8_t { none, numpy, torch, cupy, jax, numba };

} // namespace python

namespace detail {

struct library_facts {
  python::library name;
  std::string_view prefix; // of the modules that define its arrays
  const char* module;
  const char* importer;
  bool holds_host;
  bool holds_device;
};

inline constexpr std::array<library_facts, 5> libraries{{
    {python::library::numpy, "numpy", "numpy", "from_dlpack", true, false},
    {python::library::torch, "torch", "torch", "from_dlpack", true, true},
    {python::library::cupy, "cupy", "cupy", "from_dlpack", false, true},
    {python::library::jax, "jax", "jax.dlpack", "from_dlpack", true, true},
    {python::library::numba, "numba", "numba.cuda", "as_cuda_array", false, true},
}};

// The last base class that has a library decides, since a subclass may be anyone's.
inline python::library library_of(nb::handle array) {
  python::library found = python::library::none;
  for (const nb::handle type : nb::borrow<nb::tuple>(array.type().attr("__mro__"))) {
    const nb::str module(type.attr("__module__"));
    std::string_view package = module.c_str();
    package = package.substr(0, package.find('.'));
    for (const library_facts& each : libraries) {
      const bool is_its =
          package == each.prefix || (each.name == python::library::jax && package == "jaxlib");
      found = is_its ? each.name : found;
    }
  }
  return found;
}

// Null for `none`, and if the library has no arrays in that space.
inline const library_facts* facts_of(python::library name, bool on_device) {
  for (const library_facts& each : libraries) {
    if (each.name == name && (on_device ? each.holds_device : each.holds_host)) {
      return &each;
    }
  }
  return nullptr;
}

} // namespace detail
} // namespace lazuli
