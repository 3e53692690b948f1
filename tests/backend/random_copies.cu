#include "support/copies.hpp"

#include <cstdint>
#include <map>
#include <string>

using lz::shape;

namespace {

// Counts how often `explain` named each method.
struct copying {
  bool waits = true;
  mutable std::map<std::string, int> methods;

  template <class To, class From>
  bool operator()(const To& to, const From& from) const {
    const lz::plan steps = explain(to, lz::copy(from));
    CHECK(steps.copies <= 1);
    CHECK(steps.kernels <= 2);
    for (const lz::plan::step& step : steps.steps) {
      ++methods[std::string(step.method)];
    }
    if (waits) {
      to = lz::copy(from);
    } else {
      copy_async(to, from).synchronize();
    }
    return true;
  }
};

template <class T, class Space, class... Options>
lz::array<T, 1, Space> memory(Options... options) {
  return lz::array<T, 1, Space>(shape{1}, options...);
}

} // namespace

TEST_CASE("copies between random layouts (host)", "[host]") {
  test::check_random_copies<3>({1, 300, 4000}, memory<int, lz::host>(), memory<int, lz::host>(),
                               copying{});
}

#ifdef __CUDACC__
namespace {

template <class T, int Rank>
void check_directions(const test::trials& given, copying& copy) {
  const auto there = [] { return memory<T, lz::device>(); };
  for (const bool waits : {true, false}) {
    copy.waits = waits;
    for (const auto& here : {memory<T, lz::host>(), memory<T, lz::host>(lz::pinned)}) {
      test::check_random_copies<Rank>(given, there(), here, copy);
      test::check_random_copies<Rank>(given, here, there(), copy);
    }
  }
  test::check_random_copies<Rank>(given, there(), there(), copy);
}

} // namespace

TEST_CASE("copies between random layouts, in every direction (device)", "[device]") {
  test::need_gpu();
  copying copy;
  check_directions<int, 2>({1, 150, 30000}, copy);
  check_directions<std::uint8_t, 3>({2, 150, 30000}, copy);
  check_directions<double, 5>({3, 150, 30000}, copy);
  for (const char* method : {"cudaMemcpyAsync", "cudaMemcpy2DAsync", "cudaMemcpy3DAsync",
                             "memcpy through pinned buffers", "temporary"}) {
    INFO(method);
    CHECK(copy.methods[method] > 20);
  }
}

TEST_CASE("copies of several chunks between random layouts (device)", "[device]") {
  test::need_gpu();
  copying copy;
  check_directions<double, 5>({4, 9, 3000000}, copy);
  CHECK(copy.methods["memcpy through pinned buffers"] > 10);
}

// CUDA's calls for two devices also take one device twice, so this needs no second.
TEST_CASE("the route between two devices copies random layouts (device)", "[device]") {
  test::need_gpu();
  using namespace lz::detail;
  const auto as_if_two = [](const auto& to, const auto& from) {
    operand ends[2];
    operand* next = ends;
    node_of(to).lower(next);
    node_of(from).lower(next);
    const copy_end here{true, to.device()};
    copier::run({make_nest(to.shape(), {ends, next}),
                 here,
                 here,
                 copy_kernel(node_of(to), node_of(from)),
                 {},
                 /*between_devices*/ true});
    return true;
  };
  test::check_random_copies<3>({5, 400, 30000}, memory<std::uint8_t, lz::device>(),
                               memory<std::uint8_t, lz::device>(), as_if_two);
}

TEST_CASE("pitched copies have no limit on rows or planes (device)", "[device]") {
  test::need_gpu();
  const lz::slice wide(256);
  for (const shape<3>& extents : {shape{70000, 3, 260}, shape{3, 70000, 260}}) {
    lz::host_array<int, 3> here(extents, lz::pinned);
    lz::device_array<int, 3> there = lz::zeros<int>(extents);
    here = lz::indices(extents, 0) + lz::indices(extents, 1);
    const lz::slice most(-1);
    CHECK(explain(there(most, most, wide), lz::copy(here(most, most, wide))).steps.at(0).method ==
          "cudaMemcpy3DAsync");
    there(most, most, wide) = lz::copy(here(most, most, wide));
    CHECK(there(-2, -2, 255).item() == 69999);
    CHECK(count_nonzero(there).item() == (69999L * 2 - 1) * 256);
  }
}

TEST_CASE("a pageable copy may exceed 2^32 bytes (device)", "[device][huge]") {
  test::need_gpu();
  constexpr lz::index_t size = (lz::index_t{1} << 32) + 5;
  lz::device_array<std::uint8_t> there = lz::arange(size) % 251;
  const auto here = to_host(there);
  CHECK(here(-1) == (size - 1) % 251);
  there = 0;
  there = lz::copy(here);
  CHECK(all(there == lz::arange(size) % 251).item());
}
#endif
