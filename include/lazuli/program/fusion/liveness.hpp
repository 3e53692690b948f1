// Which stores of a sequence can be seen, and until when. A pass drops the steps that have none.
#pragma once

#include <lazuli/program/fusion/store_box.hpp>

#include <algorithm>
#include <climits>
#include <utility>

namespace lazuli::detail {

// The stores to each region that no single later one has covered, in their order.
class current_stores {
public:
  [[nodiscard]] const list_of<int>& in(int region) {
    by_region_.resize(static_cast<std::size_t>(larger(by_region_.count(), region + 1)));
    return by_region_[region];
  }

  // Calls `use` with each that an access may read, the latest first, and with how it does.
  template <class Use>
  void for_each_under(const address_pattern& access, const Use& use) {
    const list_of<int>& own = in(region_at(access.offset));
    for (int i = own.count() - 1; i >= 0; --i) {
      relation found = all[own[i]].box.locate(access);
      const relation::kind is = found.is;
      if (is != relation::kind::apart) {
        use(own[i], std::move(found));
      }
      if (is == relation::kind::within) {
        return;
      }
    }
  }

  // Calls `covered` with each store that those of this step cover.
  template <class Covered>
  void add(const program& step, int step_number, const Covered& covered) {
    for (int number = 0; number < step.values.count(); ++number) {
      if (step.values[number].op == operation::store) {
        const step_store& added = all.emplace_back(step, step_number, number);
        static_cast<void>(in(added.region));
        std::erase_if(by_region_[added.region], [&, this](int earlier) {
          return added.covers(all[earlier].pattern) && (covered(earlier), true);
        });
        by_region_[added.region].push_back(all.count() - 1);
      }
    }
  }

  list_of<step_store> all; // with those that have been covered

private:
  list_of<list_of<int>> by_region_;
};

struct store_life {
  int step;
  int number;
  list_of<int> readers; // steps, in order
  int covered_at = INT_MAX;
  bool outlasts = false; // the sequence

  // Whether it must be in memory when this step begins.
  [[nodiscard]] bool is_needed_at(int later) const {
    return outlasts || (!readers.empty() && readers.back() >= later);
  }
};

// In the order of the stores.
inline list_of<store_life> lives_in(const sequence& in) {
  current_stores stores;
  list_of<store_life> lives;
  for (int step = 0; step < in.steps.count(); ++step) {
    for (const value& each : in.steps[step].values) {
      if (each.op == operation::load && !stores.in(region_of(each)).empty()) {
        stores.for_each_under({in.steps[step], each}, [&](int store, const relation& /*how*/) {
          lives[store].readers.push_back(step);
        });
      }
    }
    stores.add(in.steps[step], step, [&](int covered) {
      if (covered < lives.count()) {
        lives[covered].covered_at = step;
      }
    });
    for (int added = lives.count(); added < stores.all.count(); ++added) {
      lives.push_back({step, stores.all[added].number, {}});
    }
  }
  for (int store = 0; store < lives.count(); ++store) {
    lives[store].outlasts =
        lives[store].covered_at == INT_MAX && in.regions[stores.all[store].region].is_seen;
  }
  return lives;
}

// A bad index is reported even if nothing sees the result.
inline void drop_dead_steps(sequence& in) {
  const list_of<store_life> lives = lives_in(in);
  list_of<int> needed(in.steps.size());
  for (int store = lives.count() - 1; store >= 0; --store) {
    const store_life& each = lives[store];
    const bool is_read = std::any_of(each.readers.begin(), each.readers.end(),
                                     [&](int step) { return needed[step] != 0; });
    needed[each.step] |= each.outlasts || is_read || checks_indices(in.steps[each.step]) ? 1 : 0;
  }
  sequence all = std::exchange(in, {{}, {}, in.regions});
  for (int step = 0; step < needed.count(); ++step) {
    if (needed[step] != 0) {
      in.steps.push_back(std::move(all.steps[step]));
      in.kinds.push_back(all.kinds[step]);
    }
  }
}

} // namespace lazuli::detail
