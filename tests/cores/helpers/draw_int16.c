// Draws layers of int16, and works out their results in 128 bits, straight from the definitions.
#include "compiler/layers/scale.h"
#include "tests/cores/helpers/layers.h"

#include <string.h>

__extension__ typedef __int128 Wide;

typedef struct {
  Arena *arena;
  Random *random;
  DrawnLayer *sample;
  Shape shape;
  bool is_wild; // its numbers and scales may be any, and not only those that the converter gives
} Int16Draw;

static int64_t between(const Int16Draw *draw, int64_t low, int64_t high) {
  return random_between(draw->random, low, high);
}

static bool sometimes(const Int16Draw *draw, unsigned percent) {
  return draw->is_wild && random_chance(draw->random, percent);
}

// At most 2^bits in size, and often at an end of that range.
static int64_t draw_number(const Int16Draw *draw, int bits) {
  const int64_t most = (INT64_C(1) << bits) - 1;
  return sometimes(draw, 20) ? (sometimes(draw, 50) ? most : -most - 1) : between(draw, -most - 1, most);
}

static void *add_tensor(const Int16Draw *draw, TensorIds *list, ElementType type, Shape shape) {
  void *data = arena_alloc(draw->arena, (size_t)shape_elements(shape), (size_t)element_bytes(type));
  const bool is_input = list == &draw->sample->layer.inputs;
  if (!is_input) draw->sample->expected[list->count] = data;
  *ARENA_PUSH(draw->arena, list->items, list->count) = network_add_tensor(
      draw->arena, &draw->sample->network, (Tensor){.type = type, .shape = shape, .data = is_input ? data : NULL});
  return data;
}

static const int64_t *add_input(const Int16Draw *draw, ElementType type, Shape shape, int bits) {
  char *data = add_tensor(draw, &draw->sample->layer.inputs, type, shape);
  int64_t *numbers = ARENA_ARRAY(draw->arena, int64_t, (size_t)shape_elements(shape));
  for (int64_t i = 0; i < shape_elements(shape); i++) {
    numbers[i] = draw_number(draw, bits);
    memcpy(data + i * element_bytes(type), &numbers[i], (size_t)element_bytes(type));
  }
  return numbers;
}

static void *add_output(const Int16Draw *draw, ElementType type) {
  return add_tensor(draw, &draw->sample->layer.outputs, type, draw->shape);
}

// Multipliers with few bits make ties.
static Scale draw_scale(const Int16Draw *draw, int exponent, int most_exponent) {
  const int64_t multiplier = sometimes(draw, 30)   ? between(draw, 2, 3) << 29
                             : sometimes(draw, 10) ? INT32_MAX
                                                   : between(draw, 1 << 30, INT32_MAX);
  const int64_t drawn = sometimes(draw, 20) ? between(draw, MIN_EXPONENT, most_exponent) : exponent;
  return (Scale){(int32_t)multiplier, (int32_t)clamped(drawn, MIN_EXPONENT, most_exponent)};
}

// For values of that many bits.
static Scale *draw_finish(const Int16Draw *draw, int64_t count, int bits, int most_exponent) {
  Scale *scales = ARENA_ARRAY(draw->arena, Scale, (size_t)count);
  for (int64_t i = 0; i < count; i++) scales[i] = draw_scale(draw, 15 - bits - (int)between(draw, 0, 1), most_exponent);
  Finish *finish = &draw->sample->layer.finish;
  *finish = (Finish){scales, (size_t)count, .minimum = INT16_MIN, .maximum = INT16_MAX};
  if (sometimes(draw, 25))
    finish->minimum = (int)between(draw, -9000, 0), finish->maximum = (int)between(draw, 0, 9000);
  return scales;
}

static Wide rounded_twice(Wide x, Scale scale) {
  const int left = scale.exponent > 0 ? scale.exponent : 0, right = left - scale.exponent;
  const Wide high = (x * ((Wide)1 << left) * scale.multiplier + (1 << 30)) >> 31, unit = (Wide)1 << right;
  return (high + (high < 0 ? -unit : unit) / 2) / unit;
}

static Wide rounded_once(Wide x, Scale scale) {
  return (x * scale.multiplier + ((Wide)1 << (30 - scale.exponent))) >> (31 - scale.exponent);
}

static int16_t limited(const Int16Draw *draw, Wide x) {
  const Finish *finish = &draw->sample->layer.finish;
  return (int16_t)(x < finish->minimum ? finish->minimum : x > finish->maximum ? finish->maximum : x);
}

static Wide value_of(const Layer *layer, Wide a, Wide b) {
  const Wide a_term = rounded_twice(a * (1 << 15), layer->a_scale),
             b_term = rounded_twice(b * (1 << 15), layer->b_scale);
  switch (layer->operation) {
  case OPERATION_ADD:
    return a_term + b_term;
  case OPERATION_SUBTRACT:
    return a_term - b_term;
  case OPERATION_MULTIPLY:
    return a * b;
  case OPERATION_MINIMUM:
    return a < b ? a : b;
  default:
    return a > b ? a : b;
  }
}

static void draw_elementwise(const Int16Draw *draw) {
  Layer *layer = &draw->sample->layer;
  const bool sums = layer->operation == OPERATION_ADD || layer->operation == OPERATION_SUBTRACT;
  const int lowering = sometimes(draw, 30) ? (int)between(draw, 0, 17) : 0;
  const Scale whole = {1 << 30, -lowering}, other = draw_scale(draw, -1 - lowering, 0);
  const bool is_a_whole = random_chance(draw->random, 50);
  layer->a_scale = is_a_whole ? whole : other, layer->b_scale = is_a_whole ? other : whole;
  if (sometimes(draw, 20)) layer->a_scale = draw_scale(draw, -1, 0), layer->b_scale = draw_scale(draw, -1, 0);
  const int bits = sums ? 30 - lowering : layer->operation == OPERATION_MULTIPLY ? 30 : 14;
  const Scale scale = *draw_finish(draw, 1, bits, MAX_EXPONENT);
  const int64_t *a = add_input(draw, ELEMENT_INT16, draw->shape, 15), length = shape_last(draw->shape);
  const bool broadcasts = layer->operation != OPERATION_RESCALE && sometimes(draw, 30);
  const int64_t *b = layer->operation == OPERATION_RESCALE
                         ? a
                         : add_input(draw, ELEMENT_INT16, broadcasts ? (Shape){4, {1, 1, 1, length}} : draw->shape, 15);
  int16_t *y = add_output(draw, ELEMENT_INT16);
  for (int64_t i = 0; i < shape_elements(draw->shape); i++)
    y[i] = limited(draw, rounded_twice(value_of(layer, a[i], b[broadcasts ? i % length : i]), scale));
}

static void draw_split(const Int16Draw *draw) {
  const int64_t *x = add_input(draw, ELEMENT_INT16, draw->shape, 15);
  int8_t *high = add_output(draw, ELEMENT_INT8), *low = add_output(draw, ELEMENT_INT8);
  for (int64_t i = 0; i < shape_elements(draw->shape); i++) {
    high[i] = (int8_t)((x[i] + 32768) / 256 - 128);
    low[i] = (int8_t)((x[i] + 32768) % 256 - 128);
  }
}

// The sums' size ranges over the point where a task takes 64 bits.
static void draw_join(const Int16Draw *draw) {
  const int digits = (int)between(draw, 2, 3), bits = draw->is_wild ? (int)between(draw, 4, 31) : 19;
  const bool rounds_once = digits == 3 || random_chance(draw->random, 60);
  const int64_t *numbers[3], length = shape_last(draw->shape);
  for (int i = 0; i < digits; i++)
    numbers[i] = add_input(draw, ELEMENT_INT32, draw->shape, i && sometimes(draw, 20) ? 31 : bits);
  const int bias_bits = sometimes(draw, 15) ? (int)between(draw, 0, rounds_once ? 44 : 31) : 20;
  const bool has_biases = digits == 2 || sometimes(draw, 20);
  const int64_t *biases = add_input(draw, rounds_once ? ELEMENT_INT64 : ELEMENT_INT32, (Shape){1, {length}}, bias_bits);
  if (!has_biases) memset((void *)draw->sample->network.tensors[digits].data, 0, (size_t)length * sizeof *biases);
  Scale *scales = draw_finish(draw, length, bits + 8 * (digits - 1), MOST_SHORT_EXPONENT);
  for (int64_t i = 0; rounds_once && i < length; i++) scales[i].multiplier &= ~0xffff;
  int16_t *y = add_output(draw, ELEMENT_INT16);
  for (int64_t i = 0; i < shape_elements(draw->shape); i++) {
    Wide sum = 0;
    for (int digit = 0; digit < digits; digit++) sum = 256 * sum + numbers[digit][i];
    y[i] = limited(draw, (rounds_once ? rounded_once : rounded_twice)(sum + (has_biases ? biases[i % length] : 0),
                                                                      scales[i % length]));
  }
}

DrawnLayer *draw_int16_sample(Arena *arena, Random *random, LayerKind kind, KernelOperation operation, int size) {
  DrawnLayer *sample = ARENA_NEW(arena, DrawnLayer);
  sample->layer = (Layer){.kind = kind, .operation = operation};
  const int64_t rows = random_between(random, size, 9 * size), length = random_between(random, size, 20 * size);
  const Int16Draw draw = {arena, random, sample, {4, {1, 1, rows, length}}, size == 1};
  (kind == LAYER_ELEMENTWISE ? draw_elementwise : kind == LAYER_SPLIT_BYTES ? draw_split : draw_join)(&draw);
  return sample;
}
