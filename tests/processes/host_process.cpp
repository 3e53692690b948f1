// What a program may do to its own process.
#include "support/spaces.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>

#ifdef _OPENMP
#include <omp.h>
#endif

TEST_CASE("a child of fork runs large statements") {
#ifdef _OPENMP
  omp_set_num_threads(4);
#endif
  constexpr int count = 1 << 20;
  lz::host_array<int> a = lz::ones<int>(count);
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    a += 1;
    _exit(sum(a).item() == lz::index_t{2} * count && extract(a, a).size() == count ? 0 : 1);
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(status == 0);
}

TEMPLATE_TEST_CASE("valid data raises no floating-point exception", "", float, double) {
  constexpr int trapped = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
  for (const int count : {1, 5, 33, 1000}) {
    const lz::host_array<TestType> x = lz::linspace<TestType>(0.25, 0.75, count);
    lz::host_array<TestType> y;
    const auto raised_by = [&](const auto& e) {
      std::feclearexcept(trapped);
      y = e + x;
      return std::fetestexcept(trapped);
    };
    CHECK(raised_by(log(x) + log2(x) + log1p(x) + 1 / sqrt(x)) == 0);
    CHECK(raised_by(acosh(x + 1) + atanh(x) + asin(x) + atan2(x, x) + hypot(x, x) + cbrt(x)) == 0);
    CHECK(raised_by(log(exp(x) - 1) / sin(x)) == 0);
    CHECK(raised_by(sum(log(x)) + min(1 / x) + stddev(x) + vector_norm(x) + cumsum(log(x))) == 0);
    CHECK(raised_by(pad(log(x(lz::slice(1, lz::_))), {{1, 0}}) + log(flip(x))) == 0);
  }
}
