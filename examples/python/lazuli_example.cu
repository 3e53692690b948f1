// After `pip install examples/python`:
//   lazuli_example.softmax(torch.rand(3, 4, device="cuda"))  # a tensor on the GPU
//   lazuli_example.softmax(numpy.ones((3, 4), "float32"))    # a NumPy array
#include <lazuli/lazuli.hpp>
#include <lazuli/python.hpp>

namespace lz = lazuli;
using nanobind::arg;

namespace {

template <class Space>
lz::array<float, 2, Space> softmax(const lz::view<const float, 2, Space>& x) {
  const auto e = exp(x - max(x, 1, lz::keepdims));
  return e / sum(e, 1, lz::keepdims);
}

template <class Space>
void add_scaled(const lz::view<float, 1, Space>& y, const lz::view<const float, 1, Space>& x,
                float scale) {
  y += scale * x;
}

template <class Space>
void define_for(nanobind::module_& m) {
  m.def("softmax", softmax<Space>, arg("x"), "The softmax of each row.");
  m.def("add_scaled", add_scaled<Space>, arg("y"), arg("x"), arg("scale"), "y += scale * x.");
}

} // namespace

NB_MODULE(lazuli_example, m) {
  lz::python::translate_errors();
  define_for<lz::host>(m);
  define_for<lz::device>(m);
}
