// Runs the source of a generated kernel on the host, under AddressSanitizer.
#pragma once

namespace emulator {

void* load(const char* source);

// Returns false if `kernel` is not one that `load` has returned.
bool launch(const void* kernel, unsigned blocks, unsigned threads, const void* parameters);

} // namespace emulator
