// The order in which a generated kernel computes its values, so that it waits for memory as seldom
// as it can.
#pragma once

#include <lazuli/plan/generated/kernel_class.hpp>

#include <algorithm>
#include <climits>

namespace lazuli::detail {

struct value_order {
  value_order(const kernel_body& body, const list_of<int>& values) {
    // The first round needs no value, and each other only the loads of those before it.
    list_of<int> earliest(body.size());
    for (const int number : values) {
      const instruction& each = body[number];
      each.for_each_input([&](int input) {
        const int own = body[input].op == operation::load ? earliest[input] + 1 : earliest[input];
        earliest[number] = static_cast<int>(larger(earliest[number], own));
      });
      may_branch = may_branch || each.op == operation::check ||
                   (each.op == operation::call && each.type->cost >= costly);
    }
    list_of<int> round_of(body.size(), INT_MAX);
    for (int i = values.count() - 1; i >= 0; --i) {
      const int number = values[i];
      round_of[number] = body[number].op == operation::load ? earliest[number] : round_of[number];
      body[number].for_each_input([&](int input) {
        round_of[input] = static_cast<int>(smaller(round_of[input], round_of[number]));
      });
    }
    for (const int number : values) {
      if (const int round = round_of[number]; round != INT_MAX) {
        rounds.resize(static_cast<std::size_t>(larger(rounds.count(), round + 1)));
        rounds[round].push_back(number);
      } else {
        (body[number].op == operation::store ? stores : rest).push_back(number);
      }
    }
    // Checks come together, and so share a branch.
    for (list_of<int>& round : rounds) {
      list_of<int> stage(body.size());
      for (const int number : round) {
        body[number].for_each_input([&](int input) {
          stage[number] = std::max(stage[number], (stage[input] + 1) / 2 * 2);
        });
        stage[number] += body[number].op == operation::check ? 1 : 0;
      }
      std::sort(round.begin(), round.end(),
                [&](int a, int b) { return stage[a] != stage[b] ? stage[a] < stage[b] : a < b; });
    }
  }

  list_of<list_of<int>> rounds; // loads, with what their addresses and guards need
  list_of<int> rest;
  list_of<int> stores;
  bool may_branch = false; // as a quotient does, for its rare cases
};

} // namespace lazuli::detail
