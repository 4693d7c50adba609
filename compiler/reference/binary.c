// Functions of two tensors, element by element, with broadcasting.
#include "compiler/reference/functions.h"
#include "compiler/reference/kernel.h"
#include "compiler/tflite/int16_tables.h"

typedef struct {
  Quantized a, b, y;
  FixedRatio a_ratio, b_ratio, y_ratio;
  int headroom; // bits that the inputs gain before they are brought to one scale
} Pair;

// Takes and gives values less their zero points.
typedef int64_t Combine(const Pair *pair, int64_t a, int64_t b);

static Pair open_pair(const Evaluation *e) {
  return (Pair){.a = quantized_input(e, 0), .b = quantized_input(e, 1), .y = quantized_output(e)};
}

static bool combine_all(Evaluation *e, Pair pair, Combine *combine) {
  ActivationRange bounds = activation_bounds(e);
  for (size_t i = 0; i < model_shape_elements(pair.y.shape); i++) {
    int64_t a = centered(&pair.a, broadcast_index(pair.a.shape, pair.y.shape, i));
    int64_t b = centered(&pair.b, broadcast_index(pair.b.shape, pair.y.shape, i));
    store_clamped(e, i, combine(&pair, a, b) + pair.y.zero_point, bounds);
  }
  return true;
}

// For a result of the given degree in the inputs, once both have twice the larger scale.
static Pair open_aligned(const Evaluation *e, int headroom, int degree) {
  Pair pair = open_pair(e);
  double common = 2.0 * fmaxf(pair.a.scale, pair.b.scale);
  pair.headroom = headroom;
  pair.a_ratio = fixed_ratio(pair.a.scale / common);
  pair.b_ratio = fixed_ratio(pair.b.scale / common);
  pair.y_ratio = fixed_ratio((degree == 2 ? common * common : common) / ldexp(pair.y.scale, degree * headroom));
  return pair;
}

static int64_t aligned_sum(const Pair *pair, int64_t a, int64_t b, int sign) {
  return fixed_scale(a * (1 << pair->headroom), pair->a_ratio) +
         sign * fixed_scale(b * (1 << pair->headroom), pair->b_ratio);
}

static int64_t add(const Pair *pair, int64_t a, int64_t b) {
  return fixed_scale(aligned_sum(pair, a, b, 1), pair->y_ratio);
}

static int64_t subtract(const Pair *pair, int64_t a, int64_t b) {
  return fixed_scale(aligned_sum(pair, a, b, -1), pair->y_ratio);
}

static int64_t square_difference(const Pair *pair, int64_t a, int64_t b) {
  int64_t difference = aligned_sum(pair, a, b, -1);
  return fixed_scale(difference * difference, pair->y_ratio);
}

static int64_t multiply(const Pair *pair, int64_t a, int64_t b) { return fixed_scale(a * b, pair->y_ratio); }

static int64_t leak(const Pair *pair, int64_t x, int64_t alpha) {
  return x >= 0 ? fixed_scale(x, pair->a_ratio) : multiply(pair, x, alpha);
}

// TensorFlow Lite compares the raw values, whatever their scales.
static int64_t lesser(const Pair *pair, int64_t a, int64_t b) {
  return min_of(a + pair->a.zero_point, b + pair->b.zero_point) - pair->y.zero_point;
}

static int64_t greater(const Pair *pair, int64_t a, int64_t b) {
  return max_of(a + pair->a.zero_point, b + pair->b.zero_point) - pair->y.zero_point;
}

// These ratios are rounded to float32 at each step.
static Pair open_product(const Evaluation *e) {
  Pair pair = open_pair(e);
  pair.a_ratio = float32_ratio(pair.a.scale, 1, pair.y.scale);
  pair.y_ratio = float32_ratio(pair.a.scale, pair.b.scale, pair.y.scale);
  return pair;
}

static int64_t shifted_to_output(const Pair *pair, const Quantized *x, int64_t value) {
  return fixed_shift_down(value, (int)fixed_clamp(scale_log2(pair->y.scale) - scale_log2(x->scale), 0, 31));
}

static int64_t add_shifted(const Pair *pair, int64_t a, int64_t b) {
  return shifted_to_output(pair, &pair->a, a) + shifted_to_output(pair, &pair->b, b);
}

static int64_t subtract_shifted(const Pair *pair, int64_t a, int64_t b) { return add_shifted(pair, a, -b); }

static bool add_all(Evaluation *e, Combine *general, Combine *by_shifts) {
  const Pair pair = open_aligned(e, quantized_output(e).type == MODEL_INT16 ? 15 : 20, 1);
  const bool shifts = adds_by_shifts(e->step->model, e->step->op) &&
                      scale_log2(fmaxf(pair.a.scale, pair.b.scale)) <= scale_log2(pair.y.scale);
  return combine_all(e, pair, shifts ? by_shifts : general);
}

bool evaluate_add(Evaluation *e) { return add_all(e, add, add_shifted); }

bool evaluate_sub(Evaluation *e) { return add_all(e, subtract, subtract_shifted); }

bool evaluate_squared_difference(Evaluation *e) {
  return combine_all(e, open_aligned(e, quantized_output(e).type == MODEL_INT16 ? 0 : 7, 2), square_difference);
}

bool evaluate_mul(Evaluation *e) { return combine_all(e, open_product(e), multiply); }

bool evaluate_prelu(Evaluation *e) { return combine_all(e, open_product(e), leak); }

bool evaluate_minimum(Evaluation *e) { return combine_all(e, open_pair(e), lesser); }

bool evaluate_maximum(Evaluation *e) { return combine_all(e, open_pair(e), greater); }

// By the divisor's reciprocal. TensorFlow Lite has no result for a divisor of 0, which here gives the end of the range.
static int64_t divide(const Pair *pair, int64_t a, int64_t b) {
  if (!b) return a * (UINT8_MAX + 1);
  if (b < 0) a = -a, b = -b;
  const int bits = fixed_bit_length(b), headroom = 31 - (a < 0 ? fixed_bit_length(-a - 1) : fixed_bit_length(a));
  const int64_t quotient =
      fixed_multiply(a * ((int64_t)1 << headroom), fixed_reciprocal(b * ((int64_t)1 << (31 - bits))));
  const int exponent = pair->y_ratio.exponent - (bits - 1) - headroom;
  return fixed_scale(quotient, (FixedRatio){pair->y_ratio.fraction, (int)max_of(exponent, -62)});
}

bool evaluate_div(Evaluation *e) {
  Pair pair = open_pair(e);
  pair.y_ratio = fixed_ratio(in_float32(pair.a.scale / in_float32((double)pair.b.scale * pair.y.scale)));
  return combine_all(e, pair, divide);
}

// TensorFlow Lite compares the reals after rounding them to 1/256.
bool evaluate_comparison(Evaluation *e) {
  const Pair pair = open_pair(e);
  for (size_t i = 0; i < model_shape_elements(pair.y.shape); i++) {
    const int64_t a =
        fixed_scale(256 * centered(&pair.a, broadcast_index(pair.a.shape, pair.y.shape, i)), fixed_ratio(pair.a.scale));
    const int64_t b =
        fixed_scale(256 * centered(&pair.b, broadcast_index(pair.b.shape, pair.y.shape, i)), fixed_ratio(pair.b.scale));
    ((uint8_t *)e->outputs[0])[i] = comparison_holds(e->step->op->name, a < b, a == b, b < a);
  }
  return true;
}
