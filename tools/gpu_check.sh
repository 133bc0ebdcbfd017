#!/usr/bin/env bash
# Builds the GPU benchmark alone, runs it, and fits a profile to it. It installs and fetches nothing.
# Usage: tools/gpu_check.sh [CATALOG_GPU [FOLDER]]. The fit needs build/bin/racktwin, or one named by RACKTWIN.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
gpu=${1:-h100-sxm-80gb}
out=${2:-$root/build-bench/measured}
racktwin=${RACKTWIN:-$root/build/bin/racktwin}

cmake -S "$root/calibrate/bench" -B "$root/build-bench" --log-level=WARNING
cmake --build "$root/build-bench" --parallel "$(nproc)" --target racktwin-gpubench
mkdir -p "$out"
"$root/build-bench/racktwin-gpubench" --out "$out/gpu.csv"

printf 'cluster: {node: %s}\n' "$gpu" >"$out/node.yaml"
fit=("$racktwin" calibrate fit "$out/gpu.csv" --scenario "$out/node.yaml" --out "$out/gpu.profile.yaml")
if ! "$racktwin" --version >/dev/null 2>&1; then
  echo "racktwin does not run here. Where it does: ${fit[*]}" >&2
  exit 1
fi
"${fit[@]}"

# The products again, as the table that `validate` reads: each one's measured time beside the catalog's.
awk -F, -v gpu="$gpu" 'BEGIN { print "source,gpu,precision,m,n,k,time_us" }
  $1 == "gemm" && $13 == "" { print $2 "," gpu "," $2 "," $3 "," $4 "," $5 "," $9 }' "$out/gpu.csv" >"$out/gemms.csv"
"$racktwin" validate "$out/gemms.csv"
"$racktwin" validate "$out/gemms.csv" --json >"$out/gemms.json"
echo "Each product's measured and predicted time is in $out/gemms.json"
