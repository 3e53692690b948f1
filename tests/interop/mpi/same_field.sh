#!/usr/bin/env bash
# same_field.sh "mpiexec -n" PROGRAM SPACE: the saved fields must be the same, bit for bit.
set -euo pipefail
fields=$(mktemp -d)
trap 'rm -r "$fields"' EXIT
for ranks in 1 2 3 4; do
  status=0
  $1 $ranks "$2" "$3" "$fields/$ranks.npy" || status=$?
  if [[ $status == 77 && ${LAZULI_REQUIRE_GPU:-} == 1 ]]; then
    exit 1
  elif [[ $status != 0 ]]; then
    exit $status
  fi
  cmp "$fields/1.npy" "$fields/$ranks.npy"
done
