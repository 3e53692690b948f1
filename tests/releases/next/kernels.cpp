// A device statement without nvcc, its source, the counts of kernels, and a lazy_scope.
#include "../5b2c40a/check.hpp"

#include <lazuli/core.hpp>

int main() {
  const lz::kernel_counts before = lz::kernel_statistics();
  check(before.compiled == 0 && before.from_disk == 0 && before.launched == 0);
  if (lz::device_count() > 0) {
    lz::device_array<float> a{1, 2};
    check(!lz::explain(a, a * a).steps.at(0).source.empty());
    a = a * a;
    check(lz::to_vector(a) == std::vector<float>{1, 4} && lz::kernel_statistics().launched == 1);
    const lz::lazy_scope lazy;
    a += 1;
    a *= 2;
    check(lz::explain(lazy).kernels == 1);
    lazy.flush();
    check(lz::to_vector(a) == std::vector<float>{4, 10});
  }
}
