#include "support/stall.hpp"

#include <lazuli/dlpack.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

namespace {

// A 2 x 3 tensor on the host, as another library would make it.
template <class Managed = DLManagedTensorVersioned>
struct foreign {
  foreign() {
    managed.dl_tensor = {values.data(),  {kDLCPU, 0}, 2, {kDLInt, 32, 1},
                         extents.data(), nullptr,     0};
    managed.manager_ctx = &deletions;
    managed.deleter = [](Managed* self) { ++*static_cast<int*>(self->manager_ctx); };
    if constexpr (std::same_as<Managed, DLManagedTensorVersioned>) {
      managed.version = {1, 0};
      managed.flags = 0;
    }
  }

  std::array<int, 8> values{0, 1, 2, 3, 4, 5, 6, 7};
  std::array<std::int64_t, 2> extents{2, 3};
  Managed managed;
  int deletions = 0;
};

template <class T>
void check_type(std::uint8_t code, std::uint8_t bits) {
  DLManagedTensorVersioned* tensor = lz::to_dlpack(lz::host_array<T>(1));
  CHECK(tensor->dl_tensor.dtype.code == code);
  CHECK(tensor->dl_tensor.dtype.bits == bits);
  CHECK(tensor->dl_tensor.dtype.lanes == 1);
  CHECK(lz::from_dlpack<T, 1, lz::host>(tensor).size() == 1);
}

} // namespace

TEMPLATE_TEST_CASE("a tensor is deleted once, when its last view has gone", "[host]",
                   DLManagedTensorVersioned, DLManagedTensor) {
  foreign<TestType> source;
  std::optional row = lz::from_dlpack<int, 2, lz::host>(&source.managed)(1);
  *row += 10;
  CHECK(source.values == std::array{0, 1, 2, 13, 14, 15, 6, 7});
  CHECK(source.deletions == 0);
  row.reset();
  CHECK(source.deletions == 1);

  source.managed.deleter = nullptr;
  CHECK(lz::from_dlpack<int, 2, lz::host>(&source.managed)(0, 1) == 1);
}

TEST_CASE("a tensor's byte offset and signed strides are followed", "[host]") {
  foreign source;
  std::array<std::int64_t, 2> steps{1, -2};
  source.managed.dl_tensor.strides = steps.data();
  source.managed.dl_tensor.byte_offset = 6 * sizeof(int);
  source.managed.dl_tensor.device.device_type = kDLCUDAHost;
  LAZULI_CHECK_VALUES((lz::from_dlpack<int, 2, lz::host>(source.managed.dl_tensor)), int, 6, 4, 2,
                      7, 5, 3);
  CHECK(source.deletions == 0);
}

TEST_CASE("a tensor that does not fit is refused by name, and deleted", "[host]") {
  foreign source;
  auto* tensor = &source.managed;
  const auto take = [&] { return lz::from_dlpack<int, 2, lz::host>(tensor); };
  LAZULI_CHECK_THROWS(
      (lz::from_dlpack<const float, 2, lz::host>(tensor)), lz::value_error,
      "expected an array of float32 with rank 2 on the host (cpu), but got an array "
      "of int32 with rank 2");
  LAZULI_CHECK_THROWS((lz::from_dlpack<int, 1, lz::host>(tensor)), lz::value_error, "rank 1");
  LAZULI_CHECK_THROWS((lz::from_dlpack<int, 2, lz::device>(tensor)), lz::value_error, "(cuda)");
  tensor->flags = DLPACK_FLAG_BITMASK_READ_ONLY;
  LAZULI_CHECK_THROWS(take(), lz::value_error, "but got a read-only array");
  CHECK(lz::from_dlpack<const int, 2, lz::host>(tensor)(1, 2) == 5);
  tensor->flags = 0;
  tensor->dl_tensor.byte_offset = 1;
  LAZULI_CHECK_THROWS(take(), lz::value_error, "not aligned");
  source.extents[0] = -2;
  LAZULI_CHECK_THROWS(take(), lz::shape_error, "negative");
  tensor->dl_tensor.shape = nullptr;
  LAZULI_CHECK_THROWS(take(), lz::value_error, "shape is null");
  tensor->dl_tensor.dtype.lanes = 4;
  LAZULI_CHECK_THROWS(take(), lz::value_error, "(4 x 32 bits)");
  tensor->dl_tensor.device.device_type = kDLVulkan;
  LAZULI_CHECK_THROWS(take(), lz::value_error, "on DLPack device 7");
  tensor->version.major = 2;
  LAZULI_CHECK_THROWS(take(), lz::value_error, "DLPack 2.0");
  CHECK(source.deletions == 11);
  tensor = nullptr;
  LAZULI_CHECK_THROWS(take(), lz::value_error, "null");
}

TEST_CASE("element types have DLPack's codes", "[host]") {
  check_type<bool>(kDLBool, 8);
  check_type<std::int8_t>(kDLInt, 8);
  check_type<std::uint64_t>(kDLUInt, 64);
  check_type<lz::half>(kDLFloat, 16);
  check_type<lz::bfloat16>(kDLBfloat, 16);
  check_type<double>(kDLFloat, 64);
  check_type<lz::complex<float>>(kDLComplex, 64);
  check_type<lz::complex<double>>(kDLComplex, 128);
}

LAZULI_TEST("an exported view has its strides, and outlives its array") {
  std::optional<lz::array<int, 2, Space>> a = reshape(lz::arange<int>(12), 3, 4);
  DLManagedTensorVersioned* tensor = lz::to_dlpack(flip(transpose(*a), 0));
  const DLTensor& fields = tensor->dl_tensor;
  CHECK(fields.data == a->data() + 3);
  a.reset();
  CHECK(tensor->version.major == 1);
  CHECK(tensor->flags == 0);
  CHECK(fields.device.device_type == (std::same_as<Space, lz::host> ? kDLCPU : kDLCUDA));
  CHECK(fields.byte_offset == 0);
  REQUIRE(fields.ndim == 2);
  CHECK(lz::shape{fields.shape[0], fields.shape[1]} == lz::shape{4, 3});
  CHECK(lz::strides{fields.strides[0], fields.strides[1]} == lz::strides{-1, 4});
  LAZULI_CHECK_VALUES((lz::from_dlpack<int, 2, Space>(tensor)(0)), int, 3, 7, 11);
}

LAZULI_TEST("const, empty, rank 0 and legacy exports") {
  lz::array<int, 1, Space> a{1, 2, 3};
  DLManagedTensorVersioned* constant = lz::to_dlpack(std::as_const(a));
  CHECK(constant->flags == DLPACK_FLAG_BITMASK_READ_ONLY);
  constant->deleter(constant);
  lz::from_dlpack<int, 0, Space>(lz::to_dlpack<DLManagedTensor>(a(1, lz::ellipsis))) = 7;
  LAZULI_CHECK_VALUES(a, int, 1, 7, 3);
  CHECK(lz::from_dlpack<int, 2, Space>(lz::to_dlpack(lz::array<int, 2, Space>())).size() == 0);

  const auto owner = std::make_shared<int>();
  auto* legacy = lz::to_dlpack<DLManagedTensor>(lz::wrap<Space>(a.data(), a.shape(), owner));
  CHECK(owner.use_count() == 2);
  legacy->deleter(legacy);
  lz::synchronize();
  CHECK(owner.use_count() == 1);
}

#ifdef __CUDACC__

TEST_CASE("a consumer's queued work ends before the memory is used again (device)",
          "[device][ordering]") {
  test::need_gpu();
  const lz::stream consumer;
  lz::device_array<int> seen(1);
  int* result = seen.data();
  test::twice([&](bool /*warm*/) {
    DLManagedTensorVersioned* tensor = lz::to_dlpack(lz::eval<lz::device>(lz::ones<int>(1000)));
    lz::synchronize();
    test::spin<int><<<1, 1, 0, consumer>>>(test::stall_cycles, nullptr);
    REQUIRE(cudaMemcpyAsync(result, tensor->dl_tensor.data, sizeof(int), cudaMemcpyDefault,
                            consumer) == cudaSuccess);
    tensor->deleter(tensor);
    const lz::device_array<int> reuse = lz::zeros<int>(1000);
    consumer.synchronize();
    LAZULI_CHECK_VALUES(seen, int, 1);
  });
}

#endif

LAZULI_TEST("an empty export has null data") {
  lz::array<int, 2, Space> a(2, 3);
  DLManagedTensorVersioned* tensor = lz::to_dlpack(a(lz::_, lz::slice(1, 1)));
  CHECK(tensor->dl_tensor.data == nullptr);
  CHECK(lz::from_dlpack<int, 2, Space>(tensor).shape() == lz::shape{2, 0});
}
