// Lowering splits a tree in two. Functions and scalars go into an evaluator, whose type mirrors
// the tree. Everything strided goes into a flat table of operands, so that planning needs no
// templates.
#pragma once

#include <lazuli/base/layout.hpp>
#include <lazuli/expr/functions/takes.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace lazuli::detail {

class buffer;

// A number that no other call returns.
inline std::uint64_t next_origin() {
  static std::atomic<std::uint64_t> count{0};
  return ++count;
}

// Its address identifies T.
template <class T>
inline constexpr char type_tag = 0;

// The range of element sizes that an evaluator reads, which decides the tiles compiled for it.
struct element_sizes {
  index_t narrowest = INT64_MAX;
  index_t widest = 0;

  friend constexpr element_sizes operator|(element_sizes a, element_sizes b) {
    return {smaller(a.narrowest, b.narrowest), larger(a.widest, b.widest)};
  }
};

// What the type of an evaluator tells about its tree.
struct tree_facts {
  element_sizes sizes{};
  int operands = 0; // how many entries of the table it takes
  int cost = 0;     // a rough count of its operations, always above that of any subtree
  int reductions = 0;
  int depth = 0;  // the most reductions that lie one inside another
  int staged = 0; // nodes that run first, into a temporary: scans and calls to other libraries
  int copies = 0;
  int reshapes = 0;
  int draws = 0; // operands that are the positions of random numbers
  int windows = 0;
  int unportable = 0; // nodes that only nvcc can compile for the device, such as a user's function
  int piecewise = 0;  // such nodes; those within a window do not count

  friend constexpr tree_facts operator+(const tree_facts& a, const tree_facts& b) {
    return {a.sizes | b.sizes,
            a.operands + b.operands,
            a.cost + b.cost,
            a.reductions + b.reductions,
            a.depth < b.depth ? b.depth : a.depth,
            a.staged + b.staged,
            a.copies + b.copies,
            a.reshapes + b.reshapes,
            a.draws + b.draws,
            a.windows + b.windows,
            a.unportable + b.unportable,
            a.piecewise + b.piecewise};
  }
};

// Whether a tile keeps the values of this evaluator for its next occurrence. See sharing.hpp.
template <class Tile, class Evaluator>
inline constexpr bool shares = false;

// What one launch does with an operand. The last three are for reductions.
enum class role : std::int32_t { // NOLINT(performance-enum-size): a register
  read,
  written,
  unused,
  updated,   // states that are read, merged with more and written back
  shared,    // computed by the threads of a row together
  per_thread // computed by each thread for itself, in a loop of its own
};

// The place in an operand's strides for the loop of a per-thread reduction, clear of a frame's
// axes.
constexpr int per_thread_axis(int height) { return max_rank - 1 - height; }

// An array in memory, or, if `size` is 0, a position that stands for itself.
struct operand {
  std::byte* data;  // the first element
  index_t first;    // the first position, or an offset among a reduction's results; see also below
  index_t size;     // of an element, in bytes
  const void* type; // of an element
  index_t strides[max_rank]; // in elements, last axis first; 0 where the operand is broadcast
  role use;
  int reused_cost; // the cost of a subtree that starts here and has just been computed, or 0
  int nested;      // how many of the next entries belong to a reduction, and so to other loops
  buffer* storage; // null if the memory is borrowed, or is the statement's own
  // An array that is read through a window has strides that may lead outside it, and any position
  // may read any of these bytes.
  const std::byte* lowest;
  index_t span;
  // Its use in the interior, where every piecewise node takes its first piece. It is one of the
  // three constants below, or for a coordinate of such a piece one more than the extent that bounds
  // it.
  index_t in_interior;
  static constexpr index_t read_in_place = 0;
  static constexpr index_t read_at_indices = -1;
  static constexpr index_t unused_in_interior = -2;

  // Three kinds of operand have no first position, and keep another number in its place.
  [[nodiscard]] index_t& loop_length() { return first; }   // the result of a per-thread reduction
  [[nodiscard]] index_t& capacity() { return first; }      // the destination of a selection
  [[nodiscard]] index_t& fault_address() { return first; } // where a bad index is reported
  [[nodiscard]] const index_t& loop_length() const { return first; }
  [[nodiscard]] const index_t& capacity() const { return first; }
  [[nodiscard]] const index_t& fault_address() const { return first; }

  [[nodiscard]] bool in_memory() const { return size != 0; }
  [[nodiscard]] bool is_windowed() const { return span != 0; }
  [[nodiscard]] bool is_accessed() const {
    return use == role::read || use == role::written || use == role::updated;
  }

  // Moves the first element.
  void advance(index_t elements) {
    if (!in_memory()) {
      first += elements;
    } else if (data != nullptr) { // `explain` allocates nothing
      data += elements * size;
    }
  }
};

inline index_t address_of(const void* place) {
  return static_cast<index_t>(reinterpret_cast<std::uintptr_t>(place));
}

inline index_t address_of(const operand& of) { return address_of(of.data); }

// Writes the next entry of a table. A position has no data, size or type.
template <int Rank>
[[gnu::noinline]] void add_operand(operand*& next, const layout<Rank>& of, void* base = nullptr,
                                   index_t size = 0, const void* type = nullptr,
                                   buffer* storage = nullptr) {
  // Field by field, because for `= {}` g++ uses a string instruction that is slow to start.
  operand& added = *next++;
  added.data = static_cast<std::byte*>(base);
  added.first = 0;
  added.size = size;
  added.type = type;
  added.use = role::read;
  added.reused_cost = 0;
  added.nested = 0;
  added.storage = storage;
  added.lowest = nullptr;
  added.span = 0;
  added.in_interior = operand::read_in_place;
  for (int inner = 0; inner < max_rank; ++inner) {
    const int axis = Rank - 1 - inner;
    added.strides[inner] = axis < 0 || of.shape[axis] == 1 ? 0 : of.strides[axis];
  }
  // The offset of an empty selection may lie outside the storage.
  added.advance(size_of(of.shape) == 0 ? 0 : of.offset);
}

} // namespace lazuli::detail
