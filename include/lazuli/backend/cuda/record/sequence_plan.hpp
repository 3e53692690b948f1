// The kernels for some recorded steps. They serve any later steps with the same key, whose
// addresses and constants are written into their arguments.
#pragma once

#include <lazuli/backend/cuda/generate/reduction_definitions.hpp>
#include <lazuli/backend/cuda/record/recorded_steps.hpp>
#include <lazuli/plan/generated/step_groups.hpp>

#include <cstring>
#include <functional>
#include <string>
#include <utility>

namespace lazuli::detail {

// Gives each region that has no memory a slot, which it shares with those that are in use at other
// times.
struct temporary_slots {
  temporary_slots(const list_of<step_group>& groups, const list_of<region>& regions)
      : of_region(regions.size(), no_value) {
    list_of<int> last_group(regions.size());
    for (int group = 0; group < groups.count(); ++group) {
      for_each_region(groups[group].whole, [&](int number) { last_group[number] = group; });
    }
    list_of<int> busy_until;
    for (int group = 0; group < groups.count(); ++group) {
      for_each_region(groups[group].whole, [&, this](int number) {
        if (regions[number].has_memory || of_region[number] != no_value) {
          return;
        }
        const index_t wanted = regions[number].high - first_byte(regions[number]);
        int slot = 0;
        while (slot < bytes.count() && (busy_until[slot] >= group || bytes[slot] > 2 * wanted ||
                                        wanted > 2 * bytes[slot])) {
          ++slot;
        }
        bytes.resize(static_cast<std::size_t>(larger(bytes.count(), slot + 1)));
        busy_until.resize(bytes.size());
        bytes[slot] = larger(bytes[slot], wanted);
        busy_until[slot] = last_group[number];
        of_region[number] = slot;
      });
    }
  }

  template <class Use>
  static void for_each_region(const program& whole, const Use& use) {
    for (const value& each : whole.values) {
      if (each.is_access()) {
        use(region_of(each));
      }
    }
  }

  // The address in a region at which its slot starts.
  static index_t first_byte(const region& of) { return of.low & -index_t{pool_alignment}; }

  list_of<int> of_region;
  list_of<index_t> bytes;
};

inline list_of<step_group> optimised(list_of<step_group> groups) {
  for (step_group& each : groups) {
    each.whole = optimised(std::move(each.whole));
  }
  return groups;
}

class sequence_plan {
public:
  // The groups are optimised.
  sequence_plan(const list_of<step_group>& groups, const list_of<region>& regions,
                const recorded_steps& steps) {
    const temporary_slots slots(groups, regions);
    slot_bytes_ = slots.bytes;
    for (const step_group& each : groups) {
      prepared_statement& made = kernels_.emplace_back(
          generator_state::locked([&](generator_state& state, const generator_target& target) {
            return prepare_program(each.whole, target, state.kernels);
          }));
      for (const prepared_statement::variable& argument : std::exchange(made.variables, {})) {
        const place at{kernels_.count() - 1, argument.launch, argument.offset};
        const char* const constant = static_cast<const char*>(argument.constant);
        if (constant == nullptr) {
          index_t address = 0;
          std::memcpy(&address, bytes_at(at), sizeof(address));
          const int number = region_at(address);
          address -= start_of_region(number);
          addresses_.push_back(
              regions[number].has_memory
                  ? address_argument{at, number, no_value,
                                     address - steps.held_regions[number].anchor}
                  : address_argument{at, no_value, slots.of_region[number],
                                     address - temporary_slots::first_byte(regions[number])});
        } else if (const std::less_equal<> in_order;
                   in_order(steps.constants.data(), constant) &&
                   !in_order(steps.constants.data() + steps.constants.size(), constant)) {
          constants_.push_back({at, constant - steps.constants.data(), argument.type->size});
        }
      }
    }
  }

  // Takes all the memory that the steps need, and so fails before any has run.
  [[nodiscard]] list_of<shared_buffer> bind(const recorded_steps& steps, int device_id) {
    list_of<shared_buffer> slots;
    for (const index_t bytes : slot_bytes_) {
      slots.push_back(allocate<device>(static_cast<std::size_t>(bytes), device_id));
    }
    for (const auto& [at, region, slot, offset] : addresses_) {
      const auto anchor = [&](const recorded_steps::held_region& held) {
        return steps.holdings[held.holding].origin(true) + held.start + held.anchor;
      };
      const index_t address = offset + (region != no_value ? anchor(steps.held_regions[region])
                                                           : address_of(slots[slot]->memory()));
      std::memcpy(bytes_at(at), &address, sizeof(address));
    }
    for (const auto& [at, offset, size] : constants_) {
      std::memcpy(bytes_at(at), steps.constants.data() + offset, static_cast<std::size_t>(size));
    }
    return slots;
  }

  void queue(int device_id) const {
    for (const prepared_statement& each : kernels_) {
      queue_all({.launches = each.launches, .temporary_bytes = each.temporary_bytes},
                {allocate<device>, device_id, nullptr});
    }
  }

private:
  struct place {
    int kernel;
    int launch;
    index_t offset;
  };

  // It is counted from the anchor of a region, or from a slot.
  struct address_argument {
    place at;
    int region;
    int slot;
    index_t offset;
  };

  struct constant_argument {
    place at;
    index_t offset;
    index_t size;
  };

  char* bytes_at(const place& at) {
    return kernels_[at.kernel].launches[at.launch].arguments.data() + at.offset;
  }

  list_of<prepared_statement> kernels_;
  list_of<address_argument> addresses_;
  list_of<constant_argument> constants_;
  list_of<index_t> slot_bytes_;
};

// The groups are optimised.
[[gnu::cold]] inline plan describe(const list_of<step_group>& groups,
                                   const list_of<region>& regions) {
  plan report;
  for (const index_t bytes : temporary_slots(groups, regions).bytes) {
    add_step(report, temporary_step("values pass through it from one kernel to another", bytes));
  }
  for (const step_group& each : groups) {
    describe_program(
        each.whole,
        each.steps == 0   ? "it brings home what an earlier kernel had to write elsewhere"
        : each.steps == 1 ? "it is one statement, which gains nothing from its neighbours"
                          : "it is several statements, which hand on their values in registers",
        report);
  }
  return report;
}

} // namespace lazuli::detail
