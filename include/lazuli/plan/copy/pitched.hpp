// A copy as CUDA's memcpy sees it: planes of rows of bytes.
#pragma once

#include <lazuli/plan/loop_nest.hpp>

#include <cstddef>
#include <cstdint>

namespace lazuli::detail {

// cudaDevAttrMaxPitch, on every device that the toolkit supports.
inline constexpr index_t max_pitch = INT32_MAX;

struct pitched_copy {
  struct side {
    std::byte* data;
    index_t pitch;  // in bytes, from row to row
    index_t height; // in rows, from plane to plane
  };

  int dimensions; // 1 to 3, or 0 if no one call can do the copy
  index_t width;  // in bytes
  index_t height;
  index_t depth;
  side to;
  side from;

  explicit operator bool() const { return dimensions > 0; }
  [[nodiscard]] index_t rows() const { return height * depth; }
};

// The loops of a copy between two operands, simplified, without the axes along which the
// destination is broadcast.
class operand_pair {
public:
  [[gnu::cold, gnu::noinline]] operand_pair(const loop_nest& loops, const operand& to,
                                            const operand& from)
      : nest(loops) {
    table_[0] = to;
    table_[1] = from;
    table_[0].use = role::written;
    table_[1].use = role::read;
    nest.operands = {table_, table_ + 2};
    for (int axis = 0; axis < nest.rank; ++axis) {
      nest.extents[axis] = to.strides[axis] == 0 ? 1 : nest.extents[axis];
    }
    simplify(nest);
  }

  operand_pair(const operand_pair&) = delete;
  operand_pair& operator=(const operand_pair&) = delete;
  ~operand_pair() = default;

  [[nodiscard]] const operand& to() const { return table_[0]; }
  [[nodiscard]] const operand& from() const { return table_[1]; }

  [[nodiscard]] bool has_contiguous_rows() const {
    return nest.extents[0] == 1 || (to().strides[0] == 1 && from().strides[0] == 1);
  }

private:
  operand table_[2];

public:
  loop_nest nest;
};

// Takes a nest that is not empty, and operands with elements of one size.
[[gnu::cold]] LAZULI_OUT_OF_LINE pitched_copy as_pitched(const loop_nest& loops, const operand& to,
                                                         const operand& from) {
  const operand_pair pair(loops, to, from);
  const index_t* extents = pair.nest.extents;
  const int down = pair.has_contiguous_rows() ? 1 : 0; // otherwise each element is a row
  pitched_copy copy{pair.nest.rank + 1 - down,
                    to.size * (down == 1 ? extents[0] : 1),
                    extents[down],
                    extents[down + 1],
                    {},
                    {}};
  bool fits = copy.dimensions <= 3;
  const auto describe = [&](const operand& of) {
    const index_t pitch = copy.dimensions > 1 ? of.strides[down] * of.size : copy.width;
    const index_t plane = copy.dimensions > 2 ? of.strides[down + 1] * of.size : 0;
    fits = fits && pitch >= copy.width && (copy.dimensions < 2 || pitch <= max_pitch) &&
           (copy.dimensions < 3 || (plane % pitch == 0 && plane / pitch >= copy.height));
    return pitched_copy::side{of.data, pitch, fits && plane != 0 ? plane / pitch : copy.height};
  };
  copy.to = describe(pair.to());
  copy.from = describe(pair.from());
  copy.dimensions = fits ? copy.dimensions : 0;
  return copy;
}

} // namespace lazuli::detail
