#include "compiler/reference/layers.h"

#include "compiler/layers/numbers.h"
#include "compiler/reference/functions.h"
#include "compiler/reference/reference.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const Layer *layer;
  Shape x, y; // of the first input and of the output
  const Network *network;
  const void *const *tensors;
  void *output;
} Running;

// Computes one element of the output.
typedef int64_t Element(const Running *r, int64_t index);

static const void *input(const Running *r, size_t position) { return r->tensors[r->layer->inputs.items[position]]; }
static const int8_t *bytes_of(const Running *r, size_t position) { return input(r, position); }
static const int32_t *words_of(const Running *r, size_t position) { return input(r, position); }

static int64_t times(int64_t value, Scale scale) {
  return fixed_scale(value, (FixedRatio){scale.multiplier, scale.exponent});
}

static int64_t limited(const Running *r, int64_t value) {
  const Finish *finish = &r->layer->finish;
  const int64_t result = fixed_clamp(value + finish->zero_point, finish->minimum, finish->maximum);
  return finish->table ? finish->table[result - INT8_MIN] : result;
}

// Sums that go out as int32 have no scale.
static int64_t finished(const Running *r, int64_t value, int64_t channel) {
  const Finish *finish = &r->layer->finish;
  if (layer_output(r->network, r->layer)->type == ELEMENT_INT32) return value;
  return limited(r, times(value, finish->scales[channel % finish->scale_count]));
}

// The offset of the input's pixel under one tap of the window for an output pixel, or -1 on the padding.
static int64_t pixel_under(const Running *r, int64_t pixel, int64_t tap) {
  if (r->y.rank != 4) return pixel * shape_last(r->x);
  const Window *w = &r->layer->window;
  const int64_t height = r->y.sizes[1], width = r->y.sizes[2];
  const int64_t row = pixel / width % height * w->stride_y + tap / w->width * w->dilation_y - w->pad_top;
  const int64_t column = pixel % width * w->stride_x + tap % w->width * w->dilation_x - w->pad_left;
  if (row < 0 || row >= r->x.sizes[1] || column < 0 || column >= r->x.sizes[2]) return -1;
  return ((pixel / width / height * r->x.sizes[1] + row) * r->x.sizes[2] + column) * r->x.sizes[3];
}

static int64_t dot(const int8_t *a, int a_zero_point, const int8_t *b, int b_zero_point, int64_t count) {
  int64_t sum = 0;
  for (int64_t i = 0; i < count; i++) sum += (a[i] - a_zero_point) * (b[i] - b_zero_point);
  return sum;
}

static int64_t convolve(const Running *r, int64_t index) {
  const int64_t inputs = shape_last(r->x), outputs = shape_last(r->y), channel = index % outputs;
  const int64_t taps = window_taps(r->layer->window);
  int64_t sum = words_of(r, 2)[channel];
  for (int64_t tap = 0; tap < taps; tap++) {
    const int64_t at = pixel_under(r, index / outputs, tap);
    if (at < 0) continue;
    const int8_t *x = bytes_of(r, 0) + at, *weights = bytes_of(r, 1);
    sum += r->layer->kind == LAYER_CONV ? dot(x, r->layer->a_zero_point, weights + (channel * taps + tap) * inputs,
                                              r->layer->b_zero_point, inputs)
                                        : dot(x + channel / (outputs / inputs), r->layer->a_zero_point,
                                              weights + tap * outputs + channel, r->layer->b_zero_point, 1);
  }
  return finished(r, sum, channel);
}

static int64_t multiply(const Running *r, int64_t index) {
  const int64_t depth = shape_last(r->x), columns = shape_last(r->y), row = index / columns;
  const int64_t column = row / r->y.sizes[r->y.rank - 2] * columns + index % columns;
  const Layer *layer = r->layer;
  return finished(r,
                  dot(bytes_of(r, 0) + row * depth, layer->a_zero_point, bytes_of(r, 1) + column * depth,
                      layer->b_zero_point, depth),
                  0);
}

static int64_t pool(const Running *r, int64_t index) {
  const int64_t channels = shape_last(r->y);
  int64_t sum = 0, count = 0, greatest = INT8_MIN;
  for (int64_t tap = 0; tap < window_taps(r->layer->window); tap++) {
    const int64_t at = pixel_under(r, index / channels, tap);
    if (at < 0) continue;
    const int8_t x = bytes_of(r, 0)[at + index % channels];
    sum += x, count++, greatest = max_of(greatest, x);
  }
  if (r->layer->operation == OPERATION_MEAN) return finished(r, sum - count * r->layer->a_zero_point, 0);
  const int64_t result = r->layer->operation == OPERATION_MAX_POOL ? greatest : llround((double)sum / (double)count);
  return fixed_clamp(result, r->layer->finish.minimum, r->layer->finish.maximum);
}

static int64_t add_pixels(const Running *r, int64_t index) {
  const int64_t channels = shape_last(r->x), pixels = r->x.sizes[1] * r->x.sizes[2];
  int64_t sum = 0;
  for (int64_t i = 0; i < pixels; i++)
    sum += words_of(r, 0)[(index / channels * pixels + i) * channels + index % channels];
  return finished(r, llround((double)sum / r->layer->divisor), 0);
}

static int64_t requantize(const Running *r, int64_t index) {
  const int64_t channel = index % shape_last(r->x);
  return finished(r, (int64_t)words_of(r, 0)[index] + words_of(r, 1)[channel], channel);
}

// The element of an input that is broadcast to that of the output.
static int64_t broadcast_offset(const Running *r, size_t position, int64_t index) {
  const Shape shape = layer_input(r->network, r->layer, position)->shape;
  int64_t offset = 0;
  for (int64_t axis = shape.rank - 1, stride = 1; axis >= 0; stride *= shape.sizes[axis], index /= r->y.sizes[axis--])
    offset += index % r->y.sizes[axis] % shape.sizes[axis] * stride;
  return offset;
}

static int64_t combine(const Running *r, int64_t index) {
  const Layer *layer = r->layer;
  const int64_t a = bytes_of(r, 0)[broadcast_offset(r, 0, index)] - layer->a_zero_point;
  if (layer->operation == OPERATION_RESCALE) return finished(r, a, 0);
  const int64_t b = bytes_of(r, 1)[broadcast_offset(r, 1, index)] - layer->b_zero_point;
  if (layer->operation == OPERATION_MULTIPLY) return finished(r, a * b, 0);
  if (layer->operation == OPERATION_MINIMUM) return finished(r, min_of(a, b), 0);
  if (layer->operation == OPERATION_MAXIMUM) return finished(r, max_of(a, b), 0);
  const bool squares = layer->operation == OPERATION_SQUARED_DIFFERENCE;
  const int64_t unit = 1 << (squares ? 7 : 20), left = times(a * unit, layer->a_scale),
                right = times(b * unit, layer->b_scale);
  return finished(r,
                  layer->operation == OPERATION_ADD ? left + right
                  : squares                         ? (left - right) * (left - right)
                                                    : left - right,
                  0);
}

static int64_t look_up(const Running *r, int64_t index) {
  return r->layer->finish.table[bytes_of(r, 0)[index] - INT8_MIN];
}

static int64_t prelu(const Running *r, int64_t index) {
  const int64_t x = bytes_of(r, 0)[index] - r->layer->a_zero_point;
  const int64_t slope = bytes_of(r, 1)[index % shape_last(r->x)] - r->layer->b_zero_point;
  return limited(r, x >= 0 ? times(x, r->layer->a_scale) : times(x * slope, r->layer->b_scale));
}

// What is not a number goes to the end of the range on the side of its sign.
static int64_t quantize(const Running *r, int64_t index) {
  const float x = ((const float *)input(r, 0))[index];
  return limited(r, fixed_round(isnan(x) ? copysignf(INFINITY, x) : x / r->layer->real_scale));
}

static int64_t bits_of(float real) {
  int32_t bits;
  memcpy(&bits, &real, sizeof bits);
  return bits;
}

// Of a first input that may be uint8.
static int byte_at(const Running *r, int64_t index) {
  const int8_t byte = bytes_of(r, 0)[index];
  return layer_input(r->network, r->layer, 0)->type == ELEMENT_UINT8 ? (uint8_t)byte : byte;
}

static int64_t dequantize(const Running *r, int64_t index) {
  return bits_of(r->layer->real_scale * (float)(byte_at(r, index) - r->layer->a_zero_point));
}

static int64_t find_extreme(const Running *r, int64_t index) {
  const int64_t first = index * shape_last(r->x), sign = r->layer->operation == OPERATION_MINIMUM ? -1 : 1;
  int64_t best = 0;
  for (int64_t i = 1; i < shape_last(r->x); i++)
    if (sign * byte_at(r, first + i) > sign * byte_at(r, first + best)) best = i;
  return best;
}

enum { BLEND_BITS = 10, BLEND_ONE = 1 << BLEND_BITS };

// Where an output lies along an axis of the input.
static int64_t blend_place(const Running *r, int axis, int64_t index) {
  const Resize resize = r->layer->resize;
  const int64_t ends = resize.align_corners && r->y.sizes[axis] > 1, half = resize.half_pixel_centers;
  const int64_t from = r->x.sizes[axis] - ends, to = r->y.sizes[axis] - ends, step = (from * BLEND_ONE + to / 2) / to;
  int64_t place = index * step + half * (step / 2 - BLEND_ONE / 2);
  if (resize.rounds_each_place)
    place =
        llround(BLEND_ONE * ((double)index + 0.5 * (double)half) * (double)from / (double)to) - half * BLEND_ONE / 2;
  if (!resize.bilinear) {
    const float source = ((float)index + 0.5F * (float)half) * ((float)from / (float)to);
    place = BLEND_ONE * (resize.align_corners ? llroundf(source) : (int64_t)source);
  }
  return fixed_clamp(place, 0, BLEND_ONE * (r->x.sizes[axis] - 1));
}

static int64_t blend(const Running *r, int64_t index) {
  const int64_t channels = r->y.sizes[3], pixel = index / channels, line = pixel / r->y.sizes[2];
  const int64_t down = blend_place(r, 1, line % r->y.sizes[1]), across = blend_place(r, 2, pixel % r->y.sizes[2]);
  int64_t sum = 0;
  for (int64_t row = down / BLEND_ONE; row <= ceil_div(down, BLEND_ONE); row++)
    for (int64_t column = across / BLEND_ONE; column <= ceil_div(across, BLEND_ONE); column++) {
      const int64_t at = ((line / r->y.sizes[1] * r->x.sizes[1] + row) * r->x.sizes[2] + column) * channels;
      sum += bytes_of(r, 0)[at + index % channels] * (BLEND_ONE - llabs(row * BLEND_ONE - down)) *
             (BLEND_ONE - llabs(column * BLEND_ONE - across));
    }
  return fixed_shift_down(sum, 2 * BLEND_BITS);
}

static void softmax_row(const Running *r, const int8_t *x, int8_t *y, int64_t length) {
  const int32_t *exponentials = words_of(r, 1);
  int64_t greatest = INT8_MIN, sum = 0;
  for (int64_t i = 0; i < length; i++) greatest = max_of(greatest, x[i]);
  for (int64_t i = 0; i < length; i++)
    sum = min_of(sum + fixed_shift_down(exponentials[greatest - x[i]], 12), INT32_MAX);
  const int bits = fixed_bit_length(sum);
  const int64_t whole = fixed_reciprocal(sum << (31 - bits)), inverse = whole - (whole >> 8) * r->layer->fewer_steps;
  for (int64_t i = 0; i < length; i++)
    y[i] = (int8_t)min_of(fixed_shift_down(fixed_multiply(inverse, exponentials[greatest - x[i]]), bits + 3) + INT8_MIN,
                          INT8_MAX);
}

static void standardize_row(const Running *r, const int8_t *x, int8_t *y, int64_t length) {
  const Layer *layer = r->layer;
  int64_t sum = 0, squares = dot(x, layer->a_zero_point, x, layer->a_zero_point, length);
  for (int64_t i = 0; i < length && layer->standardization.centers; i++) sum += x[i] - layer->a_zero_point;
  const int64_t spread = length * squares - sum * sum, total = 256 * spread + layer->standardization.epsilon;
  const int pairs = (fixed_bit_length(total) + 1) / 2;
  const int64_t top = (int64_t)(((__int128)total << 24) >> 2 * pairs);
  const int64_t inverse = spread ? (INT64_C(1) << 62) / top : 0, root = (int64_t)sqrt((double)inverse);
  const int64_t slope = (128 * length * root) >> pairs, center = (((sum * root) >> pairs) + 4) >> 3;
  for (int64_t i = 0; i < length; i++) {
    const int64_t standard = (((x[i] - layer->a_zero_point) * slope + 512) >> 10) - center;
    y[i] = (int8_t)limited(r, (((standard * words_of(r, 1)[i]) >> 13) + words_of(r, 2)[i] + 64) >> 7);
  }
}

static void copy_piece(const Running *r, const Piece *piece, int64_t size) {
  for (int64_t i = 0; i < shape_elements(piece->shape); i++) {
    int64_t from = piece->from, to = piece->to;
    for (int64_t axis = piece->shape.rank - 1, rest = i; axis >= 0; rest /= piece->shape.sizes[axis--]) {
      from += rest % piece->shape.sizes[axis] * piece->from_strides[axis];
      to += rest % piece->shape.sizes[axis] * piece->to_strides[axis];
    }
    memcpy((char *)r->output + to * size, bytes_of(r, piece->input) + from * size, size);
  }
}

// ---- Numbers with no scale. Each of these returns the problem, if there is one.

static ElementType input_type(const Running *r, size_t position) {
  return layer_input(r->network, r->layer, position)->type;
}

static const char *store_result(const Running *r, int64_t index, const double *numbers, double *result) {
  const ElementType type = layer_output(r->network, r->layer)->type;
  if (!compute_number(r->layer->plain, input_type(r, r->layer->inputs.count - 1), type, numbers, result))
    return "it divides by zero, or one of its integers has more than 40 bits";
  set_number(type, r->output, index, *result);
  return NULL;
}

static const char *compute(const Running *r, int64_t index) {
  double numbers[3] = {0};
  for (size_t i = 0; i < r->layer->inputs.count; i++)
    numbers[i] = number_at(input_type(r, i), input(r, i), broadcast_offset(r, i, index));
  return store_result(r, index, numbers, &(double){0});
}

static const char *fold(const Running *r, int64_t row) {
  const int64_t length = shape_last(r->x);
  double total = number_at(input_type(r, 0), input(r, 0), row * length);
  const char *problem = NULL;
  set_number(input_type(r, 0), r->output, row, total);
  for (int64_t i = 1; i < length && !problem; i++)
    problem =
        store_result(r, row, (double[]){total, number_at(input_type(r, 0), input(r, 0), row * length + i), 0}, &total);
  return problem;
}

static void copy_element(const Running *r, int64_t index, size_t position, int64_t from) {
  const int64_t size = element_bytes(input_type(r, position));
  memcpy((char *)r->output + index * size, bytes_of(r, position) + from * size, size);
}

static const char *read_entry(const Running *r, int64_t index) {
  const size_t sources = r->layer->inputs.count - 1;
  int64_t entry = 0;
  if (layer_input(r->network, r->layer, 0)->type == ELEMENT_INT16)
    entry = ((const uint16_t *)input(r, 0))[index];
  else
    for (size_t i = 0; i < sources; i++)
      entry = entry * TABLE_ENTRIES + (uint8_t)bytes_of(r, i)[broadcast_offset(r, i, index)];
  copy_element(r, index, sources, entry);
  return NULL;
}

static const char *pick(const Running *r, int64_t index) {
  const int64_t channels = r->y.sizes[3], picks = r->y.sizes[2], group = index / channels / picks;
  const int64_t depth = shape_last(layer_input(r->network, r->layer, 1)->shape);
  const int32_t *indices = words_of(r, 1) + (group / r->y.sizes[1] * picks + index / channels % picks) * depth;
  int64_t entry = 0;
  for (int64_t i = 0; i < depth; i++) {
    if (indices[i] < 0 || indices[i] >= words_of(r, 2)[i]) return "an index is out of range";
    entry = entry * words_of(r, 2)[i] + indices[i];
  }
  copy_element(r, index, 0, (group * r->x.sizes[2] + entry) * channels + index % channels);
  return NULL;
}

static const struct {
  Element *element;
  const char *(*store)(const Running *r, int64_t index);
  void (*row)(const Running *r, const int8_t *x, int8_t *y, int64_t length);
} kinds[LAYER_KIND_COUNT] = {
    [LAYER_CONV] = {.element = convolve},
    [LAYER_DEPTHWISE] = {.element = convolve},
    [LAYER_MATMUL] = {.element = multiply},
    [LAYER_POOL] = {.element = pool},
    [LAYER_ELEMENTWISE] = {.element = combine},
    [LAYER_LOOKUP] = {.element = look_up},
    [LAYER_PRELU] = {.element = prelu},
    [LAYER_QUANTIZE] = {.element = quantize},
    [LAYER_DEQUANTIZE] = {.element = dequantize},
    [LAYER_ARG_MAX] = {.element = find_extreme},
    [LAYER_RESIZE] = {.element = blend},
    [LAYER_SOFTMAX] = {.row = softmax_row},
    [LAYER_TOTAL] = {.element = add_pixels},
    [LAYER_REQUANTIZE] = {.element = requantize},
    [LAYER_STANDARDIZE] = {.row = standardize_row},
    [LAYER_PLAIN] = {.store = compute},
    [LAYER_FOLD] = {.store = fold},
    [LAYER_TABLE] = {.store = read_entry},
    [LAYER_GATHER] = {.store = pick},
};

// Returns the problem, if there is one.
static const char *run_layer(const Running *r, int64_t size) {
  const Layer *layer = r->layer;
  const int64_t count = shape_elements(r->y), length = shape_last(r->y);
  if (layer->kind == LAYER_MOVE) {
    memset(r->output, layer->move.fill, count * size);
    for (size_t i = 0; i < layer->move.piece_count; i++) copy_piece(r, &layer->move.pieces[i], size);
  } else if (kinds[layer->kind].row) {
    for (int64_t i = 0; i < count; i += length)
      kinds[layer->kind].row(r, bytes_of(r, 0) + i, (int8_t *)r->output + i, length);
  } else if (kinds[layer->kind].element) {
    for (int64_t i = 0; i < count; i++)
      memcpy((char *)r->output + i * size, &(int64_t){kinds[layer->kind].element(r, i)}, size);
  } else if (kinds[layer->kind].store) {
    const char *problem = NULL;
    for (int64_t i = 0; i < count && !problem; i++) problem = kinds[layer->kind].store(r, i);
    return problem;
  } else {
    return "the interpreter lacks this kind of layer";
  }
  return NULL;
}

static bool fits_in_memory(const Network *network, const char *path, Diag *diag) {
  int64_t bytes = 0;
  for (const Layer *layer = network->layers; layer < network->layers + network->layer_count; layer++)
    if (layer->kind != LAYER_RESHAPE) bytes += tensor_bytes(layer_output(network, layer));
  return bytes <= REFERENCE_MAX_BYTES ||
         diag_error(diag, STATUS_BAD_INPUT,
                    "%s: the layers' outputs take %lld MiB; the reference interpreter keeps at most %d", path,
                    (long long)bytes >> 20, REFERENCE_MAX_BYTES >> 20);
}

const void *const *interpret_layers(Arena *arena, const Network *network, const void *const *inputs, const char *path,
                                    Diag *diag) {
  if (!fits_in_memory(network, path, diag)) return NULL;
  const void **tensors = ARENA_ARRAY(arena, const void *, network->tensor_count);
  for (size_t i = 0; i < network->tensor_count; i++) tensors[i] = network->tensors[i].data;
  for (size_t i = 0; i < network->inputs.count; i++) tensors[network->inputs.items[i]] = inputs[i];
  for (const Layer *layer = network->layers; layer < network->layers + network->layer_count; layer++) {
    const Tensor *output = layer_output(network, layer);
    Running r = {layer, layer_input(network, layer, 0)->shape, output->shape, network, tensors, NULL};
    if (layer->kind != LAYER_RESHAPE) r.output = arena_alloc(arena, tensor_bytes(output), 1);
    tensors[layer->outputs.items[0]] = r.output ? r.output : input(&r, 0);
    const char *problem = r.output ? run_layer(&r, element_bytes(output->type)) : NULL;
    if (problem) {
      diag_error(diag, STATUS_BAD_INPUT, "%s: layer %d (%s): %s", path, layer->number, layer->operator_name, problem);
      return NULL;
    }
  }
  return tensors;
}
