// `destination = copy(source)`: the one way across spaces. What crosses is elements of an array, as
// they are. An assignment on one side or the other evaluates and converts.
#pragma once

#include <lazuli/backend/cuda/copy/block.hpp>
#include <lazuli/backend/cuda/copy/copy.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/eval/assign.hpp>
#include <lazuli/expr/copy.hpp>
#include <lazuli/expr/leaf.hpp>
#include <lazuli/plan/plan.hpp>

#include <concepts>
#include <type_traits>

namespace lazuli::detail {

// Arrays hold lazuli::complex in place of std::complex.
template <class T>
using held_t = std::conditional_t<standard_complex<T>, compute_t<T>, T>;

inline constexpr const char* evaluated_first = "the source is evaluated where it is";
inline constexpr const char* used_where_it_arrives = "a later step reads the copy";

template <class Space, class T, int Rank>
copy_end end_of(const leaf<T, Rank, Space>& side) {
  return {std::same_as<Space, device>, side.device_id()};
}

// Between leaves that are one block each, and are laid out alike. See `copy_block`.
template <class To, class From>
void copy_dense(const To& target, const From& source) {
  const auto block = [](const auto& side) {
    return block_end{reinterpret_cast<std::byte*>(side.data()), side.storage.get(),
                     detail::end_of(side)};
  };
  copy_block(block(target), block(source), target.bytes());
}

// A file that is compiled without nvcc has one if NVRTC is there, which a copy of one block has no
// reason to find out.
template <class To, class From>
LAZULI_PER_COMPILER routine copy_kernel(const To& target, const From& source) {
  const bool one_block = is_contiguous(target.layout) && is_contiguous(source.layout) &&
                         target.size() == source.size();
  return compiles_kernels || (!one_block && can_generate(false))
             ? copy_routine<held_t<typename To::value_type>, To::rank, device>()
             : routine{};
}

// One side at least is on a device.
template <class To, class From>
LAZULI_PER_COMPILER void copy_elements(const To& target, const From& source,
                                       const copy_mode& mode) {
  operand ends[] = {detail::operand_of(target), detail::operand_of(source)};
  copier::run({make_nest(target.shape(), {ends, ends + 2}), detail::end_of(target),
               detail::end_of(source), detail::copy_kernel(target, source), mode});
}

template <class T, int Rank, class Space, class Node>
LAZULI_PER_COMPILER void transfer(const leaf<T, Rank, Space>& target, const Node& source,
                                  const copy_mode& mode = {});

// The values of a tree in new storage. Those of an array keep its order and its broadcasting.
template <class Space, class Node>
LAZULI_PER_COMPILER auto bring(const Node& source, int device_id, const copy_mode& mode) {
  using T = held_t<typename Node::value_type>;
  if constexpr (is_leaf<Node>) {
    auto distinct = source.layout;
    const auto packed = packed_like(distinct);
    distinct.shape = packed.shape;
    const auto arrived = stage<T, Space>(packed, device_id, mode.report, used_where_it_arrives);
    detail::transfer(arrived, source.with_layout(distinct), mode);
    return arrived.with_layout(broadcast_layout(packed, source.shape()));
  } else {
    auto arrived = stage<T, Space>(dense_layout(source.shape()), device_id, mode.report,
                                   used_where_it_arrives);
    detail::transfer(arrived, source, mode);
    return arrived;
  }
}

// Evaluates a device tree in the type and order of a destination, which may be elsewhere.
template <class T, int Rank, class Space, class Node>
LAZULI_PER_COMPILER void send(const leaf<T, Rank, Space>& target, const Node& source,
                              const copy_mode& mode) {
  const int from = detail::device_of(source);
  if constexpr (std::same_as<Space, device>) {
    if (from == target.device_id() || from == no_device || target.device_id() == no_device) {
      detail::assign(target, source, mode.report);
      return;
    }
  }
  detail::check_target(target);
  layout<Rank> wanted = target.layout;
  for (int back = 1; back <= Rank; ++back) {
    const bool is_broadcast = back > Node::rank || source.shape()[Node::rank - back] == 1;
    wanted.strides[Rank - back] = is_broadcast ? 0 : wanted.strides[Rank - back];
  }
  const auto values =
      stage<held_t<T>, device>(packed_like(wanted), from, mode.report, evaluated_first);
  detail::assign(values, source, mode.report);
  detail::transfer(target, values, mode);
}

template <class T, int Rank, class Space, class Node>
LAZULI_PER_COMPILER void transfer_checked(const leaf<T, Rank, Space>& target, const Node& source,
                                          const copy_mode& mode) {
  using U = typename Node::value_type;
  constexpr bool from_device = std::same_as<typename Node::space, device>;
  constexpr bool same_bits = std::same_as<held_t<T>, held_t<U>>;
  if constexpr (requires { source.copy_to(target, mode); }) { // a CUDA array
    source.copy_to(target, mode);
  } else if constexpr (std::same_as<Space, host> && !from_device) {
    detail::assign(target, source, mode.report);
  } else if constexpr (is_leaf<Node> && same_bits) {
    detail::copy_elements(target, source, mode);
  } else if constexpr (from_device && (compiles_kernels || !is_leaf<Node>)) {
    detail::send(target, source, mode);
  } else if constexpr (from_device) {
    detail::transfer(target, detail::bring<host>(source, no_device, mode), mode);
  } else if constexpr (is_leaf<Node> && compiles_kernels) {
    detail::assign(target, detail::bring<device>(source, target.device_id(), mode), mode.report);
  } else {
    const auto values =
        stage<T, host>(dense_layout(source.shape()), no_device, mode.report, evaluated_first);
    detail::assign(values, source, mode.report);
    detail::transfer(target, values, mode);
  }
}

template <class T, int Rank, class Space, class Node>
LAZULI_PER_COMPILER void transfer(const leaf<T, Rank, Space>& target, const Node& source,
                                  const copy_mode& mode) {
  static_assert(Node::rank <= Rank,
                "lazuli: the right side has a higher rank than the destination");
  if constexpr (is_copy<Node>) {
    detail::transfer(target, source.source, mode);
  } else if constexpr (is_reshape<Node>) { // it may be an array, which needs no kernel
    detail::with_resolved([&](const auto& tree) { detail::transfer(target, tree, mode); }, source);
  } else if constexpr (Node::rank <= Rank && check_assignable<T, typename Node::value_type>()) {
    check_broadcast(source.shape(), target.shape());
    if (target.size() > 0) {
      detail::transfer_checked(target, source, mode);
    }
  }
}

} // namespace lazuli::detail
