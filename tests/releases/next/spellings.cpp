// Braces for shapes and axes, sequences of arrays, and expressions for views.
#include "../5b2c40a/check.hpp"

#include <lazuli/lazuli.hpp>

using vector = lz::host_array<float>;

static_assert(lz::array_sequence<std::vector<vector>>);

namespace {

float first_of(const lz::host_view<const float>& values) { return values(0); }

} // namespace

int main() {
  check(has(lz::sum(lz::ones<float>({3, 4}), {0, 1}), {12}));
  const std::vector<vector> parts{{1, 2}, {3, 4}};
  check(has(lz::concat(0, parts), {1, 2, 3, 4}) && has(lz::stack(1, parts), {1, 3, 2, 4}));
  check(first_of(parts[0] + parts[1]) == 4);
}
