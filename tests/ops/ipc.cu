// The second process is this program again, running the hidden case below.
#include "support/stall.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <string>

#ifdef __CUDACC__
using lz::_, lz::slice;

namespace {

using handles = std::array<lz::ipc_handle, 3>;

// Sends the handles to its standard input, and returns its exit status.
int run_second_process(const handles& sent) {
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  REQUIRE(write(ends[1], sent.data(), sizeof(sent)) == sizeof(sent));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  std::string program = "/proc/self/exe";
  std::string name = "the second process";
  char* arguments[] = {program.data(), name.data(), nullptr};
  pid_t child = 0;
  REQUIRE(posix_spawn(&child, program.c_str(), &actions, nullptr, arguments, environ) == 0);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  close(ends[1]);
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child);
  return status;
}

} // namespace

TEST_CASE("the second process", "[.]") {
  handles got;
  REQUIRE(read(STDIN_FILENO, got.data(), sizeof(got)) == sizeof(got));
  const auto whole = lz::ipc_open<int, 2>(got[0]);
  const auto column = lz::ipc_open<int, 1>(got[1]);
  const auto constants = lz::ipc_open<const float, 1>(got[2]);
  LAZULI_CHECK_VALUES(whole, int, 0, 1, 2, 3, 4, 5);
  LAZULI_CHECK_VALUES(column, int, 5, 2);
  LAZULI_CHECK_VALUES(constants, float, 0.5F, 0.5F);
  LAZULI_CHECK_THROWS((lz::ipc_open<float, 1>(got[2])), lz::value_error, "exported as const");
  test::stall();
  whole(0, slice(2)) = -1;
  column = column * 10 + lz::arange<int>(2);
}

TEST_CASE("a second process reads and writes an array and a slice (device)", "[device]") {
  test::need_gpu();
  lz::device_array<int, 2> a(lz::shape{2, 3}, lz::shareable, lz::pitched);
  lz::device_array<float> b(lz::shape{2}, lz::shareable);
  a = reshape(lz::arange<int>(6), 2, 3);
  b = 0.5;
  CHECK(run_second_process(
            {ipc_export(a), ipc_export(flip(a(_, 2))), ipc_export(std::as_const(b))}) == 0);
  LAZULI_CHECK_VALUES(a, int, -1, -1, 21, 3, 4, 50);
}

TEST_CASE("an export or a handle that cannot work is refused (device)", "[device]") {
  test::need_gpu();
  lz::device_array<int> a(lz::shape{2}, lz::shareable);
  const lz::ipc_handle handle = ipc_export(a);
  LAZULI_CHECK_THROWS(ipc_export(lz::device_array<int>(2)), lz::value_error, "lz::shareable");
  LAZULI_CHECK_THROWS((lz::ipc_open<float, 1>(handle)), lz::value_error,
                      "rank 1 and int32 of 4 bytes, not rank 1 and float32");
  LAZULI_CHECK_THROWS((lz::ipc_open<int, 2>(handle)), lz::value_error, "not rank 2");
  LAZULI_CHECK_THROWS((lz::ipc_open<int, 1>(handle)), lz::value_error, "this process's own");
}
#endif

TEST_CASE("bytes that are not a handle are refused") {
  STATIC_CHECK(std::is_trivially_copyable_v<lz::ipc_handle>);
  LAZULI_CHECK_THROWS((lz::ipc_open<int, 1>({})), lz::value_error, "not a handle");
}
