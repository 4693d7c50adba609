/* The end of a product of int16 that an int8 array has made byte by byte. The inputs are int32 digits in base 256, with
 * the greatest in a.
 *
 * A task goes through one channel at a time, with that channel's scale in registers. Most sums are small enough for a
 * few multiplications of 32 bits, and the others are finished in 64. */
#ifndef WEFT_OPERATORS_DIGITS_H
#define WEFT_OPERATORS_DIGITS_H

#include <weft/operators/int16_sums.h>

typedef weft_core_int16_sums_t weft_core_join_2_digits_t;
typedef weft_core_int16_sums_t weft_core_join_3_digits_t;

/* Three digits always round once. */
typedef enum { WEFT_CORE_TWO_ROUNDED_TWICE, WEFT_CORE_TWO_ROUNDED_ONCE, WEFT_CORE_THREE } weft_core_digits_t;

/* A small sum is less than 2^22 units of its greatest digit from 0, which leaves room to round it in 32 bits. */
enum { WEFT_CORE_SMALL_SUM = 1 << 22 };

/* A sum is small if its first two digits, in units of the first, plus `lift`, are below `limit`. */
typedef struct {
  uint32_t lift, limit, bias;
  weft_core_quick_scale_t scale;
} weft_core_joiner_t;

/* To round once, the multiplier is shifted so that the product's upper word has one bit after the point. That must lose
 * none of its 15 bits. A channel with any other scale, or with a huge bias, has no small sums. */
WEFT_CORE_PART weft_core_joiner_t weft_core_joiner(const weft_core_int16_channel_t *channel, weft_core_digits_t how) {
  const uint32_t low = (uint32_t)channel->bias_low, high = (uint32_t)channel->bias_high;
  const int32_t exponent = channel->exponent, right = (how == WEFT_CORE_THREE ? -9 : -1) - exponent;
  const bool takes_bias = how == WEFT_CORE_THREE ? !(low | high) : high + 32 < 64;
  const bool takes_scale = how == WEFT_CORE_TWO_ROUNDED_TWICE
                               ? exponent <= 0 && exponent >= WEFT_CORE_LEAST_QUICK_EXPONENT
                               : (uint32_t)right <= 17;
  weft_core_joiner_t joiner = {(high << 24 | low >> 8) + WEFT_CORE_SMALL_SUM, .bias = low};
  if (!takes_bias || !takes_scale) return joiner;
  joiner.limit = 2 * WEFT_CORE_SMALL_SUM;
  if (how == WEFT_CORE_TWO_ROUNDED_TWICE)
    joiner.scale = weft_core_quick_scale(channel->multiplier, exponent);
  else
    joiner.scale.doubled = 2 * (uint32_t)channel->multiplier >> right;
  return joiner;
}

/* Of three digits' sum, all but the lowest byte fits a word. That byte can only add a carry to the product. */
WEFT_CORE_PART int32_t weft_core_join_small(uint32_t upper, int32_t c, weft_core_joiner_t joiner,
                                            weft_core_digits_t how) {
  const int32_t sum = (int32_t)(upper + (how == WEFT_CORE_THREE ? (uint32_t)(c >> 8) : joiner.bias));
  if (how == WEFT_CORE_TWO_ROUNDED_TWICE) return weft_core_rescale_quickly(sum, joiner.scale);
  const uint32_t multiplier = joiner.scale.doubled;
  const uint32_t rest = how == WEFT_CORE_THREE ? (uint32_t)((uint64_t)((uint32_t)c << 24) * multiplier >> 32) : 0;
  const int32_t halves = (int32_t)((int64_t)sum * multiplier >> 32);
  return (halves + ((uint32_t)sum * multiplier + rest < rest) + 1) >> 1;
}

WEFT_CORE_TASK int32_t weft_core_join_large(int32_t a, int32_t b, int32_t c, const weft_core_int16_channel_t *channel,
                                            weft_core_digits_t how) {
  const int64_t upper = (int64_t)a * 256 + b;
  return weft_core_finish_int16(how == WEFT_CORE_THREE ? upper * 256 + c : upper, channel,
                                how != WEFT_CORE_TWO_ROUNDED_TWICE, INT16_MIN, INT16_MAX);
}

WEFT_CORE_PART void weft_core_join_digits(const weft_core_int16_sums_t *task, weft_core_digits_t how) {
  const weft_core_int16_sums_t own = *task;
  for (int32_t i = 0; i < own.length; i++) {
    const weft_core_joiner_t joiner = weft_core_joiner(&own.channels[i], how);
    const char *as = (const char *)own.a + 4 * i, *bs = (const char *)own.b + 4 * i;
    const char *cs = how == WEFT_CORE_THREE ? (const char *)own.c + 4 * i : NULL;
    char *to = (char *)&own.output[i];
    for (const char *const end = to + own.rows * own.output_stride; to != end;) {
      const int32_t b = *(const int32_t *)bs, a = *(const int32_t *)as,
                    c = how == WEFT_CORE_THREE ? *(const int32_t *)cs : 0;
      int16_t *const place = (int16_t *)to;
      as += own.a_stride, bs += own.b_stride, to += own.output_stride;
      if (how == WEFT_CORE_THREE) cs += own.c_stride;
      const int32_t value = __builtin_expect((uint32_t)(b >> 8) + joiner.lift + (uint32_t)a < joiner.limit, 1)
                                ? weft_core_join_small(((uint32_t)a << 8) + (uint32_t)b, c, joiner, how)
                                : weft_core_join_large(a, b, c, &own.channels[i], how);
      *place = (int16_t)weft_core_limit_wide(value, own.minimum, own.maximum);
    }
  }
}

WEFT_CORE_TASK void weft_core_join_2_digits(const weft_core_join_2_digits_t *task) {
  if (task->rounds_once)
    weft_core_join_digits(task, WEFT_CORE_TWO_ROUNDED_ONCE);
  else
    weft_core_join_digits(task, WEFT_CORE_TWO_ROUNDED_TWICE);
}

WEFT_CORE_TASK void weft_core_join_3_digits(const weft_core_join_3_digits_t *task) {
  weft_core_join_digits(task, WEFT_CORE_THREE);
}

#endif
