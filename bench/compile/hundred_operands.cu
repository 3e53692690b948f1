// One statement that reads 100 arrays.
#include <lazuli/core.hpp>

#include <cstdio>
#include <utility>
#include <vector>

namespace lz = lazuli;

int main() {
  if (lz::device_count() == 0) {
    std::puts("there is no GPU to run it on");
    return 0;
  }
  std::vector<lz::device_array<float>> terms;
  for (int i = 1; i <= 100; ++i) {
    terms.emplace_back(lz::full<float>(lz::shape{1000}, i));
  }
  const lz::device_array<float> total = [&]<std::size_t... I>(std::index_sequence<I...>) {
    return (... + terms[I]);
  }(std::make_index_sequence<100>{});
  const bool right = lz::to_vector(total) == std::vector<float>(1000, 5050);
  std::puts(right ? "its result is right" : "its result is wrong");
  return right ? 0 : 1;
}
