// The iterator of host arrays and views.
#pragma once

#include <lazuli/base/c_order.hpp>
#include <lazuli/base/layout.hpp>

#include <compare>
#include <concepts>
#include <iterator>
#include <type_traits>

namespace lazuli {

/// Goes through elements in C order, whatever their strides. Like a pointer, it owns nothing, and
/// is valid as long as the storage is.
template <class T, int Rank>
class element_iterator {
public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = index_t;
  using pointer = T*;
  using reference = T&;

  element_iterator() = default;
  element_iterator(T* first, const detail::layout<Rank>& of) : first_(first), order_(of) {}

  /// Adds `const`.
  template <std::same_as<value_type> U>
    requires std::is_const_v<T>
  element_iterator(const element_iterator<U, Rank>& other)
      : first_(other.first_), order_(other.order_) {
    *this += other.position_;
  }

  T& operator*() const { return first_[offset_]; }
  T* operator->() const { return first_ + offset_; }
  T& operator[](index_t distance) const { return *(*this + distance); }

  element_iterator& operator+=(index_t distance) {
    position_ += distance;
    column_ += distance;
    if (Rank < 2 || (column_ >= 0 && column_ < order_.run())) {
      offset_ += distance * order_.step();
    } else {
      column_ = position_ % order_.run();
      offset_ = order_(position_);
    }
    return *this;
  }

  element_iterator& operator-=(index_t distance) { return *this += -distance; }
  element_iterator& operator++() { return *this += 1; }
  element_iterator& operator--() { return *this -= 1; }
  element_iterator operator++(int) { return ++*this - 1; }
  element_iterator operator--(int) { return --*this + 1; }

  friend element_iterator operator+(element_iterator at, index_t by) { return at += by; }
  friend element_iterator operator+(index_t by, element_iterator at) { return at += by; }
  friend element_iterator operator-(element_iterator at, index_t by) { return at -= by; }

  friend index_t operator-(const element_iterator& a, const element_iterator& b) {
    return a.position_ - b.position_;
  }
  friend bool operator==(const element_iterator& a, const element_iterator& b) {
    return a.position_ == b.position_;
  }
  friend std::strong_ordering operator<=>(const element_iterator& a, const element_iterator& b) {
    return a.position_ <=> b.position_;
  }

private:
  friend element_iterator<const T, Rank>;

  T* first_ = nullptr;
  detail::c_order<Rank> order_;
  index_t position_ = 0;
  index_t column_ = 0; // within the run
  index_t offset_ = 0;
};

} // namespace lazuli
