// What the arguments and the result of one call from Python have in common.
#pragma once

#include <lazuli/interop/loan.hpp>
#include <lazuli/interop/python/library.hpp>
#include <lazuli/runtime/stream.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace lazuli::detail {

// It lives among the temporaries that nanobind drops when the call returns.
class python_call {
public:
  python_call() = default;
  python_call(const python_call&) = delete;
  python_call& operator=(const python_call&) = delete;

  // Each argument's stream waits for what the function queued on others.
  ~python_call() {
    for (const auto& [storage, stream] : borrowed_) {
      try {
        use_on(storage, stream);
      } catch (...) { // NOLINT(bugprone-empty-catch): a failed device reports itself to the next
      }
    }
  }

  static python_call* find(const nb::detail::cleanup_list* temporaries) {
    for (std::size_t i = 1; temporaries != nullptr && i < temporaries->size(); ++i) {
      if (PyCapsule_IsValid((*temporaries)[i], name) != 0) {
        return static_cast<python_call*>(PyCapsule_GetPointer((*temporaries)[i], name));
      }
    }
    return nullptr;
  }

  static python_call& of(nb::detail::cleanup_list& temporaries) {
    if (python_call* found = find(&temporaries)) {
      return *found;
    }
    auto added = std::make_unique<python_call>();
    nb::capsule owner(added.get(), name, [](void* call) noexcept {
      const nb::error_scope pending;
      delete static_cast<python_call*>(call);
    });
    temporaries.append(owner.release().ptr());
    return *added.release();
  }

  // The first argument on a device makes that and its stream current. What the owner has queued
  // counts as a write, so any other stream waits for it as for a statement.
  void borrow(const shared_buffer& storage, cudaStream_t stream) {
    if (!device_) {
      device_.emplace(storage->device_id());
      if (stream != current_stream()) {
        stream_.emplace(stream);
      }
    }
    use_on(storage, stream);
    borrowed_.emplace_back(storage, stream);
  }

  void note(python::library library) {
    for (const bool on_device : {false, true}) {
      python::library& first = on_device ? for_device_ : for_host_;
      if (first == python::library::none && facts_of(library, on_device) != nullptr) {
        first = library;
      }
    }
  }

  // That of the first argument whose library has arrays in the space.
  [[nodiscard]] python::library library_for(bool on_device) const {
    return on_device ? for_device_ : for_host_;
  }

  // Counts the arguments that are tried, and says whether no later overload will be. nanobind goes
  // through overloads twice, and only the second time converts; a lone function gets only that.
  bool is_last_try(bool converting) {
    untried_ += converting ? -1 : 1;
    return converting && untried_ <= 0;
  }

  // Returns all the different ones so far.
  const std::string& add_refusal(const std::string& reason) {
    if (refusals_.find(reason) == std::string::npos) {
      refusals_ += (refusals_.empty() ? "" : "\n") + reason;
    }
    return refusals_;
  }

private:
  static constexpr const char* name = "lazuli call";

  static void use_on(const shared_buffer& storage, cudaStream_t stream) {
    on_stream(stream, storage->device_id(), [&] { storage->use(intent::write); });
  }

  std::optional<device_scope> device_;
  std::optional<stream_scope> stream_;
  std::vector<std::pair<shared_buffer, cudaStream_t>> borrowed_;
  python::library for_host_ = python::library::none;
  python::library for_device_ = python::library::none;
  int untried_ = 0;
  std::string refusals_;
};

} // namespace lazuli::detail
