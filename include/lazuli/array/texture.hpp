// Textures: arrays that the device reads at any coordinates, with interpolation.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/cuda_array.hpp>
#include <lazuli/array/view.hpp>
#include <lazuli/backend/cuda/copy/opaque.hpp>
#include <lazuli/backend/cuda/sampler.hpp>
#include <lazuli/expr/texture.hpp>
#include <lazuli/runtime/wrapped.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace lazuli {

/// What a texture gives between elements.
enum class filter : std::uint8_t { nearest, linear };

/// What it gives beyond the edges: the edge, zero, the far side, or a mirror image.
enum class border : std::uint8_t { clamp, zero, wrap, mirror };

namespace detail {

struct texture_object final : counted {
  explicit texture_object(shared_buffer read) : elements(std::move(read)) {}

  ~texture_object() override {
    made_in.if_alive([this] { succeeded(cudaDestroyTextureObject(handle)); });
  }

  shared_buffer elements;
  cudaTextureObject_t handle = 0;
  context made_in;
};

template <class T>
cudaResourceDesc texture_resource(const leaf<T, 2, device>& rows) {
  const auto [height, width] = rows.shape();
  if (rows.size() == 0) {
    fail<shape_error>({"texture: shape ", rows.shape(), " is empty"});
  }
  const int id = rows.device_id();
  if (width > attribute_of(id, cudaDevAttrMaxTexture2DLinearWidth) ||
      height > attribute_of(id, cudaDevAttrMaxTexture2DLinearHeight)) {
    fail<shape_error>({"texture: shape ", rows.shape(), " is beyond this device's limits"});
  }
  const index_t start = attribute_of(id, cudaDevAttrTextureAlignment);
  const index_t step = attribute_of(id, cudaDevAttrTexturePitchAlignment);
  const index_t row = width * index_t{sizeof(T)};
  const index_t pitch =
      height > 1 ? rows.layout.strides[0] * index_t{sizeof(T)} : divide_up(row, step) * step;
  if ((width > 1 && rows.layout.strides[1] != 1) || pitch < row || pitch % step != 0 ||
      pitch > attribute_of(id, cudaDevAttrMaxTexture2DLinearPitch) ||
      reinterpret_cast<std::intptr_t>(rows.data()) % start != 0) {
    fail<value_error>({"texture: rows must be contiguous, a multiple of ", step,
                       " bytes apart, and start on a boundary of ", start, " bytes; shape ",
                       rows.shape(), " has strides ", rows.layout.strides,
                       ". Make the array with lz::pitched, or use a lz::cuda_array"});
  }
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {rows.data(), channel_format<T>(), as_size(width), as_size(height),
                          as_size(pitch)};
  return resource;
}

} // namespace detail

/// A way for `sample` to read a CUDA array or a pitched matrix. It shares ownership of the
/// elements, and sees what is later written to them. Copies stand for the same texture.
template <texel T, int Rank = 1>
class texture {
public:
  using value_type = T;
  static constexpr int rank = Rank;

  explicit texture(const cuda_array<T, Rank>& source, filter between = filter::linear,
                   border beyond = border::clamp)
      : extents_(source.shape()) {
    const detail::shared_buffer& storage = detail::internals::of(source).storage;
    if (!storage) {
      detail::fail<value_error>({"texture: the CUDA array has been moved from"});
    }
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = detail::cuda_array_in(*storage.get());
    create(resource, storage, between, beyond);
    node_.bytes = source.size() * index_t{sizeof(T)};
  }

  /// Over a new CUDA array with the values of `copy(source)`.
  template <array_like E>
    requires(detail::rank_of<E> == Rank && detail::is_copy<detail::node_t<E>>)
  LAZULI_PER_COMPILER explicit texture(const E& source, filter between = filter::linear,
                                       border beyond = border::clamp)
      : texture(cuda_array<T, Rank>(source), between, beyond) {}

  /// The rows must be aligned as those of an array made with `pitched` are.
  explicit texture(const device_view<const T, Rank>& source, filter between = filter::linear,
                   border beyond = border::clamp)
    requires(Rank == 2)
      : extents_(source.shape()) {
    const auto& rows = detail::node_of(source);
    create(detail::texture_resource(rows), rows.storage, between, beyond);
    node_.first = rows.data();
    node_.bytes = (detail::reach_of(rows.layout).high + 1) * index_t{sizeof(T)};
  }

  texture(const texture&) = default;
  texture& operator=(const texture&) = default;
  ~texture() = default;

  [[nodiscard]] lazuli::shape<Rank> shape() const { return extents_; }
  [[nodiscard]] index_t shape(index_t axis) const {
    return extents_[detail::check_axis("shape", axis, Rank)];
  }
  [[nodiscard]] int device() const { return node_.device_id(); }

  /// A function object that a kernel of your own takes by value, and calls with coordinates as
  /// `sample` does. Asking counts as a read on the current stream.
  [[nodiscard]] texture_sampler<T, Rank> sampler() const {
    node_.object->expose(detail::intent::read);
    node_.storage->expose(detail::intent::read);
    return node_.sampler;
  }

private:
  void create(const cudaResourceDesc& resource, const detail::shared_buffer& elements,
              filter between, border beyond) {
    using channel = detail::channel_t<T>;
    const bool linear = between == filter::linear;
    if (linear && integer<channel> && (sizeof(channel) == 4 || std::is_signed_v<channel>)) {
      detail::fail<value_error>({"texture: the device cannot interpolate ",
                                 detail::type_name<channel>(), "; use lz::filter::nearest"});
    }
    cudaTextureDesc how{};
    for (cudaTextureAddressMode& axis : how.addressMode) {
      axis = beyond == border::clamp  ? cudaAddressModeClamp
             : beyond == border::zero ? cudaAddressModeBorder
             : beyond == border::wrap ? cudaAddressModeWrap
                                      : cudaAddressModeMirror;
    }
    how.filterMode = linear ? cudaFilterModeLinear : cudaFilterModePoint;
    // The device interpolates integers only as fractions, and wraps only fractional coordinates.
    const bool fractions = linear && integer<channel>;
    const bool wraps = beyond == border::wrap || beyond == border::mirror;
    how.readMode = fractions ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    how.normalizedCoords = wraps ? 1 : 0;

    const device_scope scope(elements->device_id());
    const detail::relaxed_capture_mode relaxed;
    const detail::shared made(new detail::texture_object(elements));
    detail::check_cuda(cudaCreateTextureObject(&made->handle, &resource, &how, nullptr),
                       "cudaCreateTextureObject");
    made->made_in = detail::context::current();
    auto* keeper = new detail::wrapped_buffer<lazuli::device>(elements->device_id());
    node_.object = detail::shared_buffer(keeper);
    keeper->keep(made);
    node_.storage = elements;
    node_.sampler = texture_sampler<T, Rank>(made->handle, extents_, wraps, fractions);
  }

  lazuli::shape<Rank> extents_;
  detail::texture_node<texture_sampler<T, Rank>> node_{};

  friend detail::internals;
};

template <class T, int Rank, class... Options>
texture(const cuda_array<T, Rank>&, Options...) -> texture<T, Rank>;

template <array_or_view E, class... Options>
texture(const E&, Options...) -> texture<typename E::value_type, E::rank>;

} // namespace lazuli
