// Chooses how a copy gets from one memory to another. The constants were measured on an H100.
//
// Only the bytes that are wanted cross, in the order of the side that is worse at rearranging them.
// The other side may go through a dense temporary in that order, which is called the packed form.
#pragma once

#include <lazuli/plan/copy/pitched.hpp>
#include <lazuli/plan/hardware.hpp>
#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/plan/overlap.hpp>

#include <cstdint>
#include <utility>

namespace lazuli::detail {

enum class memory_kind : std::uint8_t { pageable, pinned, device };

struct copy_conditions {
  memory_kind to;
  memory_kind from; // one of the two is a device
  bool between_devices = false;
  bool has_kernels = true;
  bool waits = true; // so the host has time to take part
  int host_threads = 1;
};

struct route {
  enum class means : std::uint8_t {
    memcpy,
    staged,   // a chunk at a time through pinned buffers, which the host fills or empties
    kernel,   // which reads or writes both sides itself
    via_host, // the source's whole span is downloaded, and the host goes on from there
    none
  };

  means moves_by;
  const char* reason;
  bool packs = false;   // a kernel first copies the source to the packed form
  bool unpacks = false; // a kernel then copies the packed form to the destination
};

// Pitched memcpy spends 1 to 4 ns on a row, and more on reading one from the device that ends
// within a cache line. Rows of these widths in bytes hide that.
inline constexpr index_t wide_in_whole_lines = 256;
inline constexpr index_t wide_to_write = 2048;
inline constexpr index_t wide_to_read = 6144;

// Narrower rows cost less than a kernel's launch if there are no more than this.
inline constexpr index_t few_rows = 1024;

// Below these widths, something else beats pitched memcpy on the rows of pinned memory too: a
// kernel that reads them, or the host writing them.
inline constexpr index_t narrow_pinned_source = 64;
inline constexpr index_t narrow_pinned_destination = 32;

// From this size on, threads that fill pinned buffers beat the driver's own staging. That also
// spends up to 200 ns on each row of pageable memory.
inline constexpr index_t large_pageable_copy = index_t{1} << 20;
inline constexpr index_t few_pageable_rows = 64;

constexpr bool is_worth_staging(index_t bytes, int host_threads) {
  return bytes >= large_pageable_copy && host_threads > 1;
}

// Sorts and merges the axes of a copy by the side that sets the order, and returns the packed form.
[[gnu::cold]] inline operand arrange_copy(loop_nest& nest, const copy_conditions& given) {
  operand& to = nest.destination();
  operand& from = *nest.sources().first;
  const bool by_source =
      given.has_kernels ? given.to == memory_kind::device : given.to != memory_kind::device;
  if (by_source) {
    std::swap(to, from);
    simplify(nest);
    std::swap(to, from);
  } else {
    simplify(nest);
  }
  return nest.dense_like(by_source && given.has_kernels ? from : to);
}

class route_planner {
public:
  // Takes an arranged copy and its packed form.
  [[gnu::cold]] route_planner(const loop_nest& nest, const operand& packed_form,
                              const copy_conditions& given)
      : nest_(nest), given_(given), upload_(given.from != memory_kind::device),
        whole_(as_pitched(nest, nest.destination(), source())),
        leaving_(as_pitched(nest, packed_form, source())),
        arriving_(as_pitched(nest, nest.destination(), packed_form)),
        bytes_(nest.size(packed_form) * packed_form.size) {}

  [[nodiscard, gnu::cold]] route choose() const {
    if (given_.to != given_.from) {
      return given_.has_kernels ? across() : across_without_kernels();
    }
    const bool apart = given_.between_devices || !overlaps(nest_, nest_, source());
    if (apart && whole_.dimensions == 1) {
      return {means::memcpy, one_block};
    }
    if (!given_.has_kernels) {
      return whole_ && apart ? route{means::memcpy, no_kernels}
                             : route{means::via_host, no_kernels};
    }
    if (!given_.between_devices) {
      return {means::kernel, "within a device, a kernel is faster than pitched memcpy"};
    }
    if (is_fast_on_device(whole_)) {
      return {means::memcpy, wide_rows};
    }
    const bool unpacks = !is_fast_on_device(arriving_);
    return {means::memcpy, packed, !is_fast_on_device(leaving_) || !unpacks, unpacks};
  }

private:
  using means = route::means;

  static constexpr const char* one_block = "both sides are one block, laid out alike";
  static constexpr const char* wide_rows = "packing the rows would not be faster";
  static constexpr const char* packed =
      "rows on the device are narrow or out of order, so a kernel there rearranges them";
  static constexpr const char* no_kernels = "this file is compiled without kernels";

  static bool is_fast(const pitched_copy& copy, index_t width) {
    return copy && (copy.width >= width || copy.rows() <= few_rows);
  }

  [[nodiscard]] bool is_fast_on_device(const pitched_copy& copy) const {
    const index_t otherwise = upload_ ? wide_to_write : wide_to_read;
    return is_fast(copy, copy.width % cache_line == 0 ? wide_in_whole_lines : otherwise);
  }

  [[nodiscard]] const operand& source() const { return *nest_.sources().first; }
  [[nodiscard]] const pitched_copy& device_side() const { return upload_ ? arriving_ : leaving_; }
  [[nodiscard]] const pitched_copy& host_side() const { return upload_ ? leaving_ : arriving_; }
  [[nodiscard]] memory_kind host() const { return upload_ ? given_.from : given_.to; }

  [[nodiscard]] route packing(means how, const char* reason, bool on_device) const {
    return {how, reason, on_device && !upload_, on_device && upload_};
  }

  // Why pageable memory cannot be given to memcpy as it is, or null.
  [[nodiscard]] const char* reason_to_stage(const pitched_copy& direct) const {
    if (!direct || direct.rows() > few_pageable_rows) {
      return "the host's memory is pageable, and the copy is not one block";
    }
    return is_worth_staging(bytes_, given_.host_threads)
               ? "the host's memory is pageable, and the copy is large"
               : nullptr;
  }

  [[nodiscard, gnu::cold]] route across() const {
    const reach span = nest_.reach(source());
    if (!upload_ && given_.waits && 2 * (span.high - span.low + 1) <= nest_.size()) {
      return {means::via_host, "the source is broadcast, so it crosses once"};
    }
    const bool device_is_fast = is_fast_on_device(device_side());
    // Packing gains nothing if the host's side has just as many rows.
    const bool in_one = whole_ && (device_is_fast || whole_.rows() == host_side().rows());
    const pitched_copy& direct = in_one ? whole_ : host_side();
    if (host() == memory_kind::pageable) {
      if (const char* reason = reason_to_stage(direct)) {
        return packing(means::staged, reason, !device_is_fast);
      }
    } else if (!is_fast(direct, upload_ ? narrow_pinned_source : narrow_pinned_destination)) {
      if (!upload_ && given_.waits) {
        return packing(means::staged, "the host's rows are narrow or out of order",
                       !device_is_fast);
      }
      if (upload_ || !direct) {
        const operand_pair pair(nest_, nest_.destination(), source());
        return packing(means::kernel,
                       "the host's rows are narrow or out of order, and a kernel can reach them",
                       transposed_axis(pair.nest) != 0 || nest_.size(source()) < nest_.size());
      }
    }
    return packing(means::memcpy,
                   !in_one ? packed : (direct.dimensions == 1 ? one_block : wide_rows), !in_one);
  }

  [[nodiscard, gnu::cold]] route across_without_kernels() const {
    if (!device_side()) {
      return {upload_ ? means::none : means::via_host, no_kernels};
    }
    const char* reason = host() == memory_kind::pageable ? reason_to_stage(whole_)
                         : whole_                        ? nullptr
                                                         : no_kernels;
    return reason != nullptr
               ? route{means::staged, reason}
               : route{means::memcpy, whole_.dimensions == 1 ? one_block : no_kernels};
  }

  const loop_nest& nest_;
  const copy_conditions& given_;
  bool upload_;
  pitched_copy whole_;
  pitched_copy leaving_;  // from the source to the packed form
  pitched_copy arriving_; // from the packed form to the destination
  index_t bytes_;
};

} // namespace lazuli::detail
