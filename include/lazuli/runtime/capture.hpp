// Records a thread's device work, and the memory that it uses, for a graph.
#pragma once

#include <lazuli/runtime/between_captures.hpp>
#include <lazuli/runtime/buffer.hpp>
#include <lazuli/runtime/device.hpp>
#include <lazuli/runtime/pool.hpp>
#include <lazuli/runtime/stream.hpp>

#include <cstddef>
#include <utility>
#include <vector>

namespace lazuli::detail {

struct captured_graph final : counted {
  struct memory {
    shared_buffer storage;
    intent use;
    std::size_t reusable_bytes; // 0 unless it was allocated during the capture
  };

  ~captured_graph() override {
    made_in.if_alive([this] {
      if (runnable != nullptr) {
        succeeded(cudaGraphExecDestroy(runnable));
      }
      if (nodes != nullptr) {
        succeeded(cudaGraphDestroy(nodes));
      }
    });
  }

  int device_id = current_device();
  context made_in;
  cudaGraph_t nodes = nullptr;
  cudaGraphExec_t runnable = nullptr;
  std::vector<memory> touched;
  std::vector<std::pair<buffer*, footprint>> writes;     // for LAZULI_LOG=stale
  const fault_record* fault = nullptr;                   // where its kernels report
  pthread_mutex_t launching = PTHREAD_MUTEX_INITIALIZER; // a CUDA graph is not for two threads
};

// Captures the calling thread's work for as long as it lives. If it were not a template, g++ would
// compile it in every file, as the likely target of the calls to a recorder.
template <class Work>
class capture final : recorder {
public:
  explicit capture(captured_graph& into) : graph_(into) {
    if (capturing != nullptr) {
      refuse_in_capture("capture another graph");
    }
    flush_recorded();
    into.made_in = context::current();
    pthread_rwlock_rdlock(&open_captures);
    // The relaxed mode allows the allocations, which go to another stream.
    if (const cudaError_t status = cudaStreamBeginCapture(own_, cudaStreamCaptureModeRelaxed);
        status != cudaSuccess) {
      pthread_rwlock_unlock(&open_captures);
      check_cuda(status, "cudaStreamBeginCapture");
    }
    stream = own_;
    device_id = into.device_id;
    capturing = this;
  }

  capture(const capture&) = delete;
  capture& operator=(const capture&) = delete;

  ~capture() {
    if (capturing == this) {
      flush_recorded_quietly();
      succeeded(end());
    }
  }

  cudaError_t end() noexcept {
    capturing = nullptr;
    const cudaError_t status = cudaStreamEndCapture(stream, &graph_.nodes);
    pthread_rwlock_unlock(&open_captures);
    return status;
  }

private:
  [[nodiscard]] captured_graph::memory* find(const buffer& used) const {
    for (captured_graph::memory& each : graph_.touched) {
      if (each.storage.get() == &used) {
        return &each;
      }
    }
    return nullptr;
  }

  void note_device_use(buffer& used, int id, intent to) override {
    if (id != device_id) {
      fail<value_error>(
          {"cannot use device ", id, " while a graph is being captured on device ", device_id});
    }
    if (captured_graph::memory* known = find(used); known == nullptr) {
      graph_.touched.push_back({shared(&used), to, 0});
    } else if (to == intent::write) {
      known->use = to;
    }
    used.uses.allow_none();
  }

  void check_host_use(const buffer& used, intent to) const override {
    const captured_graph::memory* known = find(used);
    if (known != nullptr && (to == intent::write || known->use == intent::write)) {
      refuse_in_capture("use a host array that the graph copies");
    }
  }

  void log_write(buffer& written, const footprint& where) override {
    if (find(written) != nullptr) { // and not a host statement, which has run
      graph_.writes.emplace_back(&written, where);
    }
  }

  // The steps run one after another, so a temporary that only the graph still holds is free.
  shared_buffer allocate(std::size_t bytes, int id) override {
    const captured_graph::memory* best = nullptr;
    for (const captured_graph::memory& each : graph_.touched) {
      if (bytes > 0 && id == device_id && each.reusable_bytes >= bytes &&
          !each.storage.is_shared() &&
          (best == nullptr || each.reusable_bytes < best->reusable_bytes)) {
        best = &each;
      }
    }
    if (best != nullptr) {
      return best->storage;
    }
    shared_buffer fresh = allocate_on_device(bytes, id);
    note_device_use(*fresh.get(), id, intent::write);
    graph_.touched.back().reusable_bytes = bytes;
    return fresh;
  }

  void free_later(buffer& dropped) override { dropped_.emplace_back(&dropped); }

  captured_graph& graph_;
  lazuli::stream own_;
  std::vector<shared_buffer> dropped_;
};

// The forms that know of edges between programmatically dependent launches.
#if CUDART_VERSION >= 13000
inline constexpr auto get_capture_info = cudaStreamGetCaptureInfo;
inline constexpr auto update_capture_dependencies = cudaStreamUpdateCaptureDependencies;
#else
inline constexpr auto get_capture_info = cudaStreamGetCaptureInfo_v3;
inline constexpr auto update_capture_dependencies = cudaStreamUpdateCaptureDependencies_v2;
#endif

// The graph that a stream is captured into, and the nodes that its next one will follow.
struct capture_point {
  explicit capture_point(cudaStream_t stream) {
    cudaStreamCaptureStatus status{};
    const cudaGraphEdgeData* edges = nullptr;
    check_cuda(get_capture_info(stream, &status, nullptr, &graph, &before, &edges, &count),
               "cudaStreamGetCaptureInfo");
  }

  cudaGraph_t graph = nullptr;
  const cudaGraphNode_t* before = nullptr;
  std::size_t count = 0;
};

// Runs another library's set-up, which may wait for the device, between other threads' captures. It
// interrupts this thread's, if there is one. The set-up returns a status, and does not throw.
template <class SetUp>
auto outside_capture(const SetUp& set_up) {
  const auto alone = [&] {
    const between_captures waited;
    return set_up();
  };
  if (capturing == nullptr) {
    return alone();
  }
  capture_point at(capturing->stream);
  const std::vector<cudaGraphNode_t> before(at.before, at.before + at.count);
  check_cuda(cudaStreamEndCapture(capturing->stream, &at.graph), "cudaStreamEndCapture");
  pthread_rwlock_unlock(&open_captures);
  const auto status = alone();
  pthread_rwlock_rdlock(&open_captures);
  check_cuda(cudaStreamBeginCaptureToGraph(capturing->stream, at.graph, before.data(), nullptr,
                                           before.size(), cudaStreamCaptureModeRelaxed),
             "cudaStreamBeginCaptureToGraph");
  return status;
}

// CUDA does not capture the launch of a graph, but can make it a node of another.
inline void add_to_capture(cudaGraph_t child, cudaStream_t stream) {
  const capture_point at(stream);
  cudaGraphNode_t node = nullptr;
  check_cuda(cudaGraphAddChildGraphNode(&node, at.graph, at.before, at.count, child),
             "cudaGraphAddChildGraphNode");
  check_cuda(
      update_capture_dependencies(stream, &node, nullptr, 1, cudaStreamSetCaptureDependencies),
      "cudaStreamUpdateCaptureDependencies");
}

} // namespace lazuli::detail
