// Finds the voltages in a ring of unit resistors by conjugate gradients on a sparse matrix. One
// ampere enters halfway round, and one more resistor grounds node 0. The two halves of the ring are
// in parallel, so the voltage where it enters is 1 + n / 4.
#include "either_space.hpp"

#include <lazuli/sparse.hpp>

#include <utility>
#include <vector>

namespace {

// Each resistor adds to four elements. The matrix adds up the triplets for one element.
template <class Space>
lz::csr_matrix<double, Space> conductances(int n) {
  std::vector<int> rows{0};
  std::vector<int> columns{0};
  std::vector<double> values{1};
  for (int from = 0; from < n; ++from) {
    const int to = (from + 1) % n;
    rows.insert(rows.end(), {from, to, from, to});
    columns.insert(columns.end(), {from, to, to, from});
    values.insert(values.end(), {1, 1, -1, -1});
  }
  return {{n, n}, lz::copy(rows), lz::copy(columns), lz::copy(values)};
}

} // namespace

int main(int argc, char** argv) {
  return run_example(argc, argv, []<class Space>(Space) -> answer {
    constexpr int n = 1000;
    const auto a = conductances<Space>(n);
    lz::array<double, 1, Space> r = lz::arange(n) == n / 2;
    lz::array<double, 1, Space> x = zeros_like(r);
    lz::array<double, 1, Space> p = r;
    lz::array<double, 1, Space> q;
    for (double rr = 1; rr > 1e-20;) {
      q = matmul(a, p);
      const double step = rr / dot(p, q).item();
      x += step * p;
      r -= step * q;
      const double before = std::exchange(rr, dot(r, r).item());
      p = r + rr / before * p;
    }
    return {"voltage", lz::item(x(n / 2)), 1 + n / 4.0, 1e-6};
  });
}
