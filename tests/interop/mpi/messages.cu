#include "interop/mpi/world.hpp"
#include "support/stall.hpp"

#include <array>
#include <climits>
#include <cmath>
#include <cstdint>

using lz::_;
using lz::slice;

LAZULI_TEST("strided views and expressions go round a ring") {
  const test::ring world;
  const lz::array<int, 2, Space> a = reshape(lz::arange<int>(6), 2, 3) + 10 * world.own;
  const int base = 10 * world.previous;
  lz::array<int, 2, Space> b = lz::full(lz::shape{3, 4}, -1);

  mpi::request sent = mpi::isend(transpose(a), world.next, world.comm, 7);
  const MPI_Status status =
      mpi::receive(b(_, slice(_, _, -2)), MPI_ANY_SOURCE, world.comm, MPI_ANY_TAG);
  sent.wait();
  CHECK(status.MPI_SOURCE == world.previous);
  CHECK(status.MPI_TAG == 7);
  LAZULI_CHECK_VALUES(b, int, -1, base + 3, -1, base, -1, base + 4, -1, base + 1, -1, base + 5, -1,
                      base + 2);
  MPI_Barrier(world.comm);

  mpi::request arrives =
      mpi::ireceive(reshape(transpose(b(_, slice(2))), -1), world.previous, world.comm);
  mpi::send(a * 2, world.next, world.comm);
  while (!arrives.ready()) {
  }
  LAZULI_CHECK_VALUES(b(_, 1), int, 2 * base + 6, 2 * base + 8, 2 * base + 10);
  CHECK(arrives.wait().MPI_SOURCE == world.previous);
}

LAZULI_TEST("contiguous arrays of many sizes, and structs, arrive whole") {
  const test::ring world;
  for (const lz::index_t count : {0, 1, 1000, 300000, 20000000}) {
    lz::array<int, 1, Space> b(count);
    if constexpr (std::same_as<Space, lz::device>) {
      if (count < 1000000) { // which MPI may get as it is
        b = {};
        b = lz::device_array<int>(lz::shape{count}, lz::shareable);
      }
    }
    const mpi::request sent =
        mpi::isend(lz::eval<Space>(lz::arange<int>(count) + world.own), world.next, world.comm);
    mpi::receive(b, world.previous, world.comm);
    CHECK(all(b == lz::arange<int>(count) + world.previous).item());
  }
  using triple = std::array<std::int16_t, 3>;
  const std::vector<triple> values{{1, 2, 3}, {4, 5, 6}};
  lz::array<triple, 1, Space> items = lz::copy(values);
  const mpi::request sent = mpi::isend(flip(items), world.next, world.comm);
  mpi::receive(items, world.previous, world.comm);
  CHECK(lz::to_vector(flip(items)) == values);
}

LAZULI_TEST("a message is what plain MPI sends") {
  const test::ring world;
  lz::array<double, 2, Space> a{{1, 2}, {3, 4}};
  std::array<double, 2> plain{};
  mpi::request sent = mpi::isend(a(_, 1), world.next, world.comm);
  MPI_Recv(plain.data(), 2, MPI_DOUBLE, world.previous, 0, world.comm, MPI_STATUS_IGNORE);
  CHECK(plain == std::array{2.0, 4.0});
  sent = mpi::ireceive(a(_, 0), world.next, world.comm, 1);
  MPI_Send(plain.data(), 2, MPI_DOUBLE, world.previous, 1, world.comm);
  sent.wait();
  LAZULI_CHECK_VALUES(a, double, 2, 2, 4, 4);
}

LAZULI_TEST("a message that does not fit is refused, and not lost") {
  const test::ring world;
  lz::array<int, 1, Space> a{1, 2, 3};
  const mpi::request sent = mpi::isend(lz::arange<int>(7, 9), world.next, world.comm);
  LAZULI_CHECK_THROWS(mpi::receive(a, world.previous, world.comm), lz::shape_error,
                      "has 8 bytes, but shape (3,) of int32 takes 12");
  LAZULI_CHECK_THROWS(mpi::receive(a(slice(1)), world.previous, world.comm), lz::shape_error,
                      "takes 4");
  const auto repeated = lz::wrap<Space>(a.data(), lz::shape{2}, lz::strides{0});
  CHECK_THROWS_AS(mpi::receive(repeated, world.previous, world.comm), lz::value_error);
  mpi::receive(a, MPI_PROC_NULL, world.comm);
  mpi::send(a, MPI_PROC_NULL, world.comm);
  LAZULI_CHECK_VALUES(a, int, 1, 2, 3);
  mpi::receive(a(slice(1, _)), world.previous, world.comm);
  LAZULI_CHECK_VALUES(a, int, 1, 7, 8);

  mpi::request arrives = mpi::ireceive(flip(a), world.previous, world.comm);
  mpi::send(lz::zeros<int>(2), world.next, world.comm);
  LAZULI_CHECK_THROWS(arrives.wait(), lz::shape_error, "has 8 bytes");
  LAZULI_CHECK_VALUES(a, int, 1, 7, 8);

  LAZULI_CHECK_THROWS(mpi::send(a, world.count, world.comm), lz::value_error, "there is no rank");
  LAZULI_CHECK_THROWS(mpi::send(a, 0, world.comm, -1), lz::value_error, "tag -1");
  LAZULI_CHECK_THROWS(mpi::send(a, 0, MPI_COMM_NULL), lz::value_error, "MPI_COMM_NULL");
}

TEST_CASE("a message may have more elements than an int can count", "[host]") {
  const test::ring world;
  if (world.count != 2) {
    SKIP("once is enough");
  }
  const lz::index_t count = lz::index_t{INT_MAX} + 6;
  lz::host_array<std::uint8_t> a(count);
  const auto marks = a(slice(count - 1, _, -(count / 100)));
  marks = lz::astype<std::uint8_t>(lz::arange<int>(1, 102) * world.own);
  if (world.own == 1) {
    mpi::send(a, 0, world.comm);
  } else {
    mpi::receive(a, 1, world.comm);
  }
  CHECK(all(marks == lz::arange<int>(1, 102)).item());
}

LAZULI_TEST("all_reduce works in place on strided views") {
  const test::ring world;
  const int n = world.count;
  lz::array<int, 2, Space> a = lz::full(lz::shape{2, 5}, world.own + 1);
  mpi::all_reduce(a(_, 0), mpi::op::sum, world.comm);
  mpi::all_reduce(a(_, 1), mpi::op::prod, world.comm);
  mpi::all_reduce(a(_, 2), mpi::op::min, world.comm);
  mpi::all_reduce(a(1, slice(3, 4)), mpi::op::max, world.comm);
  mpi::all_reduce(a(slice(0)), mpi::op::max, world.comm);
  LAZULI_CHECK_VALUES(a(1), int, n*(n + 1) / 2, static_cast<int>(std::tgamma(n + 1)), 1, n,
                      world.own + 1);

  lz::array<lz::index_t, 0, Space> total = sum(a(0, slice(4, _)));
  mpi::all_reduce(total, mpi::op::sum, world.comm);
  CHECK(total.item() == n * (n + 1) / 2);

  lz::array<lz::complex<float>, 1, Space> z{{1, 2}};
  mpi::all_reduce(z, mpi::op::sum, world.comm);
  CHECK(lz::item(z(0)) == lz::complex<float>(1, 2) * static_cast<float>(n));
  LAZULI_CHECK_THROWS(mpi::all_reduce(z, mpi::op::max, world.comm), lz::value_error, "complex");
}

LAZULI_TEST("all_reduce keeps NaNs, wraps narrow integers and rounds halves once") {
  const test::ring world;
  const int n = world.count;
  for (const mpi::op how : {mpi::op::min, mpi::op::max}) {
    lz::array<float, 1, Space> a = where(lz::arange(n) == world.own, NAN, 1.0F);
    mpi::all_reduce(a, how, world.comm);
    CHECK(all(isnan(a)).item());
  }
  lz::array<std::uint8_t, 1, Space> bytes = lz::full<std::uint8_t>(lz::shape{256}, 200);
  mpi::all_reduce(bytes, mpi::op::sum, world.comm);
  CHECK(all(bytes == 200 * n % 256).item());

  // 2048 + 1 is 2048 in half.
  lz::array<lz::half, 1, Space> h = where(lz::arange(n) == world.own, 2048.0F, 1.0F);
  mpi::all_reduce(h, mpi::op::sum, world.comm);
  CHECK(all(h == static_cast<float>(lz::half(2047 + n))).item());

  CHECK(mpi::all_reduce(world.own == 0, mpi::op::sum, world.comm));
  CHECK(mpi::all_reduce(world.own == 0, mpi::op::prod, world.comm) == (n == 1));
  CHECK(mpi::all_reduce(world.own == 0 ? UINT64_MAX : 1, mpi::op::max, world.comm) == UINT64_MAX);
}

LAZULI_TEST("global reductions take each rank's expression, empty or not") {
  const test::ring world;
  const int n = world.count;
  const lz::array<int, 1, Space> a = lz::full(lz::shape{world.own}, -world.own);
  const int count = n * (n - 1) / 2;
  const int squares = (n - 1) * n * (2 * n - 1) / 6;
  CHECK(mpi::sum(a, world.comm) == -squares);
  CHECK(mpi::prod(a * 0 + 2, world.comm) == 1 << count);
  CHECK(mpi::vector_norm(a, world.comm) == count);
  CHECK(mpi::any(a == -2, world.comm) == (n > 2));
  CHECK(mpi::all(a == -1, world.comm) == (n <= 2));
  if (n == 1) {
    CHECK(std::isnan(mpi::mean(a, world.comm)));
  } else {
    CHECK(mpi::mean(a, world.comm) == -1.0 * squares / count);
    CHECK(mpi::max(a, world.comm) == -1);
    CHECK(mpi::min(a, world.comm) == 1 - n);
    CHECK(mpi::max(a * 0 + INT_MIN, world.comm) == INT_MIN);
  }
  LAZULI_CHECK_THROWS(mpi::max(a(slice(0)), world.comm), lz::value_error, "no rank has an element");
}

#ifdef __CUDACC__

TEST_CASE("messages are ordered with other streams (device)", "[device][ordering]") {
  test::need_gpu();
  const test::ring world;
  const lz::stream other;
  lz::device_array<int> a(lz::shape{1000}, lz::shareable);
  lz::device_array<int> b(lz::shape{1000}, lz::shareable);
  lz::device_array<int> before(1000);
  test::twice([&](bool /*warm*/) {
    a = 0;
    b = 5;
    test::on(other, [&] {
      test::stall();
      a = 1;
      test::stall();
      before = b + 0;
    });
    mpi::request arrives = mpi::ireceive(b, world.previous, world.comm);
    mpi::send(a, world.next, world.comm);
    arrives.wait();
    test::on(other, [&] { CHECK(all(b == 1 && before == 5).item()); });
  });
  LAZULI_CHECK_THROWS(lz::graph::capture([&] { mpi::send(a, 0, world.comm); }), lz::value_error,
                      "cannot use MPI");
}

#endif

LAZULI_TEST("a failed message goes to the handler of its own communicator") {
  const test::ring ring;
  MPI_Comm own = MPI_COMM_NULL;
  MPI_Comm_dup(ring.comm, &own);
  MPI_Comm_set_errhandler(own, MPI_ERRORS_RETURN);
  lz::array<int, 1, Space> too_short(2);
  const lz::array<int, 1, Space> values{1, 2, 3};
  for (const bool polls : {false, true}) {
    if (ring.count > 1) { // Open MPI does not report a message to oneself that is cut short
      mpi::request arriving = mpi::ireceive(too_short, ring.previous, own);
      mpi::send(values, ring.next, own);
      const auto finish = [&] {
        while (polls && !arriving.ready()) {
        }
        arriving.wait();
      };
      CHECK_THROWS_AS(finish(), lz::mpi_error);
    }
  }
  CHECK(MPI_Comm_free(&own) == MPI_SUCCESS);
}
