// Asks a Python object for its elements, and for the stream that it works on.
#pragma once

#include <lazuli/interop/dlpack.hpp>
#include <lazuli/interop/python/library.hpp>
#include <lazuli/interop/python/protocols.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace lazuli::detail {

struct python_offer {
  python_offer(offer given, cudaStream_t on, python::library from)
      : elements(std::move(given)), stream(on), library(from) {
    elements.writable = elements.writable && from != python::library::jax; // which does not say so
  }

  offer elements;
  cudaStream_t stream; // on which they are ready, and on which their owner will go on
  python::library library;
};

template <dlpack_tensor Managed>
offer take_from(const nb::object& capsule) {
  auto* managed = static_cast<Managed*>(PyCapsule_GetPointer(capsule.ptr(), capsule_name<Managed>));
  if (managed == nullptr || PyCapsule_SetName(capsule.ptr(), used_capsule_name<Managed>) != 0) {
    throw nb::python_error();
  }
  return offer::taking(managed);
}

inline offer ask_dlpack(nb::handle array, const nb::object& stream) {
  const nb::object ask = array.attr("__dlpack__");
  nb::object capsule;
  try {
    capsule =
        ask(nb::arg("stream") = stream,
            nb::arg("max_version") = nb::make_tuple(DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION));
  } catch (const nb::python_error& refusal) { // a producer from before version 1
    if (!refusal.matches(PyExc_TypeError)) {
      throw;
    }
    capsule = ask(nb::arg("stream") = stream);
  }
  return PyCapsule_IsValid(capsule.ptr(), capsule_name<DLManagedTensor>) != 0
             ? take_from<DLManagedTensor>(capsule)
             : take_from<DLManagedTensorVersioned>(capsule);
}

// `__cuda_array_interface__` names no owner, so the object itself is kept.
struct described_array {
  // On any thread, and perhaps when Python has ended.
  static void drop(void* held) {
    const std::unique_ptr<described_array> self(static_cast<described_array*>(held));
    if (nb::is_alive()) {
      const nb::gil_scoped_acquire lock;
      self->object.reset();
    }
    self->object.release();
  }

  nb::object object;
  std::vector<index_t> extents;
  std::vector<index_t> strides;
};

inline std::vector<index_t> integers_in(nb::handle sequence) {
  std::vector<index_t> values;
  for (const nb::handle each : sequence) {
    values.push_back(nb::cast<index_t>(each));
  }
  return values;
}

inline offer read_description(nb::handle array, const nb::object& description, DLDataType type) {
  const auto entry = [&](const char* key) { return description.attr("get")(key); };
  if (const int version = nb::cast<int>(description["version"]); version > 3) {
    fail<value_error>({"its __cuda_array_interface__ has version ", version, ", later than 3"});
  }
  if (!entry("mask").is_none()) {
    fail<value_error>({"it has a mask"});
  }
  auto held = std::make_unique<described_array>(
      described_array{nb::borrow(array), integers_in(nb::object(description["shape"])), {}});
  if (const nb::object strides = entry("strides"); !strides.is_none()) {
    held->strides = integers_in(strides);
    if (held->strides.size() != held->extents.size()) {
      fail<value_error>({"its shape and its strides differ in length"});
    }
  }
  const index_t size = type.bits / 8;
  for (std::size_t axis = 0; axis < held->strides.size(); ++axis) {
    if (held->extents[axis] > 1 && held->strides[axis] % size != 0) {
      fail<value_error>({"its stride of ", held->strides[axis],
                         " bytes is not a multiple of the element size, ", size});
    }
    held->strides[axis] /= size;
  }
  const nb::object data = description["data"];
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the protocol gives an address as a number
  auto* first = reinterpret_cast<void*>(nb::cast<std::uintptr_t>(data[0]));
  const DLTensor tensor{first,
                        {kDLCUDA, device_count() == 0 ? 0 : current_device()},
                        static_cast<int>(held->extents.size()),
                        type,
                        held->extents.data(),
                        held->strides.empty() ? nullptr : held->strides.data(),
                        0};
  const bool writable = !nb::bool_(data[1]);
  return {tensor, writable, {held.release(), described_array::drop}};
}

// DLPack 1.3's table of C functions names a stream, and is faster than `__dlpack__`.
inline std::optional<python_offer> ask_exchange_api([[maybe_unused]] nb::handle array,
                                                    [[maybe_unused]] python::library library) {
#if DLPACK_MINOR_VERSION >= 3
  constexpr const char* name = "dlpack_exchange_api";
  const nb::object table = nb::getattr(array.type(), "__dlpack_c_exchange_api__", nb::none());
  const auto* api = static_cast<const DLPackExchangeAPI*>(
      PyCapsule_IsValid(table.ptr(), name) != 0 ? PyCapsule_GetPointer(table.ptr(), name)
                                                : nullptr);
  if (api != nullptr && api->header.version.major == DLPACK_MAJOR_VERSION) {
    DLManagedTensorVersioned* managed = nullptr;
    if (api->managed_tensor_from_py_object_no_sync(array.ptr(), &managed) != 0) {
      throw nb::python_error();
    }
    offer elements = offer::taking(managed);
    const DLDevice where = elements.tensor.device;
    void* stream = nullptr;
    if (space_of(where.device_type) == kDLCUDA &&
        api->current_work_stream(where.device_type, where.device_id, &stream) != 0) {
      throw nb::python_error();
    }
    return python_offer{std::move(elements),
                        stream == nullptr ? cudaStreamLegacy : static_cast<cudaStream_t>(stream),
                        library};
  }
#endif
  return std::nullopt;
}

// A tensor may stand for more than its elements, which DLPack cannot say.
inline void check_is_plain(nb::handle tensor) {
  if (nb::cast<bool>(tensor.attr("requires_grad"))) {
    fail<value_error>({"it requires a gradient; call detach()"});
  }
  if (nb::cast<bool>(tensor.attr("is_conj")())) {
    fail<value_error>({"its elements are yet to be conjugated; call resolve_conj()"});
  }
  if (nb::cast<bool>(tensor.attr("is_neg")())) {
    fail<value_error>({"its elements are yet to be negated; call resolve_neg()"});
  }
}

// Without that table, PyTorch names its stream in no protocol.
inline python_offer ask_torch(nb::handle tensor) {
  if (!nb::cast<bool>(tensor.attr("is_cuda"))) {
    return {ask_dlpack(tensor, nb::none()), cudaStreamLegacy, python::library::torch};
  }
  const nb::object stream =
      nb::module_::import_("torch.cuda").attr("current_stream")(tensor.attr("get_device")());
  return {ask_dlpack(tensor, nb::int_(no_wait)), stream_from(stream.attr("cuda_stream")),
          python::library::torch};
}

// Nothing if the object is not an array. It throws if it is one that cannot be shared.
inline std::optional<python_offer> ask_for_elements(nb::handle array) {
  const python::library library = library_of(array);
  const bool has_dlpack = nb::hasattr(array, "__dlpack__");
  const bool is_tensor = library == python::library::torch && has_dlpack;
  if (is_tensor) {
    check_is_plain(array);
  }
  if (std::optional<python_offer> given = ask_exchange_api(array, library)) {
    return given;
  }
  if (is_tensor) {
    return ask_torch(array);
  }

  // This goes before `__dlpack__` because it names a stream. JAX's does not, and makes the host
  // wait.
  cudaStream_t stream = cudaStreamLegacy;
  const nb::object description = library == python::library::jax
                                     ? nb::none()
                                     : nb::getattr(array, "__cuda_array_interface__", nb::none());
  if (!description.is_none()) {
    stream = stream_from(description.attr("get")("stream"));
    const nb::str typestr(description["typestr"]);
    if (const std::optional<DLDataType> type = type_from(typestr.c_str())) {
      return python_offer{read_description(array, description, *type), stream, library};
    }
    if (!has_dlpack) {
      fail<value_error>({"its elements are of type '", typestr.c_str(), "'"});
    }
  }
  if (!has_dlpack) {
    return std::nullopt;
  }

  const int device = nb::cast<int>(array.attr("__dlpack_device__")()[0]);
  const bool on_device = space_of(static_cast<DLDeviceType>(device)) == kDLCUDA;
  return python_offer{ask_dlpack(array, on_device ? nb::cast(number_of(stream)) : nb::none()),
                      stream, library};
}

} // namespace lazuli::detail
