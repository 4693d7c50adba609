// Operators that compute on activations alone. As in weighted.c, each product of scales has its type on purpose.
#include "compiler/import/importer.h"
#include "support/bits.h"

#include <math.h>

// Each input is shifted right to the output's scale, which a term's scale does once it has undone the headroom.
static Scale scale_by_shifts(Layer *layer, Affine a, Affine b, Affine y) {
  layer->a_scale = scale_of(ldexp(1, scale_log2(a.scale) - scale_log2(y.scale) - INT16_HEADROOM));
  layer->b_scale = scale_of(ldexp(1, scale_log2(b.scale) - scale_log2(y.scale) - INT16_HEADROOM));
  return UNIT_SCALE;
}

static Scale binary_scale(const Importer *importer, Layer *layer, Affine a, Affine b, Affine y) {
  if (layer->operation == OPERATION_MULTIPLY) return product_scale(a.scale, b.scale, y);
  if (adds_by_shifts(importer->model, importer->op) && scale_log2(fmaxf(a.scale, b.scale)) <= scale_log2(y.scale))
    return scale_by_shifts(layer, a, b, y);
  const double common = scale_terms(layer, a.scale, b.scale);
  if (layer->operation == OPERATION_SQUARED_DIFFERENCE) return scale_of(common * common / ldexp(y.scale, 14));
  return scale_of(common / ldexp(y.scale, is_on_int16(importer) ? INT16_HEADROOM : 20));
}

bool import_binary(Importer *importer) {
  Builder *builder = importer->builder;
  Affine a, b, y;
  Shape shape;
  if (!read_quantized(importer, input_id(importer, 0), &a) || !read_quantized(importer, input_id(importer, 1), &b) ||
      !read_quantized(importer, output_id(importer), &y) || !read_broadcast(importer, &shape))
    return false;
  if (importer->variant == OPERATION_SQUARED_DIFFERENCE && is_on_int16(importer))
    return import_int16_squared_difference(importer, a, b, y);
  // MINIMUM and MAXIMUM compare the bytes, whatever their scales.
  Layer layer = {.operation = importer->variant, .finish = output_finish(importer, UNIT_SCALE, 0)};
  if (layer.operation != OPERATION_MINIMUM && layer.operation != OPERATION_MAXIMUM) {
    layer.a_zero_point = a.zero_point;
    layer.b_zero_point = b.zero_point;
    if (!read_finish(importer, binary_scale(importer, &layer, a, b, y), &layer.finish)) return false;
  }
  return give(importer, combined(builder, layer, input_id(importer, 0), input_id(importer, 1)));
}

// Both are raised to 31 bits first. TFLite has no result for a divisor of 0, which gives an end of the range here.
static int64_t quotient(int64_t a, int64_t b, Scale scale) {
  if (!b) return a * TABLE_ENTRIES;
  if (b < 0) return quotient(-a, -b, scale);
  const int a_room = 31 - clog2(a < 0 ? -a : a + 1), b_room = 31 - clog2(b + 1);
  scale.exponent = (int32_t)max_of(scale.exponent - a_room + b_room - 30, -62);
  return scaled(high_product(a * (INT64_C(1) << a_room), fixed_inverse(b * (INT64_C(1) << b_room))), scale);
}

// A table, of pairs unless the divisor is one number.
bool import_quotient(Importer *importer) {
  Builder *builder = importer->builder;
  Tabulation table = {{input_id(importer, 0), input_id(importer, 1)}, .source_count = 2};
  Affine a, b, y;
  Shape shape;
  Finish finish;
  if (!read_int8(importer, table.sources[0], &a) || !read_int8(importer, table.sources[1], &b) ||
      !read_int8(importer, output_id(importer), &y) || !read_broadcast(importer, &shape) ||
      !read_finish(importer, UNIT_SCALE, &finish))
    return false;
  const int8_t *only = shape_elements(input_shape(importer, 1)) == 1 ? data_of(builder, table.sources[1]) : NULL;
  const Scale scale = scale_of(as_float32(a.scale / as_float32((double)b.scale * y.scale)));
  table.source_count -= only != NULL;
  if (!can_tabulate(builder, &table)) return refuse(importer, "its table takes the model's constants past 1 GiB");
  double *values = new_values(builder->arena, &table);
  for (int64_t i = value_count(&table) - 1; i >= 0; i--) {
    const int64_t result = quotient((int8_t)(only ? i : i / TABLE_ENTRIES) - a.zero_point,
                                    (only ? *only : (int8_t)i) - b.zero_point, scale);
    values[i] = (double)clamped(result + y.zero_point, finish.minimum, finish.maximum);
  }
  table.values = values;
  return give(importer, tabulated(builder, table, ELEMENT_INT8, shape));
}

// TFLite compares the reals, rounded to 1/256.
bool import_comparison(Importer *importer) {
  Builder *builder = importer->builder;
  TensorId sides[2];
  if (!read_broadcast(importer, &(Shape){0})) return false;
  for (size_t side = 0; side < COUNT_OF(sides); side++) {
    Tabulation table = {{input_id(importer, side)}, .source_count = 1};
    Affine x;
    if (!read_int8(importer, table.sources[0], &x)) return false;
    double *values = new_values(builder->arena, &table);
    for (int i = 0; i < TABLE_ENTRIES; i++)
      values[i] = (double)scaled(((int8_t)i - x.zero_point) * INT64_C(256), scale_of(x.scale));
    table.values = values;
    sides[side ^ (importer->variant >= SWAPPED)] =
        tabulated(builder, table, ELEMENT_INT32, input_shape(importer, side));
  }
  return give(importer, computed(builder, importer->variant % SWAPPED, sides[0], sides[1]));
}

bool import_pool(Importer *importer) {
  const TensorId x = input_id(importer, 0);
  Layer layer = {LAYER_POOL, .inputs = TENSOR_IDS(importer->builder->arena, x), .operation = importer->variant,
                 .window = {option(importer, "filter_height"), option(importer, "filter_width"), 1, 1, 1, 1, 0, 0}};
  Shape output;
  if (!read_quantized(importer, x, &(Affine){0}) || !has_rank(importer, x, 4, 4) ||
      !place_window(importer, input_shape(importer, 0), &layer.window, &output) ||
      !read_finish(importer, UNIT_SCALE, &layer.finish))
    return false;
  layer.finish.zero_point = 0;
  if (importer->is_on_twins && layer.operation == OPERATION_AVERAGE_POOL)
    return give(importer, averaged_upward(importer->builder, layer, x, output));
  return give(importer, add_layer(importer->builder, layer, type_of(importer->builder, x), output));
}

static Scale divided(Scale scale, int64_t count) {
  const int shift = (int)min_of(clog2(count + 1) - 1, scale.exponent - MIN_EXPONENT);
  return (Scale){(int32_t)(((int64_t)scale.multiplier << shift) / count), scale.exponent - shift};
}

bool import_reduction(Importer *importer) {
  Builder *builder = importer->builder;
  const TensorId id = input_id(importer, 0);
  const Shape shape = input_shape(importer, 0);
  Affine x, y;
  unsigned axes;
  Shape output;
  if (!read_quantized(importer, id, &x) || !read_quantized(importer, output_id(importer), &y) ||
      !read_reduced_axes(importer, &axes, &output))
    return false;
  if (importer->variant == OPERATION_MINIMUM && is_on_int16(importer)) {
    const TensorId least = folded(builder, PLAIN_MINIMUM, converted(builder, id, ELEMENT_INT32), axes);
    return give(importer, reshaped(builder, converted(builder, least, ELEMENT_INT16), output));
  }
  if (importer->variant == OPERATION_MINIMUM || importer->variant == OPERATION_MAXIMUM)
    return give(importer, reshaped(builder, reduced_to_extreme(builder, importer->variant, id, axes), output));

  Scale scale = scale_of((double)x.scale / y.scale);
  if (importer->variant == OPERATION_MEAN) scale = divided(scale, shape_elements(shape) / shape_elements(output));
  const Layer mean = {.operation = OPERATION_MEAN,
                      .a_zero_point = x.zero_point,
                      .finish = output_finish(importer, scale, y.zero_point)};
  return give(importer, reshaped(builder, reduced(builder, mean, id, axes), output));
}

bool import_arg_max(Importer *importer) {
  Builder *builder = importer->builder;
  TensorId x = input_id(importer, 0);
  const int64_t *given;
  int axis;
  if (!read_integers(importer, 1, 1, &given) || !read_axis(importer, *given, shape_of(builder, x).rank, &axis))
    return false;
  const ElementType type = type_of(builder, output_id(importer));
  if (!has_type_among(importer, output_id(importer), INDEX_TYPES)) return false;
  Shape output = shape_of(builder, x);
  output.rank--;
  for (int i = axis; i < output.rank; i++) output.sizes[i] = output.sizes[i + 1];
  const TensorId ranks =
      type_of(builder, x) == ELEMENT_UINT8 ? sign_flipped(builder, x) : ranked(builder, x, (float[TABLE_ENTRIES]){0});
  if (ranks != NO_TENSOR) x = ranks;
  if (type_of(builder, x) == ELEMENT_INT8)
    return give(importer, reshaped(builder, extreme_index(builder, importer->variant, x, axis, type), output));
  if (!has_type_among(importer, x, CAST_TYPES)) return false;
  if (element_bytes(type_of(builder, x)) < 4) x = converted(builder, x, ELEMENT_INT32);
  const TensorId index =
      folded(builder, importer->variant == OPERATION_MINIMUM ? PLAIN_ARG_MIN : PLAIN_ARG_MAX, x, 1U << axis);
  return give(importer, reshaped(builder, converted(builder, index, type), output));
}

bool import_prelu(Importer *importer) {
  Builder *builder = importer->builder;
  TensorId x = input_id(importer, 0), alpha = input_id(importer, 1);
  Affine in, slope, y;
  Shape output;
  if (!read_int8(importer, x, &in) || !read_int8(importer, alpha, &slope) ||
      !read_int8(importer, output_id(importer), &y))
    return false;
  if (!broadcast_shapes(shape_of(builder, x), shape_of(builder, alpha), &output) || !shape_fits(output, ELEMENT_INT8))
    return refuse(importer, "the shapes of its input and of alpha do not broadcast");
  // The layer has an alpha for each index of the last axis, so that axis takes in all along which alpha varies.
  Shape slopes = shape_with_rank(shape_of(builder, alpha), output.rank), joined = output;
  int first = 0;
  while (first < output.rank - 1 && slopes.sizes[first] == 1) first++;
  for (int i = first; i < output.rank; i++) slopes.sizes[i] = output.sizes[i];
  joined.rank = first + 1;
  joined.sizes[first] = shape_elements(slopes);
  x = reshaped(builder, broadcast(builder, x, output), joined);
  alpha = reshaped(builder, broadcast(builder, alpha, slopes), SHAPE(shape_elements(slopes)));
  const Layer layer = {LAYER_PRELU,
                       .inputs = TENSOR_IDS(builder->arena, x, alpha),
                       .a_zero_point = in.zero_point,
                       .b_zero_point = slope.zero_point,
                       .a_scale = limited_scale(product_scale(in.scale, 1, y)),
                       .b_scale = limited_scale(product_scale(in.scale, slope.scale, y)),
                       .finish = {.zero_point = y.zero_point, .minimum = INT8_MIN, .maximum = INT8_MAX}};
  return give(importer, reshaped(builder, add_layer(builder, layer, ELEMENT_INT8, joined), output));
}

// Whether it takes each input as it is, and the same number of times. Nearest neighbors are found in TFLite's float32.
static bool only_repeats(Resize resize, int64_t inputs, int64_t outputs) {
  if (resize.bilinear || resize.align_corners)
    return !(resize.align_corners && resize.half_pixel_centers) && (inputs == 1 || inputs == outputs);
  if (outputs % inputs) return false;
  const float step = (float)inputs / (float)outputs, offset = resize.half_pixel_centers ? 0.5F : 0;
  for (int64_t i = 0; i < outputs; i++)
    if (min_of((int64_t)floorf(((float)i + offset) * step), inputs - 1) != i / (outputs / inputs)) return false;
  return true;
}

// Whether each place along the axis is a multiple of 1/128, so that float32 blends bytes without rounding.
static bool has_round_places(Resize resize, int64_t inputs, int64_t outputs) {
  const bool by_corners = resize.align_corners && outputs > 1;
  return inputs < 1 << 16 &&
         (inputs - by_corners) * (resize.half_pixel_centers ? 64 : 128) % (outputs - by_corners) == 0;
}

bool import_resize(Importer *importer) {
  Builder *builder = importer->builder;
  const TensorId x = input_id(importer, 0);
  if (!has_rank(importer, x, 4, 4) || !has_rank(importer, output_id(importer), 4, 4)) return false;
  Resize resize = {importer->variant, option(importer, "align_corners"),
                   .half_pixel_centers = option(importer, "half_pixel_centers")};
  const Shape in = shape_of(builder, x);
  const Shape out = SHAPE(in.sizes[0], output_shape(importer).sizes[1], output_shape(importer).sizes[2], in.sizes[3]);
  if (only_repeats(resize, in.sizes[1], out.sizes[1]) && only_repeats(resize, in.sizes[2], out.sizes[2])) {
    const int64_t rows = in.sizes[0] * in.sizes[1], width = in.sizes[2], channels = in.sizes[3];
    const TensorView repeats =
        view_broadcast(whole_view(SHAPE(rows, 1, width, 1, channels)),
                       SHAPE(rows, out.sizes[1] / in.sizes[1], width, out.sizes[2] / width, channels));
    return give(importer, reshaped(builder, gathered(builder, x, repeats), out));
  }
  if (resize.bilinear && importer->is_on_twins)
    resize.blend =
        has_round_places(resize, in.sizes[1], out.sizes[1]) && has_round_places(resize, in.sizes[2], out.sizes[2])
            ? BLEND_UPWARD
            : BLEND_UNSIGNED;
  const Layer layer = {LAYER_RESIZE, .inputs = TENSOR_IDS(builder->arena, x), .resize = resize};
  return read_quantized(importer, x, &(Affine){0}) &&
         give(importer, add_layer(builder, layer, type_of(builder, x), out));
}
