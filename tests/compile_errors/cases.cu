// Each case must fail to compile, with a first error that holds the text after its colon. The
// cases named DEVICE_... go to nvcc, and the others to the C++ compiler.
#include <lazuli/lazuli.hpp>
#include <lazuli/linalg.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace lz = lazuli;

// NOLINTBEGIN(misc-use-internal-linkage): an unused function would not be compiled
struct host_only {
  float operator()(float x) const { return x; }
  float operator()(float a, float b) const { return a + b; }
};

struct every_other {
  using element_type = float;
  using reference = float&;
  using data_handle_type = float*;
  static float& access(float* first, std::size_t i) { return first[2 * i]; }
};

struct huge_table {
  float values[10000];
  LAZULI_FN float operator()(float x) const { return values[static_cast<int>(x)]; }
};

LAZULI_FN inline float twice(float x) { return 2 * x; }

void misuse([[maybe_unused]] lz::host_array<float>& h,
            [[maybe_unused]] lz::device_array<float>& d) {
#if defined(MIXED_OPERANDS) // : move one across with lz::copy
  auto e = h + d;
#elif defined(MIXED_SIDES)               // : write `destination = lz::copy
  h = d;
#elif defined(NO_NVCC)                   // : compile this file with nvcc
  d = lz::map([](float x) { return x + 1; }, d);
#elif defined(NO_NVCC_FOR_A_SCAN)        // : compile this file with nvcc
  d = d - cumsum(lz::map([](float x) { return x + 1; }, d));
#elif defined(NO_SPACE)                  // : write lz::eval<lz::device>
  auto a = lz::eval(lz::ones(3));
#elif defined(FLOAT_TO_INT)              // : convert the right side with lz::astype
  lz::host_array<int> i = h;
#elif defined(COMPLEX_TO_REAL)           // : convert the right side with lz::astype
  h += lz::complex<float>(0, 1);
#elif defined(UINT64_WITH_SIGNED)        // : no integer type holds both
  auto e = lz::ones<std::uint64_t>(1) + lz::ones<int>(1);
#elif defined(ORDERED_COMPLEX)           // : needs real numbers
  auto e = lz::ones<lz::complex<float>>(1) < 1;
#elif defined(FLOAT_BITS)                // : needs integers or bools
  auto e = h & 1;
#elif defined(FLOAT_INDICES)             // : indices must be integers
  auto e = take(h, h);
#elif defined(MASK_AS_INDICES)           // : lz::extract to select with a mask
  put(h, h > 0, 1);
#elif defined(PUT_ACROSS_SPACES)         // : are in different spaces
  put(h, lz::device_array<int>{0}, 1);
#elif defined(TOO_FEW_PAD_WIDTHS)        // : for each axis
  auto e = pad(lz::ones(2, 2), {{1, 1}});
#elif defined(JOINED_RANKS)              // : must have the same rank
  auto e = concat(0, h, lz::ones(2, 2));
#elif defined(INTEGER_UNIFORM)           // : see lz::random::integers
  auto e = lz::random::uniform<int>(lz::random::key{1}, 3);
#elif defined(EINSUM_CHARACTER)          // : einsum takes letters, commas
  auto e = lz::einsum<"i-i">(h);
#elif defined(EINSUM_OPERANDS)           // : as many groups of letters
  auto e = lz::einsum<"i,i->">(h);
#elif defined(EINSUM_RANK)               // : one letter for each axis
  auto e = lz::einsum<"ij">(h);
#elif defined(EINSUM_REPEATED)           // : has a letter twice
  auto e = lz::einsum<"i->ii">(h);
#elif defined(EINSUM_UNKNOWN)            // : a letter that no operand has
  auto e = lz::einsum<"i->j">(h);
#elif defined(EINSUM_ELLIPSIS)           // : needs the ... that an operand has
  auto e = lz::einsum<"...->">(h);
#elif defined(SOLVER_ON_A_VECTOR)        // : needs a matrix, or a batch
  auto e = inv(h);
#elif defined(HIGHER_RANK)               // : higher rank than the destination
  h = lz::ones<float>(2, 2);
#elif defined(TOO_MANY_INDICES)          // : more indices than the array has axes
  h(0, 0);
#elif defined(BRACED_EXTENTS)            // : give extents in parentheses
  lz::host_array<int, 2> a{3, 4};
#elif defined(SWAPPED_VIEWS)             // : v.rebind
  lz::host_view<float> v = h, w = h;
  std::swap(v, w);
#elif defined(WRITTEN_BROADCAST)         // : or a broadcast view
  broadcast_to(h, lz::shape{2, 2}) = 1;
#elif defined(ITEM_OF_MANY)              // : needs rank 0
  auto x = h.item();
#elif defined(MAX_WITH_SCALAR)           // : use lz::maximum
  h = max(h, 0.0F);
#elif defined(MAX_OF_TWO)                // : use lz::maximum
  using namespace std;
  const auto& c = h;
  h = max(c, c);
#elif defined(DOT_OF_MATRICES)           // : dot needs two vectors
  auto e = dot(lz::ones(2, 2), lz::ones(2, 2));
#elif defined(TOO_FEW_DESTINATIONS)      // : as many destinations
  lz::tie(h) = lz::fuse(h, h);
#elif defined(SORT_WITHOUT_NVCC)         // : compile this file with nvcc
  auto s = sort(d);
#elif defined(UNIQUE_WITHOUT_NVCC)       // : compile this file with nvcc
  auto s = unique(d);
#elif defined(HISTOGRAM_WITHOUT_NVCC)    // : compile this file with nvcc
  auto s = histogram(d, 4, 0, 1);
#elif defined(SCATTER_WITHOUT_NVCC)      // : compile this file with nvcc
  scatter_add(d, lz::arange(2), 1);
#elif defined(REDUCE_WITHOUT_NVCC)       // : compile this file with nvcc
  auto s = reduce(d, [](float a, float b) { return a + b; }, 0).item();
#elif defined(COPY_WITHOUT_SPACE)        // : write lz::eval<lz::device>
  auto a = lz::eval(lz::copy(h) + 1);
#elif defined(PINNED_DEVICE)             // : pinned is for host arrays
  lz::device_array<int> a(lz::shape{1}, lz::pinned);
#elif defined(TWO_MEMORIES)              // : choose one of pinned
  lz::host_array<int> a(lz::shape{1}, lz::pinned, lz::pinned);
#elif defined(CUDA_ARRAY_ASSIGNED)       // : only a copy can write a CUDA array
  lz::cuda_array<float>(1) = d;
#elif defined(SUM_AS_NUMBER)             // : call_item_to_get_the_value
  float total = sum(h);
#elif defined(DEVICE_ELEMENT_AS_NUMBER)  // : call_item_to_get_the_value
  float first = d(0);
#elif defined(DEVICE_ARRAY_AS_CONDITION) // : reduce_with_any_or_all
  if (d == d) {
  }
#elif defined(DEVICE_LOOP)               // : copy_with_to_host
  for (const float x : d) {
  }
#elif defined(DEVICE_FROM_VECTOR)        // : write_lz_copy_around_the_container
  d = std::vector<float>{1, 2};
#elif defined(MASK_AS_SUBSCRIPT)         // : lz::extract or lz::where with a mask
  h[h > 0] = 1;
#elif defined(MEMBER_T)                  // : write lz::transpose
  auto t = h.T();
#elif defined(MEMBER_SUM)                // : write lz::sum
  float total = (h * h).sum();
#elif defined(MEMBER_FILL)               // : write a = value
  h.fill(0);
#elif defined(MEMBER_RESHAPE)            // : write lz::reshape
  auto r = h.reshape({2, 2});
#elif defined(UPDATED_EXPRESSION)        // : auto c = lz::eval
  auto c = h + h;
  c += 1;
#elif defined(REASSIGNED_EXPRESSION)     // : auto x = lz::eval
  auto x = h + 1;
  x = x * 2;
#elif defined(UPDATED_ELEMENT)           // : write A(i, j, lz::ellipsis) -= e
  h(0) -= dot(h, h);
#elif defined(ASSIGNED_ELEMENT)          // : assign_to_A_i_j_ellipsis
  h(0) = dot(h, h);
#elif defined(STRUCT_WITH_VIEW)          // : A struct that holds a view
  struct {
    lz::host_view<float> v;
  } first, second;
  first = second;
#elif defined(DEVICE_HUGE_FUNCTION)      // : too large to pass to a kernel
  d = lz::map(huge_table{}, d);
#elif defined(DEVICE_HUGE_SUM)           // : too large to pass to a kernel
  auto s = sum(lz::map(huge_table{}, d)).item();
#elif defined(DEVICE_HUGE_SCAN)          // : too large to pass to a kernel
  d = cumprod(lz::map(huge_table{}, d));
#elif defined(DEVICE_HUGE_MASK)          // : too large to pass to a kernel
  d = extract(lz::map(huge_table{}, d), d);
#elif defined(DEVICE_PLAIN_LAMBDA)       // : a __device__ or __host__ __device__ lambda
  d = lz::map([](float x) { return x; }, d);
#elif defined(MDSPAN_ACCESSOR)           // : whose accessor reads plain memory
  auto v = lz::wrap<lz::host>(cuda::std::mdspan(h.data(), h.mdspan().mapping(), every_other{}));
#elif defined(DEVICE_HOST_OPERATOR)      // : calling a __host__ function
  auto s = lz::reduce(d, host_only{}, 0).item();
#elif defined(DEVICE_HOST_FUNCTION)      // : calling a __host__ function
  d = lz::map(host_only{}, d);
#elif defined(DEVICE_FUNCTION_POINTER)   // : write lz::map<function>
  d = lz::map(twice, d);
#elif defined(DEVICE_LAMBDA)             // : mark the lambda LAZULI_FN
  auto e = lz::map([] __device__(float x) { return x; }, d);
#endif
}
// NOLINTEND(misc-use-internal-linkage)
