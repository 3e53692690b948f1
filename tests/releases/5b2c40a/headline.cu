// The release's first example, which is built by the command in its README.
#include <lazuli/lazuli.hpp>

namespace lz = lazuli;

namespace {

template <class Space>
bool gives_five() {
  const lz::array<float, 1, Space> a = lz::copy(std::vector<float>{3, 4});
  const lz::array<float, 1, Space> x = lz::zeros<float>(2);
  lz::array<float, 1, Space> c;
  c = a * cos(x) + sin(x);
  return sqrt(sum(c * c)).item() == 5;
}

} // namespace

int main() {
  return gives_five<lz::host>() && (lz::device_count() == 0 || gives_five<lz::device>()) ? 0 : 1;
}
