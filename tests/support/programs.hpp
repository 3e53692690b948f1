// Seeded programs of integer statements, on matrices that overlap, swap, narrow and die.
#pragma once

#include "support/layouts.hpp"
#include "support/spaces.hpp"

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

namespace test {

// A `Runner` has `assign(view, expression)`, `assign_sum(view, expression)` for a view of one row,
// and `interrupt(array, kind)`, which may do anything that leaves the values as they are.
template <class Space, class Runner>
class random_program {
public:
  using matrix = lz::array<int, 2, Space>;

  random_program(unsigned seed, index_t longest, Runner& runner)
      : roll_(seed), runner_(runner), rows_(roll_.between(6, longest)),
        columns_(roll_.between(6, longest)) {
    for (matrix& each : arrays_) {
      each = filled<int>();
    }
    narrow_ = filled<std::int8_t>();
    totals_ = filled<int>()(0);
  }

  // A few statements, which repeat.
  void run() {
    std::vector<std::function<void()>> body(static_cast<std::size_t>(roll_.between(1, 6)));
    for (auto& each : body) {
      each = any_statement();
    }
    for (index_t turn = roll_.between(1, 4); turn > 0; --turn) {
      for (const auto& each : body) {
        each();
      }
    }
    if (roll_.one_in(2)) {
      any_array() = matrix();
    }
  }

  [[nodiscard]] std::vector<std::vector<int>> results() const {
    std::vector<std::vector<int>> all{lz::to_vector(lz::astype<int>(narrow_)),
                                      lz::to_vector(totals_)};
    for (const matrix& each : arrays_) {
      all.push_back(lz::to_vector(each));
    }
    return all;
  }

private:
  template <class T>
  lz::array<T, 2, Space> filled() {
    std::vector<T> values(static_cast<std::size_t>(rows_ * columns_));
    for (T& each : values) {
      each = static_cast<T>(roll_.between(0, 99));
    }
    lz::array<T, 2, Space> made(rows_, columns_);
    made = lz::copy(values);
    return made;
  }

  matrix& any_array() { return arrays_.at(static_cast<std::size_t>(roll_.between(0, 2))); }

  lz::slice part_of(index_t extent, index_t count) {
    const index_t step = 2 * count <= extent && roll_.one_in(3) ? 2 : 1;
    const index_t room = extent - (count - 1) * step - 1;
    const index_t first = roll_.one_in(2) ? room * roll_.between(0, 1) : roll_.between(0, room);
    return {first, first + (count - 1) * step + 1, step};
  }

  // A function that gives a view of this shape, of whatever storage an array has then.
  auto any_view(const lz::shape<2>& n) {
    const bool turns = n[0] <= columns_ && n[1] <= rows_ && roll_.one_in(12);
    const bool flips = roll_.one_in(12);
    return [&of = any_array(), turns, flips, y = part_of(rows_, n[turns ? 1 : 0]),
            x = part_of(columns_, n[turns ? 0 : 1])] {
      const auto part = of(y, x)(lz::slice(lz::_, lz::_, flips ? -1 : 1));
      return turns ? transpose(part) : part;
    };
  }

  lz::shape<2> any_shape() {
    const auto count = [this](index_t extent) {
      const std::array<index_t, 7> all{extent,     extent, extent - 2, extent - 2,
                                       extent - 1, 1,      extent / 2};
      return all.at(static_cast<std::size_t>(roll_.between(0, 6)));
    };
    const index_t rows = count(rows_);
    return {rows, count(columns_)};
  }

  std::function<void()> any_statement() {
    using lz::_;
    const lz::shape<2> n = any_shape();
    const auto out = any_view(n);
    const auto a = any_view(n);
    const auto b = any_view(n);
    matrix& to = any_array();
    matrix& from = any_array();
    const auto k = static_cast<int>(roll_.between(-2, 3));
    const auto axis = static_cast<int>(roll_.between(0, 1));
    const auto mode = static_cast<lz::pad_mode>(roll_.between(0, 2));
    Runner& r = runner_;
    const lz::slice in(1, -1);
    const lz::slice lo(_, -2);
    const lz::slice hi(2, _);
    switch (roll_.between(0, 19)) {
    case 0: return [=, &r] { r.assign(out(), a() * k + b()); };
    case 1: return [=, &r] { r.assign(out(), a()); };
    case 2:
    case 3:
      return [=, &r, &to, &from] {
        r.assign(to(in, in), from(lo, in) + from(hi, in) + k * (from(in, lo) - from(in, hi)));
      };
    case 4:
      return [=, &r, &to, &from] {
        r.assign(to(_), roll(from, 1, axis) + roll(from, -1, axis) * roll(from, k, 1 - axis));
      };
    case 5:
      return [=, &r, &to, &from] {
        r.assign(to(_), pad(from, 1, mode)(lo, hi) - pad(from, 1, 7)(hi, in));
      };
    case 6:
      return [=, &r, &to] {
        r.assign(to(0), to(1) + k);
        r.assign(to(_, -1), to(_, -2));
        r.assign(to(-1), to(0));
      };
    case 7:
      return [=, this, &r, &to] {
        r.assign(narrow_(_), lz::astype<std::int8_t>(to * 37));
        r.assign(to(in), narrow_(lo) + to(hi));
      };
    case 8:
      return [=, &r] {
        matrix between(n);
        r.assign(between(_), a() * b());
        r.assign(out(), between - roll(between, k, axis));
      };
    case 9: return [&to, &from] { swap(to, from); };
    case 10:
      return [=, &r, row = any_view({1, n[1]})] {
        lz::array<int, 1, Space> sums(n[1]);
        r.assign_sum(sums(_), a() + b());
        r.assign(row(), sums);
      };
    case 11:
      return [=, this, &r, &to, &from] {
        for (index_t j = 1; j < std::min<index_t>(columns_, 9); ++j) {
          r.assign(to(_, j), to(_, j - 1) * k + from(_, j));
        }
      };
    case 12:
      return [=, &r, &to, &from] {
        r.assign(lz::view(reshape(to, -1)),
                 lz::view(reshape(from, -1)) + lz::arange<int>(to.size()));
      };
    case 13: return [=, &r, &from] { r.assign(out(), take(from, a() & 31)); };
    case 14:
      return [=, &r, &to, &from] {
        r.assign(to(_), lz::concat(1, from(_, hi), to(_, lz::slice(2)) * 3));
      };
    case 15:
      return [=, &r] {
        lz::array<int, 1, Space> sums(n[1]);
        matrix between(n);
        r.assign(between(_), a() * b());
        r.assign_sum(sums(_), between + a());
        r.assign(sums(_), sums * k + 1);
        r.assign(between(_), between - sums);
        r.assign_sum(sums(_), between + b());
        r.assign(out(), between * sums);
      };
    case 16:
      return [this, &r, &to, &from] {
        r.assign(to(_), from + totals_);
        r.assign_sum(totals_(_), to + from);
      };
    case 17: return [=, this, &r] { r.assign(totals_(_), totals_ * k + roll(totals_, axis)); };
    case 18: return [=, this, &r, &to] { r.assign(to(_), to * k + roll(totals_, axis)); };
    default: return [=, &r, &to] { r.interrupt(to, k); };
    }
  }

  dice roll_;
  Runner& runner_;
  index_t rows_;
  index_t columns_;
  std::array<matrix, 3> arrays_;
  lz::array<std::int8_t, 2, Space> narrow_;
  lz::array<int, 1, Space> totals_;
};

struct plain_runner {
  static void assign(const auto& to, const auto& value) { to(lz::ellipsis) = value; }
  static void assign_sum(const auto& to, const auto& value) { to(lz::ellipsis) = sum(value, 0); }
  static void interrupt(const auto& /*array*/, int /*kind*/) {}
};

inline std::vector<std::vector<int>> results_on_host(unsigned seed, index_t longest) {
  plain_runner runner;
  random_program<lz::host, plain_runner> program(seed, longest, runner);
  program.run();
  return program.results();
}

} // namespace test
