// A row is swept once for each reduction or scan that waits for another, and again for stores along
// it that wait for the last. This finds the sweep of each value, in a program or in a kernel's
// body.
#pragma once

#include <lazuli/program/program.hpp>

namespace lazuli::detail {

class row_sweeps {
public:
  // `moves(value)` tells whether its own map moves along a reduced axis.
  template <class Value, class Moves>
  row_sweeps(const list_of<Value>& values, const Moves& moves) {
    for (const Value& each : values) {
      facts own{
          each.op, 0, moves(each), each.op == operation::store || each.op == operation::check, {}};
      each.for_each_input([&, this](int input) {
        own.ready = static_cast<int>(larger(own.ready, all_[input].ready));
        own.varies = own.varies || all_[input].varies;
        own.inputs.push_back(input);
        all_[input].is_result = false;
      });
      if (merges(each.op)) {
        own.varies = each.op == operation::scan;
        reducing = static_cast<int>(larger(reducing, ++own.ready));
      } else if (own.is_result && own.varies) {
        count = static_cast<int>(larger(count, own.ready + 1));
      }
      all_.push_back(std::move(own));
    }
    count = static_cast<int>(larger(count, reducing));
  }

  int count = 1;
  int reducing = 0; // how many of them have reductions

  // Whether it changes along a row.
  [[nodiscard]] bool varies(int number) const { return all_[number].varies; }

  // How many sweeps must have ended for it to be computed.
  [[nodiscard]] int ready(int number) const { return all_[number].ready; }

  // The reductions of a sweep, and for the last the stores along the rows: any earlier might change
  // what is still to be read. After the last come the stores of one value for each row.
  [[nodiscard]] list_of<int> results_of(int sweep) const {
    list_of<int> found;
    for (int number = 0; number < all_.count(); ++number) {
      const facts& each = all_[number];
      if (merges(each.op) ? each.ready == sweep + 1
                          : each.is_result && sweep == count - (each.varies ? 1 : 0)) {
        found.push_back(number);
      }
    }
    return found;
  }

  // These results and what they need, in order. It looks no further where `is_known(number)`.
  template <class IsKnown>
  [[nodiscard]] list_of<int> needed_for(const list_of<int>& results,
                                        const IsKnown& is_known) const {
    list_of<int> needed(all_.size());
    for (const int result : results) {
      needed[result] = 1;
    }
    for (int number = all_.count() - 1; number >= 0; --number) {
      if (needed[number] != 0 && !is_known(number)) {
        for (const int input : all_[number].inputs) {
          needed[input] = 1;
        }
      }
    }
    list_of<int> found;
    for (int number = 0; number < all_.count(); ++number) {
      if (needed[number] != 0) {
        found.push_back(number);
      }
    }
    return found;
  }

  // All that a sweep computes, and the results of earlier ones that it takes.
  [[nodiscard]] list_of<int> values_of(int sweep) const {
    return needed_for(results_of(sweep), [&, this](int number) {
      return merges(all_[number].op) && ready(number) <= sweep;
    });
  }

  // The most values that change along a row and are kept from one sweep for a later one.
  [[nodiscard]] int most_kept() const {
    list_of<int> first(all_.size(), count);
    list_of<int> last(all_.size());
    for (int sweep = 0; sweep < count; ++sweep) {
      for (const int number : values_of(sweep)) {
        if (first[number] == count) {
          first[number] = sweep;
          for (const int input : all_[number].inputs) {
            last[input] = sweep;
          }
        }
      }
    }
    int most = 0;
    for (int sweep = 0; sweep < count; ++sweep) {
      int kept = 0;
      for (int number = 0; number < all_.count(); ++number) {
        kept += varies(number) && first[number] <= sweep && last[number] > sweep ? 1 : 0;
      }
      most = static_cast<int>(larger(most, kept));
    }
    return most;
  }

private:
  struct facts {
    operation op;
    int ready;
    bool varies;
    bool is_result; // a store, or the check of an index that nothing uses
    list_of<int> inputs;
  };

  list_of<facts> all_;
};

} // namespace lazuli::detail
