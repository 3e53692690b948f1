// The node for a generator that makes the values of a few neighbouring positions at once.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/layout.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/expr/functions/random.hpp>
#include <lazuli/expr/operand.hpp>

#include <cstdint>
#include <utility>

namespace lazuli::detail {

// Generator maps a number n to the `value_batch` for the positions from n * count on.
template <class T, class Generator>
struct batch_evaluator {
  using value_type = T;
  using batch = decltype(std::declval<const Generator&>()(0));
  using value = decltype(batch{}.at(0));
  static constexpr int count = batch::count;
  // As if it read elements of which a batch is one packet.
  static constexpr tree_facts facts{
      .sizes = {16 / count, 16 / count}, .operands = 1, .cost = costly, .draws = 1};

  Generator generate;

  // Keeps the last batch, for a loop that asks for one value at a time.
  template <class Positions>
  struct remembering {
    const Generator& generate;
    Positions positions;
    mutable std::uint64_t number = UINT64_MAX;
    mutable batch last{};

    LAZULI_EITHER_SPACE
    LAZULI_INLINE value operator[](int k) const {
      const auto position = static_cast<std::uint64_t>(positions[k]);
      if (position / count != number) {
        number = position / count;
        last = generate(number);
      }
      return last.at(position);
    }
  };

  LAZULI_EITHER_SPACE
  template <class Tile, bool Shared = shares<Tile, batch_evaluator>>
  LAZULI_INLINE auto load(Tile& tile) const {
    if constexpr (Shared) {
      return tile.once(*this);
    } else if constexpr (Tile::eager) {
      return load_batches<Tile>(tile.next_positions());
    } else {
      return remembering<decltype(tile.next_positions())>{generate, tile.next_positions()};
    }
  }

private:
  LAZULI_EITHER_SPACE
  template <class Tile, class Positions>
  [[nodiscard]] LAZULI_INLINE auto load_batches(const Positions& positions) const {
    constexpr int run = Tile::lanes < count ? Tile::lanes : count;
    typename Tile::template values<value> results;
    if (run > 1 && positions.are_aligned_runs(run)) {
      LAZULI_UNROLL
      for (int k = 0; k < Tile::size; k += run) {
        const auto first = static_cast<std::uint64_t>(positions[k]);
        const batch made = generate(first / count);
        LAZULI_UNROLL
        for (int i = 0; i < run; ++i) {
          results.set(k + i, run == count ? made.values[i] : made.at(first + i));
        }
      }
      return results;
    }
    const remembering<Positions> each{generate, positions};
    value in_turn[Tile::size];
    LAZULI_NO_UNROLL
    for (int k = 0; k < Tile::size; ++k) { // shifting in keeps every index a constant
      LAZULI_UNROLL
      for (int i = 1; i < Tile::size; ++i) {
        in_turn[i - 1] = k == 0 ? value{} : in_turn[i];
      }
      in_turn[Tile::size - 1] = each[k];
    }
    return Tile::template compute<value>(in_turn);
  }
};

// Its layout gives positions.
template <class T, class Generator, int Rank>
struct batch_node {
  using value_type = T;
  using space = any_space;
  using evaluator = batch_evaluator<T, Generator>;
  static constexpr int rank = Rank;

  Generator generate;
  detail::layout<Rank> layout;

  [[nodiscard]] const lazuli::shape<Rank>& shape() const { return layout.shape; }

  template <int To>
  [[nodiscard]] batch_node<T, Generator, To> with_layout(const detail::layout<To>& other) const {
    return {generate, other};
  }

  evaluator lower(operand*& next) const {
    add_operand(next, layout);
    return {generate};
  }
};

} // namespace lazuli::detail
