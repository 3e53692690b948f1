// The evaluator of a statement that writes its own destinations, of which it may have several.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/pack.hpp>
#include <lazuli/expr/operand.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace lazuli::detail {

// Its first operand is the destination. A bare tree is one reduction and nothing more.
template <class T, class Child, bool Bare>
struct output_evaluator {
  using stored = T;
  static constexpr tree_facts facts = tree_facts{{sizeof(T), sizeof(T)}, 1, 1} + Child::facts;
  static constexpr bool bare = Bare;
  static constexpr int own_operands = 1;
  static constexpr role inlined_as = role::written;

  pack<Child> children;
};

// The outputs that a kernel is compiled for. It writes those that the table marks as written, or,
// for the first, all without looking.
enum class compiled_for : std::uint8_t { all_at_once, all, all_but_bare, those_without_reductions };

template <class... Outputs>
struct outputs_evaluator {
  static constexpr tree_facts facts = (Outputs::facts + ...);

  pack<Outputs...> children;

  // Stores only when all have been computed: one output may replace what another reads.
  LAZULI_EITHER_SPACE
  template <compiled_for Which, std::size_t I = 0, class Tile>
  LAZULI_INLINE void write(Tile& tile) const {
    if constexpr (I < sizeof...(Outputs)) {
      const auto& tree = detail::item_at<0>(detail::item_at<I>(children).children);
      using output = std::remove_cvref_t<decltype(detail::item_at<I>(children))>;
      if constexpr (Which == compiled_for::all_but_bare
                        ? output::bare
                        : Which == compiled_for::those_without_reductions &&
                              output::facts.reductions > 0) {
        tile.skip(output::facts.operands);
        write<Which, I + 1>(tile);
      } else {
        using T = typename output::stored;
        const bool wanted = sizeof...(Outputs) == 1 || Which == compiled_for::all_at_once ||
                            tile.peek().use == role::written;
        const auto target = tile.take();
        typename Tile::template values<T> results;
        if (wanted) {
          results = tile.template compute<T>(tree.load(tile));
        } else {
          tile.skip(output::facts.operands - 1);
        }
        write<Which, I + 1>(tile);
        if (wanted) {
          tile.store(target, results);
        }
      }
    }
  }
};

} // namespace lazuli::detail
