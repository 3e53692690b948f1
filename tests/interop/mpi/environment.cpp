#include "interop/mpi/world.hpp"

#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace {

struct runs_mpi : Catch::EventListenerBase {
  using EventListenerBase::EventListenerBase;

  void testRunStarting(const Catch::TestRunInfo& /*run*/) override {
    try {
      static_cast<void>(mpi::rank(MPI_COMM_WORLD));
    } catch (const lz::value_error& refusal) {
      said_before_start = refusal.what();
    }
    running.emplace();
  }

  void testRunEnded(const Catch::TestRunStats& /*stats*/) override { running.reset(); }

  static inline std::string said_before_start;
  std::optional<mpi::environment> running;
};

} // namespace

CATCH_REGISTER_LISTENER(runs_mpi)

TEST_CASE("MPI must be running, and a second environment leaves it so", "[host]") {
  CHECK_THAT(runs_mpi::said_before_start, Catch::Matchers::ContainsSubstring("is not running"));
  static_cast<void>(mpi::environment());
  CHECK(mpi::all_reduce(1, mpi::op::sum, MPI_COMM_WORLD) == test::ring().count);
}

TEST_CASE("the ranks of each node take its devices in turn", "[host]") {
  const test::ring world;
  using name = std::array<char, MPI_MAX_PROCESSOR_NAME>;
  name own{};
  int length = 0;
  MPI_Get_processor_name(own.data(), &length);
  std::vector<name> all(static_cast<std::size_t>(world.count));
  MPI_Allgather(own.data(), sizeof(name), MPI_CHAR, all.data(), sizeof(name), MPI_CHAR, world.comm);
  const auto place = std::count(all.begin(), all.begin() + world.own, own);
  for (const int devices : {2, 3, 8}) {
    CHECK(lz::detail::device_for_rank(world.comm, devices) == place % devices);
  }
  const int devices = lz::device_count();
  CHECK(mpi::select_device(world.comm) == (devices == 0 ? -1 : place % devices));
}

TEST_CASE("plain C++ sends, reduces and gathers device arrays (device)", "[device]") {
  test::need_gpu();
  const test::ring world;
  lz::device_array<int, 2> a = lz::copy(lz::host_array<int, 2>{{1, 2}, {3, 4}});
  mpi::all_reduce(a(lz::_, 1), mpi::op::sum, world.comm);
  LAZULI_CHECK_VALUES(a, int, 1, 2 * world.count, 3, 4 * world.count);

  mpi::distributed_array<int, 2, lz::device> u(mpi::grid<2>(world.comm), a.shape());
  u.scatter(transpose(a));
  const int last = world.count - 1;
  const auto whole = u.gather(last);
  CHECK((world.own != last || lz::to_vector(whole) == lz::to_vector(transpose(a))));
}
