// QUANTIZE and DEQUANTIZE.
#include "compiler/import/importer.h"

#include <math.h>

static double least_of(ElementType type) { return type == ELEMENT_UINT8 ? 0 : -ldexp(1, element_bits(type) - 1); }

static double most_of(ElementType type) { return least_of(type) + ldexp(1, element_bits(type)) - 1; }

// What is not a number, such as the logarithm of -1, gives the least.
static TensorId rounded_table(Builder *builder, Tabulation table, int zero_point, ElementType type, Shape shape) {
  double *values = new_values(builder->arena, &table);
  for (int64_t i = value_count(&table) - 1; i >= 0; i--)
    values[i] = fmin(fmax(round(table.values[i]) + zero_point, least_of(type)), most_of(type));
  table.values = values;
  return tabulated(builder, table, type, shape);
}

bool give_table(Importer *importer, Tabulation table, int zero_point) {
  const ElementType type = type_of(importer->builder, output_id(importer));
  return give(importer, rounded_table(importer->builder, table, zero_point, type, input_shape(importer, 0)));
}

static bool is_wide(ElementType type) { return type == ELEMENT_INT16 || type == ELEMENT_INT32; }

static bool read_integer(Importer *importer, TensorId id, Affine *affine) {
  const ElementType type = type_of(importer->builder, id);
  return is_wide(type) ? read_scaled(importer, id, type, affine) : read_int8_or_uint8(importer, id, affine);
}

static TensorId plus(Builder *builder, TensorId x, int number) {
  return number ? with_number(builder, PLAIN_ADD, x, number) : x;
}

static TensorId less(Builder *builder, TensorId x, int number) {
  return number ? with_number(builder, PLAIN_SUBTRACT, x, number) : x;
}

static TensorId quantized_table(Builder *builder, TensorId x, Affine y, ElementType type) {
  Tabulation table = *tabulation_of(builder, x);
  double *values = new_values(builder->arena, &table);
  for (int64_t i = value_count(&table) - 1; i >= 0; i--) values[i] = (float)table.values[i] / y.scale;
  table.values = values;
  return rounded_table(builder, table, y.zero_point, type, shape_of(builder, x));
}

// Tables go from bytes to bytes, and from int16 to int16.
static bool has_table_to(Builder *builder, TensorId x, ElementType to) {
  const Tabulation *table = tabulation_of(builder, x);
  return table && table->is_of_int16 == (to == ELEMENT_INT16) && can_tabulate(builder, table);
}

// The move that makes x, if each of its parts is a function of bytes, as the two halves of a rotary embedding are.
static const Layer *move_of_tables(Builder *builder, TensorId x) {
  const Network *network = builder->network;
  size_t count = network->layer_count;
  while (count && (network->layers[count - 1].outputs.count != 1 || network->layers[count - 1].outputs.items[0] != x))
    count--;
  const Layer *maker = count ? &network->layers[count - 1] : NULL;
  if (!maker || maker->kind != LAYER_MOVE || maker->move.fills) return NULL;
  for (size_t i = 0; i < maker->inputs.count; i++)
    if (!has_table_to(builder, maker->inputs.items[i], ELEMENT_INT8)) return NULL;
  return maker;
}

static bool quantize_reals(Importer *importer) {
  Builder *builder = importer->builder;
  const TensorId x = input_id(importer, 0);
  const ElementType to = type_of(builder, output_id(importer));
  Affine y;
  if (!(to == ELEMENT_INT16 ? read_quantized : read_int8_or_uint8)(importer, output_id(importer), &y)) return false;
  if (has_table_to(builder, x, to)) return give(importer, quantized_table(builder, x, y, to));
  const Layer *move = to == ELEMENT_INT16 ? NULL : move_of_tables(builder, x);
  if (move) {
    const Layer pieces = *move;
    const TensorIds parts = tensor_ids(builder->arena, pieces.inputs.items, pieces.inputs.count);
    for (size_t i = 0; i < parts.count; i++) parts.items[i] = quantized_table(builder, parts.items[i], y, to);
    return give(importer, moved(builder, parts, pieces.move, shape_of(builder, x)));
  }
  const Layer layer = {
      LAYER_QUANTIZE, .inputs = TENSOR_IDS(builder->arena, x), .real_scale = y.scale,
      .finish = {.zero_point = y.zero_point, .minimum = (int)least_of(to), .maximum = (int)most_of(to)}};
  return give(importer, add_layer(builder, layer, to, shape_of(builder, x)));
}

// From or to 16 or 32 bits.
static TensorId rescaled_widely(Builder *builder, TensorId x, int x_zero_point, Scale scale, int zero_point,
                                ElementType to) {
  x = less(builder, converted(builder, x, ELEMENT_INT32), x_zero_point);
  if (is_wide(to)) {
    if (!zero_point) return rescaled_integers(builder, x, scale, to);
    x = rescaled_integers(builder, x, scale, ELEMENT_INT32);
    x = limited(builder, x, fmax(least_of(to) - zero_point, INT32_MIN), fmin(most_of(to) - zero_point, INT32_MAX));
    return converted(builder, plus(builder, x, zero_point), to);
  }
  x = requantized(builder, x, NO_TENSOR,
                  plain_finish(builder->arena, limited_scale(scale), zero_point + INT8_MIN - (int)least_of(to)));
  return to == ELEMENT_UINT8 ? sign_flipped(builder, x) : x;
}

bool import_quantize(Importer *importer) {
  Builder *builder = importer->builder;
  const TensorId x = input_id(importer, 0);
  const ElementType from = type_of(builder, x), to = type_of(builder, output_id(importer));
  Affine in, y;
  if (from == ELEMENT_FLOAT32) return quantize_reals(importer);
  if (!read_integer(importer, x, &in) || !read_integer(importer, output_id(importer), &y)) return false;
  const Scale scale = scale_of((double)in.scale / y.scale);
  if (from == ELEMENT_INT16 && to == ELEMENT_INT16 && !in.zero_point && !y.zero_point && !data_of(builder, x)) {
    const Layer layer = {.operation = OPERATION_RESCALE, .finish = int16_finish(builder->arena, scale)};
    return give(importer, combined(builder, layer, x, x));
  }
  if (is_wide(from) || is_wide(to))
    return give(importer, rescaled_widely(builder, x, in.zero_point, scale, y.zero_point, to));
  if (from == ELEMENT_INT8 && to == ELEMENT_INT8 && !data_of(builder, x) &&
      (in.scale != y.scale || in.zero_point != y.zero_point)) {
    const Layer layer = {.operation = OPERATION_RESCALE,
                         .a_zero_point = in.zero_point,
                         .finish = plain_finish(builder->arena, limited_scale(scale), y.zero_point)};
    return give(importer, combined(builder, layer, x, x));
  }
  double values[TABLE_ENTRIES];
  for (int i = 0; i < TABLE_ENTRIES; i++) values[i] = (double)scaled(byte_value(from, i) - in.zero_point, scale);
  return give_table(importer, (Tabulation){{x}, 1, .values = values}, y.zero_point);
}

TensorId as_reals(Builder *builder, TensorId x, Affine affine) {
  Tabulation table = {{x}, .source_count = 1};
  double *values = new_values(builder->arena, &table);
  for (int i = 0; i < TABLE_ENTRIES; i++)
    values[i] = affine.scale * (float)(byte_value(type_of(builder, x), i) - affine.zero_point);
  table.values = values;
  if (data_of(builder, x)) return tabulated(builder, table, ELEMENT_FLOAT32, shape_of(builder, x));
  const Layer layer = {LAYER_DEQUANTIZE, .inputs = TENSOR_IDS(builder->arena, x), .a_zero_point = affine.zero_point,
                       .real_scale = affine.scale};
  const TensorId result = add_layer(builder, layer, ELEMENT_FLOAT32, shape_of(builder, x));
  note_tabulation(builder, result, table);
  return result;
}

bool import_dequantize(Importer *importer) {
  Builder *builder = importer->builder;
  const TensorId x = input_id(importer, 0);
  Affine in;
  if (type_of(builder, x) != ELEMENT_INT16)
    return read_int8_or_uint8(importer, x, &in) && give(importer, as_reals(builder, x, in));
  if (!read_scaled(importer, x, ELEMENT_INT16, &in)) return false;
  const TensorId numbers = converted(builder, x, ELEMENT_INT32);
  note_int16_source(builder, numbers, x);
  const TensorId centered = less(builder, numbers, in.zero_point);
  return give(importer, with_number(builder, PLAIN_MULTIPLY, converted(builder, centered, ELEMENT_FLOAT32), in.scale));
}
