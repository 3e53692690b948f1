// Turns a statement's numbers into Lazuli's views and runs it.
#pragma once

#include "statement.hpp"

#include <lazuli/lazuli.hpp>

#include <type_traits>

namespace lz = lazuli;

namespace cliffs {

// The dense arrays of the destination and of each source.
struct memory {
  void* out;
  void* sources[2];
};

template <class T>
using sum_t = typename decltype(sum(lz::device_array<T>()))::value_type;

// Calls `use` with a null pointer to the element type of this size.
template <class Use>
void with_element_type(int size, const Use& use) {
  switch (size) {
  case 1: use(static_cast<std::uint8_t*>(nullptr)); break;
  case 2: use(static_cast<lz::half*>(nullptr)); break;
  case 4: use(static_cast<float*>(nullptr)); break;
  case 8: use(static_cast<double*>(nullptr)); break;
  default: use(static_cast<lz::complex<double>*>(nullptr)); break;
  }
}

// Calls `use` with that pointer and a shape of the statement's rank.
template <int Rank = 1, class Use>
void with_types(const statement& of, const Use& use) {
  if (of.rank == Rank) {
    with_element_type(of.element_size, [&](auto* type) { use(type, lz::shape<Rank>{}); });
  } else if constexpr (Rank < most_axes) {
    with_types<Rank + 1>(of, use);
  }
}

template <class T, int Rank>
lz::device_view<T, Rank> view_of(void* array, const statement& whole, const operand& part,
                                 int dropped_axis = -1) {
  lz::shape<Rank> extents;
  lz::strides<Rank> steps;
  for (int from = 0, to = 0; to < Rank; ++from) {
    if (from != dropped_axis) {
      extents[to] = whole.extents.of[from];
      steps[to++] = part.strides.of[from];
    }
  }
  return lz::wrap<lz::device>(static_cast<T*>(array) + part.offset, extents, steps);
}

// Given a plan, these only write to it.
void run_elementwise(const statement& work, const memory& arrays, lz::plan* report);
void run_sum(const statement& work, const memory& arrays, lz::plan* report);

template <class View, class Expression>
void assign_or_explain(const View& out, const Expression& value, lz::plan* report) {
  if (report != nullptr) {
    *report = lz::explain(out, value);
  } else {
    out(lz::ellipsis) = value;
  }
}

} // namespace cliffs
