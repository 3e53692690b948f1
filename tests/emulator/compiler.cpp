// Stands between Lazuli and NVRTC, through the linker's --wrap=dlsym. NVRTC compiles each kernel,
// and a warning, a spill or a stack frame in one whose cubin is taken is an error. The "cubin" that
// Lazuli gets is the source.
#include <nvrtc.h>

#include <algorithm>
#include <map>
#include <regex>
#include <string>
#include <vector>

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl*, readability-identifier-naming)
extern "C" void* __real_dlsym(void* library, const char* name);
extern "C" void* __wrap_dlsym(void* library, const char* name);
// NOLINTEND(bugprone-reserved-identifier, cert-dcl*, readability-identifier-naming)

#define LAZULI_REAL(name) reinterpret_cast<decltype(&(name))>(__real_dlsym(latest().library, #name))

namespace {

// Lazuli compiles one kernel at a time.
struct compilation {
  void* library = nullptr;
  std::string source;
  bool is_clean = false;
};

compilation& latest() {
  static auto& one = *new compilation;
  return one;
}

// CUDA's sine, cosine and tangent keep a table on the stack, for arguments above 10^5.
bool uses_trigonometry(const std::string& source) {
  static const std::regex call(R"(::(sin|cos|tan|sincos)\()");
  return std::regex_search(source, call);
}

bool is_clean(const std::string& log, const std::string& source) {
  static const std::regex spill(R"([1-9]\d* bytes spill)");
  static const std::regex frame(R"([1-9]\d* bytes stack frame)");
  return log.find("warning") == std::string::npos &&
         log.find(" bytes stack frame") != std::string::npos && !std::regex_search(log, spill) &&
         (uses_trigonometry(source) || !std::regex_search(log, frame));
}

nvrtcResult create(nvrtcProgram* unit, const char* source, const char* name, int headers,
                   const char* const* texts, const char* const* names) {
  latest().source = source;
  return LAZULI_REAL(nvrtcCreateProgram)(unit, source, name, headers, texts, names);
}

nvrtcResult compile(nvrtcProgram unit, int count, const char* const* given) {
  std::vector<const char*> options(given, given + count);
  options.push_back("-Xptxas=-v");
  const nvrtcResult status =
      LAZULI_REAL(nvrtcCompileProgram)(unit, static_cast<int>(options.size()), options.data());
  std::size_t size = 0;
  LAZULI_REAL(nvrtcGetProgramLogSize)(unit, &size);
  std::string log(size, ' ');
  LAZULI_REAL(nvrtcGetProgramLog)(unit, log.data());
  latest().is_clean = is_clean(log, latest().source);
  return status;
}

nvrtcResult size_of_cubin(nvrtcProgram /*unit*/, std::size_t* size) {
  *size = latest().source.size();
  return latest().is_clean ? NVRTC_SUCCESS : NVRTC_ERROR_COMPILATION;
}

nvrtcResult get_cubin(nvrtcProgram /*unit*/, char* to) {
  std::ranges::copy(latest().source, to);
  return NVRTC_SUCCESS;
}

} // namespace

void* __wrap_dlsym(void* library, const char* name) {
  const std::map<std::string, void*> own{
      {"nvrtcCreateProgram", reinterpret_cast<void*>(create)},
      {"nvrtcCompileProgram", reinterpret_cast<void*>(compile)},
      {"nvrtcGetCUBINSize", reinterpret_cast<void*>(size_of_cubin)},
      {"nvrtcGetCUBIN", reinterpret_cast<void*>(get_cubin)}};
  if (!own.contains(name)) {
    return __real_dlsym(library, name);
  }
  latest().library = library;
  return own.at(name);
}
