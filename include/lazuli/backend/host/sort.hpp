// Sorts the rows of dense host arrays, stably and with NaNs last.
#pragma once

#include <lazuli/backend/host/backend.hpp>
#include <lazuli/expr/functions/search.hpp>

#include <algorithm>
#include <numeric>

namespace lazuli::detail {

template <class Body>
void for_each_row(index_t rows, index_t length, const Body& body) {
  run_on_threads(rows, static_cast<int>(smaller(threads_for(rows * length), rows)),
                 [&](index_t first, index_t last) {
                   for (; first < last; ++first) {
                     body(first * length);
                   }
                 });
}

template <class T>
void sort_rows(T* keys, index_t rows, index_t length) {
  detail::for_each_row(rows, length, [&](index_t start) {
    std::stable_sort(keys + start, keys + start + length,
                     [](const T& a, const T& b) { return detail::fn::sorts_before(a, b); });
  });
}

template <class T>
void argsort_rows(const T* keys, index_t* places, index_t rows, index_t length) {
  detail::for_each_row(rows, length, [&](index_t start) {
    std::iota(places + start, places + start + length, index_t{0});
    std::stable_sort(places + start, places + start + length, [&](index_t a, index_t b) {
      return detail::fn::sorts_before(keys[start + a], keys[start + b]);
    });
  });
}

} // namespace lazuli::detail
