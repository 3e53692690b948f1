// The rearrangements that change only a layout.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/base/layout.hpp>

namespace lazuli::detail {

// A bit for each listed axis.
template <int Count>
unsigned axis_set(const char* operation, const axes<Count>& list, int rank) {
  unsigned set = 0;
  for (const index_t axis : list) {
    const unsigned bit = 1U << check_axis(operation, axis, rank);
    if ((set & bit) != 0) {
      fail<value_error>({operation, ": axis ", axis, " is repeated in ", list, " for rank ", rank});
    }
    set |= bit;
  }
  return set;
}

template <int Count>
axes<Count> last_axes() {
  axes<Count> list;
  for (int i = 0; i < Count; ++i) {
    list[i] = i - Count;
  }
  return list;
}

template <int Rank>
layout<Rank> permute_layout(const layout<Rank>& source, const axes<Rank>& permutation) {
  axis_set("permute_dims", permutation, Rank);
  layout<Rank> result = source;
  for (int axis = 0; axis < Rank; ++axis) {
    const int from = check_axis("permute_dims", permutation[axis], Rank);
    result.shape[axis] = source.shape[from];
    result.strides[axis] = source.strides[from];
  }
  return result;
}

template <int Rank>
layout<Rank> flip_layout(layout<Rank> result, unsigned flipped) {
  for (int axis = 0; axis < Rank; ++axis) {
    if (has_axis(flipped, axis) && result.shape[axis] > 1) {
      result.offset += (result.shape[axis] - 1) * result.strides[axis];
      result.strides[axis] = -result.strides[axis];
    }
  }
  return result;
}

template <int Rank, int Count>
layout<Rank - Count> squeeze_layout(const layout<Rank>& source, const axes<Count>& list) {
  const unsigned dropped = axis_set("squeeze", list, Rank);
  layout<Rank - Count> result{{}, {}, source.offset};
  for (int from = 0, to = 0; from < Rank; ++from) {
    if (has_axis(dropped, from)) {
      if (source.shape[from] != 1) {
        fail<shape_error>(
            {"squeeze: axis ", from, " of shape ", source.shape, " is not of extent 1"});
      }
    } else if (to < Rank - Count) {
      result.shape[to] = source.shape[from];
      result.strides[to++] = source.strides[from];
    }
  }
  return result;
}

template <int Rank>
layout<Rank + 1> expand_layout(const layout<Rank>& source, index_t axis) {
  static_assert(Rank < max_rank, "lazuli: the highest rank is 8");
  const int added = check_axis("expand_dims", axis, Rank + 1);
  layout<Rank + 1> result{{}, {}, source.offset};
  result.shape[added] = 1;
  for (int from = 0; from < Rank; ++from) {
    const int to = from < added ? from : from + 1;
    result.shape[to] = source.shape[from];
    result.strides[to] = source.strides[from];
  }
  return result;
}

// Fills in an extent given as -1, and checks that the sizes agree.
template <int From, int To>
shape<To> resolve_shape(const shape<From>& from, const shape<To>& asked) {
  shape<To> result = asked;
  int unknown = -1;
  for (int axis = 0; axis < To; ++axis) {
    if (asked[axis] == -1) {
      if (unknown >= 0) {
        fail<shape_error>({"reshape: only one extent of ", asked, " can be -1"});
      }
      unknown = axis;
      result[axis] = 1;
    }
  }
  check_shape(result);
  const index_t known = size_of(result);
  if (unknown >= 0 && known > 0) {
    result[unknown] = size_of(from) / known;
  }
  if (size_of(result) != size_of(from) || (unknown >= 0 && known == 0)) {
    fail<shape_error>({"cannot reshape ", from, " to ", asked});
  }
  return result;
}

// Walks the source from its last axis in evenly spaced runs, and deals each out to new axes. It
// clears `possible` if strides cannot express the result.
template <int From, int To>
layout<To> reshape_layout(const layout<From>& source, const shape<To>& extents, bool& possible) {
  layout<To> result = dense_layout(extents);
  result.offset = source.offset;
  if (size_of(extents) == 0) {
    return result;
  }
  int from = From - 1;
  index_t run = 1;
  index_t stride = 1;
  for (int to = To - 1; to >= 0; --to) {
    for (; from >= 0 && run % extents[to] != 0; --from) {
      if (run == 1) {
        stride = source.strides[from];
      } else if (source.shape[from] > 1 && source.strides[from] != run * stride) {
        possible = false;
        return {extents, {}, 0};
      }
      run *= source.shape[from];
    }
    result.strides[to] = stride;
    stride *= extents[to];
    run /= extents[to];
  }
  return result;
}

} // namespace lazuli::detail
