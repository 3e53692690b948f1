#include "support/layouts.hpp"
#include "support/numpy.hpp"
#include "support/scratch.hpp"

#include <sys/resource.h>

#include <csignal>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

namespace {

std::string npy(const std::string& type, const std::string& extents, const std::string& data = "",
                const std::string& fortran = "False") {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + fortran + ", 'shape': " + extents + "}\n";
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

template <class T, int Rank = 1>
lz::host_array<T, Rank> parse(const std::string& bytes) {
  const test::scratch_folder folder;
  std::ofstream(folder / "a.npy", std::ios::binary) << bytes;
  return lz::load<T, Rank, lz::host>(folder / "a.npy");
}

} // namespace

TEST_CASE("unusual but valid files load") {
  LAZULI_CHECK_VALUES(parse<int>(npy("|i1", "(2,)", "\1\xff", "True")), int, 1, -1);
  LAZULI_CHECK_VALUES(parse<float>(npy("u1", " ( 1L , ) ", "\3 and more")), float, 3);
  LAZULI_CHECK_VALUES(parse<bool>(npy("|b1", "(1,)", "\7")), bool, true);
}

TEST_CASE("a type that could lose values is refused") {
  LAZULI_CHECK_THROWS(parse<float>(npy("<f8", "(0,)")), lz::format_error,
                      "holds float64, which does not convert to float32 without loss");
  LAZULI_CHECK_THROWS(parse<double>(npy("<i8", "(0,)")), lz::format_error, "without loss");
  LAZULI_CHECK_THROWS(parse<std::uint64_t>(npy("|i1", "(0,)")), lz::format_error, "without loss");
  LAZULI_CHECK_THROWS(parse<std::int8_t>(npy("|u1", "(0,)")), lz::format_error, "without loss");
  LAZULI_CHECK_THROWS(parse<lz::bfloat16>(npy("<f2", "(0,)")), lz::format_error, "without loss");
  LAZULI_CHECK_THROWS(parse<double>(npy("<c8", "(0,)")), lz::format_error, "without loss");
}

TEST_CASE("a damaged or foreign file is refused with its cause") {
  const auto refuses = [](const std::string& bytes, const char* cause) {
    LAZULI_CHECK_THROWS((parse<float, 2>(bytes)), lz::format_error, cause);
  };
  refuses("x,y\n1,2\n", "not a .npy file");
  refuses(std::string("\x93NUMPY\4\0", 8), "version is 4.0");
  refuses(std::string("\x93NUMPY\2\0\xff\xff\xff\xff", 12), "header needs 4294967295 bytes");
  refuses(npy("<f4", "(3,)"), "rank 1, not rank 2");
  refuses(npy("<f4", "(1000000, 1000000)", "1234"), "needs 4000000000000 bytes, but only 4 remain");
  refuses(npy("<f4", "(4294967296, 4294967296)"), "too large");
  refuses(npy("<f4", "(1, 99999999999999999999)"), "does not fit in 64 bits");
  refuses(npy("<f4", "(-1, 2)"), "an extent of 0 or more");
  refuses(npy("<f4", "(0, 0)", "", "1"), "malformed");

  const std::string whole = npy("<f4", "(1, 2)", "12345678");
  for (std::size_t length = 0; length < whole.size(); ++length) {
    refuses(whole.substr(0, length), "truncated");
  }
}

TEST_CASE("a header with bytes changed at random loads or is refused") {
  test::dice roll(4);
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string bytes = npy("<f4", "(1, 2)", "12345678");
    bytes.at(static_cast<std::size_t>(roll.between(6, 65))) =
        static_cast<char>(roll.between(0, 127));
    try {
      const auto loaded = parse<double, 2>(bytes);
      CHECK(loaded.size() <= 8);
    } catch (const lz::format_error&) {
      ++refused;
    }
  }
  CHECK(refused > 1500);
}

TEST_CASE("a path that cannot be used is named") {
  const test::scratch_folder folder;
  LAZULI_CHECK_THROWS((lz::load<int, 1, lz::host>(folder / "no.npy")), lz::file_error,
                      "no.npy: No such file");
  LAZULI_CHECK_THROWS(lz::save(folder / "no/a.npy", lz::ones(1)), lz::file_error, "No such file");
  LAZULI_CHECK_THROWS(lz::save(folder / ".", lz::ones(1)), lz::file_error, "not a regular file");
}

TEST_CASE("a failed save leaves the old file whole") {
  const test::scratch_folder folder;
  lz::save(folder / "a.npy", lz::arange(3));
  const std::string before = test::contents(folder / "a.npy");

  rlimit usual{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
  const rlimit tight{4096, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  REQUIRE(setrlimit(RLIMIT_FSIZE, &tight) == 0);
  std::string message;
  try {
    lz::save(folder / "a.npy", lz::arange(10000));
  } catch (const lz::file_error& failure) {
    message = failure.what();
  }
  REQUIRE(setrlimit(RLIMIT_FSIZE, &usual) == 0);
  std::signal(SIGXFSZ, handler);

  CHECK_THAT(message, Catch::Matchers::EndsWith("a.npy: File too large"));
  CHECK(test::contents(folder / "a.npy") == before);
  CHECK(folder.file_count() == 1);
}

TEST_CASE("save keeps a file's mode, and writes through a link") {
  namespace fs = std::filesystem;
  const test::scratch_folder folder;
  const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write;
  lz::save(folder / "a.npy", lz::arange(3));
  fs::permissions(folder / "a.npy", mode);
  fs::create_symlink("a.npy", folder / "link.npy");
  lz::save(folder / "link.npy", lz::arange(5));
  CHECK(fs::is_symlink(folder / "link.npy"));
  CHECK(fs::status(folder / "a.npy").permissions() == mode);
  CHECK(lz::load<std::int64_t, 1, lz::host>(folder / "a.npy").size() == 5);
}

TEST_CASE("save follows links that dangle, and keeps hard links") {
  namespace fs = std::filesystem;
  const test::scratch_folder folder;
  const auto size_at = [](const fs::path& path) {
    return lz::load<std::int64_t, 1, lz::host>(path).size();
  };
  fs::create_directory(folder / "data");
  fs::create_symlink("data/second", folder / "first");
  fs::create_symlink("../a.npy", folder / "data/second");
  lz::save(folder / "first", lz::arange(500));
  CHECK(fs::is_symlink(folder / "first"));
  CHECK(fs::is_symlink(folder / "data/second"));
  CHECK(size_at(folder / "a.npy") == 500);

  fs::create_hard_link(folder / "a.npy", folder / "b.npy");
  lz::save(folder / "b.npy", lz::arange(2));
  CHECK(size_at(folder / "a.npy") == 2);
  CHECK(fs::file_size(folder / "a.npy") == 128 + 2 * 8);

  fs::create_symlink("loop", folder / "loop");
  fs::create_symlink("missing/a.npy", folder / "nowhere");
  LAZULI_CHECK_THROWS(lz::save(folder / "loop", lz::arange(2)), lz::file_error, "symbolic links");
  LAZULI_CHECK_THROWS(lz::save(folder / "nowhere", lz::arange(2)), lz::file_error, "No such file");
  CHECK(folder.file_count() == 6);
}
