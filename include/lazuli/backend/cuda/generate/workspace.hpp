// Scratch memory for the partial results of the blocks of one kernel. Its counters (tickets) are 0
// between launches, so it is kept from one to the next: one for each stream that has used one
// lately, and one for each graph.
#pragma once

#include <lazuli/plan/generated/reduction_threads.hpp>
#include <lazuli/runtime/pool.hpp>

#include <algorithm>
#include <cstdint>

namespace lazuli::detail {

class LAZULI_PER_LIBRARY workspaces {
public:
  // Ordered for a launch on the current stream, until which the caller must hold it.
  static shared_buffer for_launch() {
    static workspaces& all = *new workspaces; // statements may run in static destructors
    const int id = current_device();
    const stream_place& place = queue::of(id).place;
    shared_buffer found;
    if (capturing != nullptr) {
      capturing->workspace = capturing->workspace ? capturing->workspace : from_pool(place);
      found = capturing->workspace;
    } else {
      found = is_captured_by_user(place) ? from_pool(place) : all.kept_for(place);
    }
    found->use(intent::write);
    return found;
  }

  // For a scan, whose blocks leave it full of their totals.
  static shared_buffer zeros(index_t bytes) {
    shared_buffer made = allocate<device>(static_cast<std::size_t>(bytes), no_device);
    check_cuda(
        cudaMemsetAsync(made->memory(), 0, static_cast<std::size_t>(bytes), current_stream()),
        "cudaMemsetAsync");
    return made;
  }

private:
  // More streams than this take turns, and wait for each other when they do.
  static constexpr int kept_for_each_device = 8;

  struct slot {
    std::uint64_t stream_id;
    shared_buffer memory;
  };

  static bool is_captured_by_user(const stream_place& place) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    if (place.handle != cudaStreamLegacy) {
      check_cuda(cudaStreamIsCapturing(place.handle, &status), "cudaStreamIsCapturing");
    }
    return status != cudaStreamCaptureStatusNone;
  }

  static shared_buffer cleared(shared_buffer memory, const stream_place& place) {
    memory->uses.order(queue::of(place.device_id).statements(), intent::write);
    check_cuda(
        cudaMemsetAsync(memory->memory(), 0, max_tickets * sizeof(std::uint32_t), place.handle),
        "cudaMemsetAsync");
    return memory;
  }

  static shared_buffer from_pool(const stream_place& place) {
    return cleared(allocate_on_device(reduction_workspace_bytes, place.device_id), place);
  }

  // The latest is last. They are not from the pool, so that it can give all its memory back.
  shared_buffer kept_for(const stream_place& place) {
    const locked lock(mutex_);
    std::erase_if(slots_, [&](const slot& each) {
      return each.stream_id == place.id && each.memory->is_lost();
    });
    const auto is_here = [&](const slot& each) {
      return each.memory->device_id() == place.device_id;
    };
    auto found = std::find_if(slots_.begin(), slots_.end(),
                              [&](const slot& each) { return each.stream_id == place.id; });
    if (found == slots_.end() &&
        std::count_if(slots_.begin(), slots_.end(), is_here) >= kept_for_each_device) {
      found = std::find_if(slots_.begin(), slots_.end(), [&](const slot& each) {
        return is_here(each) && !each.memory.is_shared() && !each.memory->is_lost();
      });
    }
    if (found == slots_.end()) {
      const device_scope scope(place.device_id);
      slots_.push_back(
          {0, cleared(shared_buffer(new malloc_buffer(reduction_workspace_bytes, scope)), place)});
    } else {
      std::rotate(found, found + 1, slots_.end());
    }
    slots_.back().stream_id = place.id;
    return slots_.back().memory;
  }

  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  list_of<slot> slots_;
};

} // namespace lazuli::detail
