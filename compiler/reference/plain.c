// Arithmetic on numbers that have no scale: float32, int32, int64 and bool. Integers wrap around.
#include "compiler/reference/kernel.h"
#include "compiler/tflite/schema.h"

// An operator with one input gets it twice.
typedef struct {
  const char *names;
  int64_t (*integer)(int64_t a, int64_t b);
  float (*real)(float a, float b);
  bool divides;
} PlainFunction;

#define FUNCTIONS(name, of_integers, of_reals)                                                                         \
  static int64_t integer_##name(int64_t a, int64_t b) { return (void)b, (int64_t)(of_integers); }                      \
  static float real_##name(float a, float b) { return (void)b, (of_reals); }

static int64_t quotient(int64_t a, int64_t b) { return b == -1 ? (int64_t) - (uint64_t)a : a / b; }
static int64_t rest(int64_t a, int64_t b) { return b == -1 ? 0 : a % b; }
static bool rounded_up(int64_t a, int64_t b) { return rest(a, b) && (a < 0) != (b < 0); }
static float real_rest(float rest, float b) { return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest; }

FUNCTIONS(sum, (uint64_t)a + (uint64_t)b, a + b)
FUNCTIONS(difference, (uint64_t)a - (uint64_t)b, a - b)
FUNCTIONS(product, ((uint64_t)a) * (uint64_t)b, (a)*b)
FUNCTIONS(quotient, quotient(a, b), a / b)
FUNCTIONS(floor, quotient(a, b) - rounded_up(a, b), (float)floor((double)a / b))
FUNCTIONS(modulus, rest(a, b) + (rounded_up(a, b) ? b : 0), real_rest(fmodf(a, b), b))
FUNCTIONS(least, min_of(a, b), a < b ? a : b)
FUNCTIONS(greatest, max_of(a, b), a > b ? a : b)
FUNCTIONS(squared, ((uint64_t)a - (uint64_t)b) * ((uint64_t)a - (uint64_t)b), (a - b) * (a - b))
FUNCTIONS(negative, -(uint64_t)a, -a)
FUNCTIONS(magnitude, a < 0 ? -(uint64_t)a : (uint64_t)a, fabsf(a))
FUNCTIONS(opposite, !a, a == 0)

static float real_leak(float x, float alpha) { return x >= 0 ? x : x * alpha; }

static const PlainFunction arithmetic[] = {
    {" ADD MEAN SUM ", integer_sum, real_sum, false},
    {" SUB ", integer_difference, real_difference, false},
    {" MUL REDUCE_PROD SQUARE ", integer_product, real_product, false},
    {" DIV ", integer_quotient, real_quotient, true},
    {" FLOOR_DIV ", integer_floor, real_floor, true},
    {" FLOOR_MOD ", integer_modulus, real_modulus, true},
    {" LOGICAL_AND MINIMUM REDUCE_ALL REDUCE_MIN ", integer_least, real_least, false},
    {" LOGICAL_OR MAXIMUM REDUCE_ANY REDUCE_MAX ", integer_greatest, real_greatest, false},
    {" SQUARED_DIFFERENCE ", integer_squared, real_squared, false},
    {" NEG ", integer_negative, real_negative, false},
    {" ABS ", integer_magnitude, real_magnitude, false},
    {" LOGICAL_NOT ", integer_opposite, real_opposite, false},
    {" POW ", NULL, powf, false},
    {" PRELU ", NULL, real_leak, false},
};

static const PlainFunction *find_plain(const char *name) {
  for (size_t i = 0; i < COUNT_OF(arithmetic); i++)
    if (schema_lists(arithmetic[i].names, name)) return &arithmetic[i];
  return NULL;
}

PlainKind plain_kind(const char *name) {
  if (schema_lists(" EQUAL GREATER GREATER_EQUAL LESS LESS_EQUAL NOT_EQUAL ", name)) return PLAIN_COMPARISON;
  if (schema_lists(" L2_NORMALIZATION LOG_SOFTMAX SOFTMAX ", name)) return PLAIN_ROWS;
  if (!find_plain(name)) return PLAIN_NONE;
  return string_starts_with(name, "REDUCE_") || schema_lists(" MEAN SUM ", name) ? PLAIN_REDUCTION : PLAIN_ARITHMETIC;
}

bool comparison_holds(const char *name, bool is_less, bool is_equal, bool is_greater) {
  if (string_equal(name, "NOT_EQUAL")) return !is_equal;
  return (is_less && string_starts_with(name, "LESS")) || (is_equal && string_ends_with(name, "EQUAL")) ||
         (is_greater && string_starts_with(name, "GREATER"));
}

static int64_t integer_at(const Quantized *x, size_t index) {
  const int64_t value = model_integer_at(x->type, x->data, index);
  return x->type == MODEL_BOOL ? value != 0 : value;
}

static void store_real(Evaluation *e, size_t index, float value) {
  static const float bounds[][2] = {[MODEL_ACTIVATION_NONE] = {-INFINITY, INFINITY},
                                    [MODEL_ACTIVATION_RELU] = {0, INFINITY},
                                    [MODEL_ACTIVATION_RELU_N1_TO_1] = {-1, 1},
                                    [MODEL_ACTIVATION_RELU6] = {0, 6}};
  const float *bound = bounds[evaluation_option(e, "fused_activation_function")];
  ((float *)e->outputs[0])[index] = value < bound[0] ? bound[0] : value > bound[1] ? bound[1] : settled_nan(value);
}

static void store_integer(Evaluation *e, size_t index, int64_t value) {
  static const ActivationRange bounds[] = {[MODEL_ACTIVATION_NONE] = {INT64_MIN, INT64_MAX},
                                           [MODEL_ACTIVATION_RELU] = {0, INT64_MAX},
                                           [MODEL_ACTIVATION_RELU_N1_TO_1] = {-1, 1},
                                           [MODEL_ACTIVATION_RELU6] = {0, 6}};
  store_clamped(e, index, evaluation_output(e, 0)->type == MODEL_INT32 ? (int32_t)value : value,
                bounds[evaluation_option(e, "fused_activation_function")]);
}

static bool compare(const char *name, const Quantized *a, size_t i, const Quantized *b, size_t k) {
  if (a->type == MODEL_FLOAT32)
    return comparison_holds(name, real_at(a, i) < real_at(b, k), real_at(a, i) == real_at(b, k),
                            real_at(b, k) < real_at(a, i));
  return comparison_holds(name, integer_at(a, i) < integer_at(b, k), integer_at(a, i) == integer_at(b, k),
                          integer_at(b, k) < integer_at(a, i));
}

bool evaluate_plain(Evaluation *e) {
  const ModelOperator *op = e->step->op;
  const Quantized a = quantized_input(e, 0), b = quantized_input(e, op->inputs.count - 1), y = quantized_output(e);
  const PlainFunction *plain = find_plain(op->name);
  if (plain && !plain->integer && a.type != MODEL_FLOAT32) return evaluation_problem(e, "its inputs are not float32");
  for (size_t index = 0; index < model_shape_elements(y.shape); index++) {
    const size_t i = broadcast_index(a.shape, y.shape, index), k = broadcast_index(b.shape, y.shape, index);
    if (!plain)
      store_integer(e, index, compare(op->name, &a, i, &b, k));
    else if (a.type == MODEL_FLOAT32)
      store_real(e, index, plain->real(real_at(&a, i), real_at(&b, k)));
    else if (plain->divides && !integer_at(&b, k))
      return evaluation_problem(e, "it divides by 0");
    else
      store_integer(e, index, plain->integer(integer_at(&a, i), integer_at(&b, k)));
  }
  return true;
}

// Floats are taken in the order in which they lie.
bool evaluate_plain_reduction(Evaluation *e) {
  const Quantized x = quantized_input(e, 0);
  const PlainFunction *plain = find_plain(e->step->op->name);
  ModelShape kept, across;
  split_reduced_axes(e, &kept, &across);
  const size_t count = model_shape_elements(across), divisor = string_equal(e->step->op->name, "MEAN") ? count : 1;
  for (size_t i = 0; i < model_shape_elements(kept); i++) {
    const size_t first = index_of(x.shape, coordinates_of(kept, i));
    float real = x.type == MODEL_FLOAT32 ? real_at(&x, first) : 0;
    int64_t integer = x.type == MODEL_FLOAT32 ? 0 : integer_at(&x, first);
    for (size_t k = 1; k < count; k++) {
      const size_t at = first + index_of(x.shape, coordinates_of(across, k));
      if (x.type == MODEL_FLOAT32)
        real = plain->real(real, real_at(&x, at));
      else
        integer = plain->integer(integer, integer_at(&x, at));
    }
    if (x.type == MODEL_FLOAT32)
      store_real(e, i, real / (float)divisor);
    else
      store_integer(e, i, integer / (int64_t)divisor);
  }
  return true;
}

static void normalize_row(const float *x, float *y, size_t length) {
  float sum = 0;
  for (size_t i = 0; i < length; i++) sum += x[i] * x[i];
  for (size_t i = 0; i < length; i++) y[i] = settled_nan(x[i] / real_greatest(sqrtf(sum), 1e-6F));
}

bool evaluate_plain_rows(Evaluation *e) {
  const ModelShape shape = step_shape(e->step, 0);
  if (!shape.rank) return evaluation_problem(e, "its input is a scalar");
  const size_t length = (size_t)shape.dims[shape.rank - 1];
  const ModelOption *beta = model_option(e->step->op, "beta");
  for (size_t first = 0; first < model_shape_elements(shape); first += length) {
    const float *x = (const float *)step_value(e->step, 0) + first;
    float *y = (float *)e->outputs[0] + first, greatest = x[0], sum = 0;
    if (string_equal(e->step->op->name, "L2_NORMALIZATION")) {
      normalize_row(x, y, length);
      continue;
    }
    for (size_t i = 1; i < length; i++) greatest = real_greatest(greatest, x[i]);
    for (size_t i = 0; i < length; i++) sum += y[i] = expf((x[i] - greatest) * (beta ? (float)beta->value : 1));
    for (size_t i = 0; i < length; i++) y[i] = settled_nan(beta ? y[i] / sum : x[i] - greatest - logf(sum));
  }
  return true;
}

// Toward zero, and no further than the type's ends.
static int64_t truncated(float real, ModelType type) {
  const int bits = 8 * (int)model_type_size(type) - (type != MODEL_UINT8);
  const int64_t most = (int64_t)(((uint64_t)1 << bits) - 1), least = type == MODEL_UINT8 ? 0 : -most - 1;
  return real <= (float)least ? least : real < ldexpf(1, bits) ? (int64_t)real : most;
}

// It heeds no scale.
bool evaluate_cast(Evaluation *e) {
  const Quantized x = quantized_input(e, 0), y = quantized_output(e);
  for (size_t i = 0; i < model_shape_elements(x.shape); i++) {
    const bool is_real = x.type == MODEL_FLOAT32;
    if (y.type == MODEL_FLOAT32)
      ((float *)e->outputs[0])[i] = is_real ? real_at(&x, i) : (float)integer_at(&x, i);
    else if (y.type == MODEL_BOOL)
      store_integer(e, i, is_real ? real_at(&x, i) != 0 : integer_at(&x, i) != 0);
    else
      store_integer(e, i, is_real ? truncated(real_at(&x, i), y.type) : integer_at(&x, i));
  }
  return true;
}

bool evaluate_range(Evaluation *e) {
  for (size_t i = 0; i < model_shape_elements(evaluation_output(e, 0)->shape); i++)
    store_integer(e, i, step_integer(e->step, 0, 0) + (int64_t)i * step_integer(e->step, 2, 0));
  return true;
}
