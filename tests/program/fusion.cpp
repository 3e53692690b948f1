// The passes that fuse statements, without a GPU. Host statements are recorded, grouped by random
// estimates of their time, and interpreted. The results must be those of running them as they come.
#include "support/interpreter.hpp"
#include "support/programs.hpp"

#include <lazuli/backend/cuda/record/recorded_steps.hpp>
#include <lazuli/plan/generated/step_groups.hpp>

#include <deque>
#include <set>
#include <vector>

namespace {

using namespace lz::detail; // NOLINT(google-build-using-namespace)
using lz::index_t;

struct tally {
  int steps = 0;
  int kernels = 0;
  int shadows = 0;
  int fused_reductions = 0;
  int several_sweeps = 0;
};

class interpreting_runner {
public:
  interpreting_runner(unsigned seed, tally& counts) : roll_(seed), counts_(counts) {
    current = this;
  }

  template <class View, class Value>
  void assign(const View& to, const Value& value) {
    submit(node_of(to), node_of(value), run_statement);
  }

  // It is recorded as a store to a broadcast row.
  template <class View, class Value>
  void assign_sum(const View& to, const Value& value) {
    sums_.insert(steps_.count());
    submit(node_of(broadcast_to(to, value.shape())), node_of(value),
           [](statement& work) { work.where(work.evaluate, work.nest); });
  }

  void interrupt(const auto& /*array*/, int /*kind*/) { flush(); }

  void flush() {
    steps_.find_regions();
    sequence all = steps_.as_sequence();
    for (const int step : std::exchange(sums_, {})) {
      make_sum(all.steps[step]);
    }
    counts_.steps += all.steps.count();
    auto time = [this](const program& /*whole*/, bool has_choice) {
      return has_choice && roll_.one_in(9) ? INFINITY : static_cast<double>(roll_.between(2, 9));
    };
    const list_of<step_group> groups = step_grouper<decltype(time)>::run(all, time);

    std::vector<std::byte*> origins;
    for (const auto& each : steps_.held_regions) {
      origins.push_back(static_cast<std::byte*>(steps_.holdings[each.holding].storage->memory()) +
                        each.start);
    }
    std::deque<std::vector<std::byte>> shadows;
    for (int number = steps_.regions.count(); number < all.regions.count();
         ++number, ++counts_.shadows) {
      origins.push_back(shadows.emplace_back(all.regions[number].high, std::byte{0x55}).data());
    }
    test::interpreter machine(all.regions, origins);
    for (const step_group& each : groups) {
      machine.run(optimised(each.whole), roll_.one_in(2));
      ++counts_.kernels;
      counts_.fused_reductions += each.whole.reduced_axes != 0 && each.steps > 1 ? 1 : 0;
      counts_.several_sweeps += sweeps_of(each.whole).count > 1 ? 1 : 0;
    }
    steps_.clear(true);
  }

private:
  static inline interpreting_runner* current = nullptr;

  template <class T, class Evaluator>
  static void record_step(loop_nest& nest, const void* evaluator, lz::plan* /*report*/) {
    tape made{nullptr, nest.operands.first, loops_of(nest), {}, {}};
    record_statement<T, Evaluator>(made, evaluator);
    std::string key;
    add_form_to_key(key, made);
    const int kind =
        current->kinds_.try_emplace(key, static_cast<int>(current->kinds_.size())).first->second;
    current->steps_.add(current->forms_.emplace_back(made), kind, made);
  }

  template <class Target, class Node>
  static void submit(const Target& target, const Node& source, void (*run)(statement&)) {
    using T = typename Target::value_type;
    operand table[1 + Node::evaluator::facts.operands];
    operand* next = table;
    target.lower(next);
    table[0].use = role::written;
    const auto evaluator = source.lower(next);
    statement work{make_nest(target.shape(), {table, next}),
                   {record_step<T, typename Node::evaluator>, &evaluator},
                   {record_step<T, leaf_evaluator<T>>, &plain_copy<T>},
                   {allocate<lz::host>, no_device, nullptr}};
    run(work);
  }

  static void make_sum(program& step) {
    static constexpr int zero = 0;
    value store = step.values.back();
    step.values.pop_back();
    const int none = step.add({.op = operation::constant, .type = symbol_of<int>, .data = &zero});
    store.arguments = {
        step.add({operation::reduce, symbol_of<fn::add>, {none, store.arguments[0]}})};
    step.reduced_axes = 2;
    step.add(store);
  }

  test::dice roll_;
  tally& counts_;
  recorded_steps steps_;
  std::deque<step_form> forms_;
  numbering kinds_;
  std::set<int> sums_;
};

tally check_programs(unsigned first_seed, unsigned count, index_t longest) {
  tally counts;
  for (unsigned seed = first_seed; seed < first_seed + count; ++seed) {
    CAPTURE(seed);
    interpreting_runner runner(seed, counts);
    test::random_program<lz::host, interpreting_runner> statements(seed, longest, runner);
    statements.run();
    runner.flush();
    const bool same = statements.results() == test::results_on_host(seed, longest);
    REQUIRE(same);
  }
  return counts;
}

} // namespace

TEST_CASE("fused programs give what their statements give") {
  const tally counts = check_programs(0, 1000, 10);
  CHECK(2 * counts.kernels < counts.steps);
  CHECK(counts.shadows > 100);
  CHECK(counts.fused_reductions > 10);
  CHECK(counts.several_sweeps > 10);
}

TEST_CASE("so do those that are large enough to have an interior") {
  const tally counts = check_programs(10000, 60, 70);
  CHECK(2 * counts.kernels < counts.steps);
}
