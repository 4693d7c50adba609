#!/usr/bin/env bash
# Models with int4 weights or int16 activations give TensorFlow's bits, on hardware for them.
. "$(dirname "$0")/random.sh"
[[ -x $(dirname "$WEFT")/weft-compile ]] || skip "the compiler was not built"
mixed=$ROOT/tests/clusters/mixed_precision.json

for folder in "$MODELS"/compact_int{4,16} "$ROOT"/tests/models/int16_*; do
  cluster=$mixed expect_exact "$folder" all --check
done
check_random "$mixed" "1 --flavor int4" --back-pressure
check_random "$mixed" "1 --flavor int16" --back-pressure

compile() { expect_status 0 "$WEFT" compile "$1" "$2/model.tflite" -o net --json; }

compile "$mixed" "$MODELS/compact_int16"
expect_json stdout 'all(.placement[]; .engine != "cores")'
compile "$mixed" "$ROOT/tests/models/int16_products"
expect_json stdout '[.placement[] | select(.operator == "BATCH_MATMUL") | .engine] | index("gemm") and (index("cores") | not)'

# Two stretches of float32 are on 512 elements, and become tables. The others are too small, or are not arithmetic alone.
cluster=$mixed stop_after fuse "$ROOT/tests/models/int16_floats/model.tflite"
expect_equal "$(grep -c '"weft.table".*-> tensor<[0-9x]*xi16>' fuse.mlir)" 2
cluster=$mixed expect_exact "$ROOT/tests/models/int16_squares" all
expect_json stdout 'all(.layers[]; .engine != "cores")'

# The weights stay packed, and the layer with one row takes a thin tile.
for type in int8 int4; do
  cluster=$mixed expect_exact "$MODELS/compact_$type" 0
  cp stdout "$type.json"
done
weights=$((16 * 3 * 3 * 8 + 16 * 3 * 3 * 16 + 32 * 256))
(($(jq .bytes_read int8.json) - $(jq .bytes_read int4.json) > weights * 4 / 10)) || fail "int4 saves too few bytes"
compile "$mixed" "$MODELS/compact_int4"
has net/model.c 'GEMM_MODE, 32\)'
has net/model.c 'GEMM_MODE, 160\)'
