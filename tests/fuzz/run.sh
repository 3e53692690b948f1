#!/usr/bin/env bash
# run.sh [SECONDS [libFuzzer's options]]: fuzzes the .npy reader under ASan and UBSan, starting from
# files that NumPy writes. CLANG names the compiler, and findings are left in build/fuzz.
set -euo pipefail
cd "$(dirname "$0")/../.."
toolkit=$(dirname "$(dirname "$(readlink -f "$(command -v nvcc)")")")
mkdir -p build/fuzz/corpus
"${CLANG:-clang++}" -std=c++20 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  -Iinclude -isystem "$toolkit/include" -isystem "$toolkit/include/cccl" tests/fuzz/npy.cpp \
  -L"$toolkit/lib64" -lcudart_static -o build/fuzz/npy
cd build/fuzz
python3 - <<'PYTHON'
import numpy as np

for number, code in enumerate("? i1 >i2 u4 i8 >u8 f2 >f4 f8 c8 >c16 V2 U1".split()):
    for rank, shape in enumerate([(), (3,), (2, 3), (2, 0), (1, 2) * 4]):
        with open(f"corpus/{number}_{rank}.npy", "wb") as file:
            values = np.zeros(shape, code, order="CF"[number % 2])
            np.lib.format.write_array(file, values, version=(1 + rank % 3, 0))
PYTHON
./npy corpus -max_total_time="${1:-600}" -max_len=1024 -malloc_limit_mb=16 -print_final_stats=1 "${@:2}"
