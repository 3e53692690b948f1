// The caches of generated kernels, in a file that nvcc does not compile.
#include "processes/child.hpp"
#include "support/numpy.hpp"
#include "support/scratch.hpp"

#include <lazuli/backend/cuda/generate/disk_cache.hpp>
#include <lazuli/backend/cuda/generate/nvrtc.hpp>

#include <sys/resource.h>

#include <chrono>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <string_view>
#include <vector>

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using lz::index_t, lz::slice;
using test::child;

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl*, readability-identifier-naming)
extern "C" void* __real_dlopen(const char* name, int flags);
extern "C" void* __wrap_dlopen(const char* name, int flags) {
  const bool hidden =
      test::hide_nvrtc && std::string_view(name).find("libnvrtc") != std::string_view::npos;
  return __real_dlopen(hidden ? "libnvrtc.so.hidden" : name, flags);
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl*, readability-identifier-naming)

namespace {

bool one_statement() {
  lz::device_array<int> a = lz::copy(std::vector{1, 2, 3});
  a = a * a + 1;
  return lz::to_vector(a) == std::vector{2, 5, 10};
}

bool another_statement() {
  return lz::to_vector(lz::eval<lz::device>(lz::arange<int>(3))) == std::vector{0, 1, 2};
}

lz::kernel_counts with_cache(const fs::path& folder, bool (*body)() = one_statement) {
  return child({{"LAZULI_CACHE", folder.c_str()}}, body).counts();
}

fs::path only_entry(const fs::path& folder) {
  const std::vector<fs::path> all(fs::directory_iterator(folder), {});
  REQUIRE(all.size() == 1);
  return all[0];
}

template <int Count>
auto sum_of(const lz::device_array<int>* terms) {
  if constexpr (Count == 1) {
    return +terms[0];
  } else {
    return sum_of<Count / 2>(terms) + sum_of<Count - Count / 2>(terms + Count / 2);
  }
}

} // namespace

#define LAZULI_CACHE_TEST(name)                                                                    \
  TEST_CASE_METHOD(test::with_gpu, name " (device)", "[device][generated]")

LAZULI_CACHE_TEST("a kernel is compiled once, and later processes read it from disk") {
  const test::scratch_folder folder;
  const fs::path log = folder / "log";
  const auto twice = [&] {
    return std::freopen(log.c_str(), "a", stderr) != nullptr && one_statement() &&
           one_statement() && std::fflush(stderr) == 0;
  };
  const fs::path cache = folder / "new/cache";
  const test::settings logged{{"LAZULI_CACHE", cache.c_str()}, {"LAZULI_LOG", "stale,kernels"}};
  const lz::kernel_counts first = child(logged, twice).counts();
  CHECK((first.compiled == 1 && first.from_disk == 0 && first.launched == 2));
  const lz::kernel_counts second = child(logged, twice).counts();
  CHECK((second.compiled == 0 && second.from_disk == 1 && second.launched == 2));
  CHECK(fs::status(cache).permissions() == fs::perms::owner_all);
  CHECK_THAT(test::contents(log),
             Catch::Matchers::Matches(R"(.*compiled .* ms\n.*read from disk .* ms\n)"));
}

LAZULI_CACHE_TEST("the cache is under XDG_CACHE_HOME or the home folder, unless it is off") {
  const test::scratch_folder folder;
  const fs::path home = folder / "home";
  const fs::path base = folder / "base";
  const auto run = [&](const char* cache, const char* xdg) {
    return child({{"LAZULI_CACHE", cache},
                  {"XDG_CACHE_HOME", xdg},
                  {"HOME", home.c_str()},
                  {"CUDA_CACHE_DISABLE", "1"}},
                 one_statement)
        .counts();
  };
  CHECK(run("off", base.c_str()).compiled == 1);
  CHECK(!(fs::exists(base / "lazuli") || fs::exists("off")));
  CHECK(run(nullptr, base.c_str()).compiled == 1);
  only_entry(base / "lazuli");
  CHECK(run(nullptr, nullptr).compiled == 1);
  only_entry(home / ".cache/lazuli");
}

LAZULI_CACHE_TEST("16 processes share one cold cache") {
  const test::scratch_folder folder;
  const fs::path cache = folder / "cache";
  std::vector<child> all;
  all.reserve(16);
  for (int rank = 0; rank < 16; ++rank) {
    all.emplace_back(test::settings{{"LAZULI_CACHE", cache.c_str()}}, one_statement);
  }
  for (const child& each : all) {
    CHECK(each.counts().compiled + each.counts().from_disk == 1);
  }
  only_entry(cache);
  CHECK(with_cache(cache).from_disk == 1);
}

LAZULI_CACHE_TEST("a damaged or foreign entry is compiled again") {
  const test::scratch_folder folder;
  CHECK(with_cache(folder / "other", another_statement).compiled == 1);
  CHECK(with_cache(folder / "cache").compiled == 1);
  const fs::path entry = only_entry(folder / "cache");
  const std::string whole = test::contents(entry);
  std::string flipped = whole;
  flipped[whole.size() - 100] ^= 1;
  for (const std::string& damaged : {std::string(), whole.substr(0, whole.size() - 1), whole + "\n",
                                     flipped, test::contents(only_entry(folder / "other"))}) {
    std::ofstream(entry, std::ios::binary) << damaged;
    CHECK(with_cache(folder / "cache").compiled == 1);
  }
  CHECK(with_cache(folder / "cache").from_disk == 1);
}

LAZULI_CACHE_TEST("a statement runs whatever is wrong with the cache's folder") {
  const test::scratch_folder folder;
  std::ofstream(folder / "file") << "no folder";
  CHECK(with_cache(folder / "file").compiled == 1);
  CHECK(with_cache("/proc/self").compiled == 1); // which not even root can write to
  CHECK(child({{"LAZULI_CACHE", nullptr}, {"XDG_CACHE_HOME", nullptr}, {"HOME", nullptr}},
              one_statement)
            .counts()
            .compiled == 1);

  const fs::path cache = folder / "cache";
  CHECK(with_cache(cache).compiled == 1);
  fs::permissions(cache, fs::perms::owner_write, fs::perm_options::remove);
  CHECK(with_cache(cache).from_disk == 1);
  fs::permissions(cache, fs::perms::all);
  CHECK(with_cache(cache).compiled == 1);
  CHECK(with_cache(cache, another_statement).compiled == 1);
  only_entry(cache);
}

LAZULI_CACHE_TEST("a thousand sizes, offsets, shifts and scalars need a few kernels") {
  const auto body = [] {
    const lz::device_array<double> a = lz::copy(lz::eval<lz::host>(lz::arange<double>(8000)));
    bool right = true;
    for (index_t k = 1; k <= 1000; ++k) {
      const lz::device_array<double> c = a(slice(k, 8 * k)) * static_cast<double>(k) + 3;
      const lz::device_array<double> d = roll(a, k);
      right =
          right && c(-1).item() == static_cast<double>((8 * k - 1) * k + 3) && d(k + 1).item() == 1;
    }
    return right;
  };
  const lz::kernel_counts counts = child({{"LAZULI_CACHE", "off"}}, body).counts();
  CHECK(counts.launched == 2000);
  CHECK(counts.compiled <= 12);
}

LAZULI_CACHE_TEST("a repeated statement takes its new scalars, equal or not") {
  const auto body = [] {
    const lz::device_array<double> a = lz::copy(std::vector<double>(2000, 4));
    lz::device_array<double> c = a;
    bool right = true;
    for (const double p : {1.0, 4.0, 0.1 + 0.2, HUGE_VAL}) {
      for (const double q : {1.0, 4.0}) {
        c = sqrt(a * p) + 2 * sqrt(a * q);
        right = right && c(0).item() == std::sqrt(4 * p) + 2 * std::sqrt(4 * q);
      }
    }
    const std::string source = explain(c, a * 12345.678).steps.at(0).source;
    return right && source.find("__global__") != std::string::npos &&
           source == explain(c, a * NAN).steps.at(0).source;
  };
  CHECK(child({{"LAZULI_CACHE", "off"}}, body).counts().compiled <= 3);
}

LAZULI_CACHE_TEST("a statement of 500 operands is one kernel") {
  const auto body = [] {
    std::vector<lz::device_array<int>> terms;
    for (int i = 1; i <= 500; ++i) {
      terms.emplace_back(lz::copy(std::vector<int>(10000, i)));
    }
    return lz::to_vector(sum_of<500>(terms.data())) == std::vector<int>(10000, 500 * 501 / 2);
  };
  CHECK(child({{"LAZULI_CACHE", "off"}}, body).counts().launched == 1);
}

LAZULI_CACHE_TEST("a file that nvcc has not compiled says what it lacks") {
  const auto without_nvrtc = [] { return test::hide_nvrtc = true, one_statement(); };
  CHECK_THAT(child({{"LAZULI_KERNELS", "auto"}}, without_nvrtc).error(),
             ContainsSubstring("Install the CUDA Toolkit's package cuda-nvrtc"));
  CHECK_THAT(child({{"LAZULI_KERNELS", "prebuilt"}}, one_statement).error(),
             ContainsSubstring("compiled without nvcc"));
  CHECK_THAT(child({{"LAZULI_KERNELS", "fast"}}, one_statement).error(),
             ContainsSubstring("auto, prebuilt or generated, not 'fast'"));
}

TEST_CASE_METHOD(test::with_gpu, "the first use of a kernel may be within a capture (device)",
                 "[device]") {
  const auto body = [] {
    lz::device_array<int> a = lz::copy(std::vector{1, 2, 3});
    const auto step = lz::graph::capture([&] { a = a * a + 1; });
    step.launch();
    step.launch();
    return lz::to_vector(a) == std::vector{5, 26, 101};
  };
  CHECK(child({{"LAZULI_CACHE", "off"}}, body).counts().compiled == 1);
}

TEST_CASE("NVRTC knows which GPUs it cannot compile for, and keys by the GPU") {
  const auto& compiler = lz::detail::nvrtc::opened();
  CHECK(compiler.obstacle_for(90).empty());
  CHECK_THAT(compiler.obstacle_for(990), ContainsSubstring("cannot compile for sm_990"));
  CHECK(compiler.key_for("source", 90) != compiler.key_for("source", 80));
}

TEST_CASE("a full cache drops its oldest entries, and no other file") {
  const test::scratch_folder folder;
  const fs::path place = folder / "cache";
  const lz::detail::disk_cache cache(place, 2500);
  const std::string cubin(1000, 'c');
  cache.keep("old", cubin);
  cache.keep("used", cubin);
  std::ofstream(place / "notes") << std::string(5000, 'n');
  for (const fs::path& each : fs::directory_iterator(place)) {
    fs::last_write_time(each, fs::last_write_time(each) - std::chrono::hours(1));
  }
  CHECK(cache.find("used") == cubin);
  cache.keep("new", cubin);
  CHECK(cache.find("old").empty());
  CHECK((cache.find("used") == cubin && cache.find("new") == cubin && fs::exists(place / "notes")));
}

TEST_CASE("a full disk leaves nothing in the cache") {
  const test::scratch_folder folder;
  const lz::detail::disk_cache cache(folder / "cache");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{100, before.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  cache.keep("key", std::string(1000, 'c'));
  setrlimit(RLIMIT_FSIZE, &before);
  CHECK(fs::is_empty(folder / "cache"));
}

LAZULI_CACHE_TEST("LAZULI_PTX takes a GPU that is no newer than the one in use") {
  CHECK_THAT(child({{"LAZULI_PTX", "7.5"}}, one_statement).error(),
             ContainsSubstring("such as 75, not '7.5'"));
  CHECK_THAT(child({{"LAZULI_PTX", "9000"}}, one_statement).error(),
             ContainsSubstring("LAZULI_PTX is 9000, but device 0 is only an sm_"));
}

TEST_CASE_METHOD(test::with_gpu, "PTX for an older GPU runs, and is cached apart (device)",
                 "[device]") {
  const test::scratch_folder folder;
  const fs::path cache = folder / "cache";
  const test::settings older{{"LAZULI_CACHE", cache.c_str()}, {"LAZULI_PTX", "75"}};
  CHECK(child({{"LAZULI_CACHE", cache.c_str()}, {"LAZULI_PTX", nullptr}}, one_statement)
            .counts()
            .compiled == 1);
  CHECK(child(older, one_statement).counts().compiled == 1);
  CHECK(child(older, one_statement).counts().from_disk == 1);
}
