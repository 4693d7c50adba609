/* The forms in which the compiler leaves constants for the cores' tasks. Both sides include this file. */
#ifndef WEFT_OPERATORS_CONSTANTS_H
#define WEFT_OPERATORS_CONSTANTS_H

#include <stdint.h>

/* A part of a task. Arguments that are constants choose among its loops at compile time. */
#define WEFT_CORE_PART static inline __attribute__((always_inline))

/* The stack that a core gets in the scratchpad if its own is in main memory: enough for the deepest task. */
enum { WEFT_NEAR_STACK_BYTES = 1024 };

/* A multiplier and an exponent, worked out so that applying them takes few instructions. */
typedef struct {
  uint32_t doubled;    /* twice the multiplier, which puts the rounded product in the upper word */
  uint8_t left, right; /* shifts before and after the product; the first only for a factor of 1 or more */
  uint16_t rounds;     /* 1 if one more shift to the right follows, which rounds */
} weft_core_scale_t;

enum {
  /* A factor of 256 takes every value but 0 to an end of int8, so no greater one is kept. */
  WEFT_CORE_MOST_LEFT = 9,
  /* A factor of 1 or more takes a value of this size there too. */
  WEFT_CORE_SATURATING = 1024,
};

WEFT_CORE_PART weft_core_scale_t weft_core_scale(int32_t multiplier, int32_t exponent) {
  uint32_t doubled = 2 * (uint32_t)multiplier;
  if (__builtin_expect(exponent < 0, 1)) return (weft_core_scale_t){doubled, 0, (uint8_t)(-exponent - 1), 1};
  for (; exponent && !(doubled >> 31); exponent--) doubled *= 2;
  return (weft_core_scale_t){doubled, (uint8_t)(exponent < WEFT_CORE_MOST_LEFT ? exponent : WEFT_CORE_MOST_LEFT), 0, 0};
}

/* value * doubled / 2^32, with ties going up. */
WEFT_CORE_PART int32_t weft_core_product(int32_t value, uint32_t doubled) {
  const uint32_t lower = (uint32_t)value * doubled;
  const int32_t upper = (int32_t)((int64_t)value * doubled >> 32);
  return (int32_t)(lower >> 31) + upper;
}

/* TFLite's two roundings, of a value that has had its left shift. Taking 1 off a negative product makes the second
 * one's ties go away from zero. */
WEFT_CORE_PART int32_t weft_core_round_twice(int32_t shifted, weft_core_scale_t scale) {
  const int32_t product = weft_core_product(shifted, scale.doubled);
  const int32_t lowered = product - (int32_t)((uint32_t)product >> 31 & scale.rounds);
  return ((lowered >> scale.right) + scale.rounds) >> scale.rounds;
}

/* For a value of at most 22 bits, which no left shift takes out of int32. */
WEFT_CORE_PART int32_t weft_core_rescale_short(int32_t value, weft_core_scale_t scale) {
  return weft_core_round_twice((int32_t)((uint32_t)value << scale.left), scale);
}

/* For any value. The result is exact up to 256 each way, and otherwise beyond that on the right side. Few scales shift
 * left, and for the others the test costs what the shift would. */
WEFT_CORE_PART int32_t weft_core_rescale(int32_t value, weft_core_scale_t scale) {
  if (__builtin_expect(scale.left, 0)) {
    if (__builtin_expect((uint32_t)value + WEFT_CORE_SATURATING >= 2 * WEFT_CORE_SATURATING, 0))
      value = (value >> 31) ^ WEFT_CORE_SATURATING;
    value = (int32_t)((uint32_t)value << scale.left);
  }
  return weft_core_round_twice(value, scale);
}

/* What a step of weft_core_steps does. */
typedef enum {
  WEFT_CORE_STEP_NONE,
  WEFT_CORE_STEP_ADD,
  WEFT_CORE_STEP_SUBTRACT,
  WEFT_CORE_STEP_MULTIPLY,
  WEFT_CORE_STEP_SQUARED_DIFFERENCE,
  WEFT_CORE_STEP_MINIMUM,
  WEFT_CORE_STEP_MAXIMUM,
  WEFT_CORE_STEP_PRELU,
  WEFT_CORE_STEP_ROW_SUM,
  WEFT_CORE_STEP_ROW_MAXIMUM,
} weft_core_step_operation_t;

/* What finishes one channel. The bias and the sums may wrap, as long as their total is within int32. */
typedef struct {
  uint32_t bias;
  weft_core_scale_t scale;
} weft_core_channel_t;

enum {
  /* Channels that a task keeps in registers at once. */
  WEFT_CORE_BLOCK = 8,
  /* A convolution adds this to each product in a block, so that it is not negative and two of them fit 16 bits. */
  WEFT_CORE_LIFT = 127 * 128,
  /* The sums of a matrix product that a task keeps in registers. */
  WEFT_CORE_TILE_ROWS = 2,
  WEFT_CORE_TILE_COLUMNS = 4,
  /* The exponentials of a shorter row of a softmax add up within int32. */
  WEFT_CORE_LONG_ROW = 4096,
};

/* How many channels of a convolution are in blocks. The last block may be partly empty, but if it would be half empty
 * its channels are quicker one by one. */
WEFT_CORE_PART int32_t weft_core_blocked_channels(int32_t channels) {
  const int32_t rest = channels % WEFT_CORE_BLOCK;
  return rest > WEFT_CORE_BLOCK / 2 ? channels : channels - rest;
}

/* One row or column of a resized image lies between two of the input's, `weight` / 1024 of the way. */
typedef struct {
  int32_t first, second, weight;
} weft_core_source_t;

/* The same for uint8, whose weights are floats. `fraction` is the weight in units of 2^-22. */
typedef struct {
  int32_t first, second, fraction;
  float weight;
} weft_core_real_source_t;

/* An LSTM's logistic or tanh of an int16, by that one's size: an int16 for every 2^WEFT_CORE_CURVE_SHIFT sizes, and
 * then a byte for each size, to add to it. */
enum { WEFT_CORE_CURVE_SHIFT = 4 };

/* Where the bytes begin, in a curve that ends with that size. */
WEFT_CORE_PART int32_t weft_core_curve_rises(int32_t last) { return 2 * ((last >> WEFT_CORE_CURVE_SHIFT) + 1); }

/* S(x) in seven instructions: the upper word of (x << left) * multiplier, plus `half`, less `bias` if x is negative,
 * >> right. It needs room for that left shift. `exponent` serves where there is none. */
typedef struct {
  int32_t multiplier, left, half, bias, right, exponent;
} weft_core_gate_scale_t;

WEFT_CORE_PART weft_core_gate_scale_t weft_core_gate_scale(int32_t multiplier, int32_t exponent) {
  if (exponent >= 0) return (weft_core_gate_scale_t){multiplier, exponent + 2, 1, 0, 1, exponent};
  if (exponent < -29) return (weft_core_gate_scale_t){multiplier, 32, 0, 0, 0, exponent};
  return (weft_core_gate_scale_t){multiplier, 2, 1 + (1 << -exponent), 2, 1 - exponent, exponent};
}

/* A scale with the parts of its second rounding worked out. The value has had the scale's left shift, and is at most
 * 3 * 2^29 in size. A product below `negative` has 1 taken off, so that its ties go away from zero. */
typedef struct {
  uint32_t doubled;
  int32_t half, negative, right;
} weft_core_quick_scale_t;

enum { WEFT_CORE_LEAST_QUICK_EXPONENT = -29 };

WEFT_CORE_PART weft_core_quick_scale_t weft_core_quick_scale(int32_t multiplier, int32_t exponent) {
  const uint32_t doubled = 2 * (uint32_t)multiplier;
  if (exponent >= 0) return (weft_core_quick_scale_t){doubled, 0, INT32_MIN, 0};
  return (weft_core_quick_scale_t){doubled, 1 << (-exponent - 1), 0, -exponent};
}

WEFT_CORE_PART int32_t weft_core_rescale_quickly(int32_t shifted, weft_core_quick_scale_t scale) {
  const int32_t product = weft_core_product(shifted, scale.doubled);
  return (product + scale.half - (product < scale.negative)) >> scale.right;
}

/* What finishes one channel of int16. */
typedef struct {
  int32_t bias_low, bias_high;
  int32_t multiplier, exponent;
} weft_core_int16_channel_t;

/* What an elementwise task on int16 does to its inputs, and then to their value. */
typedef struct {
  weft_core_scale_t a, b, scale;
  int32_t multiplier, exponent; /* that scale again, for a positive exponent */
  int32_t minimum, maximum;
} weft_core_int16_terms_t;

/* The same for the usual scales. The finish takes the value times `factor`, which is its left shift; a product has no
 * room for one. In a sum, a's term is exactly a multiple of a, so the finish takes a * factor + b_factor * (b's term).
 */
typedef struct {
  int32_t factor, b_factor;
  weft_core_quick_scale_t b, scale;
  int32_t minimum, maximum;
} weft_core_quick_terms_t;

/* A piece of a curve, with WEFT_CORE_CURVE_POINT bits after the point. */
typedef struct {
  int32_t start, slope;
} weft_core_segment_t;

enum {
  WEFT_CORE_SEGMENT_BITS = 8,
  WEFT_CORE_CURVE_POINT = 10,
  /* A function's values at every 128th int16. */
  WEFT_CORE_KNOTS = 513,
};

/* How a detector reads its bytes, each taken as unsigned. */
typedef struct {
  double offsets[2][256];    /* of a box's center from its anchor's, in sizes of the anchor: down, and across */
  double half_sizes[2][256]; /* likewise */
  float scores[256];         /* they grow with the byte as an int8 */
} weft_core_decoder_t;

/* For each element of a row, its gain with 17 bits after the point, and its offset plus a half with 7. */
typedef struct {
  uint32_t epsilon[2]; /* the low word first */
  int32_t channels[][2];
} weft_core_standardizer_t;

/* How to find round(|x| / scale) from the bits of the float |x|, up to 255. Its mantissa times `reciprocal`, shifted
 * right by `shift` less its exponent, is an n that is right or 1 short. */
typedef struct {
  uint32_t reciprocal, shift;
  uint32_t thresholds[256]; /* the bits of the least float that gives more than n */
} weft_core_quantizer_t;

/* The results of a softmax over a row of two, indexed by 256 plus the other element, less this one. */
enum { WEFT_CORE_PAIR_SHARES = 512 };

#endif
