// Arrays as text, as NumPy's `print` writes them.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/elements.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/base/rearrange.hpp>
#include <lazuli/eval/transfer.hpp>
#include <lazuli/expr/traverse.hpp>
#include <lazuli/io/words.hpp>

#include <cstddef>
#include <ostream>
#include <span>
#include <string>
#include <vector>

namespace lazuli {
namespace detail {

// NumPy's defaults.
inline constexpr index_t print_threshold = 1000;
inline constexpr index_t edge_items = 3;
inline constexpr std::size_t line_width = 75;

// Puts words in brackets and lines. A cut axis shows "..." between its two edges.
struct bracketer {
  std::span<const index_t> extents;
  unsigned cut;
  const std::string* next_word;
  std::string text;

  void add_axis(std::size_t axis) { // NOLINT(misc-no-recursion): once for each axis
    const bool innermost = axis + 1 == extents.size();
    const bool is_cut = has_axis(cut, static_cast<int>(axis));
    text += '[';
    for (index_t i = 0; i < extents[axis] + (is_cut ? 1 : 0); ++i) {
      const bool gap = is_cut && i == edge_items;
      if (innermost) {
        add_word(gap ? "..." : *next_word++, i == 0);
        continue;
      }
      if (i > 0) {
        text.append(extents.size() - axis - 1, '\n').append(axis + 1, ' ');
      }
      if (gap) {
        text += "...";
      } else {
        add_axis(axis + 1);
      }
    }
    text += ']';
  }

  void add_word(const std::string& word, bool first) {
    const std::size_t column = text.size() - (text.rfind('\n') + 1);
    if (!first && column + 1 + word.size() + extents.size() > line_width) {
      text.erase(text.find_last_not_of(' ') + 1).append("\n").append(extents.size(), ' ');
    } else if (!first) {
      text += ' ';
    }
    text += word;
  }
};

// The block at one corner: on each cut axis, the far edge if `corner` has that axis, else the near.
template <int Rank>
layout<Rank> corner_of(layout<Rank> block, unsigned cut, unsigned corner) {
  for (int axis = 0; axis < Rank; ++axis) {
    if (has_axis(cut, axis)) {
      block.offset +=
          has_axis(corner, axis) ? (block.shape[axis] - edge_items) * block.strides[axis] : 0;
      block.shape[axis] = edge_items;
    }
  }
  return block;
}

// Only the elements that are shown are evaluated.
template <class Node>
LAZULI_PER_COMPILER std::string text_of_corners(const Node& node) {
  using T = typename Node::value_type;
  auto extents = node.shape();
  if (size_of(extents) == 0) {
    return "[]";
  }
  unsigned cut = 0;
  for (int axis = 0; axis < Node::rank; ++axis) {
    if (size_of(node.shape()) > print_threshold && extents[axis] > 2 * edge_items) {
      cut |= 1U << axis;
      extents[axis] = 2 * edge_items;
    }
  }
  const auto shown = allocate_leaf<T, host>(dense_layout(extents), no_device);
  for (unsigned corner = 0; corner <= cut; ++corner) {
    if ((corner & ~cut) == 0) {
      const auto select = [&](const auto& whole) { return corner_of(whole, cut, corner); };
      detail::transfer(detail::relayout(shown, select), detail::relayout(node, select));
    }
  }
  if constexpr (Node::rank == 0) {
    return detail::scalar_text(*shown.base());
  } else {
    const auto words = detail::words_of<T>({shown.base(), static_cast<std::size_t>(shown.size())});
    bracketer lines{{extents.begin(), extents.end()}, cut, words.data(), {}};
    lines.add_axis(0);
    return lines.text;
  }
}

template <class Node>
LAZULI_PER_COMPILER std::string text_of(const Node& node) {
  if constexpr (is_copy<Node>) {
    return detail::text_of(node.source);
  } else if constexpr (has_earlier_steps<Node>) { // or each corner would repeat them
    std::string text;
    detail::with_staged<space_or_host<Node>>(
        [&](const auto& plain) { text = detail::text_of_corners(plain); }, node);
    return text;
  } else {
    return detail::text_of_corners(node);
  }
}

template <class E>
concept printable = array_like<E> && number<value_t<E>>;

template <printable E>
LAZULI_PER_COMPILER std::string printed(const E& e) {
  detail::log_if_stale(detail::node_of(e));
  return detail::text_of(detail::node_of(e));
}

} // namespace detail

/// Waits for the device. More than 1000 elements are shortened to the edges.
template <array_like E>
  requires number<detail::value_t<E>>
LAZULI_PER_COMPILER std::ostream& operator<<(std::ostream& out, const E& e) {
  return out << detail::printed(e);
}

} // namespace lazuli
