// Transforms on the host, named function/type/rows/columns. beside_python.py times SciPy on the
// same.
#include <lazuli/fft.hpp>

#include <benchmark/benchmark.h>

#include <string>

namespace lz = lazuli;

namespace {

template <class T, class Transform>
void add_transform(const char* name, const Transform& transform) {
  for (const auto& [rows, columns] : {lz::shape{16384, 64}, lz::shape{1024, 1024},
                                      lz::shape{1000, 1009}, lz::shape{1, 1 << 20}}) {
    const std::string whole =
        lz::detail::text_from({name, "/", lz::detail::type_name<T>(), "/", rows, "/", columns});
    benchmark::RegisterBenchmark(whole.c_str(),
                                 [transform, rows, columns](benchmark::State& state) {
                                   const lz::host_array<T, 2> x =
                                       lz::random::normal<lz::detail::real_t<T>>(lz::random::key{1},
                                                                                 rows, columns);
                                   auto y = eval(transform(x));
                                   for ([[maybe_unused]] auto call : state) {
                                     y = transform(x);
                                   }
                                 })
        ->Iterations(3)
        ->Repetitions(5)
        ->DisplayAggregatesOnly();
  }
}

template <class Real>
bool add_transforms() {
  add_transform<lz::complex<Real>>("fft", [](const auto& x) { return fft(x); });
  add_transform<lz::complex<Real>>("ifftn", [](const auto& x) { return ifftn(x); });
  add_transform<Real>("rfft", [](const auto& x) { return rfft(x); });
  add_transform<lz::complex<Real>>("irfft", [](const auto& x) { return irfft(x, x.shape(1)); });
  return true;
}

const bool has_transforms = add_transforms<double>() && add_transforms<float>();

} // namespace
