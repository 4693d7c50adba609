/* Tasks on int16 that work element by element, or row by row. */
#ifndef WEFT_OPERATORS_INT16_H
#define WEFT_OPERATORS_INT16_H

#include <weft/operators/plain.h>

/* ---- Tasks whose `table` is a weft_core_int16_terms_t */

WEFT_CORE_PART int32_t weft_core_finish_term(int32_t value, const weft_core_int16_terms_t *terms) {
  value = __builtin_expect(terms->exponent > 0, 0) ? weft_core_rescale_fully(value, terms->multiplier, terms->exponent)
                                                   : weft_core_round_twice(value, terms->scale);
  return weft_core_limit_wide(value, terms->minimum, terms->maximum);
}

#define WEFT_CORE_TERM(x) weft_core_round_twice((x) * (1 << 15), ((const weft_core_int16_terms_t *)table)->x)
#define WEFT_CORE_OF_INT16(name, inputs, value)                                                                        \
  WEFT_CORE_PLAIN(int16_##name, int16_t, inputs, int16_t, int16_t, weft_core_finish_term(value, table))

WEFT_CORE_OF_INT16(add, 2, WEFT_CORE_TERM(a) + WEFT_CORE_TERM(b))
WEFT_CORE_OF_INT16(subtract, 2, WEFT_CORE_TERM(a) - WEFT_CORE_TERM(b))
WEFT_CORE_OF_INT16(multiply, 2, (a) * (b))
WEFT_CORE_OF_INT16(minimum, 2, weft_core_least(a, b))
WEFT_CORE_OF_INT16(maximum, 2, weft_core_greatest(a, b))
WEFT_CORE_OF_INT16(rescale, 1, a)

/* ---- Tasks whose `table` is a weft_core_quick_terms_t */

#define WEFT_CORE_QUICK(member) ((const weft_core_quick_terms_t *)table)->member
#define WEFT_CORE_QUICKLY(name, inputs, value)                                                                         \
  WEFT_CORE_PLAIN(int16_quick_##name, int16_t, inputs, int16_t, int16_t,                                               \
                  weft_core_limit_wide(weft_core_rescale_quickly(value, WEFT_CORE_QUICK(scale)),                       \
                                       WEFT_CORE_QUICK(minimum), WEFT_CORE_QUICK(maximum)))

WEFT_CORE_QUICKLY(add, 2,
                  WEFT_CORE_QUICK(b_factor) * weft_core_rescale_quickly((b) * (1 << 15), WEFT_CORE_QUICK(b)) +
                      WEFT_CORE_QUICK(factor) * a)
WEFT_CORE_QUICKLY(multiply, 2, (a) * (b))
WEFT_CORE_QUICKLY(minimum, 2, WEFT_CORE_QUICK(factor) * weft_core_least(a, b))
WEFT_CORE_QUICKLY(maximum, 2, WEFT_CORE_QUICK(factor) * weft_core_greatest(a, b))
WEFT_CORE_QUICKLY(rescale, 1, WEFT_CORE_QUICK(factor) * a)

/* ---- From float32 */

/* round(x / scale), with ties away from zero. `table` is the terms for the clamp, and `multiplier` has the bits of the
 * scale. What is not a number goes to the end that its sign gives. */
WEFT_CORE_PART int32_t weft_core_quantized(const weft_core_plain_t *task, uint32_t x) {
  const weft_core_int16_terms_t *const terms = task->table;
  union {
    uint32_t bits;
    float real;
  } value = {x & INT32_MAX}, scale = {(uint32_t)task->multiplier};
  value.real /= scale.real;
  const int32_t exponent = (int32_t)(value.bits >> 23) - 127;
  const uint32_t mantissa = (value.bits & 0x7fffff) | 0x800000;
  const int32_t size = exponent < -1 ? 0 : exponent > 15 ? 1 << 16 : (int32_t)((mantissa >> (22 - exponent)) + 1) >> 1;
  return weft_core_limit_wide(x >> 31 ? -size : size, terms->minimum, terms->maximum);
}

WEFT_CORE_PLAIN(int16_quantize, int16_t, 1, uint32_t, uint32_t, weft_core_quantized(task, a))

/* ---- Tasks on rows */

typedef struct {
  const int16_t *input;
  void *output, *low;
  int32_t rows, length, input_stride, output_stride, low_stride;
  const void *table;
  int32_t multiplier, exponent, minimum, maximum;
  int32_t segments; /* in each half of a curve's table */
} weft_core_int16_rows_t;

/* `output` gets the high bytes, and `low` the low ones less 128. */
typedef weft_core_int16_rows_t weft_core_split_bytes_t;
/* The table has the weft_core_segment_t for inputs that are not negative, and then those for the others. */
typedef weft_core_int16_rows_t weft_core_curve_of_int16_t;
/* The table has the knots of exp from -10 to 0, and then those of 1 / x from 1 to 2. */
typedef weft_core_int16_rows_t weft_core_int16_softmax_t;

#define WEFT_CORE_ROW(task, member, row) ((void *)((char *)(task)->member + (row) * (task)->member##_stride))

WEFT_CORE_PART void weft_core_split_run(const int16_t *from, int8_t *high, int8_t *low, int count) {
  int32_t x[WEFT_CORE_BLOCK];
  WEFT_CORE_UNROLLED for (int i = 0; i < count; i++) x[i] = from[i];
  WEFT_CORE_UNROLLED for (int i = 0; i < count; i++) high[i] = (int8_t)(x[i] >> 8), low[i] = (int8_t)(x[i] ^ 0x80);
}

WEFT_CORE_TASK void weft_core_split_bytes(const weft_core_split_bytes_t *task) {
  const weft_core_split_bytes_t own = *task;
  for (int32_t row = 0; row < own.rows; row++) {
    const int16_t *from = WEFT_CORE_ROW(&own, input, row), *const end = from + own.length;
    int8_t *high = WEFT_CORE_ROW(&own, output, row), *low = WEFT_CORE_ROW(&own, low, row);
    for (const int16_t *const blocks = from + (own.length & -WEFT_CORE_BLOCK); from != blocks;
         from += WEFT_CORE_BLOCK, high += WEFT_CORE_BLOCK, low += WEFT_CORE_BLOCK)
      weft_core_split_run(from, high, low, WEFT_CORE_BLOCK);
    while (from != end) weft_core_split_run(from++, high++, low++, 1);
  }
}

WEFT_CORE_TASK void weft_core_curve_of_int16(const weft_core_curve_of_int16_t *task) {
  const weft_core_segment_t *const table = task->table;
  const int32_t multiplier = task->multiplier, shift = 31 - task->exponent, half = 1 << (shift - 1);
  const int32_t count = task->segments, minimum = task->minimum, maximum = task->maximum;
  for (int32_t row = 0; row < task->rows; row++) {
    const int16_t *from = WEFT_CORE_ROW(task, input, row);
    int16_t *to = WEFT_CORE_ROW(task, output, row);
    for (const int16_t *const end = from + task->length; from != end;) {
      const int32_t u = (*from++ * multiplier + half) >> shift, sign = u >> 31, size = (u ^ sign) - sign;
      const weft_core_segment_t segment =
          table[(count & sign) + weft_core_least(size >> WEFT_CORE_SEGMENT_BITS, count - 1)];
      const uint32_t value = (uint32_t)segment.start + (uint32_t)segment.slope * (uint8_t)size;
      *to++ = (int16_t)weft_core_limit_wide((int32_t)value >> WEFT_CORE_CURVE_POINT, minimum, maximum);
    }
  }
}

/* `place` is an int16 less the least one. */
WEFT_CORE_PART int32_t weft_core_between_knots(const int16_t *knots, int32_t place) {
  knots += place >> 7;
  return knots[0] + (((knots[1] - knots[0]) * (place & 127) + 64) >> 7);
}

/* Leaves a row's exponentials, and returns their sum. */
WEFT_CORE_PART int32_t weft_core_int16_exponentials(const weft_core_int16_softmax_t *task, const int16_t *from,
                                                    int16_t *to, int32_t greatest, bool is_quick) {
  const int16_t *const knots = task->table, *const end = from + task->length;
  const int32_t multiplier = task->multiplier, exponent = task->exponent;
  const int32_t gain = is_quick ? 1 << weft_core_greatest(exponent, 0) : 1;
  const weft_core_quick_scale_t scale = weft_core_quick_scale(multiplier, is_quick ? exponent : 0);
  int32_t sum = 0;
  _Pragma("GCC unroll 2") while (from != end) {
    const int32_t lack = (*from++ - greatest) * gain;
    const int32_t below =
        is_quick ? weft_core_rescale_quickly(lack, scale) : weft_core_rescale_fully(lack, multiplier, exponent);
    const int32_t share = weft_core_between_knots(knots, weft_core_greatest(below + UINT16_MAX, 0));
    *to++ = (int16_t)share, sum += share;
  }
  return sum;
}

/* The output's row holds the exponentials until their sum is known. */
WEFT_CORE_TASK void weft_core_int16_softmax(const weft_core_int16_softmax_t *task) {
  const int16_t *const knots = task->table;
  const int32_t length = task->length, minimum = task->minimum, maximum = task->maximum;
  const bool is_quick = task->exponent >= WEFT_CORE_LEAST_QUICK_EXPONENT && task->exponent <= 14;
  for (int32_t row = 0; row < task->rows; row++) {
    const int16_t *const from = WEFT_CORE_ROW(task, input, row);
    int16_t *const to = WEFT_CORE_ROW(task, output, row);
    int32_t greatest = INT16_MIN;
    _Pragma("GCC unroll 4") for (int32_t i = 0; i < length; i++) greatest = weft_core_greatest(greatest, from[i]);
    const int32_t sum = is_quick ? weft_core_int16_exponentials(task, from, to, greatest, true)
                                 : weft_core_int16_exponentials(task, from, to, greatest, false);
    const int32_t zeros = __builtin_clz((uint32_t)sum), shift = 31 - zeros, half = 1 << (shift - 1);
    const int32_t fraction = (int32_t)((((uint32_t)sum << (zeros - 1)) + (1 << 13)) >> 14) - (1 << 16);
    const int32_t inverse = weft_core_between_knots(knots + WEFT_CORE_KNOTS, weft_core_least(fraction, UINT16_MAX));
    _Pragma("GCC unroll 4") for (int32_t i = 0; i < length; i++) to[i] =
        (int16_t)weft_core_limit_wide((to[i] * inverse + half) >> shift, minimum, maximum);
  }
}

#endif
