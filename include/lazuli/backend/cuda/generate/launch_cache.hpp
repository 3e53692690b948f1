// The launches of recent statements. One that is repeated on the same operands then skips lowering,
// passes and classifying, even if its scalars have changed.
#pragma once

#include <lazuli/backend/cuda/generate/kernel_cache.hpp>
#include <lazuli/plan/classify.hpp>
#include <lazuli/program/lower.hpp>

#include <cstring>
#include <string>
#include <utility>

namespace lazuli::detail {

struct generated_launch {
  cudaKernel_t entry = nullptr;
  unsigned blocks = 0;
  std::string arguments;
};

inline bool has_state(const tape_node& node) {
  return node.function != nullptr && node.function->size != 0;
}

// All that the program of a tape depends on. Of its constants, that is only which are equal.
inline std::string key_of(const tape& statement) {
  std::string key;
  key.reserve(statement.nodes.size() * sizeof(operand));
  const auto add_loops = [&](const loops& each) {
    add_to_key(key, each.rank, each.extents, each.reduced_axes);
  };
  add_to_key(key, statement.type, statement.reductions.size());
  add_loops(statement.outer);
  index_t rank = statement.outer.rank;
  for (const loops& each : statement.reductions) {
    add_loops(each);
    rank = larger(rank, each.rank);
  }
  for (const operand& each :
       range<const operand>{statement.table, statement.table + statement.operands}) {
    add_to_key(key, each.data, each.first, each.use, each.storage);
    add_bytes(key, each.strides, rank * index_t{sizeof(index_t)});
  }
  for (const tape_node& node : statement.nodes) {
    const index_t bytes = node.count * index_t{sizeof(index_t)};
    if (node.extents != nullptr) {
      add_bytes(key, node.extents, bytes);
    }
    if (node.steps != nullptr) {
      add_bytes(key, node.steps, bytes * (node.end_operand - node.operand - node.bounds));
    }
    if (has_state(node)) {
      const tape_node* first = statement.nodes.data();
      while (first->function != node.function ||
             std::memcmp(first->state, node.state, static_cast<std::size_t>(node.function->size)) !=
                 0) {
        ++first;
      }
      add_to_key(key, first - statement.nodes.data());
    }
  }
  return key;
}

class launch_cache {
public:
  generated_launch launch_for(const tape& statement, int architecture, int multiprocessors) {
    std::string key = key_of(statement);
    add_to_key(key, architecture, multiprocessors);
    auto found = numbers_.find(key);
    if (found == numbers_.end()) {
      entry made = prepare(statement, architecture, multiprocessors);
      if (entries_.count() == capacity) {
        entries_.clear();
        numbers_.clear();
      }
      entries_.push_back(std::move(made));
      found = numbers_.try_emplace(std::move(key), entries_.count() - 1).first;
    }
    const entry& known = entries_[found->second];
    generated_launch launch = known.launch;
    for (const auto& [node, offset] : known.constants) {
      const tape_node& from = statement.nodes[node];
      std::memcpy(launch.arguments.data() + offset, from.state,
                  static_cast<std::size_t>(from.function->size));
    }
    return launch;
  }

private:
  // More than the statements of a time step, and little memory.
  static constexpr int capacity = 1024;

  struct entry {
    generated_launch launch;
    std::vector<std::pair<std::size_t, index_t>>
        constants; // a node, and its place in the arguments
  };

  entry prepare(const tape& statement, int architecture, int multiprocessors) {
    const program whole = optimised(lowering::run(statement));
    classified parts = classify(whole, multiprocessors);
    const loaded_kernel& kernel = kernels_.kernel_for(parts.kernel, architecture);
    entry made{{kernel.entry, 0, std::move(parts.arguments.bytes)}, {}};
    made.launch.blocks =
        (parts.kernel.wide ? lay_grid<true> : lay_grid<false>)(kernel.schedule, whole,
                                                               parts.interior,
                                                               made.launch.arguments.data());
    for (const kernel_argument& each : parts.arguments.all) {
      for (std::size_t node = 0; node < statement.nodes.size() && each.constant != nullptr;
           ++node) {
        if (statement.nodes[node].state == each.constant &&
            statement.nodes[node].function == each.type) {
          made.constants.emplace_back(node, each.offset);
        }
      }
    }
    return made;
  }

  kernel_cache kernels_;
  numbering numbers_;
  list_of<entry> entries_;
};

} // namespace lazuli::detail
