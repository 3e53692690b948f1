// A library's interface, which needs no nvcc.
#pragma once

#include <lazuli/core.hpp>

#pragma GCC visibility push(default)

// y = a*x + y, and then y += 1.
void update(const lazuli::host_view<float>& y, float a, const lazuli::host_view<const float>& x);
void update(const lazuli::device_view<float>& y, float a, const lazuli::device_view<const float>& x,
            cudaStream_t stream);

// An upload that only a kernel can do.
void fill_backwards(const lazuli::device_view<float>& y, const lazuli::host_view<float>& values);

cudaStream_t stream_in_library();

#pragma GCC visibility pop
