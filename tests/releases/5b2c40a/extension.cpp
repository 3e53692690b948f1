// The target lazuli::python. test_extension.py calls it.
#include <lazuli/python.hpp>

namespace lz = lazuli;
using lz::python::library;

NB_MODULE(extension, m) {
  lz::python::translate_errors();
  nanobind::enum_<library>(m, "Library")
      .value("none", library::none)
      .value("numpy", library::numpy)
      .value("torch", library::torch)
      .value("cupy", library::cupy)
      .value("jax", library::jax)
      .value("numba", library::numba);
  m.def("add", [](const lz::host_view<float>& y, const lz::host_view<const float>& x) {
    y += x;
    return y;
  });
  m.def("count", [](library of) { return lz::python::cast(lz::host_array<int>{0, 1, 2}, of); });
}
