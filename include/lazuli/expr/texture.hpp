// The node whose value everywhere is a texture object. It is there to own what the texture reads,
// and to tell the planner that any position may read any of that.
#pragma once

#include <lazuli/base/layout.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/expr/operand.hpp>
#include <lazuli/expr/scalar.hpp>
#include <lazuli/runtime/buffer.hpp>

namespace lazuli::detail {

template <class Sampler>
struct texture_evaluator {
  static constexpr tree_facts facts{.operands = 2, .cost = 1, .unportable = 1};

  Sampler sampler;

  LAZULI_EITHER_SPACE
  template <class Tile>
  LAZULI_INLINE scalar_evaluator<Sampler> load(Tile& tile) const {
    tile.skip(facts.operands);
    return {sampler};
  }
};

template <class Sampler, int Rank = 0>
struct texture_node {
  using value_type = Sampler;
  using space = device;
  using evaluator = texture_evaluator<Sampler>;
  static constexpr int rank = Rank;

  Sampler sampler;
  shared_buffer object;  // keeps the texture object
  shared_buffer storage; // of the elements
  void* first;           // null for a CUDA array, which no statement can write
  index_t bytes;
  detail::layout<Rank> layout{};

  [[nodiscard]] const lazuli::shape<Rank>& shape() const { return layout.shape; }
  [[nodiscard]] int device_id() const { return storage->device_id(); }

  template <int To>
  [[nodiscard]] texture_node<Sampler, To> with_layout(const detail::layout<To>& other) const {
    return {sampler, object, storage, first, bytes, other};
  }

  // The elements count as one large one, which no tile loads.
  evaluator lower(operand*& next) const {
    add_operand(next, detail::layout<0>{}, first, bytes, nullptr, storage.get());
    add_operand(next, detail::layout<0>{}, nullptr, 0, nullptr, object.get());
    next[-2].use = next[-1].use = role::unused;
    return {sampler};
  }
};

} // namespace lazuli::detail
