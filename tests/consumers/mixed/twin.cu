// It is built as two libraries, each with a static CUDA runtime of its own and no hidden symbols.
#include <lazuli/lazuli.hpp>

namespace lz = lazuli;

#ifndef LAZULI_TWIN_NAME
#define LAZULI_TWIN_NAME first_twin
#define LAZULI_TWIN_TYPE int
#endif

// Some of its statements are the same in both, and some have a type of their own in each.
bool LAZULI_TWIN_NAME() { // NOLINT(misc-use-internal-linkage): twins.cpp declares it
  using T = LAZULI_TWIN_TYPE;
  const lz::device_array<float> same = lz::ones<float>(100000) * 2;
  const lz::device_array<T> own = lz::astype<T>(same) + T{1};
  return sum(same).item() == 200000 && sum(own).item() == 300000 &&
         cumsum(same)(-1).item() == 200000 && extract(own, same).size() == 100000 &&
         sort(same)(0).item() == 2;
}
