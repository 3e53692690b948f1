// Lets a test be written once for both spaces.
#pragma once

#include <lazuli/lazuli.hpp>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <concepts>
#include <cstdlib>
#include <string_view>
#include <type_traits>
#include <vector>

namespace lz = lazuli;

namespace test {

inline void need_gpu() {
  if (lz::device_count() > 0) {
    return;
  }
  const char* required = std::getenv("LAZULI_REQUIRE_GPU"); // NOLINT(concurrency-mt-unsafe)
  if (required != nullptr && std::string_view(required) == "1") {
    FAIL("there is no GPU, and LAZULI_REQUIRE_GPU=1");
  }
  SKIP("there is no GPU");
}

// For a file that nvcc does not compile.
inline void need_generated_kernels() {
  need_gpu();
  if (lz::detail::chosen_kernels() == lz::detail::kernel_choice::prebuilt) {
    SKIP("this file has no prebuilt kernels");
  }
}

// On the device it takes a generated kernel to use reductions row by row.
template <class Space>
bool fuses_rows() {
  return std::same_as<Space, lz::host> ||
         lz::detail::chosen_kernels() != lz::detail::kernel_choice::prebuilt;
}

template <class T>
using list = std::vector<T>;

template <class E, class T>
inline constexpr bool holds = std::same_as<typename std::remove_cvref_t<E>::value_type, T>;

} // namespace test

// NOLINTBEGIN(bugprone-macro-parentheses): a template's name cannot take them
#ifdef __CUDACC__
#define LAZULI_ON_DEVICE(name, body)                                                               \
  TEST_CASE(name " (device)", "[device]") {                                                        \
    test::need_gpu();                                                                              \
    body<lz::device>::run();                                                                       \
  }
#else
#define LAZULI_ON_DEVICE(name, body)
#endif

#ifdef __SANITIZE_ADDRESS__
#define LAZULI_ON_GENERATED_KERNELS(name, body)
#else
#define LAZULI_ON_GENERATED_KERNELS(name, body)                                                    \
  TEST_CASE(name " (device)", "[device]") {                                                        \
    test::need_generated_kernels();                                                                \
    body<lz::device>::run();                                                                       \
  }
#endif

#define LAZULI_TEST_AS(name, body, on_device)                                                      \
  namespace {                                                                                      \
  template <class Space>                                                                           \
  struct body {                                                                                    \
    static void run();                                                                             \
  };                                                                                               \
  }                                                                                                \
  TEST_CASE(name " (host)", "[host]") { body<lz::host>::run(); }                                   \
  on_device(name, body) template <class Space>                                                     \
  void body<Space>::run()
// NOLINTEND(bugprone-macro-parentheses)

#define LAZULI_PASTE_NOW(a, b) a##b
#define LAZULI_PASTE(a, b) LAZULI_PASTE_NOW(a, b)

/// A test case for each space, which its body knows as `Space`.
#define LAZULI_TEST(name)                                                                          \
  LAZULI_TEST_AS(name, LAZULI_PASTE(test_at_line_, __LINE__), LAZULI_ON_DEVICE)

/// The same in a file that nvcc does not compile, which takes a fraction of the time.
#define LAZULI_PORTABLE_TEST(name)                                                                 \
  LAZULI_TEST_AS(name, LAZULI_PASTE(test_at_line_, __LINE__), LAZULI_ON_GENERATED_KERNELS)

/// Checks the elements of an array-like, in C order, and their type.
#define LAZULI_CHECK_VALUES(e, T, ...) CHECK(lz::to_vector(e) == test::list<T>{__VA_ARGS__})

/// Checks the type of an exception and a part of its message.
#define LAZULI_CHECK_THROWS(statement, type, text)                                                 \
  CHECK_THROWS_MATCHES(static_cast<void>(statement), type,                                         \
                       Catch::Matchers::MessageMatches(Catch::Matchers::ContainsSubstring(text)))
