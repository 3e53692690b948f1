// The launches of recent statements. One that is repeated on the same operands then skips lowering,
// passes and classifying, even if its scalars have changed.
#pragma once

#include <lazuli/plan/generated/kernel_arguments.hpp>
#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/program/share_constants.hpp>
#include <lazuli/program/tape.hpp>

#include <driver_types.h>

#include <cstring>
#include <string>
#include <utility>

namespace lazuli::detail {

struct generated_launch {
  cudaKernel_t entry = nullptr;
  unsigned blocks = 0;
  unsigned threads = 0;
  std::string arguments;
  list_of<index_t> offsets_in_temporary; // where the arguments have them
  bool needs_workspace = false;
  index_t zeroed_bytes = 0; // if that is to be new memory of this size, full of zeros
};

inline bool has_state(const tape_node& node) {
  return node.function != nullptr && node.function->size != 0;
}

// The node whose state a constant is, or else the number of nodes.
inline std::size_t node_with(const tape& statement, const void* state, const symbol* type) {
  std::size_t node = 0;
  while (node < statement.nodes.size() &&
         (statement.nodes[node].state != state || statement.nodes[node].function != type)) {
    ++node;
  }
  return node;
}

// All that the program of a tape depends on, but for its addresses. Of its constants, that is only
// which are equal.
inline void add_form_to_key(std::string& key, const tape& statement) {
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
    rank = each.use == role::per_thread ? max_rank : rank;
    add_to_key(key, each.first, each.use);
    if (each.is_windowed()) {
      add_to_key(key, each.span, each.lowest == nullptr ? 1 : each.lowest - each.data);
    }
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
}

inline std::string key_of(const tape& statement) {
  std::string key;
  key.reserve(statement.nodes.size() * sizeof(operand));
  add_form_to_key(key, statement);
  for (const operand& each :
       range<const operand>{statement.table, statement.table + statement.operands}) {
    const operand* first = statement.table; // a new array at an old address is the same operand
    while (first->storage != each.storage) {
      ++first;
    }
    add_to_key(key, each.data, each.storage == nullptr ? -1 : first - statement.table);
  }
  return key;
}

struct prepared_statement {
  // An argument that is a constant, or else an address.
  struct variable {
    int launch;
    index_t offset;
    const symbol* type;
    const void* constant;
  };

  // NOLINTBEGIN(readability-redundant-member-init): lists of members leave these out
  list_of<generated_launch> launches{};
  list_of<variable> variables{};
  // NOLINTEND(readability-redundant-member-init)
  index_t temporary_bytes = 0;

  void add(cudaKernel_t entry, unsigned blocks, int threads, kernel_arguments arguments) {
    generated_launch made{
        entry, blocks, static_cast<unsigned>(threads), std::move(arguments.bytes), {}};
    for (const kernel_argument& each : arguments.all) {
      if (each.in_temporary) {
        made.offsets_in_temporary.push_back(each.offset);
      } else if (each.constant != nullptr || each.type == symbol_of<char*>) {
        variables.push_back({launches.count(), each.offset, each.type, each.constant});
      }
    }
    launches.push_back(std::move(made));
  }
};

class launch_cache {
public:
  // `prepare()` is called if the statement is new. The result has the statement's constants.
  template <class Prepare>
  prepared_statement find(const tape& statement, int architecture, int multiprocessors,
                          const Prepare& prepare) {
    std::string key = key_of(statement);
    add_to_key(key, architecture, multiprocessors);
    auto found = numbers_.find(key);
    if (found == numbers_.end()) {
      entry made{prepare(), {}};
      for (const auto& [launch, offset, type, state] : std::exchange(made.kernels.variables, {})) {
        if (const std::size_t node = node_with(statement, state, type);
            node < statement.nodes.size()) {
          made.constants.push_back({launch, offset, node});
        }
      }
      if (entries_.count() == capacity) {
        entries_.clear();
        numbers_.clear();
      }
      entries_.push_back(std::move(made));
      found = numbers_.try_emplace(std::move(key), entries_.count() - 1).first;
    }
    const entry& known = entries_[found->second];
    prepared_statement ready = known.kernels;
    for (const auto& [launch, offset, node] : known.constants) {
      const tape_node& from = statement.nodes[node];
      std::memcpy(ready.launches[launch].arguments.data() + offset, from.state,
                  static_cast<std::size_t>(from.function->size));
    }
    return ready;
  }

private:
  // Where a launch's arguments have the state of a node.
  struct constant {
    int launch;
    index_t offset;
    std::size_t node;
  };

  struct entry {
    prepared_statement kernels;
    list_of<constant> constants;
  };

  // More than the statements of a time step, and little memory.
  static constexpr int capacity = 1024;

  numbering numbers_;
  list_of<entry> entries_;
};

} // namespace lazuli::detail
