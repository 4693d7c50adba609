#!/usr/bin/env bash
# A refused model has all its faults listed at once, each once, and no flag is advised that would then fail.
. "$(dirname "$0")/lib.sh"
"$(dirname "$WEFT")/tests/compiler/blocked_models_tool"

# blocked MODEL COUNT [OPTION...]: leaves each error on one line of the file `errors`.
blocked() {
  expect_status 2 "$WEFT" compile "$REFERENCE" "$1" -o out --json "${@:3}"
  jq -r '.errors[] | gsub("\n"; "")' stdout >errors
  [[ $(wc -l <errors) == "$2" ]] || fail "$1 should have $2 faults: $(cat errors)"
}

blocked many.tflite 7
has errors 'layer 0 \(DIV\): tensor 0 "halves" is int16.*The same goes for 1 more layer: PRELU$'
has errors 'layer 2 \(Detect\): .*no C function can stand in for it, as the file does not give its output.s shape'
has errors 'layer 5 \(IF\): .*its condition is computed'
has errors 'layer 7 \(PRELU\): tensor 9 "index" is int32.*--operator PRELU=FUNCTION$'
has errors 'tensor 11 "free" has the dynamic shape \[1, -1\]'
has errors 'layer 9 \(MAX_POOL_2D\): tensor 12 "sum" is float32'
has errors 'unsupported operator: BITCAST \(layer 6\); once the rest is mended'
blocked many.tflite 4 --operator BITCAST=f --operator PRELU=g --operator Detect=h --operator MAX_POOL_2D=i

blocked mendable.tflite 2
stop_after fuse mendable.tflite --operator BITCAST=f --operator PRELU=g

# A C function would get half the rows of its output.
blocked merged_batch.tflite 1 --operator Mine=f
has errors 'layer 1 \(Mine\): the file does not give'
stop_after fuse plain_batch.tflite --operator Mine=f

cat >types.mlir <<'END'
func.func @main(%x: tensor<2xf64>, %y: tensor<?xi8>, %n: tensor<i32>) -> tensor<2xf64> {
  %size = tensor.extract %n[] : tensor<i32>
  %index = arith.index_cast %size : i32 to index
  %e = tensor.empty(%index) : tensor<?xf32>
  return %x : tensor<2xf64>
}
END
blocked types.mlir 3
has errors 'types.mlir:4:8: tensor.empty gives'
cat >lowering.mlir <<'END'
func.func @main(%x: tensor<5xf32>, %n: tensor<i32>) -> (tensor<5xf32>, tensor<i32>) {
  %y = linalg.softmax dimension(0) ins(%x : tensor<5xf32>) outs(%x : tensor<5xf32>) -> tensor<5xf32>
  %a = tensor.extract %n[] : tensor<i32>
  %b = arith.index_cast %a : i32 to index
  %c = index.mul %b, %b
  %d = arith.index_cast %c : index to i32
  %m = tensor.from_elements %d : tensor<i32>
  return %y, %m : tensor<5xf32>, tensor<i32>
}
END
blocked lowering.mlir 2
