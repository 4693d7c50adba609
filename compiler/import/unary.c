// Functions of one element. For 8 bits each becomes a table: the compiler runs TFLite's arithmetic on all 256 values.
#include "compiler/import/importer.h"
#include "support/bits.h"

#include <math.h>

typedef struct Unary Unary;

typedef struct {
  const Unary *function;
  Affine x, y;
  float alpha;
  bool approximate;
} Setup;

struct Unary {
  const char *name;
  // One of these three gives the function on floats.
  float (*library)(float);
  float (*real)(float, const Setup *);
  float bounds[2];
  // Where TFLite does not tabulate that function: the output less its zero point, for an input less its own.
  int64_t (*integer)(int64_t, const Setup *);
  // The layers for float32: these steps, or else the one operation unless it has bounds.
  TensorId (*steps)(Builder *, TensorId, const Setup *);
  PlainOperation operation;
};

static float logistic(float x) { return 1 / (1 + expf(-x)); }
static float elu(float x) { return x < 0 ? expm1f(x) : x; }
static float negative(float x) { return -x; }
static float square(float x) { return x * x; }
static float inverse_root(float x) { return 1 / sqrtf(x); }
static float hard_swish(float x) { return x * fminf(6, fmaxf(0, x + 3)) / 6; }
static float leaky_relu(float x, const Setup *setup) { return x > 0 ? x : x * setup->alpha; }

#define CUBE_WEIGHT 0.044715F

static float gelu(float x, const Setup *setup) {
  if (!setup->approximate) return 0.5F * x * erfcf(x * (float)-M_SQRT1_2);
  return 0.5F * x * (1 + tanhf((float)(M_2_SQRTPI * M_SQRT1_2) * (x + CUBE_WEIGHT * x * x * x)));
}

static float on_real(float x, const Setup *setup) {
  const Unary *function = setup->function;
  if (function->library) return function->library(x);
  return function->real ? function->real(x, setup) : fminf(fmaxf(x, function->bounds[0]), function->bounds[1]);
}

// Wide enough for any 8-bit type and zero point. What is not a number, such as the logarithm of -1, gives the least.
static int64_t rounded(double x) { return (int64_t)fmin(fmax(round(x), -512), 512); }

static int64_t rescaled(int64_t x, const Setup *setup) { return scaled(x, product_scale(setup->x.scale, 1, setup->y)); }

static int64_t integer_relu(int64_t x, const Setup *setup) {
  const float *bounds = setup->function->bounds;
  return clamped(rescaled(x, setup), rounded(bounds[0] / setup->y.scale), rounded(bounds[1] / setup->y.scale));
}

static int64_t integer_abs(int64_t x, const Setup *setup) { return rescaled(x < 0 ? -x : x, setup); }

static int64_t integer_leaky_relu(int64_t x, const Setup *setup) {
  if (x >= 0) return rescaled(x, setup);
  return scaled(setup->alpha < 0 ? -x : x, product_scale(setup->x.scale, fabsf(setup->alpha), setup->y));
}

static int64_t short_product(int64_t a, Scale scale) {
  return (a * min_of(((int64_t)scale.multiplier + (1 << 15)) >> 16, INT16_MAX) + (1 << 14)) >> 15;
}

static int64_t saturated(int64_t x) { return clamped(x, INT16_MIN, INT16_MAX); }

static int64_t through_real(int64_t x, const Setup *setup) {
  return rounded(as_float32(on_real(setup->x.scale * (float)x, setup) * as_float32(1.0 / setup->y.scale)));
}

// In 16-bit fixed point: x times a gate that runs from 0 at -3 to 1 at 3. That is too coarse for an output whose steps
// are 128 times as fine as the input's, which TFLite refuses.
static int64_t integer_hard_swish(int64_t x, const Setup *setup) {
  const float fine = setup->x.scale / 128;
  const Scale to_output = scale_of(fine / setup->y.scale), to_gate = scale_of(fine / (3.0F / 32768));
  if (to_output.exponent > 0) return through_real(x, setup);
  const int64_t u = 128 * x;
  const int64_t gate =
      to_gate.exponent > 0
          ? saturated(2 * short_product(saturated(u * (INT64_C(1) << min_of(to_gate.exponent - 1, 16))), to_gate))
          : rounded_shift(short_product(u, to_gate), -to_gate.exponent);
  const int64_t product = ((gate + (1 << 15)) >> 1) * short_product(u, to_output) / (1 << 15);
  return rounded_shift(product, -to_output.exponent);
}

// 2^20 / sqrt(x), by five of Newton's steps in fixed point.
static int64_t fixed_inverse_root(int64_t x) {
  if (x == 1) return 1 << 20;
  const int pairs = (31 - clog2(x + 1)) / 2 - 1;
  const int64_t half = x * (1 << 2 * (pairs - 1));
  int64_t root = 1 << 28;
  for (int step = 0; step < 5; step++)
    root = 8 * (high_product(3 << 27, root) - high_product(half, 64 * high_product(high_product(root, root), root)));
  return high_product(INT64_C(1) << (9 + pairs), high_product(root, llround(ldexp(M_SQRT1_2, 31))));
}

static int64_t integer_inverse_root(int64_t x, const Setup *setup) {
  if (x <= 0) return UINT8_MAX;
  Scale scale = scale_of(1.0 / (sqrtf(setup->x.scale) * setup->y.scale));
  scale.exponent -= 20;
  return scaled(fixed_inverse_root(x), scale);
}

// ---- The same functions as layers

static TensorId one_over(Builder *builder, TensorId x) {
  return computed(builder, PLAIN_DIVIDE, add_number(builder, ELEMENT_FLOAT32, 1), x);
}

// What is not a number gives the least.
static TensorId bounded(Builder *builder, TensorId x, const float *bounds) {
  x = with_number(builder, PLAIN_MAXIMUM, x, bounds[0]);
  return isfinite(bounds[1]) ? with_number(builder, PLAIN_MINIMUM, x, bounds[1]) : x;
}

static TensorId logistic_steps(Builder *builder, TensorId x, const Setup *setup) {
  (void)setup;
  const TensorId decay = computed(builder, PLAIN_EXP, computed(builder, PLAIN_NEGATE, x, NO_TENSOR), NO_TENSOR);
  return one_over(builder, with_number(builder, PLAIN_ADD, decay, 1));
}

static TensorId inverse_root_steps(Builder *builder, TensorId x, const Setup *setup) {
  (void)setup;
  return one_over(builder, computed(builder, PLAIN_SQRT, x, NO_TENSOR));
}

static TensorId hard_swish_steps(Builder *builder, TensorId x, const Setup *setup) {
  (void)setup;
  const TensorId gate = bounded(builder, with_number(builder, PLAIN_ADD, x, 3), (float[]){0, 6});
  return with_number(builder, PLAIN_DIVIDE, computed(builder, PLAIN_MULTIPLY, x, gate), 6);
}

static TensorId leaky_relu_steps(Builder *builder, TensorId x, const Setup *setup) {
  const TensorId is_positive = computed(builder, PLAIN_LESS, add_number(builder, ELEMENT_FLOAT32, 0), x);
  return selected(builder, is_positive, x, with_number(builder, PLAIN_MULTIPLY, x, setup->alpha));
}

static TensorId gelu_gate(Builder *builder, TensorId x, bool approximate) {
  if (!approximate)
    return computed(builder, PLAIN_ERFC, with_number(builder, PLAIN_MULTIPLY, x, -M_SQRT1_2), NO_TENSOR);
  TensorId sum = with_number(builder, PLAIN_MULTIPLY, x, CUBE_WEIGHT);
  sum =
      computed(builder, PLAIN_ADD, x, computed(builder, PLAIN_MULTIPLY, computed(builder, PLAIN_MULTIPLY, sum, x), x));
  sum = with_number(builder, PLAIN_MULTIPLY, sum, M_2_SQRTPI * M_SQRT1_2);
  return with_number(builder, PLAIN_ADD, computed(builder, PLAIN_TANH, sum, NO_TENSOR), 1);
}

static TensorId gelu_steps(Builder *builder, TensorId x, const Setup *setup) {
  const TensorId half = with_number(builder, PLAIN_MULTIPLY, x, 0.5);
  return computed(builder, PLAIN_MULTIPLY, half, gelu_gate(builder, x, setup->approximate));
}

static TensorId on_floats(Builder *builder, TensorId x, const Setup *setup) {
  const Unary *function = setup->function;
  if (function->steps) return function->steps(builder, x, setup);
  return function->library ? computed(builder, function->operation, x, x) : bounded(builder, x, function->bounds);
}

static const Unary functions[] = {
    {"ABS", fabsf, .integer = integer_abs, .operation = PLAIN_ABS},
    {"CEIL", .library = ceilf, .operation = PLAIN_CEIL},
    {"COS", .library = cosf, .operation = PLAIN_COS},
    {"ELU", .library = elu, .operation = PLAIN_ELU},
    {"EXP", .library = expf, .operation = PLAIN_EXP},
    {"FLOOR", .library = floorf, .operation = PLAIN_FLOOR},
    {"GELU", .real = gelu, .steps = gelu_steps},
    {"HARD_SWISH", hard_swish, .integer = integer_hard_swish, .steps = hard_swish_steps},
    {"LEAKY_RELU", .real = leaky_relu, .integer = integer_leaky_relu, .steps = leaky_relu_steps},
    {"LOG", .library = logf, .operation = PLAIN_LOG},
    {"LOGISTIC", .library = logistic, .steps = logistic_steps},
    {"NEG", .library = negative, .operation = PLAIN_NEGATE},
    {"RELU", .bounds = {0, INFINITY}, .integer = integer_relu},
    {"RELU6", .bounds = {0, 6}, .integer = integer_relu},
    {"RELU_0_TO_1", .bounds = {0, 1}, .integer = integer_relu},
    {"RELU_N1_TO_1", .bounds = {-1, 1}, .integer = integer_relu},
    {"ROUND", .library = nearbyintf, .operation = PLAIN_ROUND},
    {"RSQRT", inverse_root, .integer = integer_inverse_root, .steps = inverse_root_steps},
    {"SIN", .library = sinf, .operation = PLAIN_SIN},
    {"SQRT", .library = sqrtf, .operation = PLAIN_SQRT},
    {"SQUARE", .library = square, .operation = PLAIN_MULTIPLY},
    {"TANH", .library = tanhf, .operation = PLAIN_TANH},
};

static const Unary *find_function(const char *name) {
  for (size_t i = 0; i < COUNT_OF(functions); i++)
    if (string_equal(functions[i].name, name)) return &functions[i];
  return NULL;
}

bool is_unary(const char *operator_name) { return find_function(operator_name); }

static int64_t on_integer(int64_t x, const Setup *setup) {
  return (setup->function->integer ? setup->function->integer : through_real)(x, setup);
}

static float with_setup(float x, const void *setup) { return on_real(x, setup); }

bool import_unary(Importer *importer) {
  Builder *builder = importer->builder;
  Setup setup = {find_function(importer->op->name), .alpha = model_float_option(importer->op, "alpha"),
                 .approximate = option(importer, "approximate")};
  const TensorId x = input_id(importer, 0);
  if (type_of(builder, x) == ELEMENT_FLOAT32) return give(importer, on_floats(builder, x, &setup));
  if (type_of(builder, x) == ELEMENT_INT16) return import_int16_unary(importer, with_setup, &setup);
  if (!read_int8_or_uint8(importer, x, &setup.x) || !read_int8_or_uint8(importer, output_id(importer), &setup.y))
    return false;
  double values[TABLE_ENTRIES];
  for (int i = 0; i < TABLE_ENTRIES; i++)
    values[i] = (double)on_integer(byte_value(type_of(builder, x), i) - setup.x.zero_point, &setup);
  return give_table(importer, (Tabulation){{x}, 1, .values = values}, setup.y.zero_point);
}
