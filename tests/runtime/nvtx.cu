// Stands in for a profiler, through the hook that NVTX has for one that is linked in.
#include "support/spaces.hpp"

#include <cstdlib>
#include <string>
#include <vector>

namespace {

thread_local std::string* listener = nullptr; // NOLINT(*-avoid-non-const-global-variables)

int NVTX_API on_push(const char* name) {
  if (listener != nullptr) {
    listener->append("<").append(name);
  }
  return 0;
}

int NVTX_API on_pop() {
  if (listener != nullptr) {
    listener->append(">");
  }
  return 0;
}

int NVTX_API attach(NvtxGetExportTableFunc_t table_of) {
  const auto* hooks = static_cast<const NvtxExportTableCallbacks*>(table_of(NVTX_ETID_CALLBACKS));
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  hooks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size);
  *table[NVTX_CBID_CORE_RangePushA] = reinterpret_cast<NvtxFunctionPointer>(on_push);
  *table[NVTX_CBID_CORE_RangePop] = reinterpret_cast<NvtxFunctionPointer>(on_pop);
  return 1;
}

const bool attached = (InitializeInjectionNvtx2_fnptr = attach) != nullptr;

template <class Work>
std::string ranges_of(const Work& work) {
  if (std::getenv("NVTX_INJECTION64_PATH") != nullptr) { // NOLINT(concurrency-mt-unsafe)
    SKIP("a real tool has taken the hook");
  }
  std::string heard;
  listener = &heard;
  work();
  listener = nullptr;
  return heard;
}

} // namespace

TEST_CASE("a profiler sees a user's ranges") {
  const std::string heard = ranges_of([] {
    const lz::nvtx_range outer("solve");
    const lz::nvtx_range inner(std::string("step"));
  });
  CHECK(heard == "<solve<step>>");
}

#ifdef __CUDACC__
TEST_CASE("a profiler sees each statement (device)", "[device]") {
  test::need_gpu();
  lz::device_array<int> a(2);
  const std::string heard = ranges_of([&] {
    a = a + 1;
    const lz::nvtx_range all("all");
    a = lz::copy(std::vector{1, 2});
    a = a + 1;
    a = sum(a);
  });
  CHECK(heard == "<all<lazuli: copy><lazuli: element-wise><lazuli: reduction>>");
}
#endif
