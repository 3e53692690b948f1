// Arrays in NumPy's .npy files.
#pragma once

#include <lazuli/array/array.hpp>
#include <lazuli/array/concepts.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/eval/transfer.hpp>
#include <lazuli/io/file.hpp>
#include <lazuli/io/npy_header.hpp>
#include <lazuli/io/npy_types.hpp>

#include <concepts>
#include <cstddef>
#include <string>

namespace lazuli {
namespace detail {

// Bounds the host memory that loading needs beside the array.
inline constexpr index_t npy_chunk_elements = index_t{1} << 20;

template <int Rank>
shape<Rank> checked_npy_shape(const input_file& file, const npy_header& header,
                              index_t stored_size) {
  if (header.extents.size() != Rank) {
    file.refuse({"it has rank ", header.extents.size(), ", not rank ", Rank,
                 header.extents.size() > max_rank ? "" : "; its shape is " + header.shape_text()});
  }
  shape<Rank> extents;
  for (int axis = 0; axis < Rank; ++axis) {
    extents[axis] = header.extents[static_cast<std::size_t>(axis)];
  }
  try {
    check_shape(extents, sizeof(complex<double>));
  } catch (const shape_error& cause) {
    file.refuse({cause.what()});
  }
  file.require(size_of(extents) * stored_size, "data");
  return extents;
}

template <class T, int Rank, class Space>
void read_npy_data(input_file& file, const npy_decoder<T>& how, const leaf<T, Rank, Space>& into) {
  constexpr bool direct = std::same_as<Space, host>;
  const index_t chunk = smaller(into.size(), npy_chunk_elements);
  const auto host_block = [](index_t bytes) {
    return allocate<host>(static_cast<std::size_t>(bytes), no_device);
  };
  const auto stored = host_block(how.verbatim ? 0 : chunk * how.stored_size);
  const auto decoded = host_block(direct ? 0 : chunk * index_t{sizeof(T)});
  for (index_t done = 0; done < into.size(); done += chunk) {
    const index_t count = smaller(chunk, into.size() - done);
    T* values = direct ? into.base() + done : static_cast<T*>(decoded->memory());
    file.read(how.verbatim ? values : stored->memory(), count * how.stored_size, "data");
    if (!how.verbatim) {
      how.decode(values, static_cast<const std::byte*>(stored->memory()), count, how.swap_bytes);
    }
    if constexpr (!direct) {
      detail::copy_dense(into.with_layout(layout<1>{shape{count}, strides{1}, done}),
                         leaf<T, 1, host>{{}, values, dense_layout(shape{count})});
    }
  }
}

// The layout must be contiguous in one order or the other.
template <class T, int Rank>
void write_npy(output_file& file, const leaf<T, Rank, host>& values) {
  write_npy_header(file, {(sizeof(T) == 1 ? '|' : native_order) + npy_code<T>(),
                          !is_contiguous(values.layout),
                          {values.shape().begin(), values.shape().end()}});
  file.write(values.exposed(intent::read), values.bytes());
  file.commit();
}

} // namespace detail

/// The array in a .npy file, in the file's order. The stored type must be T or convert to it
/// without loss. Throws `format_error` if the file is not such an array, and `file_error` if it is
/// unreadable.
template <number T, int Rank, memory_space Space, path_like Path>
[[nodiscard]] array<T, Rank, Space> load(const Path& path) {
  detail::input_file file{std::string(path)};
  const detail::npy_header header = detail::read_npy_header(file);
  const auto decoder = detail::find_decoder<T>(file, header.type);
  array<T, Rank, Space> result(detail::checked_npy_shape<Rank>(file, header, decoder.stored_size),
                               header.fortran_order ? order::f : order::c);
  detail::read_npy_data(file, decoder, detail::node_of(result));
  return result;
}

/// Writes `e` as a .npy file at exactly that path. If it throws, a file already there is untouched.
template <path_like Path, array_like E>
  requires number<detail::value_t<E>>
LAZULI_PER_COMPILER void save(const Path& path, const E& e) {
  using T = detail::value_t<E>;
  detail::output_file file{std::string(path)};
  const auto& node = detail::node_of(e);
  order ordering = order::c;
  if constexpr (array_or_view<E>) {
    ordering = !e.is_contiguous() && e.is_contiguous(order::f) ? order::f : order::c;
    if constexpr (std::same_as<typename E::space_type, host>) {
      if (e.is_contiguous(ordering)) {
        detail::write_npy(file, detail::as_leaf(node));
        return;
      }
    }
  }
  const auto values =
      detail::allocate_leaf<T, host>(detail::dense_layout(e.shape(), ordering), detail::no_device);
  detail::log_if_stale(node);
  detail::transfer(values, node);
  detail::write_npy(file, values);
}

} // namespace lazuli
