// `destination = copy(source)`: the one way across spaces. Only dense blocks cross; an assignment
// on one side or the other does any conversion, broadcasting or rearranging.
#pragma once

#include <lazuli/array/assign.hpp>
#include <lazuli/backend/cuda/memcpy.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/expr/leaf.hpp>
#include <lazuli/plan/plan.hpp>

#include <concepts>
#include <cstdint>

namespace lazuli::detail {

// Whether one memcpy does the whole statement.
template <class T, int Rank, class Space, class Node>
bool is_block_copy(const leaf<T, Rank, Space>& target, const Node& source) {
  using U = typename Node::value_type;
  if constexpr (is_leaf<Node> && Node::rank == Rank &&
                (std::same_as<T, U> ||
                 (complex_number<T> && std::same_as<compute_t<T>, compute_t<U>>))) {
    return is_dense(target.layout) && same_steps(target.layout, source.layout);
  } else {
    return false;
  }
}

// Fills a dense destination with one memcpy.
template <class T, int Rank, class Space>
void copy_block(const leaf<T, Rank, Space>& target, const void* from, cudaMemcpyKind direction,
                int device_id, plan* report) {
  if (report == nullptr && target.size() > 0) {
    target.storage.note_write();
  }
  copy_bytes(target.data(), from, target.bytes(), direction, device_id, report);
}

// Uploads a dense block of the destination's own type.
template <class T, int Rank, int From>
LAZULI_PER_COMPILER void upload_block(const leaf<T, Rank, device>& target,
                                      const leaf<T, From, host>& block, plan* report) {
  if (target.size() == 0 || is_block_copy(target, block)) {
    detail::copy_block(target, block.data(), cudaMemcpyHostToDevice, target.device_id(), report);
  } else if constexpr (compiles_kernels) {
    const auto arrived = stage<T, device>(block.layout, target.device_id(), report,
                                          "the two sides are not laid out alike");
    detail::copy_block(arrived, block.data(), cudaMemcpyHostToDevice, target.device_id(), report);
    detail::assign(target, arrived, report);
  } else {
    fail<value_error>({"copying into a device view of shape ", target.shape(), " with strides ",
                       target.layout.strides, " needs a kernel; compile this file with nvcc"});
  }
}

template <class T, int Rank, class Node>
LAZULI_PER_COMPILER void upload(const leaf<T, Rank, device>& target, const Node& source,
                                plan* report) {
  if constexpr (is_leaf<Node>) {
    if (is_block_copy(target, source)) {
      detail::copy_block(target, source.data(), cudaMemcpyHostToDevice, target.device_id(), report);
      return;
    }
    if constexpr (std::same_as<T, typename Node::value_type> && compiles_kernels) {
      if (is_dense(source.layout)) {
        detail::upload_block(target, source, report);
        return;
      }
    }
  }
  const auto packed =
      stage<T, host>(is_dense(target.layout) ? target.layout : dense_layout(target.shape()),
                     no_device, report, "the source is first laid out as one block");
  detail::assign(packed, source, report);
  detail::upload_block(target, packed, report);
}

// The values of a device tree in new host memory.
template <class Node>
LAZULI_PER_COMPILER auto fetch(const Node& source, plan* report) {
  using T = typename Node::value_type;
  const int device_id = detail::device_of(source);
  const auto receive = [&](const auto& dense, const T* from) {
    auto arrived = stage<T, host>(dense, no_device, report, "the two sides are not laid out alike");
    detail::copy_block(arrived, from, cudaMemcpyDeviceToHost, device_id, report);
    return arrived;
  };
  if constexpr (is_leaf<Node>) {
    if (is_dense(source.layout)) {
      return receive(source.layout, source.data());
    }
  }
  if constexpr (is_leaf<Node> && !compiles_kernels) {
    // With no kernel to pack the elements, everything between them comes too.
    const reach span = reach_of(source.layout);
    return receive(dense_layout(shape{span.high - span.low + 1}), source.data() + span.low)
        .with_layout(layout<Node::rank>{source.shape(), source.layout.strides, -span.low});
  } else {
    const auto packed = stage<T, device>(dense_layout(source.shape()), device_id, report,
                                         "the source is first laid out as one block");
    detail::assign(packed, source, report);
    return receive(packed.layout, packed.data());
  }
}

template <class T, int Rank, class Node>
LAZULI_PER_COMPILER void download(const leaf<T, Rank, host>& target, const Node& source,
                                  plan* report) {
  using U = typename Node::value_type;
  const int device_id = detail::device_of(source);
  const auto receive = [&](const U* from) {
    detail::copy_block(target, from, cudaMemcpyDeviceToHost, device_id, report);
  };
  if constexpr (is_leaf<Node>) {
    if (is_block_copy(target, source)) {
      receive(source.data());
      return;
    }
  }
  if constexpr (std::same_as<T, U> && Node::rank == Rank && compiles_kernels) {
    if (is_dense(target.layout) && source.shape() == target.shape()) {
      const auto packed = stage<T, device>(target.layout, device_id, report,
                                           "the source is first laid out as the destination is");
      detail::assign(packed, source, report);
      receive(packed.data());
      return;
    }
  }
  detail::assign(target, detail::fetch(source, report), report);
}

template <class T, int Rank, class Node>
LAZULI_PER_COMPILER void copy_between_devices(const leaf<T, Rank, device>& target,
                                              const Node& source, plan* report) {
  const int from = detail::device_of(source);
  if (from == target.device_id() || from == no_device || target.device_id() == no_device) {
    if constexpr (is_leaf<Node>) {
      const auto gap = reinterpret_cast<std::intptr_t>(source.data()) -
                       reinterpret_cast<std::intptr_t>(target.data());
      if (is_block_copy(target, source) && magnitude(gap) >= target.bytes()) {
        detail::copy_block(target, source.data(), cudaMemcpyDeviceToDevice, from, report);
        return;
      }
    }
    if constexpr (compiles_kernels) {
      detail::assign(target, source, report);
      return;
    }
  }
  detail::upload(target, detail::fetch(source, report), report);
}

template <class T, int Rank, class Space, class Node>
LAZULI_PER_COMPILER void transfer(const leaf<T, Rank, Space>& target, const Node& source,
                                  plan* report = nullptr) {
  static_assert(Node::rank <= Rank,
                "lazuli: the right side has a higher rank than the destination");
  if constexpr (Node::rank <= Rank && check_assignable<T, typename Node::value_type>()) {
    check_broadcast(source.shape(), target.shape());
    if (target.size() == 0) {
      return;
    }
    constexpr bool from_device = std::same_as<typename Node::space, device>;
    if constexpr (std::same_as<Space, host> && from_device) {
      detail::download(target, source, report);
    } else if constexpr (std::same_as<Space, host>) {
      detail::assign(target, source, report);
    } else if constexpr (from_device) {
      detail::copy_between_devices(target, source, report);
    } else {
      detail::upload(target, source, report);
    }
  }
}

} // namespace lazuli::detail
