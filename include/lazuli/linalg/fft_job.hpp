// A transform between two strided arrays, and whether one call to cuFFT can make it. Plain host
// code.
#pragma once

#include <lazuli/plan/loop_nest.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace lazuli::detail {

// Where one side is real, the other has only the first n / 2 + 1 frequencies.
enum class fft_kind : std::uint8_t { forward, inverse, from_real, to_real };

inline constexpr int max_fft_axes = 3;

// In bytes: what a library on the host needs for its vector instructions.
inline constexpr index_t line_alignment = 16;

// Axes count from the last, as in an operand.
struct fft_job {
  fft_kind kind;
  bool in_double;
  int rank;
  index_t extents[max_rank]; // of the real side, if there is one
  unsigned transformed;      // a bit for each axis
  operand to;
  operand from;
  double scale = 1; // only for an engine that `scales`

  [[nodiscard]] bool is_complex() const {
    return kind == fft_kind::forward || kind == fft_kind::inverse;
  }
};

// Specialised for each space with a `name`, the flags `scales` and `overwrites_spectrum`,
// `accepts(job)`, a constructor from a job and a `setting` that does all that can fail, and
// `run()`.
template <class Space>
class fft_engine;

// What cuFFT calls the advanced layout. Axes count from the first.
struct fft_geometry {
  using list = std::array<long long, max_fft_axes>;

  struct side {
    list embedding;
    long long stride;
    long long distance;

    friend bool operator==(const side&, const side&) = default;
  };

  int rank;
  list lengths;
  long long batch;
  side to;
  side from;

  friend bool operator==(const fft_geometry&, const fft_geometry&) = default;
};

// Each stride must be a multiple of the next. `axes` and `batch` are sorted nests.
inline bool describe_side(const loop_nest& axes, const loop_nest& batch, int entry, bool halved,
                          fft_geometry::side& side) {
  const index_t* strides = axes.operands.first[entry].strides;
  side.stride = axes.extents[0] == 1 ? 1 : strides[0];
  bool fits = side.stride > 0;
  index_t span = 0;
  for (int axis = 0; fits && axis < axes.rank; ++axis) {
    const index_t extent = halved ? axes.extents[axis] / 2 + 1 : axes.extents[axis];
    const index_t stride = axis == 0 ? side.stride : strides[axis];
    span = axis + 1 < axes.rank ? strides[axis + 1] : extent * stride;
    fits = span % stride == 0 && span / stride >= extent;
    side.embedding[static_cast<std::size_t>(axes.rank - 1 - axis)] = span / stride;
  }
  side.distance = batch.extents[0] == 1 ? span : batch.operands.first[entry].strides[0];
  return fits && side.distance > 0;
}

inline std::optional<fft_geometry> geometry_of(const fft_job& job) {
  operand along[] = {job.to, job.from};
  operand across[] = {job.to, job.from};
  loop_nest axes{job.rank, {}, {along, along + 2}};
  loop_nest batch{job.rank, {}, {across, across + 2}};
  bool ascends = true;
  for (int axis = 0; axis < max_rank; ++axis) {
    axes.extents[axis] = batch.extents[axis] = axis < job.rank ? job.extents[axis] : 1;
    ascends = ascends && job.to.strides[axis] >= 0;
  }
  for (int axis = job.rank - 1; axis >= 0; --axis) {
    const bool own = has_axis(job.transformed, axis) && job.extents[axis] > 1;
    (own ? batch : axes).remove_axis(axis);
  }
  axes.sort_axes(0, axes.rank, [&](int axis) { return along[0].strides[axis]; });
  axes.rank = axes.rank == 0 ? 1 : axes.rank;
  simplify(batch);

  fft_geometry made{axes.rank, {}, batch.extents[0], {}, {}};
  for (int axis = 0; axis < axes.rank; ++axis) {
    made.lengths[static_cast<std::size_t>(axes.rank - 1 - axis)] = axes.extents[axis];
  }
  bool fits = ascends && batch.rank == 1 &&
              describe_side(axes, batch, 0, job.kind == fft_kind::from_real, made.to) &&
              describe_side(axes, batch, 1, job.kind == fft_kind::to_real, made.from);
  if (!job.is_complex()) { // cuFFT takes real numbers two at a time
    const operand& real = job.kind == fft_kind::from_real ? job.from : job.to;
    fits = fits && made.to.stride == 1 && made.from.stride == 1 &&
           address_of(real) % (2 * real.size) == 0;
  }
  return fits ? std::optional(made) : std::nullopt;
}

} // namespace lazuli::detail
