#include "block.hpp"

#include <ucontext.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace emulator {
namespace {

constexpr unsigned warp_size = 32;
constexpr std::size_t stack_bytes = std::size_t{1} << 19;

enum class stop : std::uint8_t { in_warp, at_barrier, at_end };

struct fiber {
  ucontext_t context{};
  std::unique_ptr<std::byte[]> stack = std::make_unique_for_overwrite<std::byte[]>(stack_bytes);
  stop reason = stop::at_end;
};

struct block {
  std::vector<fiber> fibers = std::vector<fiber>(1024);
  ucontext_t scheduler{};
  unsigned current = 0;
  const std::function<void(unsigned)>* body = nullptr;
};

block& running() {
  static thread_local block one;
  return one;
}

void pause_for(stop reason) {
  fiber& own = running().fibers[running().current];
  own.reason = reason;
  swapcontext(&own.context, &running().scheduler);
}

// A fiber takes the same thread of one block after another.
[[noreturn]] void serve() {
  for (;;) {
    (*running().body)(running().current);
    pause_for(stop::at_end);
  }
}

void resume(unsigned thread) {
  ucontext_t& context = running().fibers[thread].context;
  if (context.uc_stack.ss_sp == nullptr) {
    getcontext(&context);
    context.uc_stack = {running().fibers[thread].stack.get(), 0, stack_bytes};
    makecontext(&context, serve, 0);
    context.uc_stack.ss_size = 0; // or ASan would clear all its shadow at every switch
  }
  running().current = thread;
  swapcontext(&running().scheduler, &context);
}

} // namespace

void give_way(bool to_block) { pause_for(to_block ? stop::at_barrier : stop::in_warp); }

void run_block(unsigned threads, const std::function<void(unsigned thread)>& body) {
  running().body = &body;
  const std::vector<fiber>& fibers = running().fibers;
  do {
    for (unsigned first = 0; first < threads; first += warp_size) {
      do {
        for (unsigned lane = 0; lane < warp_size; ++lane) {
          resume(first + lane);
        }
      } while (fibers[first].reason == stop::in_warp);
    }
  } while (fibers[0].reason == stop::at_barrier);
}

} // namespace emulator
