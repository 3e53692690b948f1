// The headline program with Thrust.
#include <thrust/device_vector.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/transform.h>

#include <cstdio>
#include <vector>

namespace {

struct headline {
  __device__ float operator()(const thrust::tuple<float, float, float>& in) const {
    return thrust::get<0>(in) * thrust::get<1>(in) + sinf(thrust::get<2>(in));
  }
};

} // namespace

int main() {
  const std::vector<float> values(1024, 0.5F);
  const thrust::device_vector<float> a = values;
  const thrust::device_vector<float> b = values;
  const thrust::device_vector<float> x = values;
  thrust::device_vector<float> c(1024);
  const auto in = thrust::make_zip_iterator(a.begin(), b.begin(), x.begin());
  thrust::transform(in, in + 1024, c.begin(), headline{});
  std::printf("%f\n", static_cast<float>(c[0]));
}
