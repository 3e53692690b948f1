// LAZULI_LOG=stale.
#include "support/scratch.hpp"
#include "support/spaces.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <string>

using lz::_;
using lz::slice;

namespace {

const int is_on = setenv("LAZULI_LOG", "kernels,stale", 1); // NOLINT(concurrency-mt-unsafe)

template <class Work>
std::string stderr_of(const Work& work) {
  const int before = dup(STDERR_FILENO);
  const int file = memfd_create("stderr", 0);
  dup2(file, STDERR_FILENO);
  work();
  dup2(before, STDERR_FILENO);
  std::string text(static_cast<std::size_t>(lseek(file, 0, SEEK_END)), ' ');
  REQUIRE(pread(file, text.data(), text.size(), 0) == std::ssize(text));
  close(file);
  close(before);
  return text;
}

template <class Work>
auto lines_from(const Work& work) {
  return std::ranges::count(stderr_of(work), '\n');
}

template <class E>
auto lines_for(const E& e) {
  return lines_from([&] { static_cast<void>(eval(e)); });
}

} // namespace

LAZULI_TEST("a value that is read too late is logged once, with the remedy") {
  lz::array<double, 2, Space> c = lz::ones(3, 4);
  lz::array<double, 2, Space> d = lz::ones(3, 4);
  const auto k = 1 / (3 - c(_, 1) * c(_, 1));
  CHECK(lines_from([&] { c(_, 1) *= k; }) == 0);
  const std::string log = stderr_of([&] { d(_, 1) *= k; });
  CHECK(std::ranges::count(log, '\n') == 1);
  CHECK_THAT(log, Catch::Matchers::ContainsSubstring("lz::eval"));
}

LAZULI_TEST("only a write to the very elements that are read makes an expression stale") {
  lz::array<int, 2, Space> a = lz::zeros<int>(4, 6);
  const auto even = a(_, slice(0, _, 2));
  a = 1; // a view is not an expression
  const auto e = even + 1;
  for (int round = 0; round < 100; ++round) {
    a(round % 4, slice(1, _, 2)) = round;
  }
  CHECK(lines_for(e) == 0);
  a(3, 4, lz::ellipsis) = 5;
  for (int round = 0; round < 100; ++round) {
    a(round % 4, slice(1, _, 2)) = round;
  }
  CHECK(lines_for(e) == 1);
  CHECK(lines_for(e(slice(3))) == 0);
  CHECK(lines_for(e(3)) == 1);
  CHECK(lines_for(even + 1) == 0);
  CHECK(lines_from([&] { static_cast<void>(explain(even, e)); }) == 0);

  const auto old = a + 1;
  a = lz::zeros<int>(2, 2); // into new storage
  CHECK(lines_for(old) == 0);
}

LAZULI_TEST("every kind of write and of evaluation is seen") {
  lz::array<int, 1, Space> a{1, 2, 3};
  lz::array<int, 1, Space> b{1, 2, 3};
  const auto stale_after = [&](const auto& write) {
    const auto e = a + 1;
    write();
    return lines_for(e) == 1;
  };
  CHECK(stale_after([&] { a = lz::copy(test::list<int>{4, 5, 6}); }));
  CHECK(stale_after([&] { lz::tie(b, a) = lz::fuse(a, b); }));
  CHECK(stale_after([&] { put(a, 0, 7); }));
  CHECK(stale_after([&] { a = cumsum(b); }));
  CHECK(stale_after([&] { lz::view_as<char>(a)(slice(5, 6)) = 0; }));

  const auto e = a + 1;
  const auto joined = concat(0, a, b);
  const auto copied = lz::copy(a);
  a = 0;
  std::ostringstream text;
  CHECK(lines_for(joined) == 1);
  CHECK(lines_from([&] { b = copied; }) == 1);
  CHECK(lines_from([&] { lz::tie(b) = lz::fuse(e); }) == 1);
  CHECK(lines_from([&] { put(b, lz::arange(3), e); }) == 1);
  CHECK(lines_from([&] { static_cast<void>(sum(e).item()); }) == 1);
  CHECK(lines_from([&] { static_cast<void>(lz::to_vector(e)); }) == 1);
  CHECK(lines_from([&] { static_cast<void>(extract(e, e)); }) == 1);
  CHECK(lines_from([&] { static_cast<void>(histogram(e, 2, 0, 1)); }) == 1);
  CHECK(lines_from([&] { text << e; }) == 1);
  CHECK(lines_from([&] { lz::save(test::scratch_folder() / "e.npy", e); }) == 1);
}

LAZULI_TEST("the library's own steps log nothing") {
  lz::array<int, 2, Space> a{{3, 1}, {2, 1}};
  CHECK(stderr_of([&] {
          a += transpose(a);
          a = sort(a, 0);
          static_cast<void>(unique(a));
          static_cast<void>(nonzero(a));
          reshape(transpose(a), 4) = reshape(a, 4) + 1;
        }).empty());
}

#ifdef __CUDACC__
TEST_CASE("the launch of a graph is a write", "[device]") {
  test::need_gpu();
  lz::device_array<int> a{1, 2};
  const auto graph = lz::graph::capture([&] { a(slice(1)) = 0; });
  const auto e = a + 1;
  CHECK(lines_for(e) == 0);
  graph.launch();
  CHECK(lines_for(e) == 1);
  CHECK(lines_for(e(slice(1, 2))) == 0);
}
#endif

TEST_CASE("LAZULI_LOG refuses a word that it does not know", "[host]") {
  CHECK_FALSE(lz::detail::parse_log_topics(nullptr).stale);
  CHECK_FALSE(lz::detail::parse_log_topics("kernels").stale);
  CHECK(lz::detail::parse_log_topics("stale,").stale);
  LAZULI_CHECK_THROWS(lz::detail::parse_log_topics("stale,stal"), lz::value_error, "not 'stal'");
}
