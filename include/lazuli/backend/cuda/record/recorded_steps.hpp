// The statements that a thread has recorded and not yet queued, and the storage that they hold.
#pragma once

#include <lazuli/backend/cuda/record/step_form.hpp>
#include <lazuli/plan/hardware.hpp>
#include <lazuli/program/fusion/sequence.hpp>
#include <lazuli/runtime/deferred_memory.hpp>

#include <algorithm>
#include <numeric>
#include <string>
#include <unordered_map>

namespace lazuli::detail {

class recorded_steps {
public:
  // One array's storage, or one wrap.
  struct holding {
    shared_buffer storage;
    std::int64_t hold = 0;   // its share of the buffer's `holds`
    index_t low = INT64_MAX; // as offsets from the buffer's memory, if it has any
    index_t high = INT64_MIN;
    int region = no_value;

    [[nodiscard]] bool is_written() const { return hold == buffer::held_to_write; }
    [[nodiscard]] bool is_deferred() const { return is_provisional(storage->memory()); }

    // Where offset 0 is. Without `must` that may be a provisional address.
    [[nodiscard]] index_t origin(bool must) const {
      return address_of(is_deferred() ? real_address(storage->memory(), storage.get(), must)
                                      : storage->memory());
    }
  };

  // Holdings that overlap are one region. A plan counts its addresses from the first operand in
  // each.
  struct held_region {
    int holding;
    index_t start;  // the offset in that holding of the region's address 0
    index_t anchor; // from there
  };

  recorded_steps() = default;
  recorded_steps(const recorded_steps&) = delete;
  recorded_steps& operator=(const recorded_steps&) = delete;
  ~recorded_steps() = default;

  list_of<holding> holdings;
  list_of<held_region> held_regions;
  list_of<region> regions;
  std::string constants;
  bool has_borrowed_memory = false;

  [[nodiscard]] int count() const { return steps_.count(); }

  // Whether a statement is on the same elements of its arrays as an earlier one.
  [[nodiscard]] bool is_same_step(int earlier, const step_form& form, const tape& statement) const {
    bool same = steps_[earlier].form == &form;
    for (int i = 0; same && i < form.arrays.count(); ++i) {
      same = uses_[steps_[earlier].first_use + i].offset ==
             offset_of(statement.table[form.arrays[i].operand]);
    }
    return same;
  }

  void add(const step_form& form, int kind, const tape& statement) {
    const step added{&form, kind, uses_.count(), constants.size()};
    for (const step_form::array& each : form.arrays) {
      const operand& given = statement.table[each.operand];
      const int number = hold(given.storage, each.is_written);
      const index_t offset = uses_.emplace_back(use{number, offset_of(given)}).offset;
      holdings[number].low = smaller(holdings[number].low, offset + each.low);
      holdings[number].high = larger(holdings[number].high, offset + each.high);
    }
    form.append_constants(statement, constants);
    steps_.push_back(added);
  }

  // Finds the regions, and returns all that a plan of the steps depends on.
  std::string find_regions() {
    number_regions();
    std::string key;
    for (const step& each : steps_) {
      add_to_key(key, each.kind);
      for (int i = 0; i < each.form->arrays.count(); ++i) {
        const auto [number, offset] = place_of(uses_[each.first_use + i]);
        index_t& anchor = held_regions[number].anchor;
        anchor = anchor == INT64_MIN ? offset : anchor;
        add_to_key(key, number, offset - anchor);
      }
    }
    for (int number = 0; number < regions.count(); ++number) {
      const region& each = regions[number];
      add_to_key(key, each.is_seen, each.has_memory, held_regions[number].anchor % packet_bytes,
                 each.low - held_regions[number].anchor, each.high - each.low);
    }
    return key;
  }

  // Its constants point into `constants`.
  [[nodiscard]] sequence as_sequence() const {
    sequence made{{}, {}, regions};
    list_of<index_t> addresses;
    for (const step& each : steps_) {
      addresses.clear();
      for (int i = 0; i < each.form->arrays.count(); ++i) {
        const auto [number, offset] = place_of(uses_[each.first_use + i]);
        addresses.push_back(start_of_region(number) + offset);
      }
      made.steps.push_back(
          each.form->placed(addresses.data(), constants.data() + each.first_constant));
      made.kinds.push_back(each.kind);
    }
    return made;
  }

  // If the steps have not run, the arrays that they write are marked as lost.
  void clear(bool have_run) noexcept {
    for (const holding& each : holdings) {
      each.storage->holds += (!have_run && each.is_written() ? buffer::lost_write : 0) - each.hold;
    }
    holdings.clear();
    numbers_.clear();
    steps_.clear();
    uses_.clear();
    constants.clear();
    has_borrowed_memory = false;
  }

private:
  struct step {
    const step_form* form;
    int kind;
    int first_use;
    std::size_t first_constant;
  };

  struct use {
    int holding;
    index_t offset;
  };

  static index_t offset_of(const operand& of) {
    const void* origin = of.storage->memory();
    return address_of(of) - address_of(is_provisional(origin) && !is_provisional(of.data)
                                           ? real_address(origin, of.storage, false)
                                           : origin);
  }

  int hold(buffer* storage, bool writes) {
    const auto [found, is_new] = numbers_.try_emplace(storage, holdings.count());
    holding& own =
        is_new ? holdings.emplace_back(holding{shared_buffer(storage)}) : holdings[found->second];
    if (const std::int64_t wanted = writes ? buffer::held_to_write : buffer::held_to_read;
        wanted > own.hold) {
      buffer::check_holds(storage->holds - own.hold, writes ? intent::write : intent::read);
      storage->holds += wanted - std::exchange(own.hold, wanted);
    }
    has_borrowed_memory = has_borrowed_memory || storage->memory() == nullptr;
    return found->second;
  }

  [[nodiscard]] std::pair<int, index_t> place_of(const use& each) const {
    return {holdings[each.holding].region, each.offset - starts_[each.holding]};
  }

  // For each holding, the first of those that it overlaps, directly or through others. Only a wrap
  // can.
  [[nodiscard]] list_of<int> leaders() const {
    list_of<int> all(holdings.size());
    std::iota(all.begin(), all.end(), 0);
    if (!has_borrowed_memory) {
      return all;
    }
    list_of<int> order = all;
    std::erase_if(order, [this](int each) { return holdings[each].low > holdings[each].high; });
    const auto low = [this](int each) { return holdings[each].origin(false) + holdings[each].low; };
    std::sort(order.begin(), order.end(), [&](int a, int b) { return low(a) < low(b); });
    for (auto first = order.begin(), last = first; first != order.end(); first = last) {
      for (index_t end = low(*first) + 1; last != order.end() && low(*last) < end; ++last) {
        end = larger(end, holdings[*last].origin(false) + holdings[*last].high);
      }
      const int leader = *std::min_element(first, last);
      std::for_each(first, last, [&](int each) { all[each] = leader; });
    }
    return all;
  }

  void number_regions() {
    regions.clear();
    held_regions.clear();
    starts_.clear();
    const list_of<int> all = leaders();
    for (int number = 0; number < holdings.count(); ++number) {
      holding& own = holdings[number];
      const bool is_borrowed = own.storage->memory() == nullptr;
      const index_t origin = own.origin(false);
      if (all[number] == number) {
        own.region = regions.count();
        held_regions.push_back(
            {number, ((origin + (is_borrowed ? own.low : 0)) & -index_t{pool_alignment}) - origin,
             INT64_MIN});
        regions.push_back({INT64_MAX, INT64_MIN, false, false});
      }
      const holding& leader = holdings[all[number]];
      own.region = leader.region;
      const index_t start =
          starts_.emplace_back(held_regions[own.region].start + leader.origin(false) - origin);
      region& whole = regions[own.region];
      if (own.low <= own.high) {
        whole.low = smaller(whole.low, own.low - start);
        whole.high = larger(whole.high, own.high - start);
      }
      whole.is_seen = whole.is_seen || is_borrowed || own.storage.is_shared();
      whole.has_memory =
          whole.is_seen || !own.is_deferred() || origin != address_of(own.storage->memory());
    }
  }

  list_of<step> steps_;
  list_of<use> uses_;
  list_of<index_t> starts_; // for each holding, the offset in it of its region's address 0
  std::unordered_map<const buffer*, int> numbers_;
};

} // namespace lazuli::detail
