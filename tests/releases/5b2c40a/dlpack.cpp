// The target lazuli::dlpack.
#include "check.hpp"

#include <lazuli/dlpack.hpp>

static_assert(lz::dlpack_tensor<DLManagedTensor> && lz::dlpack_tensor<DLManagedTensorVersioned>);

int main() {
  lz::host_array<float, 2> a{{1, 2}, {3, 4}};
  DLManagedTensorVersioned* const tensor = lz::to_dlpack(transpose(a));
  check(lz::from_dlpack<const float, 2, lz::host>(tensor->dl_tensor).data() == a.data());
  check(has(lz::from_dlpack<float, 2, lz::host>(tensor), {1, 3, 2, 4}));
  check(has(lz::from_dlpack<float, 1, lz::host>(lz::to_dlpack<DLManagedTensor>(a[1])), {3, 4}));
}
