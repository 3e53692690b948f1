// Runs a copy that has a device on at least one side, by the route that the planner chooses.
#pragma once

#include <lazuli/backend/cuda/copy/block.hpp>
#include <lazuli/backend/cuda/copy/ends.hpp>
#include <lazuli/backend/cuda/copy/memcpy.hpp>
#include <lazuli/backend/cuda/copy/ring.hpp>
#include <lazuli/backend/host/copy.hpp>
#include <lazuli/plan/box_cutter.hpp>
#include <lazuli/plan/copy/route.hpp>
#include <lazuli/plan/statement.hpp>
#include <lazuli/runtime/pool.hpp>

#include <cstddef>

namespace lazuli::detail {

struct copy_job {
  loop_nest nest; // of the destination and the source, whose elements have the same bits
  copy_end to;
  copy_end from;
  routine kernel; // null if there is neither nvcc nor NVRTC
  copy_mode mode;
  bool between_devices =
      to.device_id != no_device && from.device_id != no_device && to.device_id != from.device_id;
};

// The side on the device must be fit for pitched memcpy, with the loops in its order.
[[gnu::cold]] LAZULI_OUT_OF_LINE void copy_staged(const loop_nest& nest, const operand& on_device,
                                                  const operand& on_host, bool upload) {
  const index_t most = larger(chunk_bytes_for(nest.size() * on_host.size), on_host.size);
  const box_cutter all(nest, 0, nest.rank, most / on_host.size);
  struct chunk {
    loop_nest loops;
    operand there;
    operand here;
    operand slot;
  };
  const auto chunk_at = [&](index_t number, std::byte* memory) {
    operand both[] = {on_device, on_host};
    loop_nest loops = nest;
    loops.operands = {both, both + 2};
    all.narrow_to(number, loops);
    loops.operands = {};
    chunk one{loops, both[0], both[1], loops.dense_like(both[0])};
    one.slot.data = memory;
    return one;
  };
  detail::through_ring(
      all.count(), most, upload,
      [&](index_t number, std::byte* memory) {
        const auto [loops, there, here, slot] = chunk_at(number, memory);
        copy_on_host(loops, upload ? slot : here, upload ? here : slot);
      },
      [&](index_t number, std::byte* memory) {
        const auto [loops, there, here, slot] = chunk_at(number, memory);
        return as_pitched(loops, upload ? there : slot, upload ? slot : there);
      });
}

class copier {
public:
  [[gnu::cold, gnu::noinline]] static void run(const copy_job& job) {
    if (job.nest.size() == 0) {
      return;
    }
    check_destination_of(job.nest);
    operand_pair pair(job.nest, job.nest.destination(), *job.nest.sources().first);
    const int id = job.to.device_id != no_device ? job.to.device_id : job.from.device_id;
    detail::run_in({nullptr, id, job.mode.report}, copy_range,
                   [&] { copier(job, pair.nest).follow(); });
  }

private:
  using means = route::means;

  [[gnu::cold]] copier(const copy_job& job, loop_nest& nest)
      : job_(job), nest_(nest), to_(nest.destination()), from_(*nest.sources().first),
        given_{kind(job.to, to_),
               kind(job.from, from_),
               job.between_devices,
               job.kernel.run != nullptr,
               job.mode.waits && capturing == nullptr,
               threads_to_copy(nest.size() * to_.size)},
        packed_form_(arrange_copy(nest, given_)),
        way_(route_planner(nest, packed_form_, given_).choose()) {
    if (way_.moves_by == means::none) {
      fail<value_error>({"copying into a device view with extents ",
                         {nest_.extents, nest_.rank},
                         " and strides ",
                         {to_.strides, nest_.rank},
                         " needs a kernel; compile this file with nvcc, or install NVRTC"});
    }
  }

  [[nodiscard]] memory_kind kind(const copy_end& end, const operand& of) const {
    return end.on_device ? memory_kind::device : kind_of_host(nest_, of);
  }

  [[nodiscard]] setting on(const copy_end& end) const {
    return {end.on_device ? allocate<device> : allocate<host>, end.device_id, job_.mode.report};
  }

  [[gnu::cold]] void follow() const {
    if (way_.moves_by == means::via_host) {
      go_via_host();
    } else if (way_.moves_by == means::kernel && given_.to == given_.from) {
      statement work{nest_, job_.kernel, job_.kernel, on(job_.to)};
      run_statement(work);
    } else {
      go();
    }
  }

  // A temporary on one side, in which the packed form has its place.
  [[gnu::cold]] operand packed_form_in(scratch& memory, const copy_end& end) const {
    memory = scratch(on(end), nest_.size(packed_form_) * packed_form_.size,
                     "the bytes cross as one block");
    operand placed = packed_form_;
    placed.data = memory.data();
    placed.storage = memory.storage();
    return placed;
  }

  // Whatever can fail does so before the destination is written.
  [[gnu::cold]] void go() const {
    scratch packed;
    scratch unpacked;
    const operand leaving = way_.packs ? packed_form_in(packed, job_.from) : from_;
    const operand arriving = way_.unpacks ? packed_form_in(unpacked, job_.to) : to_;
    const bool staged = way_.moves_by == means::staged;
    const auto end_at = [&, this](const operand& of, const copy_end& where, memory_kind memory) {
      return ordered_end(of.storage, where, memory == memory_kind::pinned && !staged, job_.mode);
    };
    const ordered_end source = end_at(leaving, job_.from, given_.from);
    const ordered_end target = end_at(arriving, job_.to, given_.to);

    if (way_.packs) {
      rearrange(job_.from, leaving, from_);
    }
    source.begin(intent::read, staged && !job_.from.on_device);
    target.begin(intent::write, staged && !job_.to.on_device);
    operand_pair sides(nest_, arriving, leaving);
    cross(sides);
    if (way_.unpacks) {
      rearrange(job_.to, to_, arriving);
    }
    source.end();
    target.end();
  }

  [[gnu::cold]] void rearrange(const copy_end& end, const operand& to, const operand& from) const {
    operand_pair pair(nest_, to, from);
    statement work{pair.nest, job_.kernel, job_.kernel, on(end)};
    submit(work);
  }

  [[gnu::cold]] void cross(operand_pair& sides) const {
    plan* report = job_.mode.report;
    const bool upload = job_.to.on_device;
    const peers both{job_.to.device_id, job_.from.device_id};
    const peers* between = given_.between_devices ? &both : nullptr;
    const auto described = [&, this](const char* method) {
      return copy_step(method, way_.reason, sides.nest.size() * packed_form_.size);
    };
    if (way_.moves_by == means::kernel) {
      on(job_.to)(job_.kernel, sides.nest);
      if (report != nullptr) {
        report->steps.back().reason = way_.reason;
      }
    } else if (way_.moves_by == means::memcpy) {
      const auto copy = as_pitched(sides.nest, sides.to(), sides.from());
      detail::take_step(
          report, [&] { return described(memcpy_name(copy, between)); },
          [&] { queue_memcpy(copy, between); });
    } else {
      const operand_pair by_device(sides.nest, upload ? sides.to() : sides.from(),
                                   upload ? sides.from() : sides.to());
      detail::take_step(
          report, [&] { return described("memcpy through pinned buffers"); },
          [&] { copy_staged(by_device.nest, by_device.to(), by_device.from(), upload); });
    }
  }

  // Downloads all that lies between the source's elements too, and goes on from there.
  [[gnu::cold]] void go_via_host() const {
    const reach span = nest_.reach(from_);
    const index_t bytes = (span.high - span.low + 1) * from_.size;
    const copy_end here{false, no_device};
    const scratch memory(on(here), bytes, way_.reason);
    detail::take_step(
        job_.mode.report, [&, this] { return copy_step("cudaMemcpyAsync", way_.reason, bytes); },
        [&, this] {
          copy_block({memory.data(), nullptr, here},
                     {from_.data + span.low * from_.size, from_.storage, job_.from}, bytes);
        });
    operand arrived = from_;
    arrived.data = memory.data();
    arrived.storage = nullptr;
    arrived.advance(-span.low);
    if (job_.to.on_device) {
      operand_pair rest(nest_, to_, arrived);
      copier({rest.nest, job_.to, here, {}, {job_.mode.report}}, rest.nest).go();
    } else {
      use_operands(on(here), {nest_.operands.first, nest_.operands.first + 1});
      detail::take_kernel_step(job_.mode.report, "host loop", way_.reason, nest_,
                               [&, this] { copy_on_host(nest_, to_, arrived); });
    }
  }

  const copy_job& job_;
  loop_nest& nest_;
  const operand& to_;
  const operand& from_;
  copy_conditions given_;
  operand packed_form_;
  route way_;
};

} // namespace lazuli::detail
