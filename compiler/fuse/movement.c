// Operations of TOSA and of the tensor dialect that only move data, of any type.
#include "compiler/fuse/fuser.h"

static bool shape_operand(MlirOperation op, int position, int64_t *numbers, int count) {
  const MlirOperation maker = defining_op(mlirOperationGetOperand(op, position));
  return op_is(maker, "tosa.const_shape") && integer_list(op_attribute(maker, "values"), numbers, count);
}

static Shape source_shape(Fuser *fuser, MlirOperation op) {
  return shape_of(fuser->builder, operand_tensor(fuser, op, 0));
}

static Shape result_shape(Fuser *fuser, MlirOperation op) { return shape_of(fuser->builder, result_tensor(fuser, op)); }

static TensorId match_reshape(Fuser *fuser, MlirOperation op) {
  if (shape_elements(source_shape(fuser, op)) != shape_elements(result_shape(fuser, op))) return NO_TENSOR;
  return reshaped(fuser->builder, operand_tensor(fuser, op, 0), result_shape(fuser, op));
}

static TensorId match_transpose(Fuser *fuser, MlirOperation op) {
  int64_t order[MAX_RANK];
  if (!integer_list(op_attribute(op, "perms"), order, source_shape(fuser, op).rank)) return NO_TENSOR;
  return transposed(fuser->builder, operand_tensor(fuser, op, 0), order);
}

static TensorId match_reverse(Fuser *fuser, MlirOperation op) {
  const TensorView all = whole_view(source_shape(fuser, op));
  const int64_t axis = integer_attribute_of(op, "axis");
  if (axis < 0 || axis >= all.shape.rank) return NO_TENSOR;
  return gathered(fuser->builder, operand_tensor(fuser, op, 0), view_reverse(all, (int)axis));
}

static TensorId sliced(Fuser *fuser, MlirOperation op, const int64_t *starts, const int64_t *sizes,
                       const int64_t *steps) {
  TensorView view = whole_view(source_shape(fuser, op));
  for (int i = 0; i < view.shape.rank; i++) {
    const int64_t step = steps && sizes[i] > 1 ? steps[i] : 1, last = starts[i] + (sizes[i] - 1) * step;
    if (sizes[i] < 1 || step < 1 || starts[i] < 0 || last >= view.shape.sizes[i]) {
      ir_error(fuser->ir, mlirOperationGetLocation(op), "the slice reaches outside its input along axis %d", i);
      return NO_TENSOR;
    }
    view = view_slice(view, i, starts[i], sizes[i], step);
  }
  if (shape_elements(view.shape) != shape_elements(result_shape(fuser, op))) return NO_TENSOR;
  return reshaped(fuser->builder, gathered(fuser->builder, operand_tensor(fuser, op, 0), view),
                  result_shape(fuser, op));
}

static TensorId match_slice(Fuser *fuser, MlirOperation op) {
  const Shape y = result_shape(fuser, op);
  int64_t starts[MAX_RANK];
  if (y.rank != source_shape(fuser, op).rank || !shape_operand(op, 1, starts, y.rank)) return NO_TENSOR;
  return sliced(fuser, op, starts, y.sizes, NULL);
}

static TensorId match_extract_slice(Fuser *fuser, MlirOperation op) {
  const int rank = source_shape(fuser, op).rank;
  int64_t starts[MAX_RANK], sizes[MAX_RANK], steps[MAX_RANK];
  if (!integer_list(op_attribute(op, "static_offsets"), starts, rank) ||
      !integer_list(op_attribute(op, "static_sizes"), sizes, rank) ||
      !integer_list(op_attribute(op, "static_strides"), steps, rank))
    return NO_TENSOR;
  return sliced(fuser, op, starts, sizes, steps);
}

// The bytes of a constant number, or of the first element of a constant tensor. NULL for any other value.
static const void *element_of(Fuser *fuser, MlirValue value) {
  const TensorId id = value_tensor(fuser->reader, value);
  if (id != NO_TENSOR) return data_of(fuser->builder, id);
  int64_t number;
  if (uniform_integer(fuser, value, &number)) {
    if (mlirIntegerTypeGetWidth(mlirValueGetType(value)) == 1) number &= 1;
    return arena_copy(fuser->ir->arena, &number, sizeof number);
  }
  if (!op_is(defining_op(value), "arith.constant") || !mlirTypeIsAF32(mlirValueGetType(value))) return NULL;
  const float real = (float)mlirFloatAttrGetValueDouble(op_attribute(defining_op(value), "value"));
  return arena_copy(fuser->ir->arena, &real, sizeof real);
}

static TensorId surrounded(Fuser *fuser, MlirOperation op, const int64_t *before, MlirValue value) {
  const TensorId x = operand_tensor(fuser, op, 0);
  const Shape inner = source_shape(fuser, op), outer = result_shape(fuser, op);
  const uint8_t *fill = element_of(fuser, value);
  if (!fill || inner.rank != outer.rank) return NO_TENSOR;
  for (int i = 0; i < inner.rank; i++)
    if (before[i] < 0 || before[i] > outer.sizes[i] - inner.sizes[i]) return NO_TENSOR;
  return padded_with(fuser->builder, x, before, outer, fill);
}

static TensorId match_pad(Fuser *fuser, MlirOperation op) {
  const int rank = source_shape(fuser, op).rank;
  int64_t pairs[2 * MAX_RANK], before[MAX_RANK] = {0};
  if (!shape_operand(op, 1, pairs, 2 * rank)) return NO_TENSOR;
  for (int i = 0; i < rank; i++) before[i] = pairs[2 * i];
  return surrounded(fuser, op, before, mlirOperationGetOperand(op, 2));
}

static TensorId match_tensor_pad(Fuser *fuser, MlirOperation op) {
  int64_t before[MAX_RANK] = {0};
  for (int axis = 0, position = 1; axis < source_shape(fuser, op).rank; axis++) {
    before[axis] = mlirDenseI64ArrayGetElement(op_attribute(op, "static_low"), axis);
    if (mlirShapedTypeIsDynamicSize(before[axis]) && !uniform_operand(fuser, op, position++, &before[axis]))
      return NO_TENSOR;
  }
  return surrounded(fuser, op, before, mlirOperationGetOperand(mlirBlockGetTerminator(op_body(op)), 0));
}

static TensorId match_concat(Fuser *fuser, MlirOperation op) {
  const int64_t axis = integer_attribute_of(op, op_is(op, "tosa.concat") ? "axis" : "dim");
  Shape expected = result_shape(fuser, op);
  if (axis < 0 || axis >= expected.rank) return NO_TENSOR;
  TensorIds parts = {0};
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++) {
    const TensorId part = *ARENA_PUSH(fuser->ir->arena, parts.items, parts.count) = operand_tensor(fuser, op, i);
    if (!is_tensor_of(fuser, part, type_of(fuser->builder, parts.items[0]))) return NO_TENSOR;
    expected.sizes[axis] = shape_of(fuser->builder, part).sizes[axis];
    if (!shapes_equal(shape_of(fuser->builder, part), expected)) return NO_TENSOR;
  }
  return concatenated(fuser->builder, parts, (int)axis);
}

static TensorId match_tile(Fuser *fuser, MlirOperation op) {
  const Shape x = source_shape(fuser, op), y = result_shape(fuser, op);
  for (int i = 0; i < x.rank; i++)
    if (x.rank != y.rank || y.sizes[i] % x.sizes[i]) return NO_TENSOR;
  return tiled(fuser->builder, operand_tensor(fuser, op, 0), y);
}

static TensorId match_fill(Fuser *fuser, MlirOperation op) {
  const MlirValue value = mlirOperationGetOperand(op, 0), result = mlirOperationGetResult(op, 0);
  const void *element = element_of(fuser, value);
  if (!element || !mlirTypeEqual(mlirValueGetType(value), mlirShapedTypeGetElementType(mlirValueGetType(result))))
    return NO_TENSOR;
  const ElementType type = type_of(fuser->builder, result_tensor(fuser, op));
  return broadcast(fuser->builder, add_constant(fuser->builder, type, (Shape){0}, element), result_shape(fuser, op));
}

Matcher *movement_matcher(MlirOperation op) {
  static const struct {
    const char *name;
    Matcher *match;
  } matchers[] = {
      {"tosa.reshape", match_reshape},
      {"tosa.identity", match_reshape},
      {"tosa.transpose", match_transpose},
      {"tosa.reverse", match_reverse},
      {"tosa.slice", match_slice},
      {"tosa.pad", match_pad},
      {"tosa.concat", match_concat},
      {"tosa.tile", match_tile},
      {"tensor.cast", match_reshape},
      {"tensor.collapse_shape", match_reshape},
      {"tensor.expand_shape", match_reshape},
      {"tensor.extract_slice", match_extract_slice},
      {"tensor.pad", match_tensor_pad},
      {"tensor.concat", match_concat},
  };
  if (op_is(op, "linalg.fill") || op_is(op, "tensor.splat")) return match_fill;
  if (op_in_dialect(op, "linalg")) return match_linalg_move;
  for (size_t i = 0; i < COUNT_OF(matchers); i++)
    if (op_is(op, matchers[i].name) &&
        !tensor_type_from_ir(mlirValueGetType(mlirOperationGetOperand(op, 0)), &(Tensor){0}))
      return matchers[i].match;
  return NULL;
}
