// Discrete Fourier transforms, on cuFFT and on KISS FFT. Link to lazuli::fft, or to lazuli::fftw
// for FFTW on the host.
#pragma once

#include <lazuli/core.hpp>
#include <lazuli/linalg/frequencies.hpp>
#include <lazuli/linalg/transforms.hpp>
