#include "support/samples.hpp"

#include <lazuli/fft.hpp>

#include <algorithm>
#include <complex>
#include <numbers>
#include <vector>

using lz::_, lz::slice, lz::shape, lz::axes, lz::index_t;
using c128 = lz::complex<double>;

namespace {

c128 turn(index_t numerator, index_t denominator) {
  return cuda::std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(numerator % denominator) /
                                   static_cast<double>(denominator));
}

// The operand and what lies around the destination must stay as they are.
template <class T, class In, class E, class Expected>
void check_against(test::dice& roll, const In& in, const E& e, const Expected& expected) {
  test::sample<T, 3, typename decltype(in.view)::space_type> out(roll, e.shape(), false);
  out.view = e;
  test::for_each_index(e.shape(),
                       [&](const shape<3>& at) { out(at) = lz::detail::convert<T>(expected(at)); });
  REQUIRE(allclose(lz::to_host(out.storage), lz::to_host(out.memory), 0, 1e-9));
  REQUIRE(lz::to_vector(in.storage) == in.memory);
}

} // namespace

LAZULI_PORTABLE_TEST("transforms of random layouts, against their sums") {
  test::dice roll(1);
  for (int trial = 0; trial < 60; ++trial) {
    INFO("trial " << trial);
    const shape<3> extents = test::random_shape<3>(roll, 300);
    const auto axis = static_cast<int>(roll.between(0, 2));
    const index_t n = roll.one_in(2) ? extents[axis] : roll.between(1, 2 * extents[axis]);
    const test::sample<c128, 3, Space> z(roll, extents);
    const test::sample<double, 3, Space> x(roll, extents);
    const auto sum_of = [&](const auto& in, shape<3> at, index_t sign, index_t terms, auto weight) {
      const index_t k = at[axis];
      c128 sum = 0;
      for (at[axis] = 0; at[axis] < std::min(terms, extents[axis]); ++at[axis]) {
        sum += weight(at[axis]) * in(at)*turn(sign * k * at[axis], n);
      }
      return sum;
    };
    const auto once = [](index_t /*i*/) { return 1.0; };
    const auto mirrored = [&](index_t i) { return i == 0 || 2 * i == n ? 1.0 : 2.0; };
    const auto points = static_cast<double>(n);
    check_against<c128>(roll, z, fft(z.view, n, axis),
                        [&](const shape<3>& at) { return sum_of(z, at, -1, n, once); });
    check_against<c128>(roll, z, ifft(z.view, n, axis),
                        [&](const shape<3>& at) { return sum_of(z, at, 1, n, once) / points; });
    check_against<c128>(roll, x, rfft(x.view, n, axis),
                        [&](const shape<3>& at) { return sum_of(x, at, -1, n, once); });
    check_against<double>(roll, z, irfft(z.view, n, axis), [&](const shape<3>& at) {
      return sum_of(z, at, 1, n / 2 + 1, mirrored) / points;
    });

    const int other = (axis + 1) % 3;
    check_against<c128>(roll, z, fftn(z.view, axes(axis, other)), [&](const shape<3>& k) {
      c128 sum = 0;
      shape<3> at = k;
      for (at[axis] = 0; at[axis] < extents[axis]; ++at[axis]) {
        for (at[other] = 0; at[other] < extents[other]; ++at[other]) {
          sum += z(at) * turn(-k[axis] * at[axis], extents[axis]) *
                 turn(-k[other] * at[other], extents[other]);
        }
      }
      return sum;
    });
  }
}

LAZULI_PORTABLE_TEST(
    "transforms in float find one frequency, also at lengths with a large factor") {
  for (const index_t n : {64, 53, 106, 67, 173, 1009}) {
    CAPTURE(n);
    const auto k = lz::arange(n);
    const lz::array<float, 1, Space> wave =
        cos(2 * std::numbers::pi / static_cast<double>(n) * (3 * k % n));
    lz::array<lz::complex<float>, 1, Space> half_of = rfft(wave, _, 0, lz::fft_norm::forward);
    CHECK(allclose(half_of, (k(slice(n / 2 + 1)) == 3) * 0.5, 0, 1e-6));
    imag(half_of)(slice(1)) = 1e30F; // which a real signal cannot have
    const auto before = lz::to_vector(half_of);
    CHECK(allclose(irfft(half_of, n, 0, lz::fft_norm::forward), wave, 0, 1e-5));
    CHECK(lz::to_vector(half_of) == before);
    CHECK(allclose(ifft(eval(fft(wave))), wave, 0, 1e-5));
  }
}

LAZULI_PORTABLE_TEST("a transform of an array is one call") {
  const lz::array<c128, 2, Space> z(shape{8, 6}, lz::pitched);
  lz::array<c128, 2, Space> out(8, 6);
  for (const lz::plan& steps :
       {explain(out, fft(z)), explain(out, fft(out, _, 0)), explain(out, fftn(z)),
        explain(out(_, slice(4)), rfft(lz::eval(real(z))))}) {
    CHECK(steps.kernels == 1);
    CHECK(steps.temporaries == 0);
  }
  CHECK(explain(out, ifft(z * z)).kernels == 2);
  CHECK(explain(out, ifft(z * z)).temporaries == 0);
}

LAZULI_PORTABLE_TEST("a transform may overlap its operand, and stand in an expression") {
  lz::array<c128, 1, Space> z = lz::random::normal(lz::random::key{1}, 4097);
  const auto wanted = lz::eval(fft(z(slice(1, _))));
  z(slice(-1)) = fft(z(slice(1, _)));
  CHECK(allclose(z(slice(-1)), wanted));
  const auto before = z;
  z = fft(z);
  z = ifft(z);
  CHECK(allclose(z, before));

  const lz::array<int, 1, Space> a{1, 2, 3};
  CHECK(allclose(irfft(rfft(a, 5) * rfft(a, 5), 5), lz::array<double, 1, Space>{1, 4, 10, 12, 9}));
  CHECK(lz::eval(fft(lz::array<float, 2, Space>(0, 4))).shape() == shape{0, 4});
  LAZULI_CHECK_THROWS(fft(a, 0), lz::value_error, "fft: cannot transform 0 points");
  LAZULI_CHECK_THROWS(irfft(a(slice(1))), lz::value_error, "irfft: cannot transform 0 points");
  LAZULI_CHECK_THROWS(fft(a, _, 1), lz::index_error, "fft: axis 1");
  LAZULI_CHECK_THROWS(fftn(a, axes(0, -1)), lz::value_error, "repeated");
  LAZULI_CHECK_THROWS(rfftn(a, shape{2, 2}), lz::index_error, "rfftn: axis -2");
  LAZULI_CHECK_THROWS(lz::fftfreq(0), lz::value_error, "no frequencies for 0 points");
}

TEST_CASE("a cache drops what has gone unused the longest") {
  lz::detail::recently_used<int, int> cache(2);
  int made = 0;
  std::vector<int> found;
  for (const int key : {1, 2, 1, 3, 1, 2}) {
    found.push_back(cache.find(key, [&] { return ++made; }));
  }
  CHECK(found == std::vector{1, 2, 1, 3, 1, 4});
  CHECK(cache.size() == 2);
}
