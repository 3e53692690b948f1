// How a kernel tells a thread that an index was out of range, or that a solver failed on a matrix.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/error.hpp>
#include <lazuli/base/portable.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/runtime/device.hpp>

#include <cstdint>
#include <utility>

LAZULI_PORTABLE(
    faults, namespace lazuli::detail {
      // A kernel writes it in one store. The extent is 0 until then, and negative if the index is
      // unsigned.
      struct alignas(16) index_fault {
        index_t index;
        index_t extent;
      };

      struct fault_reporter {
        index_t address; // of an `index_fault`

        LAZULI_INLINE void report([[maybe_unused]] const index_fault& fault) const {
          LAZULI_IF_DEVICE({
            asm volatile("st.global.v2.u64 [%0], {%1, %2};" ::"l"(address), "l"(fault.index),
                         "l"(fault.extent));
          })
        }
      };
    })

namespace lazuli::detail {

// A solver's failure travels as a bad index on an axis of one of these extents, which no array
// has. The index exceeds the extent by the matrix's place in its batch.
enum class matrix_fault : index_t { singular = INT64_MAX / 2, indefinite, not_finite, unconverged };

[[noreturn, gnu::cold, gnu::noinline]] inline void refuse_index(index_fault fault,
                                                                const char* where = "") {
  const auto first = static_cast<index_t>(matrix_fault::singular);
  if (fault.extent >= first && fault.extent <= static_cast<index_t>(matrix_fault::unconverged)) {
    const char* const causes[] = {"is singular", "is not positive definite",
                                  "has an infinity or a NaN", "did not converge"};
    fail<linalg_error>({"matrix ", fault.index - fault.extent, " of those given to a solver ",
                        causes[fault.extent - first], where});
  }
  fail<index_error>({"index ",
                     fault.extent < 0 ? message_part(static_cast<std::uint64_t>(fault.index))
                                      : message_part(fault.index),
                     " is out of range for an axis with extent ", magnitude(fault.extent),
                     fault.extent < 0 && fault.index < 0
                         ? " (its unsigned type, uint64, has wrapped around)"
                         : "",
                     where});
}

// A fault in pinned memory.
struct fault_record {
  index_fault* place;
  context made_in;
};

// The records that a thread looks at when it has waited: its own, and those of the threads whose
// graphs it has launched. None is freed, since a kernel may outlive its thread.
class faults {
public:
  [[gnu::cold, gnu::noinline]] static index_fault* own() {
    if (own_record == nullptr || own_record->made_in.was_reset()) {
      const relaxed_capture_mode relaxed;
      void* memory = nullptr;
      check_cuda(
          cudaHostAlloc(&memory, sizeof(index_fault), cudaHostAllocPortable | cudaHostAllocMapped),
          "cudaHostAlloc");
      own_record = new fault_record{static_cast<index_fault*>(memory), context::current()};
      *own_record->place = {};
      watch(own_record);
    }
    return own_record->place;
  }

  // Null if the thread has run no kernel that checks an index.
  static const fault_record* own_if_any() { return own_record; }

  static void watch(const fault_record* record) {
    for (const link* each = watched; each != nullptr; each = each->next) {
      record = each->record == record ? nullptr : record;
    }
    if (record != nullptr) {
      watched = new link{record, watched};
    }
  }

  [[gnu::noinline]] static void check() {
    for (const link* each = watched; each != nullptr; each = each->next) {
      volatile index_fault* fault = each->record->place;
      if (const index_t extent = each->record->made_in.is_alive() ? fault->extent : 0;
          extent != 0) {
        fault->extent = 0;
        refuse_index({fault->index, extent}, ", in an earlier statement on the device");
      }
    }
  }

private:
  struct link {
    const fault_record* record;
    const link* next;
  };

  LAZULI_ONE_PER_PROCESS static inline thread_local const fault_record* own_record = nullptr;
  LAZULI_ONE_PER_PROCESS static inline thread_local const link* watched = nullptr;
};

} // namespace lazuli::detail
