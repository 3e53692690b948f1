#include "support/library.hpp"

#include <cstdint>
#include <limits>
#include <string>

namespace {

constexpr lz::index_t length = (lz::index_t{1} << 40) + 500;

lz::random::key the_key() { return lz::random::key{0x0123456789ABCDEF}.split(3); }

template <class Space, class E>
void check_last(const std::string& name, const E& e, int ulps = 0) {
  test::compare_with_file("random/" + name + "." + lz::detail::type_name<typename E::value_type>(),
                          lz::eval<Space>(e(lz::slice(-1000, lz::_))), ulps);
}

template <class Space, class T>
void check_floating() {
  check_last<Space>("uniform", lz::random::uniform<T>(the_key(), length));
  check_last<Space>("normal", lz::random::normal<T>(the_key(), length), 2);
}

template <class Space, class T>
void check_integers(auto high) {
  check_last<Space>(
      "integers", lz::random::integers<T>(the_key(), std::numeric_limits<T>::min(), high, length));
}

} // namespace

LAZULI_TEST("random numbers agree with their definition") {
  check_floating<Space, lz::half>();
  check_floating<Space, float>();
  check_floating<Space, double>();
  check_integers<Space, std::uint8_t>(192);
  check_integers<Space, int>(1 << 30);
  check_integers<Space, std::int64_t>(std::int64_t{1} << 62);
}
