// Discrete Fourier transforms, on cuFFT and on KISS FFT. Link to lazuli::fft.
#pragma once

#include <lazuli/core.hpp>
#include <lazuli/linalg/transforms.hpp>
