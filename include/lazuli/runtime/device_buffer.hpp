// Memory that streams use.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/runtime/buffer.hpp>
#include <lazuli/runtime/queue.hpp>

#include <type_traits>

namespace lazuli::detail {

LAZULI_OUT_OF_LINE void order_on_device(buffer& used, int device_id, intent to) {
  if (capturing != nullptr) {
    capturing->note_device_use(used, device_id, to);
  } else if (batch* now = queue::of(device_id).statements(); !used.uses.allows(now, to)) {
    used.uses.order(now, to);
  }
}

// Comes before work on the current stream of a device, wherever the memory is.
inline void use_on_device(buffer& used, int device_id, intent to) {
  used.queue_recorded_uses(to);
  order_on_device(used, device_id, to);
}

// Unless a derived class knows better, the host waits for every use before the memory is freed.
class device_buffer : public buffer {
public:
  using buffer::buffer;

  void use(intent to) final { use_on_device(*this, device_id(), to); }

  void expose(intent to) final {
    queue_recorded_uses(to);
    if (capturing != nullptr) {
      use(to);
    } else if (batch* now = queue::of(device_id()).exposures(); !uses.allows(now, to)) {
      uses.order(now, to);
    }
  }
};

// Memory that CUDA has just allocated in the current context, and that goes with it.
template <class Base>
class context_buffer : public Base {
public:
  using release = cudaError_t (*)(void* memory);

  context_buffer(void* memory, int id, release give_back) : Base(memory, id), release_(give_back) {}

  ~context_buffer() override {
    made_in_.if_alive([this] { succeeded(release_(this->memory())); });
  }

  [[nodiscard]] bool is_lost() const final { return made_in_.was_reset(); }

private:
  release release_;
  context made_in_ = context::current();
};

template <class Space>
using buffer_in = std::conditional_t<std::is_same_v<Space, device>, device_buffer, buffer>;

} // namespace lazuli::detail
