// The target lazuli::linalg.
#include "check.hpp"

#include <lazuli/linalg.hpp>

int main() {
  const lz::host_array<float, 2> a{{1, 2}, {3, 4}};
  lz::host_array<float, 2> c = lz::matmul(a, a);
  c = 2 * matmul(transpose(a), a) - c;
  check(has(c, {13, 18, 13, 18}) && has(matmul(a, a[0]), {5, 11}));
}
