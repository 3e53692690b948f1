// One rank fails, and every rank throws. Afterwards all go on.
#include "interop/mpi/world.hpp"

#include <cstddef>
#include <memory_resource>
#include <string>

using lz::index_t, lz::shape;

namespace {

// The rank that fails gets its own `Error`, and the others an `mpi_error` with its message.
template <class Error, class Action>
void check_all_throw(int failing, const std::string& text, const Action& action) {
  if (test::ring().own == failing) {
    LAZULI_CHECK_THROWS(action(), Error, text);
  } else {
    LAZULI_CHECK_THROWS(action(), lz::mpi_error,
                        "rank " + std::to_string(failing) + " failed: " + text);
  }
}

} // namespace

LAZULI_PORTABLE_TEST("a failure on one rank reaches the others") {
  const test::ring world;
  const int last = world.count - 1;
  const lz::array<int, 1, Space> a{1, 2};
  check_all_throw<lz::shape_error>(last, "cannot", [&] {
    mpi::collectively(world.comm,
                      [&] { static_cast<void>(a + lz::ones<int>(world.own == last ? 3 : 2)); });
  });

  const auto picked = take(a, lz::full(shape{2}, world.own == last ? 7 : 0));
  check_all_throw<lz::index_error>(last, "index 7", [&] { return mpi::sum(picked, world.comm); });
  check_all_throw<lz::index_error>(last, "index 7", [&] { return mpi::min(picked, world.comm); });
  check_all_throw<lz::index_error>(last, "index 7", [&] { return mpi::prod(picked, world.comm); });
  check_all_throw<lz::index_error>(last, "index 7", [&] { return mpi::any(picked, world.comm); });
  CHECK(mpi::sum(a, world.comm) == 3 * world.count);
}

TEST_CASE("a failure in making, scattering or gathering an array reaches every rank", "[host]") {
  using distributed = mpi::distributed_array<int, 1, lz::host>;
  const test::ring world;
  const int last = world.count - 1;
  const mpi::grid<1> ranks(world.comm);
  const index_t size = index_t{100000} * world.count; // no message of a block is sent ahead
  auto* const memory =
      world.own == last ? std::pmr::null_memory_resource() : std::pmr::new_delete_resource();
  const auto make = [&] { return distributed(ranks, shape{size}, 0, memory); };
  if (world.own == last) {
    CHECK_THROWS(make());
  } else {
    LAZULI_CHECK_THROWS(make(), lz::mpi_error, "rank " + std::to_string(last) + " failed");
  }

  distributed u(ranks, shape{size});
  const lz::host_array<int> values = lz::arange<int>(size);
  for (const index_t bad : {index_t{0}, size - 1}) {
    const auto picked = take(values, where(values == bad, -2 * size, values));
    check_all_throw<lz::index_error>(0, "index -", [&] { u.scatter(picked); });
    check_all_throw<lz::index_error>(last, "index -",
                                     [&] { u.scatter(lz::astype<int>(cumsum(picked)), last); });
  }
  u.scatter(values);
  const auto whole = u.gather(last);
  CHECK((world.own != last || array_equal(whole, values)));
  if (lz::device_count() == 0) {
    check_all_throw<lz::error>(last, "", [&] { return u.gather<lz::device>(last); });
  }
}
