/* Tasks on numbers that have no scale, element by element or along rows. Integers wrap around, and floats are computed
 * in software. A task's name is its operation and the type of its first input; a cast's and a rescale's have both
 * types. */
#ifndef WEFT_OPERATORS_PLAIN_H
#define WEFT_OPERATORS_PLAIN_H

#include <weft/operators/task.h>

/* Four loops of at least 1, with loop 0 innermost. An input's stride may be 0. A task reads only the inputs it has. */
typedef struct {
  int32_t count0, count1, count2, count3;
  void *output;
  int32_t stride0, stride1, stride2, stride3;
  const void *a;
  int32_t a_stride0, a_stride1, a_stride2, a_stride3;
  const void *b;
  int32_t b_stride0, b_stride1, b_stride2, b_stride3;
  const void *c;
  int32_t c_stride0, c_stride1, c_stride2, c_stride3;
  const void *table;            /* of a lookup */
  int32_t multiplier, exponent; /* of a rescale */
  int32_t layer;                /* for weft_failed_layer */
} weft_core_plain_t;

typedef void weft_core_plain_row_t(const weft_core_plain_t *task, char *to, const char *a, const char *b,
                                   const char *c);

WEFT_CORE_TASK void weft_core_plain_rows(const weft_core_plain_t *task, weft_core_plain_row_t *row, int inputs) {
  for (int32_t i = 0; i < task->count3; i++)
    for (int32_t j = 0; j < task->count2; j++) {
      char *to = (char *)task->output + i * task->stride3 + j * task->stride2;
      const char *a = (const char *)task->a + i * task->a_stride3 + j * task->a_stride2;
      const char *b = inputs > 1 ? (const char *)task->b + i * task->b_stride3 + j * task->b_stride2 : a;
      const char *c = inputs > 2 ? (const char *)task->c + i * task->c_stride3 + j * task->c_stride2 : a;
      for (int32_t rows = task->count1; rows; rows--) {
        row(task, to, a, b, c);
        to += task->stride1, a += task->a_stride1;
        if (inputs > 1) b += task->b_stride1;
        if (inputs > 2) c += task->c_stride1;
      }
    }
}

/* Defines a task whose `result` is an expression in a, b and c. The last two have the type B. */
#define WEFT_CORE_PLAIN(name, Out, inputs, A, B, result)                                                               \
  typedef weft_core_plain_t weft_core_##name##_t;                                                                      \
  WEFT_CORE_TASK void weft_core_row_##name(const weft_core_plain_t *task, char *to, const char *as, const char *bs,    \
                                           const char *cs) {                                                           \
    const int32_t step = task->stride0, a_step = task->a_stride0;                                                      \
    const int32_t b_step = (inputs) > 1 ? task->b_stride0 : 0, c_step = (inputs) > 2 ? task->c_stride0 : 0;            \
    __attribute__((unused)) const void *const table = task->table;                                                     \
    for (const char *const end = to + task->count0 * step; to != end; to += step) {                                    \
      __attribute__((unused)) const A a = *(const A *)as;                                                              \
      __attribute__((unused)) const B b = (inputs) > 1 ? *(const B *)bs : 0, c = (inputs) > 2 ? *(const B *)cs : 0;    \
      as += a_step, bs += b_step, cs += c_step;                                                                        \
      *(Out *)to = (Out)(result);                                                                                      \
    }                                                                                                                  \
  }                                                                                                                    \
  WEFT_CORE_TASK void weft_core_##name(const weft_core_plain_t *task) {                                                \
    weft_core_plain_rows(task, weft_core_row_##name, inputs);                                                          \
  }

/* Rows of `length` elements, each of which gives one. */
typedef struct {
  const void *input;
  void *output;
  int32_t rows, length, input_stride, output_stride;
} weft_core_fold_t;

/* `next` is the row's value so far, `a`, with the element `b`. The `result` may also use the `index` at which that
 * value last changed. */
#define WEFT_CORE_FOLD(name, Out, T, next, result)                                                                     \
  typedef weft_core_fold_t weft_core_##name##_t;                                                                       \
  WEFT_CORE_TASK void weft_core_##name(const weft_core_fold_t *task) {                                                 \
    for (int32_t i = 0; i < task->rows; i++) {                                                                         \
      const T *const row = (const T *)((const char *)task->input + i * task->input_stride);                            \
      T a = row[0];                                                                                                    \
      __attribute__((unused)) int32_t index = 0;                                                                       \
      for (int32_t k = 1, length = task->length; k < length; k++) {                                                    \
        const T b = row[k];                                                                                            \
        a = (T)(next);                                                                                                 \
      }                                                                                                                \
      *(Out *)((char *)task->output + i * task->output_stride) = (result);                                             \
    }                                                                                                                  \
  }

/* ---- Any type. U is T, or for integers its unsigned form, and `settle` is applied to each result. */

#define WEFT_CORE_OF_ANY_TYPE(type, T, U, settle)                                                                      \
  WEFT_CORE_PLAIN(add_##type, T, 2, T, T, settle((U)a + (U)b))                                                         \
  WEFT_CORE_PLAIN(subtract_##type, T, 2, T, T, settle((U)a - (U)b))                                                    \
  WEFT_CORE_PLAIN(multiply_##type, T, 2, T, T, settle(((U)a) * (U)b))                                                  \
  WEFT_CORE_PLAIN(minimum_##type, T, 2, T, T, settle(a < b ? a : b))                                                   \
  WEFT_CORE_PLAIN(maximum_##type, T, 2, T, T, settle(a > b ? a : b))                                                   \
  WEFT_CORE_PLAIN(negate_##type, T, 1, T, T, settle(-(U)a))                                                            \
  WEFT_CORE_PLAIN(less_##type, uint8_t, 2, T, T, a < b)                                                                \
  WEFT_CORE_PLAIN(less_equal_##type, uint8_t, 2, T, T, a <= b)                                                         \
  WEFT_CORE_PLAIN(equal_##type, uint8_t, 2, T, T, a == b)                                                              \
  WEFT_CORE_PLAIN(not_equal_##type, uint8_t, 2, T, T, a != b)                                                          \
  WEFT_CORE_FOLD(fold_add_##type, T, T, (U)a + (U)b, settle(a))                                                        \
  WEFT_CORE_FOLD(fold_multiply_##type, T, T, ((U)a) * (U)b, settle(a))                                                 \
  WEFT_CORE_FOLD(fold_minimum_##type, T, T, a < b ? a : b, settle(a))                                                  \
  WEFT_CORE_FOLD(fold_maximum_##type, T, T, a > b ? a : b, settle(a))                                                  \
  WEFT_CORE_FOLD(fold_arg_min_##type, int32_t, T, b < a ? (index = k, b) : a, index)                                   \
  WEFT_CORE_FOLD(fold_arg_max_##type, int32_t, T, b > a ? (index = k, b) : a, index)

/* ---- Integers. The least one over -1 wraps, and a divisor of 0 is a failure. */

#define WEFT_CORE_DIVIDED(by_minus_one, result)                                                                        \
  (b == -1 ? (by_minus_one) : b ? (result) : (weft_failed_layer = task->layer, 0))
#define WEFT_CORE_OF_INTEGERS(type, T, U)                                                                              \
  WEFT_CORE_OF_ANY_TYPE(type, T, U, (T))                                                                               \
  WEFT_CORE_PLAIN(abs_##type, T, 1, T, T, a < 0 ? -(U)a : (U)a)                                                        \
  WEFT_CORE_PLAIN(divide_##type, T, 2, T, T, WEFT_CORE_DIVIDED((T)(-(U)a), a / b))                                     \
  WEFT_CORE_PLAIN(floor_divide_##type, T, 2, T, T, WEFT_CORE_DIVIDED((T)(-(U)a), a / b - ((a ^ b) < 0 && a % b)))      \
  WEFT_CORE_PLAIN(floor_mod_##type, T, 2, T, T, WEFT_CORE_DIVIDED(0, a % b + ((a ^ b) < 0 && a % b ? b : 0)))          \
  WEFT_CORE_PLAIN(cast_##type##_float32, float, 1, T, T, a)                                                            \
  WEFT_CORE_PLAIN(cast_float32_##type, T, 1, float, T,                                                                 \
                  a <= (float)(T) ~((U)-1 >> 1)   ? (T) ~((U)-1 >> 1)                                                  \
                  : a < -(float)(T) ~((U)-1 >> 1) ? (T)a                                                               \
                                                  : (T)((U)-1 >> 1))

WEFT_CORE_OF_INTEGERS(int32, int32_t, uint32_t)
WEFT_CORE_OF_INTEGERS(int64, int64_t, uint64_t)
WEFT_CORE_PLAIN(rescale_int32_int16, int16_t, 1, int32_t, int32_t,
                weft_core_limit_wide(weft_core_rescale_fully(a, task->multiplier, task->exponent), INT16_MIN,
                                     INT16_MAX))
WEFT_CORE_PLAIN(rescale_int32_int32, int32_t, 1, int32_t, int32_t,
                weft_core_rescale_fully(a, task->multiplier, task->exponent))
WEFT_CORE_PLAIN(cast_int16_int32, int32_t, 1, int16_t, int16_t, a)
WEFT_CORE_PLAIN(cast_int32_int8, int8_t, 1, int32_t, int32_t, a)
WEFT_CORE_PLAIN(cast_int32_uint8, uint8_t, 1, int32_t, int32_t, a)
WEFT_CORE_PLAIN(cast_int32_int16, int16_t, 1, int32_t, int32_t, a)
WEFT_CORE_PLAIN(cast_int32_int64, int64_t, 1, int32_t, int32_t, a)
WEFT_CORE_PLAIN(cast_int64_int32, int32_t, 1, int64_t, int64_t, a)

/* ---- Floats */

/* What is not a number gets the bits that it has on x86, where TensorFlow makes the expected values. */
WEFT_CORE_PART float weft_core_settle(float x) {
  union {
    float real;
    uint32_t bits;
  } value = {x};
  if ((value.bits & INT32_MAX) > 0x7f800000) value.bits = 0xffc00000;
  return value.real;
}

WEFT_CORE_PART float weft_core_floor_mod(float a, float b) {
  const float rest = __builtin_fmodf(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

#define WEFT_CORE_OF_FLOATS(name, inputs, result)                                                                      \
  WEFT_CORE_PLAIN(name##_float32, float, inputs, float, float, weft_core_settle(result))

WEFT_CORE_OF_ANY_TYPE(float32, float, float, weft_core_settle)
WEFT_CORE_OF_FLOATS(divide, 2, a / b)
WEFT_CORE_OF_FLOATS(floor_divide, 2, (float)__builtin_floor((double)a / b))
WEFT_CORE_OF_FLOATS(floor_mod, 2, weft_core_floor_mod(a, b))
WEFT_CORE_OF_FLOATS(power, 2, __builtin_powf(a, b))
WEFT_CORE_OF_FLOATS(abs, 1, __builtin_fabsf(a))
WEFT_CORE_OF_FLOATS(floor, 1, __builtin_floorf(a))
WEFT_CORE_OF_FLOATS(ceil, 1, __builtin_ceilf(a))
WEFT_CORE_OF_FLOATS(round, 1, __builtin_rintf(a))
WEFT_CORE_OF_FLOATS(sqrt, 1, __builtin_sqrtf(a))
WEFT_CORE_OF_FLOATS(exp, 1, __builtin_expf(a))
WEFT_CORE_OF_FLOATS(log, 1, __builtin_logf(a))
WEFT_CORE_OF_FLOATS(sin, 1, __builtin_sinf(a))
WEFT_CORE_OF_FLOATS(cos, 1, __builtin_cosf(a))
WEFT_CORE_OF_FLOATS(tanh, 1, __builtin_tanhf(a))
WEFT_CORE_OF_FLOATS(elu, 1, a < 0 ? __builtin_expm1f(a) : a)
WEFT_CORE_OF_FLOATS(erfc, 1, __builtin_erfcf(a))
WEFT_CORE_OF_FLOATS(precise_power, 2, (float)__builtin_pow(a, b))
WEFT_CORE_OF_FLOATS(precise_exp, 1, (float)__builtin_exp(a))
WEFT_CORE_OF_FLOATS(precise_log, 1, (float)__builtin_log(a))
WEFT_CORE_OF_FLOATS(precise_sin, 1, (float)__builtin_sin(a))
WEFT_CORE_OF_FLOATS(precise_cos, 1, (float)__builtin_cos(a))
WEFT_CORE_OF_FLOATS(precise_tanh, 1, (float)__builtin_tanh(a))
WEFT_CORE_OF_FLOATS(precise_erfc, 1, (float)__builtin_erfc(a))

/* ---- Bytes that are only chosen or looked up, by their size in bits */

WEFT_CORE_PLAIN(minimum_bool, uint8_t, 2, uint8_t, uint8_t, (a != 0) & (b != 0))
WEFT_CORE_PLAIN(maximum_bool, uint8_t, 2, uint8_t, uint8_t, (a | b) != 0)
WEFT_CORE_PLAIN(select_8, uint8_t, 3, uint8_t, uint8_t, a ? b : c)
WEFT_CORE_PLAIN(select_16, uint16_t, 3, uint8_t, uint16_t, a ? b : c)
WEFT_CORE_PLAIN(select_32, uint32_t, 3, uint8_t, uint32_t, a ? b : c)
WEFT_CORE_PLAIN(select_64, uint64_t, 3, uint8_t, uint64_t, a ? b : c)
WEFT_CORE_PLAIN(look_up_16, uint16_t, 1, uint16_t, uint16_t, ((const uint16_t *)table)[a])
WEFT_CORE_PLAIN(look_up_32, uint32_t, 1, uint8_t, uint8_t, ((const uint32_t *)table)[a])
WEFT_CORE_PLAIN(look_up_pair, uint8_t, 2, uint8_t, uint8_t, ((const uint8_t *)table)[a << 8 | b])

#endif
