// LAZULI_LOG=stale: tells when an expression is evaluated after elements that it reads have been
// written. A leaf has the time at which it joined an expression, and a buffer a journal of writes.
#pragma once

#include <lazuli/expr/leaf.hpp>
#include <lazuli/expr/reshape.hpp>
#include <lazuli/expr/traverse.hpp>
#include <lazuli/plan/overlap.hpp>
#include <lazuli/runtime/journal.hpp>
#include <lazuli/runtime/log.hpp>

#include <cstdint>

namespace lazuli::detail {

inline std::uint64_t time_if_logged() { return logged().stale ? write_clock.load() : 0; }

// For the tree of an array or a view.
template <class Node>
void note_built_now(Node& node) {
  if constexpr (is_reshape<Node>) {
    detail::note_built_now(node.source);
    detail::note_built_now(node.plain);
  } else {
    node.built = time_if_logged();
  }
}

template <int Rank>
[[gnu::cold, gnu::noinline]] footprint footprint_of(const void* first, index_t size,
                                                    const layout<Rank>& of) {
  footprint made{address_of(first), size, {}, {}};
  for (int axis = 0; axis < Rank; ++axis) {
    made.extents[axis] = of.shape[axis];
    made.strides[axis] = of.strides[axis] * size;
  }
  return made;
}

[[gnu::cold, gnu::noinline]] inline bool
was_written_since(std::uint64_t time, const buffer& storage, const footprint& read) {
  return journal::any_since(storage.writes, time, [&](const footprint& written) {
    bounded_sum distance;
    for (int axis = 0; axis < max_rank; ++axis) {
      distance.add(written.strides[axis], 0, written.extents[axis] - 1);
      distance.add(-read.strides[axis], 0, read.extents[axis] - 1);
    }
    const index_t gap = read.address - written.address;
    return distance.may_reach(gap - written.size + 1, gap + read.size - 1);
  });
}

// Logs the first stale operand of the trees that it visits.
struct stale_finder {
  bool* found;

  template <class Terminal>
  [[gnu::cold]] void operator()(const Terminal& node) const {
    if constexpr (is_leaf<Terminal>) {
      if (!*found && node.built != 0 && node.storage && node.size() > 0 &&
          was_written_since(node.built, *node.storage.get(),
                            footprint_of(node.data(), sizeof(*node.start), node.layout))) {
        *found = true;
        log_line({"stale expression: its operand of shape ", node.shape(),
                  " has been written since it was built, and it reads the new values. To keep the "
                  "old ones, call lz::eval where it is built"});
      }
    } else if constexpr (is_reshape<Terminal>) {
      node.strided ? detail::for_each_terminal(node.plain, *this)
                   : detail::for_each_terminal(node.source, *this);
    } else if constexpr (has_source<Terminal>) {
      detail::for_each_terminal(node.source, *this);
    }
  }
};

// Each public way to evaluate calls this once, before it writes anything.
template <class... Nodes>
void log_if_stale(const Nodes&... trees) {
  if (logged().stale) {
    bool found = false;
    ((size_of(trees.shape()) > 0 ? detail::for_each_terminal(trees, stale_finder{&found}) : void()),
     ...);
  }
}

// And this for each destination, afterwards.
template <class T, int Rank, class Space>
void log_write(const leaf<T, Rank, Space>& target) {
  if (logged().stale && target.storage && target.size() > 0) {
    log_write(*target.storage.get(), footprint_of(target.data(), sizeof(T), target.layout));
  }
}

} // namespace lazuli::detail
