#include "support/library.hpp"

#include <cstdint>
#include <limits>
#include <string>

namespace {

constexpr lz::index_t length = (lz::index_t{1} << 40) + 500;

constexpr std::uint64_t seed = 0x0123456789ABCDEF;

template <class T>
std::string case_of(const std::string& name) {
  return "random/" + name + "." + lz::detail::type_name<T>();
}

constexpr lz::slice last(-1000, lz::_);

template <class Space, class T>
void check_floating() {
  LAZULI_CASE(case_of<T>("uniform"),
              lz::random::uniform<T>(lz::random::key(seed).split(3), length)(last));
  LAZULI_CASE(case_of<T>("normal"),
              lz::random::normal<T>(lz::random::key(seed).split(3), length)(last), 2);
}

template <class Space, class T>
void check_integers(auto high) {
  LAZULI_CASE(case_of<T>("integers"),
              lz::random::integers<T>(lz::random::key(seed).split(3), std::numeric_limits<T>::min(),
                                      high, length)(last));
}

} // namespace

LAZULI_TEST("random numbers agree with their definition in NumPy") {
  check_floating<Space, lz::half>();
  check_floating<Space, float>();
  check_floating<Space, double>();
  check_integers<Space, std::uint8_t>(192);
  check_integers<Space, int>(1 << 30);
  check_integers<Space, std::int64_t>(std::int64_t{1} << 62);
}
