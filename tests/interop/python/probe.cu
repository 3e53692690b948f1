// The functions that the Python tests call, in a module `host` and a module `device`.
#include <lazuli/python.hpp>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

namespace lz = lazuli;
namespace nb = nanobind;

namespace {

// About 50 ms.
__global__ void spin() {
  for (const long long start = clock64(); clock64() - start < 100000000;) {
  }
}

void stall(cudaStream_t stream) { spin<<<1, 1, 0, stream>>>(); }

std::uintptr_t as_number(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

// Storage that can be counted.
template <class Space>
struct tracked {
  explicit tracked(lz::index_t size) : values(lz::arange<float>(size)) { ++alive; }
  tracked(const tracked&) = delete;
  tracked& operator=(const tracked&) = delete;
  ~tracked() { --alive; }

  static inline std::atomic<int> alive = 0;
  lz::array<float, 1, Space> values;
};

template <class Space, class... T>
void define_echoes(nb::module_& m) {
  (m.def("echo", [](const lz::view<const T, 1, Space>& v) { return std::pair(sizeof(T), v); }),
   ...);
}

template <class Space>
void define_for(nb::module_ m) {
  using matrix = lz::view<float, 2, Space>;
  using constant = lz::view<const float, 2, Space>;
  using vector = lz::view<float, 1, Space>;
  using lz::python::library;

  m.def("describe", [](const constant& v) {
    return nb::make_tuple(as_number(v.data()), nb::make_tuple(v.shape(0), v.shape(1)),
                          nb::make_tuple(v.strides()[0], v.strides()[1]));
  });
  m.def("values", [](const constant& v) { return lz::to_vector(v); });
  m.def("item", [](const lz::view<const float, 0, Space>& v) { return v.item(); });
  m.def("add", [](const matrix& y, const constant& x) { y += x; });
  m.def("twice", [](const constant& x) { return lz::eval(2 * x); });
  m.def("same", [](matrix v) { return v; });
  m.def("flipped", [](const matrix& v) { return flip(transpose(v), 0); });
  m.def("flat", [](const matrix& v) { return reshape(v, -1); });
  m.def("row", [](const constant& v, int i) { return v(i); });
  m.def("offered",
        [](const matrix& v, library to) { return lz::python::cast(flip(transpose(v), 0), to); });
  m.def("read_only", [](const constant& v) { return lz::python::cast(v, library::none); });
  define_echoes<Space, bool, std::int8_t, std::uint16_t, int, std::int64_t, std::uint64_t, lz::half,
                lz::bfloat16, float, double, lz::complex<float>, lz::complex<double>>(m);

  m.def("size", [](const std::optional<constant>& v) { return v ? v->size() : -1; });
  m.def("count", [](const std::vector<constant>& all) { return all.size(); });
  m.def("cast_size", [](nb::handle any) { return nb::cast<constant>(any).size(); });
  m.def("width", [](const lz::view<const float, 1, Space>& /*v*/, double /*x*/) { return 4; });
  m.def("width", [](const lz::view<const double, 1, Space>& /*v*/, double /*x*/) { return 8; });
  m.def(
      "late", [](double /*x*/, const vector& /*v*/) { return 4; }, nb::arg(),
      nb::arg().noconvert());
  m.def("late", [](double /*x*/, const lz::view<double, 1, Space>& /*v*/) { return 8; });

  m.def("tracked", [](lz::index_t size, library to) {
    const auto owner = std::make_shared<tracked<Space>>(size);
    return lz::python::cast(lz::wrap<Space>(owner->values.data(), lz::shape{size}, owner), to);
  });
  m.def("alive", [] { return tracked<Space>::alive.load(); });
  m.def("ones", [](lz::index_t size) { return lz::eval<Space>(lz::ones<float>(size)); });

  static constant kept;
  m.def("keep", [](const constant& v) { kept.rebind(v); });
  m.def("kept", [] { return lz::to_vector(kept); });
  m.def("drop_on_a_thread", [] {
    const nb::gil_scoped_release others_may_run;
    std::thread([] {
      kept.rebind({});
      lz::synchronize();
    }).join();
  });
}

void define_streams(nb::module_ m) {
  using matrix = lz::device_view<float, 2>;
  using constant = lz::device_view<const float, 2>;

  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  m.def("stall", [](std::uintptr_t stream) { stall(reinterpret_cast<cudaStream_t>(stream)); });
  m.def("stream_of", [](const constant& /*v*/) { return as_number(lz::current_stream()); });
  m.def("current_stream", [] { return as_number(lz::current_stream()); });
  m.def("add_slowly", [](const matrix& y, const constant& x) {
    static const lz::stream own;
    const lz::stream_scope scope(own);
    stall(own);
    y += x;
  });
  m.def("twice_slowly", [](const constant& x, lz::python::library to) {
    static const lz::stream own;
    const lz::stream_scope scope(own);
    lz::device_array<float, 2> result = zeros_like(x);
    stall(own);
    result = 2 * x;
    return lz::python::cast(result, to);
  });
}

} // namespace

NB_MODULE(lazuli_probe, m) {
  using lz::python::library;
  lz::python::translate_errors();
  nb::enum_<library>(m, "library")
      .value("none", library::none)
      .value("numpy", library::numpy)
      .value("torch", library::torch)
      .value("cupy", library::cupy)
      .value("jax", library::jax)
      .value("numba", library::numba);
  m.def("device_count", lz::device_count);
  m.def("synchronize", lz::synchronize);
  define_for<lz::host>(m.def_submodule("host"));
  define_for<lz::device>(m.def_submodule("device"));
  define_streams(m.def_submodule("device"));
}
