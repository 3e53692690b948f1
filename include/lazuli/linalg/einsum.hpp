// Sums of products in Einstein's notation. Operands are taken in pairs, from left to right.
#pragma once

#include <lazuli/linalg/contract.hpp>
#include <lazuli/linalg/subscripts.hpp>

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

namespace lazuli {
namespace detail {

// The extent of each letter. An axis of extent 1 broadcasts against other operands.
class letter_extents {
public:
  template <int Rank>
  void add(letters own, const shape<Rank>& extents) {
    for (int axis = 0; axis < Rank; ++axis) {
      const char letter = letter_at(own, axis);
      index_t& known = above_one_[static_cast<unsigned char>(letter)];
      const index_t on_diagonal = extents[place_of(own, letter)];
      if (on_diagonal != extents[axis] ||
          (known != 0 && extents[axis] != 1 && extents[axis] != known + 1)) {
        fail<shape_error>({"einsum: '", letter <= '8' ? "..." : std::string_view(&letter, 1),
                           "' has extent ", extents[axis], " in shape ", extents, ", but ",
                           on_diagonal != extents[axis] ? on_diagonal : known + 1, " before"});
      }
      known = extents[axis] == 1 ? known : extents[axis] - 1;
    }
  }

  // BLAS needs both operands at their full length along the axes that it sums.
  template <class E>
  [[nodiscard]] auto spread(const E& e, letters own, letters summed) const {
    shape<E::rank> extents = e.shape();
    for (int axis = 0; axis < E::rank; ++axis) {
      if (const char letter = letter_at(own, axis); has_letter(summed, letter)) {
        extents[axis] = above_one_[static_cast<unsigned char>(letter)] + 1;
      }
    }
    return lazuli::broadcast_to(e, extents);
  }

private:
  std::array<index_t, 128> above_one_{};
};

// Takes diagonals, sums the axes that `To` lacks, and puts the rest in its order.
template <class T, letters From, letters To, class E>
auto reduced_to(const E& e) {
  constexpr letters summed = without(From, To);
  constexpr axis_labels labels = labels_of(From, To, summed);
  return detail::sum_down_to<T, count_of(To)>(
      detail::at_labels<count_of(To) + count_of(summed)>(detail::as_type<T>(e), labels));
}

template <class T, letters Result, letters Only, class E>
auto sum_products(const letter_extents& /*extents*/, const E& e) {
  return detail::reduced_to<T, Only, Result>(e);
}

template <class T, letters Result, letters First, letters Second, letters... Later, class A,
          class B, class... Rest>
auto sum_products(const letter_extents& extents, const A& a, const B& b, const Rest&... rest) {
  constexpr letters kept = sizeof...(Rest) == 0 ? Result
                                                : extended(extended({}, First, Result, Later...),
                                                           Second, Result, Later...);
  constexpr letters left = extended({}, First, Second, kept);
  constexpr letters right = extended({}, Second, First, kept);
  constexpr letters summed = without(left, kept);
  // Products of vectors with vectors are faster as a reduction.
  constexpr bool has_matrices = count_of(without(left, right)) + count_of(without(right, left)) > 0;
  constexpr axis_labels of_left = labels_of(left, kept, summed);
  constexpr axis_labels of_right = labels_of(right, kept, summed);
  const auto pair =
      detail::contract<T, count_of(kept), count_of(summed), (has_matrices && count_of(summed) > 0)>(
          extents.spread(detail::reduced_to<T, First, left>(a), left, summed), of_left,
          extents.spread(detail::reduced_to<T, Second, right>(b), right, summed), of_right);
  if constexpr (sizeof...(Rest) == 0) {
    return pair;
  } else {
    return detail::sum_products<T, Result, kept, Later...>(extents, pair, rest...);
  }
}

template <fixed_text Subscripts, int... Ranks>
inline constexpr subscripts<sizeof...(Ranks)> parsed(Subscripts.view(), {Ranks...});

template <fixed_text Subscripts, std::size_t... I, class... E>
auto einstein_sum(std::index_sequence<I...> /*each*/, const E&... e) {
  constexpr auto given = parsed<Subscripts, E::rank...>;
  if constexpr (check_subscripts<given.fault>() && check_operands<takes_any, common_t<E...>>()) {
    letter_extents extents;
    (extents.add(given.operands[I], e.shape()), ...);
    return detail::sum_products<common_t<E...>, given.result, given.operands[I]...>(extents, e...);
  }
}

} // namespace detail

/// NumPy's `einsum`, as in `einsum<"bij,bjk->bik">(a, b)`. The result cannot be written to.
template <detail::fixed_text Subscripts, array_like... E>
  requires(sizeof...(E) > 0)
[[nodiscard]] array_like auto einsum(const E&... e) {
  const auto result = detail::einstein_sum<Subscripts>(std::index_sequence_for<E...>{}, e...);
  return lazuli::broadcast_to(result, result.shape());
}

} // namespace lazuli
