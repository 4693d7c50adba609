/* Tasks that sum int16: products and pools. */
#ifndef WEFT_OPERATORS_INT16_SUMS_H
#define WEFT_OPERATORS_INT16_SUMS_H

#include <weft/operators/window.h>

/* Sums that round twice have 32 bits in TFLite. Where they have more, this gives the true value. */
WEFT_CORE_TASK int32_t weft_core_round_long_twice(int64_t sum, int32_t multiplier, int32_t exponent) {
  if (sum == (int32_t)sum) return weft_core_rescale_fully((int32_t)sum, multiplier, exponent);
  const int32_t left = weft_core_greatest(exponent, 0), right = left - exponent;
  const int64_t lower = (int64_t)(uint16_t)sum * multiplier + ((1 << 30) >> left);
  const int64_t halves = (sum >> 16) * multiplier + (lower >> 16);
  const int64_t high = left > 15 ? (multiplier ? sum : 0) : halves >> (15 - left);
  const int64_t result = right ? (((high - (high < 0)) >> (right - 1)) + 1) >> 1 : high;
  return result == (int32_t)result ? (int32_t)result : result < 0 ? INT32_MIN : INT32_MAX;
}

WEFT_CORE_PART int16_t weft_core_finish_int16(int64_t sum, const weft_core_int16_channel_t *channel, bool rounds_once,
                                              int32_t minimum, int32_t maximum) {
  sum += (int64_t)((uint64_t)channel->bias_high << 32 | (uint32_t)channel->bias_low);
  if (!rounds_once)
    return (int16_t)weft_core_limit_wide(weft_core_round_long_twice(sum, channel->multiplier, channel->exponent),
                                         minimum, maximum);
  const int64_t halves = sum * ((uint32_t)channel->multiplier >> 16) >> (14 - channel->exponent);
  if (__builtin_expect(halves != (int32_t)halves, 0)) return (int16_t)(halves < 0 ? minimum : maximum);
  return (int16_t)weft_core_limit_wide(((int32_t)halves >> 1) + ((int32_t)halves & 1), minimum, maximum);
}

/* ---- Windows */

/* The constants are a weft_core_int16_channel_t for each channel, and then their int8 weights, [channel][tap][input
 * channel]. Channel c reads the `input_channels` from (c +
 * skipped_channels) / depth_multiplier on. */
typedef weft_core_window_t weft_core_int16_conv_t;
typedef weft_core_window_t weft_core_int16_max_pool_t;
typedef weft_core_window_t weft_core_int16_average_pool_t;
typedef weft_core_window_t weft_core_int16_mean_t;

/* 256 products fit int32. */
WEFT_CORE_PART int64_t weft_core_dot_int16(const int16_t *x, const int8_t *weights, int32_t count) {
  int64_t total = 0;
  for (; count > 0; count -= 256) {
    int32_t sum = 0;
    _Pragma("GCC unroll 4") for (const int16_t *const end = x + weft_core_least(count, 256); x != end;) sum +=
        *x++ * *weights++;
    total += sum;
  }
  return total;
}

WEFT_CORE_TASK int64_t weft_core_int16_window(const weft_core_window_t *task, int32_t top, int32_t left,
                                              const int8_t *channel, const int8_t *weights) {
  const int32_t depth = task->input_channels;
  int64_t sum = 0;
  for (int32_t i = 0, y = top; i < task->window_height; i++, y += task->dilation_y)
    for (int32_t j = 0, x = left; j < task->window_width; j++, x += task->dilation_x, weights += depth)
      if ((uint32_t)y < (uint32_t)task->input_height && (uint32_t)x < (uint32_t)task->input_width)
        sum += weft_core_dot_int16(
            (const int16_t *)(channel + y * task->input_row_stride + x * task->input_pixel_stride), weights, depth);
  return sum;
}

WEFT_CORE_TASK void weft_core_int16_conv(const weft_core_int16_conv_t *task) {
  const weft_core_int16_channel_t *const channels = task->constants;
  const int32_t terms = task->window_height * task->window_width * task->input_channels;
  for (int32_t c = 0; c < task->channels; c++) {
    const int8_t *const weights = (const int8_t *)(channels + task->channels) + c * terms;
    const int8_t *const input = task->input + (c + task->skipped_channels) / task->depth_multiplier * 2;
    for (int32_t y = 0; y < task->height; y++)
      for (int32_t x = 0; x < task->width; x++) {
        const int64_t sum = weft_core_int16_window(task, y * task->stride_y - task->pad_top,
                                                   x * task->stride_x - task->pad_left, input, weights);
        int16_t *const pixel = (int16_t *)((char *)task->output + y * task->row_stride + x * task->pixel_stride);
        pixel[c] = weft_core_finish_int16(sum, &channels[c], task->rounds_once, task->minimum, task->maximum);
      }
  }
}

typedef enum { WEFT_CORE_GREATEST, WEFT_CORE_QUOTIENT, WEFT_CORE_SCALED_SUM } weft_core_int16_pooling_t;

WEFT_CORE_PART int32_t weft_core_pool_int16(const weft_core_window_t *task, const int8_t *corner, int32_t rows,
                                            int32_t columns, weft_core_int16_pooling_t how) {
  const int32_t step = task->input_pixel_stride, taps = rows * columns;
  int32_t value = how == WEFT_CORE_GREATEST ? INT16_MIN : 0;
  for (; rows; rows--, corner += task->input_row_stride) {
    const int8_t *tap = corner;
    _Pragma("GCC unroll 4") for (int32_t rest = columns; rest; rest--, tap += step) value =
        how == WEFT_CORE_GREATEST ? weft_core_greatest(value, *(const int16_t *)tap) : value + *(const int16_t *)tap;
  }
  if (how == WEFT_CORE_GREATEST) return value;
  if (how == WEFT_CORE_SCALED_SUM) return weft_core_rescale_fully(value, task->multiplier, task->exponent);
  const int32_t size =
      (int32_t)(((value < 0 ? -(uint32_t)value : (uint32_t)value) + (uint32_t)taps / 2) / (uint32_t)taps);
  return value < 0 ? -size : size;
}

WEFT_CORE_PART void weft_core_pool_all_int16(const weft_core_window_t *task, weft_core_int16_pooling_t how) {
  for (int32_t y = 0; y < task->height; y++)
    for (int32_t x = 0; x < task->width; x++) {
      const int32_t above = y * task->stride_y - task->pad_top, top = weft_core_greatest(above, 0);
      const int32_t before = x * task->stride_x - task->pad_left, left = weft_core_greatest(before, 0);
      const int32_t rows = weft_core_least(above + task->window_height, task->input_height) - top;
      const int32_t columns = weft_core_least(before + task->window_width, task->input_width) - left;
      const int8_t *const corner = task->input + top * task->input_row_stride + left * task->input_pixel_stride;
      int16_t *const pixel = (int16_t *)((char *)task->output + y * task->row_stride + x * task->pixel_stride);
      for (int32_t c = 0; c < task->channels; c++)
        pixel[c] = (int16_t)weft_core_limit_wide(weft_core_pool_int16(task, corner + 2 * c, rows, columns, how),
                                                 task->minimum, task->maximum);
    }
}

WEFT_CORE_TASK void weft_core_int16_max_pool(const weft_core_int16_max_pool_t *task) {
  weft_core_pool_all_int16(task, WEFT_CORE_GREATEST);
}

WEFT_CORE_TASK void weft_core_int16_average_pool(const weft_core_int16_average_pool_t *task) {
  weft_core_pool_all_int16(task, WEFT_CORE_QUOTIENT);
}

WEFT_CORE_TASK void weft_core_int16_mean(const weft_core_int16_mean_t *task) {
  weft_core_pool_all_int16(task, WEFT_CORE_SCALED_SUM);
}

/* ---- Rows */

/* Row r of the output has `length` elements, and comes from row r of each input unless the task says otherwise. */
typedef struct {
  const void *a, *b, *c;
  int16_t *output;
  int32_t rows, length, a_stride, b_stride, c_stride, output_stride;
  const weft_core_int16_channel_t *channels;
  int32_t rounds_once, minimum, maximum;
  int32_t depth;
} weft_core_int16_sums_t;

/* Element i is the product of a's row and row i of b, each of `depth` int16. All have the first of the channels. */
typedef weft_core_int16_sums_t weft_core_int16_matmul_t;

WEFT_CORE_TASK void weft_core_int16_matmul(const weft_core_int16_matmul_t *task) {
  for (int32_t row = 0; row < task->rows; row++)
    for (int32_t i = 0; i < task->length; i++) {
      const int16_t *a = (const int16_t *)((const char *)task->a + row * task->a_stride);
      const int16_t *b = (const int16_t *)((const char *)task->b + i * task->b_stride);
      int64_t sum = 0;
      for (const int16_t *const end = a + task->depth; a != end;) sum += *a++ * *b++;
      ((int16_t *)((char *)task->output + row * task->output_stride))[i] =
          weft_core_finish_int16(sum, task->channels, true, task->minimum, task->maximum);
    }
}

#endif
