// Statements that are captured once and launched many times.
#pragma once

#include <lazuli/runtime/capture.hpp>
#include <lazuli/runtime/device.hpp>
#include <lazuli/runtime/device_buffer.hpp>
#include <lazuli/runtime/tracing.hpp>

#include <concepts>
#include <utility>

namespace lazuli {

/// Device work that is launched as one statement. It has fixed its scalars, shapes and addresses,
/// and shares ownership of the storage that it touches. Copies stand for the same graph.
class graph {
public:
  /// A graph that does nothing.
  graph() = default;

  /// Calls `work` once, and keeps what it queues for the current device in place of running that.
  /// Waiting, copying pageable memory and reallocating an array throw `value_error` meanwhile.
  template <std::invocable Work>
  [[nodiscard]] static graph capture(Work&& work) {
    graph made;
    made.captured_ = detail::shared(new detail::captured_graph);
    detail::captured_graph& into = *made.captured_.get();
    detail::capture<Work> session(into);
    std::forward<Work>(work)();
    detail::flush_recorded();
    into.fault = detail::faults::own_if_any();
    detail::check_cuda(session.end(), "capturing a graph");
    const detail::relaxed_capture_mode relaxed;
    detail::check_cuda(cudaGraphInstantiate(&into.runnable, into.nodes), "cudaGraphInstantiate");
    return made;
  }

  /// Queues the work on the current stream of its device.
  void launch() const {
    if (!captured_) {
      return;
    }
    if (captured_->made_in.was_reset()) {
      detail::fail<value_error>({"this graph was destroyed by cudaDeviceReset; capture it again"});
    }
    const detail::traced range("lazuli: graph");
    const int id = captured_->device_id;
    const device_scope scope(id);
    const detail::locked lock(captured_->launching);
    detail::faults::watch(captured_->fault);
    bool copies_host_memory = false;
    for (const auto& each : captured_->touched) {
      detail::use_on_device(*each.storage.get(), id, each.use);
      if (each.use == detail::intent::write) {
        each.storage->note_write();
      }
      copies_host_memory = copies_host_memory || each.storage->device_id() == detail::no_device;
    }
    for (const auto& [storage, where] : captured_->writes) {
      detail::log_write(*storage, where);
    }
    if (detail::capturing != nullptr) {
      detail::add_to_capture(captured_->nodes, current_stream());
      return;
    }
    detail::check_cuda(cudaGraphLaunch(captured_->runnable, current_stream()), "cudaGraphLaunch");
    if (copies_host_memory) {
      detail::queue::of(id).end_batch();
    }
  }

private:
  detail::shared<detail::captured_graph> captured_;
};

} // namespace lazuli
