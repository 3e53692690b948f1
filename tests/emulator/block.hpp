// Runs the threads of one block as fibers. A warp runs alone up to the next barrier, so one that is
// missing shows.
#pragma once

#include <functional>

namespace emulator {

void run_block(unsigned threads, const std::function<void(unsigned thread)>& body);

// For such a thread: returns when the rest of its warp, or of its block, has got as far.
void give_way(bool to_block);

} // namespace emulator
