// Runs programs of integer values on the host, one position at a time.
#pragma once

#include <lazuli/expr/functions/arithmetic.hpp>
#include <lazuli/expr/functions/bitwise.hpp>
#include <lazuli/expr/functions/indices.hpp>
#include <lazuli/program/cut_sweeps.hpp>
#include <lazuli/program/fusion/sequence.hpp>
#include <lazuli/program/passes.hpp>

#include <array>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <vector>

namespace test {

class interpreter {
public:
  using index_t = lazuli::index_t;
  using program = lazuli::detail::program;

  // `origins` has the real address for address 0 of each region.
  interpreter(const lazuli::detail::list_of<lazuli::detail::region>& regions,
              std::vector<std::byte*> origins)
      : regions_(regions), origins_(std::move(origins)) {}

  // As a kernel does, it takes the interior in a program of its own, and sweeps each row in turn.
  void run(const program& whole, bool backwards) {
    const program interior = whole.reduced_axes == 0 ? interior_of(whole) : whole;
    const lazuli::detail::row_sweeps sweeps = sweeps_of(whole);
    const index_t rows = whole.size(~whole.reduced_axes);
    const index_t length = whole.size(whole.reduced_axes);
    for (index_t count = 0; count < rows; ++count) {
      const index_t row = backwards ? rows - 1 - count : count;
      if (whole.reduced_axes == 0) {
        run_position(whole, interior, row);
        continue;
      }
      totals_.assign(whole.values.size(), 0);
      for (int sweep = 0; sweep <= sweeps.count; ++sweep) {
        for (index_t place = 0; place < (sweep < sweeps.count ? length : 1); ++place) {
          evaluate(whole, position_of(whole, row, backwards ? length - 1 - place : place).data());
          for (const int number : sweeps.results_of(sweep)) {
            take_result(whole.values[number], number);
          }
        }
      }
    }
  }

private:
  using value = lazuli::detail::value;
  using operation = lazuli::detail::operation;

  template <class F>
  static bool is(const value& each) {
    return each.type == lazuli::detail::symbol_of<F>;
  }

  template <class F>
  static bool calls(const value& each) {
    return is<lazuli::detail::converting<F, int>>(each);
  }

  static index_t read(const void* from, int size) {
    index_t bits = 0;
    std::memcpy(&bits, from, static_cast<std::size_t>(size));
    return narrowed(bits, size);
  }

  static index_t narrowed(index_t number, int size) {
    return number << (64 - 8 * size) >> (64 - 8 * size);
  }

  [[nodiscard]] std::byte* real(const value& access, index_t address) const {
    const int number = region_of(access);
    const index_t offset = address - lazuli::detail::start_of_region(number);
    if (offset < regions_[number].low || offset + access.type->size > regions_[number].high) {
      throw std::out_of_range("an access lies outside its region");
    }
    return origins_.at(static_cast<std::size_t>(number)) + offset;
  }

  static index_t call(const value& each, const index_t* of) {
    namespace fn = lazuli::detail::fn;
    const auto argument = [&](int i) { return of[each.arguments[i]]; };
    if (calls<fn::add>(each) || calls<fn::subtract>(each)) {
      return argument(0) + (calls<fn::add>(each) ? 1 : -1) * argument(1);
    }
    if (calls<fn::multiply>(each) || calls<fn::bitwise_and>(each)) {
      return calls<fn::multiply>(each) ? argument(0) * argument(1) : argument(0) & argument(1);
    }
    if (each.arguments.count() ==
        1 + (each.type->size != 0 ? 1 : 0)) { // astype, or arange from 0 by 1
      return of[each.arguments.back()];
    }
    throw std::logic_error(each.type->signature());
  }

  index_t compute(const value& each, index_t map, const index_t* of) const {
    const auto argument = [&](int i) { return of[each.arguments[i]]; };
    const bool happens = each.guard == lazuli::detail::no_value || of[each.guard] != 0;
    switch (each.op) {
    case operation::constant: return each.type->size <= 8 ? read(each.data, each.type->size) : 0;
    case operation::load: return happens ? read(real(each, map), each.type->size) : 0;
    case operation::position: return map;
    case operation::call:
      return narrowed(call(each, of),
                      std::strstr(each.type->signature(), "signed char") != nullptr ? 1 : 4);
    case operation::convert: return narrowed(argument(0), each.type->size);
    case operation::check:
      if (happens && !lazuli::detail::is_inside(argument(0), each.extent)) {
        throw std::out_of_range("an index was reported");
      }
      return happens ? argument(0) : 0;
    case operation::quotient: return map / each.extent;
    case operation::inside: return map >= 0 && map < each.extent ? 1 : 0;
    case operation::move:
      return (is<lazuli::detail::wrap_once>(each)
                  ? lazuli::detail::wrap_once{}(map, each.extent)
                  : lazuli::detail::extend{static_cast<lazuli::pad_mode>(argument(0))}(
                        map, each.extent)) -
             map;
    case operation::both: return argument(0) & argument(1);
    case operation::negation: return 1 - argument(0);
    case operation::choose: return argument(argument(0) != 0 ? 1 : 2);
    case operation::truth: return each.extent;
    case operation::store: return happens ? map : 0;
    default: throw std::logic_error("the interpreter lacks an operation");
    }
  }

  static std::array<index_t, lazuli::max_rank> position_of(const program& in, index_t row,
                                                           index_t place) {
    std::array<index_t, lazuli::max_rank> at{};
    for (int axis = 0; axis < in.rank; ++axis) {
      index_t& rest = lazuli::detail::has_axis(in.reduced_axes, axis) ? place : row;
      at.at(static_cast<std::size_t>(axis)) = rest % in.extents[axis];
      rest /= in.extents[axis];
    }
    return at;
  }

  void run_position(const program& whole, const program& interior, index_t count) {
    const auto at = position_of(whole, count, 0);
    index_t within[lazuli::max_rank]{};
    bool is_inside = true;
    for (int axis = 0; axis < whole.rank; ++axis) {
      within[axis] = at.at(static_cast<std::size_t>(axis)) - interior.origin[axis];
      is_inside = is_inside && within[axis] >= 0 && within[axis] < interior.extents[axis];
    }
    const program& in = is_inside ? interior : whole;
    evaluate(in, is_inside ? within : at.data());
    for (int number = 0; number < in.values.count(); ++number) {
      take_result(in.values[number], number);
    }
  }

  void evaluate(const program& in, const index_t* at) {
    results_.resize(in.values.size());
    for (int number = 0; number < in.values.count(); ++number) {
      const value& each = in.values[number];
      index_t map = each.map.offset;
      for (int axis = 0; axis < in.rank; ++axis) {
        map += each.map.strides[axis] * at[axis];
      }
      for (const auto& term : each.map.terms) {
        map += term.factor * results_[term.value];
      }
      results_[number] =
          each.op == operation::reduce ? totals_[number] : compute(each, map, results_.data());
    }
  }

  void take_result(const value& each, int number) {
    if (each.op == operation::reduce) {
      totals_[number] = narrowed(totals_[number] + results_[each.arguments[1]], 4);
    } else if (each.op == operation::store && results_[number] != 0) {
      std::memcpy(real(each, results_[number]), &results_[each.arguments[0]],
                  static_cast<std::size_t>(each.type->size));
    }
  }

  const lazuli::detail::list_of<lazuli::detail::region>& regions_;
  std::vector<std::byte*> origins_;
  lazuli::detail::list_of<index_t> results_;
  lazuli::detail::list_of<index_t> totals_;
};

} // namespace test
