// The operators that have other layers for int16 than for int8. A table of all values would take 128 KiB, so the smooth
// functions are curves with the segments between which TFLite interpolates.
#include "compiler/import/importer.h"
#include "compiler/tflite/schema.h"
#include "runtime/include/weft/operators/constants.h"
#include "support/bits.h"

#include <math.h>

enum { SEGMENT = 1 << WEFT_CORE_SEGMENT_BITS, ONE = 1 << WEFT_CORE_CURVE_POINT };

// ---- Curves

// `segments` has `count` for inputs that are not negative, and as many for the others.
static bool give_curve(Importer *importer, SigmoidInput input, const weft_core_segment_t *segments, int count) {
  Builder *builder = importer->builder;
  const TensorId table = add_constant(builder, ELEMENT_INT32, SHAPE(2, count, 2), segments);
  const Scale scale = input.shift ? (Scale){input.multiplier, 31 - input.shift} : (Scale){2 * input.multiplier, 30};
  const Layer layer = {LAYER_CURVE, .inputs = TENSOR_IDS(builder->arena, input_id(importer, 0), table),
                       .finish = int16_finish(builder->arena, scale)};
  return give(importer, add_layer(builder, layer, ELEMENT_INT16, input_shape(importer, 0)));
}

// The logistic function's knots are two segments apart. tanh(x) is twice that function of 2 x, less 1.
static bool import_sigmoid(Importer *importer, Affine x, bool is_tanh) {
  if (x.scale >= MOST_SIGMOID_SCALE) return refuse(importer, "its input's scale must be below %d", MOST_SIGMOID_SCALE);
  Arena *arena = importer->builder->arena;
  const uint16_t *knots = sigmoid_knots(arena);
  const int each = is_tanh ? 1 : 2, count = (SIGMOID_KNOTS - 1) * each + 1, gain = is_tanh ? ONE : ONE / 2;
  // The start of a curve at 0 is `middle`, and a negative input mirrors it there.
  const int32_t lowering = is_tanh ? ONE << 15 : 0, middle = (gain << 15) - lowering;
  weft_core_segment_t *segments = ARENA_ARRAY(arena, weft_core_segment_t, (size_t)(2 * count));
  for (int i = 0; i < count; i++) {
    const bool is_last = i == count - 1;
    const int32_t slope = is_last ? 0 : (knots[i / each + 1] - knots[i / each]) * gain / (each * SEGMENT);
    const int32_t start = (is_last ? (1 << 16) - each : knots[i / each]) * gain + i % each * SEGMENT * slope - lowering;
    segments[i] = (weft_core_segment_t){start + ONE / 2, slope};
    segments[count + i] = (weft_core_segment_t){2 * middle - start + ONE / 2 - 1, -slope};
  }
  return give_curve(importer, sigmoid_input(x.scale, is_tanh), segments, count);
}

typedef struct {
  RealFunction *function;
  const void *context;
  float outside; // for an input that is not positive, or NAN if the function has its own value there
} Tabulated;

static float tabulated_value(float x, const void *context) {
  const Tabulated *table = context;
  return x <= 0 && !isnan(table->outside) ? table->outside : table->function(x, table->context);
}

static bool import_tabulated(Importer *importer, Affine x, Affine y, Tabulated table) {
  enum { HALF = FUNCTION_KNOTS / 2, COUNT = HALF + 1 };
  Arena *arena = importer->builder->arena;
  const int16_t *zero = function_knots(arena, importer->op, x.scale, y.scale, tabulated_value, &table) + HALF;
  weft_core_segment_t *segments = ARENA_ARRAY(arena, weft_core_segment_t, (size_t)2 * COUNT);
  for (int i = 0; i < 2 * COUNT; i++) {
    const int way = i < COUNT ? 1 : -1, knot = way * (i % COUNT);
    const int rise = i % COUNT == HALF ? 0 : zero[knot + way] - zero[knot];
    segments[i] = (weft_core_segment_t){zero[knot] * ONE + ONE / 2, rise * (ONE / SEGMENT)};
  }
  return give_curve(importer, (SigmoidInput){SEGMENT >> FUNCTION_KNOT_BITS, 0}, segments, COUNT);
}

// ---- Functions that are linear on each side of 0

static TensorId rescaled_within(Builder *builder, TensorId x, Scale scale, float least, float most) {
  Layer layer = {.operation = OPERATION_RESCALE, .finish = int16_finish(builder->arena, scale)};
  layer.finish.minimum = (int)fmaxf(roundf(least), INT16_MIN);
  layer.finish.maximum = (int)fminf(roundf(most), INT16_MAX);
  return combined(builder, layer, x, x);
}

// The operation on the integers as they are.
static Layer unscaled(Builder *builder, KernelOperation operation) {
  const Scale unchanged = scale_of(ldexp(1, -INT16_HEADROOM));
  return (Layer){.operation = operation,
                 .a_scale = unchanged,
                 .b_scale = unchanged,
                 .finish = int16_finish(builder->arena, UNIT_SCALE)};
}

// One of the two sides is always 0. A negative slope goes through int32, where the least int16 has a size.
static TensorId leaking(Builder *builder, TensorId x, Scale positive, Scale negative, bool mirrors) {
  const Layer sum = unscaled(builder, OPERATION_ADD);
  const TensorId above = rescaled_within(builder, x, positive, 0, INFINITY);
  if (!mirrors) return combined(builder, sum, above, rescaled_within(builder, x, negative, -INFINITY, 0));
  const TensorId below = limited(builder, converted(builder, x, ELEMENT_INT32), -INFINITY, 0);
  const TensorId size = computed(builder, PLAIN_NEGATE, below, NO_TENSOR);
  return combined(builder, sum, above, rescaled_integers(builder, size, negative, ELEMENT_INT16));
}

bool import_int16_unary(Importer *importer, RealFunction *function, const void *context) {
  Builder *builder = importer->builder;
  const char *name = importer->op->name;
  const TensorId id = input_id(importer, 0);
  Affine x, y;
  if (!read_quantized(importer, id, &x) || !read_quantized(importer, output_id(importer), &y)) return false;
  const Scale scale = product_scale(x.scale, 1, y);
  if (string_starts_with(name, "RELU"))
    return give(importer, rescaled_within(builder, id, scale, function(-INFINITY, context) / y.scale,
                                          function(INFINITY, context) / y.scale));
  if (schema_lists(" ABS LEAKY_RELU ", name)) {
    const float slope = -function(-1, context);
    return give(importer, leaking(builder, id, scale, product_scale(x.scale, fabsf(slope), y), slope < 0));
  }
  if (schema_lists(" LOGISTIC TANH ", name)) return import_sigmoid(importer, x, string_equal(name, "TANH"));
  if (!schema_lists(" EXP GELU LOG RSQRT ", name))
    return refuse(importer, "TFLite has no such operator for int16; convert the model to int8 (TFLITE_BUILTINS_INT8)");
  const float outside = string_equal(name, "LOG") ? INT16_MIN : string_equal(name, "RSQRT") ? INT16_MAX : NAN;
  return import_tabulated(importer, x, y, (Tabulated){function, context, outside * y.scale});
}

// An input 65,535 steps below its row's greatest would stand for -10, where the table of exponentials ends.
bool import_int16_softmax(Importer *importer) {
  Builder *builder = importer->builder;
  const TensorId id = input_id(importer, 0);
  Affine x;
  if (!read_quantized(importer, id, &x) || !has_rank(importer, id, 1, MAX_RANK)) return false;
  const float step = x.scale * model_float_option(importer->op, "beta");
  if (!(step >= 0)) return refuse(importer, "its beta must be 0 or more");
  const TensorId knots = add_constant(builder, ELEMENT_INT16, SHAPE(2, FUNCTION_KNOTS), softmax_knots(builder->arena));
  const Layer layer = {LAYER_INT16_SOFTMAX, .inputs = TENSOR_IDS(builder->arena, id, knots),
                       .finish = int16_finish(builder->arena, scale_of(step / (10.0 / UINT16_MAX)))};
  return give(importer, add_layer(builder, layer, ELEMENT_INT16, input_shape(importer, 0)));
}

// As in TFLite Micro, the inputs come to twice the coarser scale with no headroom, so each is at most 2^14 in size. If
// both can reach that, only the lesser less the greater is sure to fit int16.
bool import_int16_squared_difference(Importer *importer, Affine a, Affine b, Affine y) {
  Builder *builder = importer->builder;
  Layer terms;
  const double common = scale_terms(&terms, a.scale, b.scale);
  TensorId first = rescaled_within(builder, input_id(importer, 0), terms.a_scale, -INFINITY, INFINITY);
  TensorId second = rescaled_within(builder, input_id(importer, 1), terms.b_scale, -INFINITY, INFINITY);
  if (scaled(-INT16_MIN, terms.a_scale) + scaled(-INT16_MIN, terms.b_scale) > INT16_MAX) {
    const TensorId lesser = combined(builder, unscaled(builder, OPERATION_MINIMUM), first, second);
    second = combined(builder, unscaled(builder, OPERATION_MAXIMUM), first, second);
    first = lesser;
  }
  const TensorId difference = combined(builder, unscaled(builder, OPERATION_SUBTRACT), first, second);
  const Layer square = {.operation = OPERATION_MULTIPLY,
                        .finish = int16_finish(builder->arena, scale_of(common * common / y.scale))};
  return give(importer, combined(builder, square, difference, difference));
}
