// Cuts a sequence into groups of neighbouring steps, each of which is one kernel, so that the sum
// of their estimated times is least. That is what chooses how many time steps share a sweep over
// memory.
#pragma once

#include <lazuli/plan/hardware.hpp>
#include <lazuli/program/fusion/fuse_steps.hpp>
#include <lazuli/program/fusion/match_loops.hpp>
#include <lazuli/program/fusion/recompute_steps.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

namespace lazuli::detail {

struct step_group {
  program whole;
  int steps; // how many of the sequence's it stands for
};

// `Time` gives the time of a program, and may refuse it with infinity if there is a choice.
template <class Time>
class step_grouper {
public:
  // It adds the regions of shadows to the sequence.
  static list_of<step_group> run(sequence& in, Time& time) {
    loop_matcher::run(in);
    drop_dead_steps(in);
    std::optional<sequence> other = with_recomputed_steps(in);
    list_of<step_group> groups = groups_of(in, time);
    if (other) {
      if (list_of<step_group> others = groups_of(*other, time);
          total_time(others, time) < total_time(groups, time)) {
        in = std::move(*other);
        return others;
      }
    }
    return groups;
  }

private:
  struct estimate {
    fusion::outcome result;
    double time;
  };

  // A store of the sequence that is in a shadow, and the step that would bring it home.
  struct shadowed_store {
    int life;
    program step;
  };

  static constexpr int max_steps = 128;

  // Where groups are longer than this, a step more or less matters little. So only some ends are
  // tried, and only those as starts: planning would otherwise take the cube of their length.
  static constexpr int long_group = 32;

  // Adding steps stops once this many groups in a row have gained less than a shorter one.
  static constexpr int patience = 3;

  // Grouping again takes at least as long as the first time, and can only win back the excess over
  // the time that was expected.
  static constexpr double worth_regrouping = 1.1;

  // Shadows are first taken to cost nothing. If they do, as they may where a reduction comes
  // between the groups that hand them on, that is tried again.
  static list_of<step_group> groups_of(sequence& in, Time& time) {
    step_grouper work(in, time);
    const int regions = in.regions.count();
    const bool are_spared = work.make_groups();
    const auto reduces = [](const program& step) { return step.reduced_axes != 0; };
    if (are_spared && (in.regions.count() == regions ||
                       std::none_of(in.steps.begin(), in.steps.end(), reduces))) {
      return std::move(work.groups_);
    }
    list_of<step_group> hopeful = std::move(work.groups_);
    const double hopeful_time = are_spared ? total_time(hopeful, time) : INFINITY;
    if (hopeful_time < worth_regrouping * work.expected_time_) {
      return hopeful;
    }
    work.expects_to_cover_ = false;
    work.estimates_.clear();
    work.make_groups();
    return std::move(are_spared && hopeful_time < total_time(work.groups_, time) ? hopeful
                                                                                 : work.groups_);
  }

  static double total_time(const list_of<step_group>& groups, Time& time) {
    double total = 0;
    for (const step_group& each : groups) {
      total += time(each.whole, false);
    }
    return total;
  }

  step_grouper(sequence& in, Time& time)
      : in_(in), time_(time), lives_(lives_in(in)),
        first_life_(in.steps.size() + 1, lives_.count()), growth_(in.steps.size()) {
    for (int life = lives_.count() - 1; life >= 0; --life) {
      const store_life& each = lives_[life];
      first_life_[each.step] = life;
      const index_t bytes = bytes_of(in.steps[each.step], in.steps[each.step].values[each.number]);
      if (each.is_needed_at(each.step + 1)) {
        growth_[each.step] += bytes;
      }
      if (!each.readers.empty() && !each.outlasts) {
        growth_[each.readers.back()] -= bytes;
      }
    }
  }

  // Returns false if most of the copies from shadows that were expected to be spared are not.
  bool make_groups() {
    groups_.clear();
    spared_ = 0;
    const list_of<int> ends = best_ends();
    for (int first = 0; first < in_.steps.count(); first = ends[first]) {
      add_group(first, ends[first]);
    }
    add_copies();
    return spared_ >= 0;
  }

  [[nodiscard]] fusion fuse(int first, int end, const list_of<shadowed_store>& before = {}) const {
    list_of<const program*> steps;
    list_of<int> kept;
    for (const shadowed_store& each : before) {
      steps.push_back(&each.step);
      kept.push_back(lives_[each.life].is_needed_at(end) ? 1 : 0);
    }
    for (int step = first; step < end; ++step) {
      steps.push_back(&in_.steps[step]);
    }
    for (int life = first_life_[first]; life < first_life_[end]; ++life) {
      kept.push_back(lives_[life].is_needed_at(end) ? 1 : 0);
    }
    return step_fuser::run(steps, kept, in_.regions);
  }

  // A group that is as long will probably overwrite it, so that it is never copied back.
  [[nodiscard]] bool is_soon_covered(int life, int first, int end) const {
    return expects_to_cover_ && lives_[life].covered_at < 2 * end - first;
  }

  // Equal for the turns of a loop.
  [[nodiscard]] std::string key_of_group(int first, int end) const {
    std::string key;
    std::unordered_map<int, std::pair<int, index_t>>
        firsts; // of each region, its order and an address
    for (int step = first; step < end; ++step) {
      add_to_key(key, in_.kinds[step], in_.steps[step].rank);
      for (const value& each : in_.steps[step].values) {
        if (each.is_access()) {
          const auto& [order, start] =
              firsts.try_emplace(region_of(each), firsts.size(), each.map.offset & -packet_bytes)
                  .first->second;
          add_to_key(key, order, each.map.offset - start);
        }
      }
    }
    for (int life = first_life_[first]; life < first_life_[end]; ++life) {
      add_to_key(key, lives_[life].is_needed_at(end),
                 lives_[life].is_needed_at(end) && is_soon_covered(life, first, end));
    }
    return key;
  }

  estimate estimate_for(int first, int end) {
    const auto [known, is_new] = estimates_.try_emplace(key_of_group(first, end));
    if (is_new) {
      const fusion made = fuse(first, end);
      const double time =
          made.result == fusion::outcome::made ? time_(made.whole, end - first > 1) : INFINITY;
      list_of<const program*> copies;
      for (const fusion::copy_back& each : made.copies) {
        if (!is_soon_covered(first_life_[first] + each.store, first, end)) {
          copies.push_back(&each.step);
        }
      }
      known->second = {made.result, time + time_of(copies)};
    }
    return known->second;
  }

  // A step that leaves less in use than it finds belongs with those before it, if it can.
  [[nodiscard]] bool may_end_at(int end) const {
    return end == in_.steps.count() || growth_[end] >= 0 || in_.steps[end].reduced_axes != 0;
  }

  // Whether this step and the one before it are both far smaller than one shortly before them, as
  // boundary rows are. Trying every cut among those would multiply the time of planning.
  [[nodiscard]] bool is_among_minor_steps(int step) const {
    constexpr int most_in_a_row = 8;
    if (step == 0 || step == in_.steps.count() || in_.steps[step].reduced_axes != 0) {
      return false;
    }
    index_t largest = larger(in_.steps[step].size(), in_.steps[step - 1].size());
    for (int before = step - 2; before >= larger(step - most_in_a_row, 0); --before) {
      if (in_.steps[before].size() >= minor_step_ratio * largest) {
        return true;
      }
      largest = larger(largest, in_.steps[before].size());
    }
    return false;
  }

  // Of the groups that start here: the one that saves the largest share, the one that saves most,
  // and those that leave a reduction to the next.
  list_of<int> good_ends(int first, const list_of<double>& alone) {
    list_of<int> ends{first + 1, first + 1};
    list_of<int> tried;
    double best_share = 1;
    double most_saved = 0;
    double apart = alone[first];
    int last = static_cast<int>(smaller(in_.steps.count(), first + max_steps));
    while (!may_end_at(last) && last > first + long_group) {
      --last;
    }
    bool is_past_reduction = false;
    for (int end = first + 2, latest = first, misses = 0; end <= last && misses < patience; ++end) {
      is_past_reduction = is_past_reduction || in_.steps[end - 2].reduced_axes != 0;
      apart += alone[end - 1];
      const bool is_passed =
          end - first > long_group && end - latest < (end - first) / 4 && end < last;
      if ((is_passed || !may_end_at(end) || is_among_minor_steps(end)) &&
          in_.steps[end - 1].reduced_axes == 0) {
        continue;
      }
      latest = end;
      const auto [result, time] = estimate_for(first, end);
      if (result == fusion::outcome::impossible_with_more) {
        break;
      }
      if (in_.steps[end - 1].reduced_axes != 0) {
        ends.insert(ends.end(), tried.begin(), tried.end());
        tried.clear();
      }
      tried.push_back(end);
      misses = apart - time > most_saved
                   ? 0
                   : misses + (result == fusion::outcome::made || is_past_reduction ? 1 : 0);
      ends[0] = time / apart < best_share ? end : ends[0];
      ends[1] = apart - time > most_saved ? end : ends[1];
      best_share = std::min(best_share, time / apart);
      most_saved = std::max(most_saved, apart - time);
    }
    return ends;
  }

  // For each step at which a group starts, where it ends.
  list_of<int> best_ends() {
    const int count = in_.steps.count();
    list_of<double> alone;
    for (int step = 0; step < count; ++step) {
      alone.push_back(estimate_for(step, step + 1).time);
    }
    list_of<double> least(in_.steps.size() + 1, INFINITY); // for all steps before each
    list_of<int> starts(least.size());
    least[0] = 0;
    list_of<int> is_good_end(least.size());
    bool are_long = false;
    for (int first = 0; first < count; ++first) {
      const bool is_tried = is_good_end[first] != 0 || !(are_long || is_among_minor_steps(first));
      list_of<int> tried = is_tried ? good_ends(first, alone) : list_of<int>();
      if (is_tried) {
        is_good_end[tried[0]] = is_good_end[tried[1]] = 1;
        are_long = tried[0] - first > long_group;
      }
      tried.push_back(first + 1);
      for (const int end : tried) {
        // Sums in another order must not break a tie, or a loop would have groups of every length.
        if (const double total = least[first] + estimate_for(first, end).time;
            total < least[end] * (1 - 1e-9)) {
          least[end] = total;
          starts[end] = first;
        }
      }
    }
    expected_time_ = least[count];
    list_of<int> ends(in_.steps.size());
    for (int end = count; end > 0; end = starts[end]) {
      ends[starts[end]] = end;
    }
    return ends;
  }

  // Copies from shadows are one kernel if they can be.
  list_of<program> kernels_for(const list_of<const program*>& copies) {
    if (copies.count() > 1) {
      fusion all = step_fuser::run(copies, list_of<int>(copies.size(), 1), in_.regions);
      if (all.result == fusion::outcome::made && std::isfinite(time_(all.whole, true))) {
        return {std::move(all.whole)};
      }
    }
    list_of<program> apart;
    for (const program* each : copies) {
      apart.push_back(*each);
    }
    return apart;
  }

  double time_of(const list_of<const program*>& copies) {
    double time = 0;
    for (const program& each : kernels_for(copies)) {
      time += time_(each, false);
    }
    return time;
  }

  [[nodiscard]] list_of<const program*> copies_from_shadows() const {
    list_of<const program*> copies;
    for (const shadowed_store& each : shadowed_) {
      copies.push_back(&each.step);
    }
    return copies;
  }

  void add_copies() {
    for (program& each : kernels_for(copies_from_shadows())) {
      groups_.push_back({std::move(each), 0});
    }
    shadowed_.clear();
  }

  // The group takes in the copies from the shadows of the one before, if that is faster.
  void add_group(int first, int end) {
    fusion made{fusion::outcome::impossible};
    if (!shadowed_.empty()) {
      made = fuse(first, end, shadowed_);
      double gain = estimate_for(first, end).time;
      gain += time_of(copies_from_shadows());
      list_of<const program*> still_due;
      for (const fusion::copy_back& each : made.copies) {
        if (each.store < shadowed_.count()) {
          still_due.push_back(&each.step);
        }
      }
      gain -= time_of(still_due);
      if (made.result != fusion::outcome::made || time_(made.whole, true) > gain) {
        add_copies();
      }
      spared_ += shadowed_.empty() ? -1 : 1;
    }
    if (shadowed_.empty()) {
      made = fuse(first, end);
    }
    if (made.result !=
        fusion::outcome::made) { // its estimate was that of a twin at other addresses
      for (int step = first; step < end; ++step) {
        groups_.push_back({fuse(step, step + 1).whole, 1});
      }
      return;
    }
    for (const int home : made.shadowed) {
      in_.regions.push_back({in_.regions[home].low, in_.regions[home].high, false, false});
    }
    const list_of<shadowed_store> before = std::exchange(shadowed_, {});
    for (fusion::copy_back& each : made.copies) {
      shadowed_.push_back({each.store < before.count()
                               ? before[each.store].life
                               : first_life_[first] + each.store - before.count(),
                           std::move(each.step)});
    }
    std::sort(shadowed_.begin(), shadowed_.end(),
              [](const shadowed_store& a, const shadowed_store& b) { return a.life < b.life; });
    groups_.push_back({std::move(made.whole), end - first});
  }

  sequence& in_;
  Time& time_;
  list_of<store_life> lives_;
  list_of<int> first_life_; // of each step
  list_of<index_t> growth_; // what each step adds to the bytes that are yet to be read or seen
  std::unordered_map<std::string, estimate> estimates_;
  list_of<shadowed_store> shadowed_;
  list_of<step_group> groups_;
  bool expects_to_cover_ = true;
  double expected_time_ = 0; // of the groups, as their ends were chosen
  int spared_ = 0;           // the groups that took in such copies, less those that did not
};

} // namespace lazuli::detail
