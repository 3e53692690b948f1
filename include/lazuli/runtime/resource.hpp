// Memory from a user's allocator.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/base/types.hpp>
#include <lazuli/runtime/device_buffer.hpp>
#include <lazuli/runtime/pool.hpp>

#include <concepts>
#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

namespace lazuli {

/// Allocates and frees device memory in the order of a stream, as `cudaMallocAsync` does.
template <class R>
concept stream_ordered_resource = requires(R& r, void* memory, std::size_t bytes, cudaStream_t on) {
  { r.allocate(bytes, on) } -> std::convertible_to<void*>;
  r.deallocate(memory, bytes, on);
};

/// That, or something with the members of `std::pmr::memory_resource`.
template <class R>
concept memory_resource =
    stream_ordered_resource<R> || requires(R& r, void* memory, std::size_t bytes) {
      { r.allocate(bytes, /*alignment*/ bytes) } -> std::convertible_to<void*>;
      r.deallocate(memory, bytes, /*alignment*/ bytes);
    };

namespace detail {

template <class Space, class Resource>
using resource_base =
    std::conditional_t<stream_ordered_resource<Resource>, stream_ordered_buffer, buffer_in<Space>>;

template <class Space, class Resource>
class resource_buffer final : public resource_base<Space, Resource> {
public:
  // `owner` keeps the resource alive, if anything does.
  resource_buffer(Resource& from, shared<counted> owner, std::size_t bytes, int id)
      : resource_base<Space, Resource>(bytes == 0 ? nullptr : allocate(from, bytes, id), id),
        resource_(from), owner_(std::move(owner)), bytes_(bytes) {}

  ~resource_buffer() override {
    const auto give_back = [&, this] {
      resource_.deallocate(this->memory(), bytes_, last_argument(this->device_id()));
    };
    if (bytes_ == 0) {
    } else if constexpr (std::same_as<Space, host>) {
      give_back();
    } else {
      clean_up_on(this->device_id(), give_back);
    }
  }

private:
  static auto last_argument([[maybe_unused]] int id) {
    if constexpr (stream_ordered_resource<Resource>) {
      return queue::stream_of(id);
    } else {
      return max_alignment;
    }
  }

  static void* allocate(Resource& from, std::size_t bytes, int id) {
    const auto attempt = [&]() -> void* {
      try {
        return from.allocate(bytes, last_argument(id));
      } catch (const std::bad_alloc&) {
        return nullptr;
      }
    };
    if constexpr (std::same_as<Space, device>) {
      const device_scope scope(id);
      return allocate_or_trim(bytes, attempt);
    } else {
      void* memory = attempt();
      if (memory == nullptr) {
        fail<out_of_memory>({"cannot allocate ", bytes, " bytes from the memory resource"});
      }
      return memory;
    }
  }

  Resource& resource_;
  shared<counted> owner_;
  std::size_t bytes_;
};

} // namespace detail
} // namespace lazuli
