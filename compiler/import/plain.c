// Operators on numbers that have no scale: float32, int32, int64 and bool.
#include "compiler/import/importer.h"

#include <stdlib.h>

// The first `count` inputs have one type, of these, and broadcast.
static bool read_operands(Importer *importer, size_t count, TypeSet types) {
  const TensorId a = input_id(importer, 0);
  return has_type_among(importer, a, types) &&
         (count < 2 || (has_type_among(importer, input_id(importer, 1), 1U << type_of(importer->builder, a)) &&
                        read_broadcast(importer, &(Shape){0})));
}

static TensorId bool_as_int32(Builder *builder, TensorId x) {
  return type_of(builder, x) == ELEMENT_BOOL ? converted(builder, x, ELEMENT_INT32) : x;
}

bool import_plain(Importer *importer) {
  Builder *builder = importer->builder;
  const PlainOperation operation = importer->variant % SWAPPED;
  const PlainFacts *facts = plain_facts(operation);
  const bool swaps = importer->variant >= SWAPPED;
  const float *bounds;
  if (!read_operands(importer, facts->inputs, facts->compares ? PLAIN_TYPES : facts->types) ||
      !read_activation(importer, &bounds))
    return false;
  TensorId a = input_id(importer, swaps), b = input_id(importer, !swaps);
  if (facts->compares) a = bool_as_int32(builder, a), b = bool_as_int32(builder, b);
  return give(importer, limited(builder, computed(builder, operation, a, b), bounds[0], bounds[1]));
}

bool import_plain_square(Importer *importer) {
  Builder *builder = importer->builder;
  const bool has_two = importer->variant != PLAIN_MULTIPLY;
  if (!read_operands(importer, 1 + has_two, plain_facts(PLAIN_MULTIPLY)->types)) return false;
  const TensorId x = has_two ? computed(builder, importer->variant, input_id(importer, 0), input_id(importer, 1))
                             : input_id(importer, 0);
  return give(importer, computed(builder, PLAIN_MULTIPLY, x, x));
}

bool import_logical_not(Importer *importer) {
  Builder *builder = importer->builder;
  return read_operands(importer, 1, 1 << ELEMENT_BOOL) &&
         give(importer, with_number(builder, PLAIN_EQUAL, bool_as_int32(builder, input_id(importer, 0)), 0));
}

// Other plain numbers are refused as they are where int8 is wanted.
bool import_real_prelu(Importer *importer) {
  Builder *builder = importer->builder;
  const TensorId x = input_id(importer, 0);
  if (type_of(builder, x) != ELEMENT_FLOAT32) return read_int8(importer, x, &(Affine){0});
  if (!read_operands(importer, 2, 1 << ELEMENT_FLOAT32)) return false;
  const TensorId stays = computed(builder, PLAIN_LESS_EQUAL, add_number(builder, ELEMENT_FLOAT32, 0), x);
  return give(importer, selected(builder, stays, x, computed(builder, PLAIN_MULTIPLY, x, input_id(importer, 1))));
}

// A mean adds integers up in 64 bits.
bool import_plain_reduction(Importer *importer) {
  Builder *builder = importer->builder;
  const bool is_mean = importer->variant == PLAIN_DIVIDE;
  const ElementType type = type_of(builder, input_id(importer, 0));
  unsigned axes;
  Shape output;
  if (!read_operands(importer, 1, plain_facts(importer->variant)->types) ||
      !read_reduced_axes(importer, &axes, &output))
    return false;
  TensorId x = bool_as_int32(builder, input_id(importer, 0));
  if (is_mean && type == ELEMENT_INT32) x = converted(builder, x, ELEMENT_INT64);
  const int64_t count = shape_elements(input_shape(importer, 0)) / shape_elements(output);
  x = folded(builder, is_mean ? PLAIN_ADD : importer->variant, x, axes);
  if (is_mean) x = with_number(builder, PLAIN_DIVIDE, x, (double)count);
  return give(importer, reshaped(builder, converted(builder, x, type), output));
}

static bool read_real_rows(Importer *importer, unsigned *last_axis) {
  *last_axis = 1U << input_shape(importer, 0).rank >> 1;
  return read_operands(importer, 1, 1 << ELEMENT_FLOAT32) && has_rank(importer, input_id(importer, 0), 1, MAX_RANK);
}

bool import_real_softmax(Importer *importer) {
  Builder *builder = importer->builder;
  const TensorId x = input_id(importer, 0);
  const float beta = importer->variant ? 1 : model_float_option(importer->op, "beta");
  unsigned axis;
  if (!read_real_rows(importer, &axis)) return false;
  const TensorId below = computed(builder, PLAIN_SUBTRACT, x, folded(builder, PLAIN_MAXIMUM, x, axis));
  const TensorId weights =
      computed(builder, PLAIN_EXP, beta == 1 ? below : with_number(builder, PLAIN_MULTIPLY, below, beta), NO_TENSOR);
  const TensorId total = folded(builder, PLAIN_ADD, weights, axis);
  if (!importer->variant) return give(importer, computed(builder, PLAIN_DIVIDE, weights, total));
  return give(importer, computed(builder, PLAIN_SUBTRACT, below, computed(builder, PLAIN_LOG, total, NO_TENSOR)));
}

bool import_real_l2_normalization(Importer *importer) {
  Builder *builder = importer->builder;
  const TensorId x = input_id(importer, 0);
  unsigned axis;
  if (!read_real_rows(importer, &axis)) return false;
  if (option(importer, "fused_activation_function")) return refuse(importer, "it may not have a fused activation");
  const TensorId squares = folded(builder, PLAIN_ADD, computed(builder, PLAIN_MULTIPLY, x, x), axis);
  const TensorId length = with_number(builder, PLAIN_MAXIMUM, computed(builder, PLAIN_SQRT, squares, NO_TENSOR), 1e-6);
  return give(importer, computed(builder, PLAIN_DIVIDE, x, length));
}

bool import_cast(Importer *importer) {
  Builder *builder = importer->builder;
  return read_operands(importer, 1, CAST_TYPES) && has_type_among(importer, output_id(importer), CAST_TYPES) &&
         give(importer, converted(builder, input_id(importer, 0), type_of(builder, output_id(importer))));
}

// SELECT's condition may be a list, with an entry for each index of the first axis.
bool import_select(Importer *importer) {
  Builder *builder = importer->builder;
  const TensorId a = input_id(importer, 1), b = input_id(importer, 2);
  if (!read_operands(importer, 1, 1 << ELEMENT_BOOL) || !has_type_among(importer, b, 1U << type_of(builder, a)))
    return false;
  Shape conditions = input_shape(importer, 0);
  if (conditions.rank == 1 && string_equal(importer->op->name, "SELECT"))
    while (conditions.rank < shape_of(builder, a).rank) conditions.sizes[conditions.rank++] = 1;
  return give(importer, selected(builder, reshaped(builder, input_id(importer, 0), conditions), a, b));
}

bool import_fill(Importer *importer) {
  Builder *builder = importer->builder;
  const TensorId given = input_id(importer, 1);
  if (given == NO_TENSOR && !has_type_among(importer, output_id(importer), PLAIN_TYPES)) return false;
  const TensorId value = given == NO_TENSOR ? add_number(builder, type_of(builder, output_id(importer)), 0) : given;
  if (shape_elements(shape_of(builder, value)) != 1) return refuse(importer, "it must fill with one number");
  return give(importer, broadcast(builder, reshaped(builder, value, (Shape){0}), output_shape(importer)));
}

bool import_range(Importer *importer) {
  Builder *builder = importer->builder;
  const ElementType type = type_of(builder, output_id(importer));
  const int64_t *first, *step, count = shape_elements(output_shape(importer));
  if (!read_integers(importer, 0, 1, &first) || !read_integers(importer, 2, 1, &step)) return false;
  if (llabs(*first) >= INT32_MAX || llabs(*step) >= INT32_MAX)
    return refuse(importer, "its start and step must fit int32");
  if (!can_spend(builder, count * element_bytes(type)))
    return refuse(importer, "it takes the model's constants past 1 GiB");
  void *numbers = arena_alloc(builder->arena, count, element_bytes(type));
  for (int64_t i = 0; i < count; i++) set_number(type, numbers, i, (double)(*first + i * *step));
  return give(importer, add_constant(builder, type, output_shape(importer), numbers));
}
