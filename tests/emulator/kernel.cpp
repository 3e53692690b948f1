#include "kernel.hpp"

#include "block.hpp"
#include "support/scratch.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <regex>
#include <stdexcept>
#include <string>
#include <string_view>

namespace emulator {
namespace {

using entry = void(unsigned block, unsigned thread, const void* parameters, void (*wait)(bool));

struct habits {
  bool threads_wait; // for each other
  bool blocks_wait;  // for earlier ones
};

// Lazuli loads under a lock of its own.
std::map<const void*, habits>& loaded() {
  static auto& all = *new std::map<const void*, habits>;
  return all;
}

// `asm("cvt..." : "=f"(y) : "h"(x))` becomes `ptx("cvt...", (y), (x))`.
std::string with_calls_for_ptx(const std::string& source) {
  static const std::regex keyword(R"(\basm( volatile)?\()");
  static const std::regex operand(R"([:,]+ ?"[=+]?[a-z]"\()");
  static const std::regex clobber(R"( ?::: ?"memory")");
  return std::regex_replace(
      std::regex_replace(std::regex_replace(source, keyword, "ptx("), operand, ", ("), clobber, "");
}

} // namespace

void* load(const char* source) {
  const test::scratch_folder folder;
  const std::string text = folder / "kernel.cpp";
  const std::string library = folder / "kernel.so";
  std::ofstream(text) << with_calls_for_ptx(source) << "EMULATOR_ENTRY\n";
  const std::string command = LAZULI_EMULATOR_COMMAND " '" + text + "' -o '" + library + "'";
  // NOLINTNEXTLINE(cert-env33-c, concurrency-mt-unsafe, bugprone-command-processor)
  const bool built = std::system(command.c_str()) == 0;
  void* const opened = built ? dlopen(library.c_str(), RTLD_NOW) : nullptr;
  if (opened == nullptr) {
    throw std::runtime_error(std::string("the host could not compile this kernel:\n") + source);
  }
  void* const kernel = dlsym(opened, "emulate");
  const auto has = [&](const char* word) {
    return std::string_view(source).find(word) != std::string_view::npos;
  };
  loaded()[kernel] = {has("__shfl_sync") || has("__syncthreads"), has("earlier_blocks")};
  return kernel;
}

bool launch(const void* kernel, unsigned blocks, unsigned threads, const void* parameters) {
  if (!loaded().contains(kernel)) {
    return false;
  }
  // NOLINTNEXTLINE(*-const-cast)
  auto* const run = reinterpret_cast<entry*>(const_cast<void*>(kernel));
  const habits needs = loaded().at(kernel);
  // From the last to the first if they can, since a kernel may count on no order.
  for (unsigned turn = 0; turn < blocks; ++turn) {
    const unsigned block = needs.blocks_wait ? turn : blocks - 1 - turn;
    if (needs.threads_wait) {
      run_block(threads, [&](unsigned thread) { run(block, thread, parameters, give_way); });
      continue;
    }
    for (unsigned thread = 0; thread < threads; ++thread) {
      run(block, thread, parameters, nullptr);
    }
  }
  return true;
}

} // namespace emulator
