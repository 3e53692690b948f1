// The files in stored/: an array of each type and of several layouts, and random numbers.
#pragma once

#include "check.hpp"

#include <lazuli/lazuli.hpp>

#include <cstring>
#include <filesystem>
#include <iostream>

template <class T, class Space, class Visit>
void visit_type(const std::string& name, const Visit& visit) {
  lz::host_array<T, 2> values(2, 3);
  for (int i = 0; i < 6; ++i) {
    if constexpr (requires(T z) { z.imag(); }) {
      values.data()[i] = T(static_cast<float>(i), -0.5F);
    } else {
      values.data()[i] = static_cast<T>(25.0 * i);
    }
  }
  visit(name, lz::array<T, 2, Space>(lz::copy(values)));
}

template <class Space, class Visit>
void visit_random(const Visit& visit) {
  namespace random = lz::random;
  const random::key key{0x0123456789abcdefULL};
  const lz::shape extents{3, 23};
  const auto drawn = [&](const std::string& name, const auto& e) {
    visit(name, lz::eval<Space>(e));
  };
  drawn("uniform_half", random::uniform<lz::half>(key, extents));
  drawn("uniform_bfloat16", random::uniform<lz::bfloat16>(key, extents));
  drawn("uniform_float", random::uniform<float>(key, 3, 23));
  drawn("uniform_double", random::uniform(key, extents));
  drawn("uniform_far", random::uniform(key, lz::index_t{1} << 40)(lz::slice(-9, lz::_)));
  drawn("normal_half", random::normal<lz::half>(key, extents));
  drawn("normal_bfloat16", random::normal<lz::bfloat16>(key, extents));
  drawn("normal_float", random::normal<float>(key, 3, 23));
  drawn("normal_double", random::normal(key, extents));
  drawn("integers_int8", random::integers<std::int8_t>(key, -100, 100, extents));
  drawn("integers_uint16", random::integers<std::uint16_t>(key, 7, 60000, extents));
  // These two ranges have a quarter or more of their words rejected.
  drawn("integers_uint32", random::integers<std::uint32_t>(key, 0, 3000000000, 3, 23));
  drawn("integers_int64",
        random::integers(key, -(std::int64_t{3} << 61), std::int64_t{3} << 61, extents));
  drawn("split", random::uniform(key.split(5).split(-1), extents));
  drawn("small_seed", random::uniform(random::key{42}, extents));
  check(random::key{42}.bits() != key.bits() && key.split(1) == key.split(1));
}

// Calls `visit(name, array)` with what each file should hold.
template <class Space, class Visit>
void visit_stored(const Visit& visit) {
  visit_type<bool, Space>("bool", visit);
  visit_type<std::int8_t, Space>("int8", visit);
  visit_type<std::int16_t, Space>("int16", visit);
  visit_type<std::int32_t, Space>("int32", visit);
  visit_type<std::int64_t, Space>("int64", visit);
  visit_type<std::uint8_t, Space>("uint8", visit);
  visit_type<std::uint16_t, Space>("uint16", visit);
  visit_type<std::uint32_t, Space>("uint32", visit);
  visit_type<std::uint64_t, Space>("uint64", visit);
  visit_type<lz::half, Space>("half", visit);
  visit_type<lz::bfloat16, Space>("bfloat16", visit);
  visit_type<float, Space>("float", visit);
  visit_type<double, Space>("double", visit);
  visit_type<lz::complex<float>, Space>("complex_float", visit);
  visit_type<lz::complex<double>, Space>("complex_double", visit);

  const lz::array<double, 1, Space> counted = lz::arange(6.0);
  lz::array<double, 2, Space> columns(lz::shape{2, 3}, lz::order::f);
  columns = reshape(counted, 2, 3);
  visit("fortran", columns);
  visit("scalar", eval(counted(4, lz::ellipsis)));
  visit("empty", lz::array<double, 2, Space>(0, 3));
  visit("rank_8", eval(reshape(counted, 1, 2, 1, 1, 1, 3, 1, 1)));
  visit_random<Space>(visit);
}

template <class Space>
void check_stored(const std::filesystem::path& folder) {
  visit_stored<Space>(
      [&]<class T, int Rank>(const std::string& name, const lz::array<T, Rank, Space>& now) {
        std::cout << name << '\n' << std::flush;
        const auto then = lz::load<T, Rank, Space>(folder / (name + ".npy"));
        check(then.shape() == now.shape() && then.is_contiguous() == now.is_contiguous());
        const auto old_values = to_host(then);
        const auto new_values = to_host(now);
        check(now.size() == 0 || std::memcmp(old_values.data(), new_values.data(),
                                             static_cast<std::size_t>(now.nbytes())) == 0);
      });
}
