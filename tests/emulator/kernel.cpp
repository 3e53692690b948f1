#include "kernel.hpp"

#include "support/scratch.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <fstream>
#include <regex>
#include <set>
#include <stdexcept>
#include <string>

namespace emulator {
namespace {

using entry = void(unsigned blocks, unsigned threads, const void* parameters);

// Lazuli loads and launches under a lock of its own.
std::set<const void*>& loaded() {
  static auto& all = *new std::set<const void*>;
  return all;
}

// `asm("cvt..." : "=f"(y) : "h"(x))` becomes `ptx("cvt...", (y), (x))`.
std::string with_calls_for_ptx(const std::string& source) {
  static const std::regex keyword(R"(\basm( volatile)?\()");
  static const std::regex operand(R"([:,]+ ?"[=+]?[a-z]"\()");
  return std::regex_replace(std::regex_replace(source, keyword, "ptx("), operand, ", (");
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
  loaded().insert(kernel);
  return kernel;
}

bool launch(const void* kernel, unsigned blocks, unsigned threads, const void* parameters) {
  if (!loaded().contains(kernel)) {
    return false;
  }
  // NOLINTNEXTLINE(*-const-cast)
  reinterpret_cast<entry*>(const_cast<void*>(kernel))(blocks, threads, parameters);
  return true;
}

} // namespace emulator
