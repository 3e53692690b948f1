#!/usr/bin/env bash
# Prints the best of three times to compile the headline program each way and a Runge-Kutta step,
# and then compiles and runs a statement of 100 operands. Run it on a quiet machine.
set -euo pipefail
cd "$(dirname "$0")"
object=$(mktemp)
trap 'rm -f "$object"' EXIT

declare -A options=(
  [thrust]="headline_thrust.cu"
  [compiled]="-DLAZULI_COMPILED headline_lazuli.cu"
  [core.hpp]="headline_lazuli.cu"
  [lazuli.hpp]="-include lazuli/lazuli.hpp headline_lazuli.cu"
  [runge_kutta]="-DLAZULI_COMPILED runge_kutta.cu"
)
declare -A best
for _ in 1 2 3; do
  for way in "${!options[@]}"; do
    start=$(date +%s%3N)
    # shellcheck disable=SC2086
    nvcc -std=c++20 -O3 -arch=sm_90 -I ../../include -c ${options[$way]} -o "$object"
    took=$(($(date +%s%3N) - start))
    if ((took < ${best[$way]:-took + 1})); then best[$way]=$took; fi
  done
done
for way in thrust compiled core.hpp lazuli.hpp runge_kutta; do
  awk "BEGIN { printf \"%-12s %6d ms  %.2f\n\", \"$way\", ${best[$way]}, ${best[$way]} / ${best[thrust]} }"
done

start=$(date +%s%3N)
nvcc -std=c++20 -O3 -arch=sm_90 -I ../../include hundred_operands.cu -o "$object"
printf '100 operands %d ms\n' $(($(date +%s%3N) - start))
"$object"
