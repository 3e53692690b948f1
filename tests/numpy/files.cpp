#include "support/numpy.hpp"
#include "support/scratch.hpp"

#include <cstdint>
#include <filesystem>
#include <sstream>
#include <string>

namespace {

using c64 = lz::complex<float>;
using c128 = lz::complex<double>;

template <class T, int Rank>
lz::host_array<T, Rank> from_numpy(const std::string& name) {
  return lz::load<T, Rank, lz::host>(test::numpy_case("files/" + name));
}

template <class T, int Rank>
void check_texts() {
  const std::string prefix = lz::detail::type_name<T>() + "-" + std::to_string(Rank);
  int found = 0;
  for (const auto& entry : std::filesystem::directory_iterator(test::numpy_case("texts"))) {
    std::filesystem::path path = entry.path();
    if (path.extension() == ".npy" && path.filename().string().starts_with(prefix)) {
      CAPTURE(path);
      std::ostringstream text;
      text << lz::load<T, Rank, lz::host>(path);
      CHECK(text.str() == test::contents(path.replace_extension(".txt")));
      ++found;
    }
  }
  CHECK(found > 0);
}

} // namespace

TEMPLATE_TEST_CASE("NumPy's files load, and save to the same bytes", "", bool, std::int8_t,
                   std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t,
                   std::uint32_t, std::uint64_t, lz::half, float, double, c64, c128) {
  const std::string type = lz::detail::type_name<TestType>();
  const test::scratch_folder folder;
  for (const std::string form : {".little.npy", ".big.npy", ".fortran.npy"}) {
    const auto loaded = from_numpy<TestType, 2>(type + form);
    REQUIRE(loaded.shape() == lz::shape{2, 3});
    for (int i = 0; i < 6; ++i) {
      CHECK(loaded(i / 3, i % 3) == lz::detail::convert<TestType>(c128(i, 2 * i)));
    }
    lz::save(folder / "out.npy", loaded);
    const std::string twin = type + (form == ".big.npy" ? ".little.npy" : form);
    CHECK(test::contents(folder / "out.npy") == test::contents(test::numpy_case("files/" + twin)));
  }
}

TEST_CASE("NumPy's later versions, scalars and empty arrays load") {
  LAZULI_CHECK_VALUES((from_numpy<double, 1>("version2.npy")), double, 0, 1, 2);
  LAZULI_CHECK_VALUES((from_numpy<double, 1>("version3.npy")), double, 0, 1, 2);
  CHECK(from_numpy<double, 0>("scalar.npy").item() == 2.5);
  CHECK(from_numpy<double, 2>("empty.npy").shape() == lz::shape{0, 3});
  CHECK(from_numpy<c128, 2>("int32.big.npy")(1, 2) == c128(5, 0));
}

TEST_CASE("NumPy's files that are not plain numbers are refused") {
  const auto load = from_numpy<double, 1>;
  test::numpy_case("");
  LAZULI_CHECK_THROWS(load("objects.npy"), lz::format_error, "Python objects");
  LAZULI_CHECK_THROWS(load("records.npy"), lz::format_error, "structured type");
  LAZULI_CHECK_THROWS(load("strings.npy"), lz::format_error, "'<U1'");
  LAZULI_CHECK_THROWS(load("archive.npz"), lz::format_error, ".npz archive");
}

TEMPLATE_TEST_CASE("arrays print as in NumPy", "", bool, std::int8_t, std::int64_t, lz::half, float,
                   double, c64) {
  check_texts<TestType, 0>();
  check_texts<TestType, 1>();
  check_texts<TestType, 2>();
  check_texts<TestType, 3>();
}
