// Types, storage, views, assignment, copies and errors, on the host.
#include "check.hpp"

#include <lazuli/lazuli.hpp>

#include <algorithm>
#include <memory_resource>
#include <sstream>
#include <type_traits>

using lz::_, lz::slice;
using matrix = lz::host_array<float, 2>;
using vector = lz::host_array<float>;

static_assert(std::is_same_v<matrix, lz::array<float, 2, lz::host>>);
static_assert(std::is_same_v<lz::device_array<int>, lz::array<int, 1, lz::device>>);
static_assert(std::is_same_v<lz::host_view<int>, lz::view<int, 1, lz::host>>);
static_assert(std::is_same_v<lz::device_view<int, 3>, lz::view<int, 3, lz::device>>);
static_assert(std::is_same_v<matrix::value_type, float> && matrix::rank == 2);
static_assert(std::is_same_v<lz::index_t, std::int64_t> && lz::max_rank >= 8);
static_assert(std::is_same_v<lz::half, __half> && std::is_same_v<lz::bfloat16, __nv_bfloat16>);
static_assert(std::is_same_v<lz::complex<float>, cuda::std::complex<float>>);
static_assert(std::is_same_v<decltype(_), const lz::all_t>);
static_assert(std::is_same_v<decltype(lz::newaxis), const lz::newaxis_t>);
static_assert(std::is_same_v<decltype(lz::ellipsis), const lz::ellipsis_t>);
static_assert(std::is_same_v<decltype(lz::keepdims), const lz::keepdims_t>);
static_assert(lz::array_option<lz::pinned_t> && lz::array_option<lz::pitched_t> &&
              lz::array_option<lz::shareable_t> && !lz::array_option<int>);
static_assert(lz::array_like<matrix> && lz::array_or_view<matrix> && !lz::array_like<float>);
static_assert(lz::number<lz::half> && lz::real_number<float> && lz::integer<short> &&
              !lz::integer<bool>);
static_assert(lz::element<float2> && lz::texel<float4> && lz::memory_space<lz::device>);
static_assert(lz::source_of<int, float> && lz::axis_index<slice> && lz::scan_axis<int>);
static_assert(lz::operands<matrix, int> && lz::map_operands<matrix, float2> &&
              lz::index_operand<int>);
static_assert(lz::reduction_options<lz::axes<2>, lz::keepdims_t> && lz::path_like<const char*>);
static_assert(lz::container<std::vector<int>> && lz::copyable<matrix> &&
              lz::copy_destination<matrix>);
static_assert(lz::owner_pointer<std::shared_ptr<int>> &&
              lz::standard_layout<cuda::std::layout_left>);
static_assert(lz::memory_resource<std::pmr::memory_resource>);
static_assert(std::is_base_of_v<std::runtime_error, lz::error>);

namespace {

template <class... Errors>
constexpr bool are_errors = (std::is_base_of_v<lz::error, Errors> && ...);
static_assert(are_errors<lz::shape_error, lz::index_error, lz::value_error, lz::format_error,
                         lz::file_error, lz::out_of_memory, lz::cuda_error>);

template <class Node>
lz::index_t size_of(const lz::expression<Node>& e) {
  return e.size();
}

template <class T, class Node>
bool is_strided(const lz::reshaped<T, Node>& r) {
  return r.is_contiguous() && r.strides()[0] == 1 && r.data() == &r.mdspan()(0) &&
         r.nbytes() == 24 && r.device() == -1;
}

void storage() {
  check(matrix().size() == 0 && matrix(3, 4).shape() == lz::shape{3, 4});
  const matrix columns(lz::shape{3, 4}, lz::order::f);
  const auto [height, width] = columns.shape();
  check(height == 3 && width == columns.shape(1) && columns.nbytes() == 48 &&
        columns.device() == -1);
  check(columns.strides() == lz::strides{1, 3} && columns.is_contiguous(lz::order::f));
  check(!columns.is_contiguous() && !columns.is_contiguous(lz::order::c));
  check(matrix(lz::shape{3, 4}, lz::pitched, lz::pinned).strides()[0] == 16);
  check(lz::empty_like(columns).shape() == columns.shape());

  float arena[64];
  std::pmr::monotonic_buffer_resource resource(arena, sizeof(arena));
  const vector placed(lz::shape{4}, resource);
  check(placed.data() >= arena && placed.data() < std::end(arena));

  vector a{1, 2};
  vector b{3};
  swap(a, b);
  check(has(a, {3}) && has(lz::eval(b + 1), {2, 3}) &&
        has(lz::eval<lz::host>(lz::arange(2)), {0, 1}));
}

void views() {
  matrix a{{1, 2, 3}, {4, 5, 6}};
  a(0, 0) = 0;
  check(a(1, -1) == 6 && has(a[1], {4, 5, 6}) && has(a(_, slice(1)), {0, 4}));
  check(has(a(0, slice(_, _, -2)), {3, 0}) &&
        has(a(lz::newaxis, lz::ellipsis, slice(1, 2)), {2, 5}));
  check(a(1, 1, lz::ellipsis).item() == 5 && lz::item(sum(a)) == 20 && lz::item(7) == 7);
  check(has(lz::transpose(a), {0, 4, 2, 5, 3, 6}) &&
        lz::permute_dims(a, lz::axes(1, 0))(2, 0) == 3);
  check(lz::flip(a)(0, 0) == 6 && lz::flip(a, 0)(0, 0) == 4 && lz::flip(a, lz::axes(1))(0, 0) == 3);
  check(lz::squeeze(lz::expand_dims(a, 1), 1).shape() == a.shape());
  check(lz::reshape(a, 3, -1).shape(1) == 2 && is_strided(lz::reshape(a, lz::shape{6})));
  check(has(lz::broadcast_to(a(0, slice(1, 2)), lz::shape{2, 1}), {2, 2}) && size_of(a + a) == 6);
  check(lz::view_as<int>(a)(0, 1) == 0x40000000);

  lz::host_array<lz::complex<float>> z{lz::complex<float>(1, 2)};
  lz::imag(z) = 5;
  check(has(lz::real(z), {1}) && has(lz::imag(lz::conj(z)), {-5}));

  lz::host_view<const float> row = a[0];
  row.rebind(a[1]);
  check(row.data() == &a(1, 0));
  const lz::element_iterator<float, 2> first = a.begin();
  check(first[2] == 3 && a.end() - first == 6 && std::ranges::max(a(_, 0)) == 4);

  const lz::strided_mdspan<float, 2> backwards = flip(a).mdspan();
  static_assert(std::is_same_v<decltype(backwards)::layout_type, lz::layout_signed_stride>);
  check(backwards(0, 0) == 6 && backwards.stride(1) == -1 && lz::to_mdspan(a)(1, 0) == 4);
  check(lz::wrap<lz::host>(lz::to_mdspan<cuda::std::layout_left>(transpose(a)))(0, 1) == 4);
}

void wrapping() {
  std::vector<int> values{1, 2, 3, 4};
  check(has(lz::wrap(values), {1, 2, 3, 4}) && lz::wrap(values, lz::shape{2, 2})(1, 0) == 3);
  check(has(lz::wrap<lz::host>(values.data(), lz::shape{2}, lz::strides{2}), {1, 3}));
  check(has(lz::wrap<lz::host>(&values[3], lz::shape{2}, lz::byte_strides{-4}), {4, 3}));
  const auto owner = std::make_shared<int>(9);
  const auto kept = lz::wrap<lz::host>(owner.get(), lz::shape{1}, owner);
  check(kept(0) == 9 && owner.use_count() > 1);
}

void assignment() {
  vector a{1, 2, 3};
  vector b;
  b = a * 2;
  a(slice(1, _)) = a(slice(_, -1));
  check(has(a, {1, 1, 2}));
  const lz::fused both = lz::fuse(b, a + b);
  lz::tied outputs = lz::tie(a, b);
  outputs = both;
  check(has(a, {2, 4, 6}) && has(b, {3, 5, 8}));
  check(lz::explain(lz::tie(a, b), lz::fuse(a + b, a - b)).kernels == 1);

  const lz::plan steps = lz::explain(a, a + b);
  check(steps.kernels == 1 && steps.copies == 0 && steps.temporaries == 0 && steps.bytes == 36);
  const lz::plan::step& only = steps.steps.at(0);
  check(only.action == lz::plan::action::kernel && only.bytes == 36 && only.rank == 1 &&
        only.loops[0] == 3);
  check(only.action != lz::plan::action::copy && only.action != lz::plan::action::temporary);
  const std::string_view method = only.method;
  const std::string_view reason = only.reason;
  check(!method.empty() && !reason.empty());

  std::ostringstream text;
  text << a << a.shape() << steps;
  check(text.str() == "[2. 4. 6.]" + to_string(a.shape()) + lz::to_string(steps));
}

void copies() {
  std::vector<float> values{1, 2, 3, 4};
  matrix a(2, 2);
  a = lz::copy(values);
  lz::copy(values, transpose(a));
  check(values == std::vector<float>{1, 3, 2, 4});
  lz::copy_async(a, values).synchronize();
  check(has(lz::to_host(a), {1, 3, 2, 4}));
}

void errors() {
  const vector a{1, 2, 3};
  check(throws<lz::shape_error>([&] { (void)eval(a + vector(2)); }));
  check(throws<lz::index_error>([&] { (void)a(3); }));
  check(throws<lz::value_error>([&] { (void)a(slice(0, 1, 0)); }));
  check(throws<lz::file_error>([] { (void)lz::load<float, 1, lz::host>("/no/such.npy"); }));
  check(throws<lz::format_error>([] { (void)lz::load<float, 1, lz::host>("/proc/self/exe"); }));
  check(throws<lz::out_of_memory>([] { (void)vector(lz::index_t{1} << 60); }));
}

} // namespace

int main() {
  storage();
  views();
  wrapping();
  assignment();
  copies();
  errors();
}
