// Values that move or pick elements. They are the same in every form, since they heed neither type nor scale.
#include "compiler/onnx/lower/lowering.h"

bool is_selection(const OnnxValue *value) {
  if (value->kind == ONNX_POOL || value->kind == ONNX_REDUCE)
    return value->function == ONNX_MAX || value->function == ONNX_MIN;
  return value->kind >= ONNX_RESHAPE && value->kind <= ONNX_GATHER;
}

size_t selected_count(const OnnxValue *value) { return value->kind == ONNX_CONCAT ? value->input_count : 1; }

Placed placed_constant(OnnxLowering *l, ElementType type, Shape shape, const void *data) {
  return placed_from(l->placer, add_constant(l->builder, type, shape, data), AS_NUMBERED);
}

// That of the largest operand that is computed. Of two alike, the later one's is more likely what comes next needs.
AxisOrder shared_order(const OnnxLowering *l, const Placed *operands, size_t count) {
  const Placed *best = operands;
  for (const Placed *next = operands + 1; next < operands + count; next++) {
    const int64_t gain = shape_elements(next->shape) - shape_elements(best->shape);
    if (data_of(l->builder, next->tensor)) continue;
    if (data_of(l->builder, best->tensor) || gain > 0 || (!gain && next->tensor > best->tensor)) best = next;
  }
  return natural_order(*best, 0);
}

Placed joined(OnnxLowering *l, const Placed *parts, size_t count, int axis, AxisOrder order) {
  TensorId *ids = ARENA_ARRAY(l->arena, TensorId, count);
  for (size_t i = 0; i < count; i++) ids[i] = tensor_in_order(l->placer, parts[i], order);
  return placed_from(l->placer, concatenated(l->builder, (TensorIds){ids, count}, position_of(order, axis)), order);
}

static Placed surrounded(OnnxLowering *l, const OnnxValue *value, Placed x, Placed fill) {
  const AxisOrder order = natural_order(x, 0);
  int64_t before[MAX_RANK] = {0};
  for (int i = 0; i < x.shape.rank; i++) before[i] = value->before[order.axes[i]];
  const Shape shape = view_permute(whole_view(value->shape), order.axes).shape;
  const TensorId inner = tensor_in_order(l->placer, x, order);
  return placed_from(l->placer, padded_with(l->builder, inner, before, shape, data_of(l->builder, fill.tensor)), order);
}

// A piece for each run of indices that go in equal steps.
static Placed picked(OnnxLowering *l, const OnnxValue *value, Placed x) {
  const AxisOrder order = natural_order(x, 0);
  const TensorId id = tensor_in_order(l->placer, x, order);
  const TensorView from = whole_view(shape_of(l->builder, id));
  const TensorView to = whole_view(view_permute(whole_view(value->shape), order.axes).shape);
  const int axis = position_of(order, value->axis);
  const int32_t *indices = value->inputs[1]->data;
  Move move = {0};
  for (int64_t first = 0, end, count = to.shape.sizes[axis]; first < count; first = end) {
    const int64_t step = first + 1 < count ? indices[first + 1] - indices[first] : 1;
    for (end = first + 1; end < count && indices[end] - indices[end - 1] == step;) end++;
    add_piece(l->arena, &move, 0, view_slice(from, axis, indices[first], end - first, step),
              view_slice(to, axis, first, end - first, 1));
  }
  return placed_from(l->placer, moved(l->builder, TENSOR_IDS(l->arena, id), move, to.shape), order);
}

static Placed extremes(OnnxLowering *l, const OnnxValue *value, Placed x) {
  if (value->kind == ONNX_POOL) {
    const Layer pool = {.operation = OPERATION_MAX_POOL, .finish = plain_finish(l->arena, UNIT_SCALE, 0)};
    return pooled(l, value, pool, x);
  }
  const AxisOrder order = natural_order(x, 0);
  const KernelOperation operation = value->function == ONNX_MAX ? OPERATION_MAXIMUM : OPERATION_MINIMUM;
  const TensorId id = tensor_in_order(l->placer, x, order);
  return placed_from(l->placer, reduced_to_extreme(l->builder, operation, id, positions_of(order, value->axes)), order);
}

Placed pooled(OnnxLowering *l, const OnnxValue *value, Layer layer, Placed x) {
  const TensorId id = tensor_in_order(l->placer, x, CHANNELS_LAST);
  layer.kind = LAYER_POOL;
  layer.inputs = TENSOR_IDS(l->arena, id);
  layer.window = value->window;
  const Shape shape = view_permute(whole_view(value->shape), CHANNELS_LAST.axes).shape;
  return placed_from(l->placer, add_layer(l->builder, layer, ELEMENT_INT8, shape), CHANNELS_LAST);
}

Placed select_elements(OnnxLowering *l, OnnxValue *value, const Placed *inputs, Placed fill) {
  const bool has_computed_indices = value->kind == ONNX_GATHER && !value->inputs[1]->is_constant;
  const Placed indices = has_computed_indices ? plain_of(l, value->inputs[1]) : (Placed){0};
  begin_value(l, value);
  switch (value->kind) {
  case ONNX_RESHAPE:
    return placed_reshape(*inputs, value->shape);
  case ONNX_TRANSPOSE:
    return placed_transpose(l->placer, *inputs, value->order);
  case ONNX_SLICE:
    return placed_slice(l->placer, *inputs, value->axis, value->start, value->shape.sizes[value->axis], value->step);
  case ONNX_EXPAND:
    return placed_expand(l->placer, *inputs, value->shape);
  case ONNX_CONCAT:
    return joined(l, inputs, value->input_count, value->axis, shared_order(l, inputs, value->input_count));
  case ONNX_PAD:
    return surrounded(l, value, *inputs, fill);
  case ONNX_GATHER:
    return has_computed_indices ? indexed(l, *inputs, value->axis, indices) : picked(l, value, *inputs);
  default:
    return extremes(l, value, *inputs);
  }
}
