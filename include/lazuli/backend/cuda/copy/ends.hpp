// The two ends of a copy, and how each is ordered with the work before and after it.
#pragma once

#include <lazuli/plan/copy/route.hpp>
#include <lazuli/plan/plan.hpp>
#include <lazuli/runtime/device_buffer.hpp>
#include <lazuli/runtime/synchronize.hpp>

namespace lazuli::detail {

struct copy_mode {
  plan* report = nullptr;
  bool waits = true; // for the device, if either side is on the host
};

struct copy_end {
  bool on_device;
  int device_id; // `no_device` also for an array that `explain` has not allocated
};

inline constexpr const char* copy_range = "lazuli: copy";

// Memory counts as pinned if a kernel can use it too.
[[gnu::cold]] LAZULI_OUT_OF_LINE bool is_pinned(const void* address) {
  cudaPointerAttributes found{};
  return succeeded(cudaPointerGetAttributes(&found, address)) && found.type == cudaMemoryTypeHost &&
         found.devicePointer == found.hostPointer;
}

inline memory_kind kind_of_host(const loop_nest& nest, const operand& of) {
  const reach span = nest.reach(of);
  const bool pinned = of.data != nullptr && is_pinned(of.data + span.low * of.size) &&
                      is_pinned(of.data + span.high * of.size);
  return pinned ? memory_kind::pinned : memory_kind::pageable;
}

// Orders one end of a copy that is queued on the current device. For `explain` it does nothing.
class ordered_end {
public:
  // A graph cannot wait. But host access to owned storage waits for the graph, which is as good.
  [[gnu::cold, gnu::noinline]] ordered_end(buffer* storage, const copy_end& where, bool pinned,
                                           const copy_mode& mode) {
    if (mode.report != nullptr) {
      return;
    }
    storage_ = storage;
    waits_ = !where.on_device && mode.waits && capturing == nullptr;
    if (capturing != nullptr && !where.on_device) {
      if (!pinned) {
        refuse_in_capture("copy pageable memory, or wait for a value,");
      }
      if (mode.waits && (storage_ == nullptr || storage_->memory() == nullptr)) {
        refuse_in_capture("wait for a copy of memory that no array owns (use lz::copy_async)");
      }
    }
  }

  static void use(buffer& storage, intent to, bool by_host = false) {
    if (by_host) {
      storage.use_on_host(to);
    } else {
      use_on_device(storage, current_device(), to);
    }
    if (to == intent::write) {
      storage.note_write();
    }
  }

  // `by_host` if the host itself is to touch the elements.
  [[gnu::cold, gnu::noinline]] void begin(intent to, bool by_host = false) const {
    if (storage_ != nullptr) {
      use(*storage_, to, by_host || waits_);
    }
  }

  void end() const {
    if (waits_) {
      synchronize();
    }
  }

private:
  buffer* storage_ = nullptr;
  bool waits_ = false;
};

} // namespace lazuli::detail
