#include "compiler/layers/check.h"

#include "compiler/layers/moves.h"
#include "compiler/layers/recipes.h"
#include "compiler/layers/scale.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  Arena *arena;
  const Network *network;
  const Layer *layer;
  const Tensor *x, *y; // the first input and the output
  const char *problem;
} Check;

static bool PRINTF_LIKE(3) require(Check *check, bool holds, const char *format, ...) {
  if (holds || check->problem) return holds;
  va_list arguments;
  va_start(arguments, format);
  check->problem = arena_vformat(check->arena, format, arguments);
  va_end(arguments);
  return false;
}

static const Tensor *input(const Check *check, size_t index) {
  return layer_input(check->network, check->layer, index);
}

static bool has_shape(Check *check, const char *what, const Tensor *tensor, Shape shape) {
  return shapes_equal(tensor->shape, shape) ||
         require(check, false, "%s has the shape %s, but must have %s", what, shape_text(check->arena, tensor->shape),
                 shape_text(check->arena, shape));
}

static bool has_either_type(Check *check, const char *what, const Tensor *tensor, ElementType one, ElementType other) {
  return require(check, tensor->type == one || tensor->type == other, "%s is %s, but must be %s%s%s", what,
                 element_type_name(tensor->type), element_type_name(one), one == other ? "" : " or ",
                 one == other ? "" : element_type_name(other));
}

static bool has_type(Check *check, const char *what, const Tensor *tensor, ElementType type) {
  return has_either_type(check, what, tensor, type, type);
}

static bool is_constant(Check *check, const char *what, const Tensor *tensor, ElementType type, Shape shape) {
  return require(check, tensor->data, "%s must be a constant", what) && has_type(check, what, tensor, type) &&
         has_shape(check, what, tensor, shape);
}

static bool has_types(Check *check, ElementType x, ElementType y) {
  return has_type(check, "the input", check->x, x) && has_type(check, "the output", check->y, y);
}

static bool keeps_shape(Check *check) { return has_shape(check, "the output", check->y, check->x->shape); }

static bool fits_type(Check *check, const char *what, int value, ElementType type) {
  const int least = type == ELEMENT_UINT8 ? 0 : INT8_MIN;
  return require(check, value >= least && value <= least + UINT8_MAX, "%s is %d; use %d to %d", what, value, least,
                 least + UINT8_MAX);
}

static bool scale_is_valid(Check *check, Scale scale, int max_exponent) {
  return require(check, scale.multiplier >= 0 && scale.exponent >= MIN_EXPONENT && scale.exponent <= max_exponent,
                 "a scale has the multiplier %d and the exponent %d; the one must not be negative, and the other must "
                 "be from %d to %d",
                 scale.multiplier, scale.exponent, MIN_EXPONENT, max_exponent);
}

static bool clamp_is_valid(Check *check) {
  const Finish *finish = &check->layer->finish;
  return fits_type(check, "the output's zero point", finish->zero_point, check->y->type) &&
         fits_type(check, "the clamp's minimum", finish->minimum, check->y->type) &&
         fits_type(check, "the clamp's maximum", finish->maximum, check->y->type) &&
         require(check, finish->minimum <= finish->maximum, "the clamp's minimum is above its maximum");
}

static bool finish_is_valid(Check *check, int64_t channels) {
  const Finish *finish = &check->layer->finish;
  if (check->y->type == ELEMENT_INT32) return true;
  require(check, finish->scale_count == 1 || (int64_t)finish->scale_count == channels,
          "it has %zu scales, but needs one%s", finish->scale_count, channels > 1 ? ", or one for each channel" : "");
  for (size_t i = 0; i < finish->scale_count; i++) scale_is_valid(check, finish->scales[i], MAX_EXPONENT);
  return clamp_is_valid(check);
}

static bool sums_int8(Check *check) {
  return has_type(check, "the input", check->x, ELEMENT_INT8) &&
         has_either_type(check, "the output", check->y, ELEMENT_INT8, ELEMENT_INT32);
}

static bool are_images(Check *check) {
  return require(check, check->x->shape.rank == 4 && check->y->shape.rank == 4,
                 "the input and the output must have 4 dimensions: batch, height, width and channels") &&
         require(check, check->x->shape.sizes[0] == check->y->shape.sizes[0],
                 "the input and the output differ in their batch");
}

static bool keeps_channels(Check *check) {
  return has_shape(check, "the output", check->y, shape_with_last(check->y->shape, shape_last(check->x->shape)));
}

static bool window_is_valid(Check *check) {
  const Window w = check->layer->window;
  return require(check, window_is_within_limits(w), "window, stride and dilation must be from 1 to %d", MAX_WINDOW) &&
         are_images(check) &&
         require(check, w.pad_top >= 0 && w.pad_left >= 0 && window_touches_image(w, check->x->shape, check->y->shape),
                 "a window lies wholly outside the input; use less padding or a smaller output");
}

static bool check_conv(Check *check) {
  const Window w = check->layer->window;
  const int64_t in = shape_last(check->x->shape), out = shape_last(check->y->shape);
  const bool depthwise = check->layer->kind == LAYER_DEPTHWISE;
  const bool shapes_agree = is_pointwise(check->layer)
                                ? has_shape(check, "the output", check->y, shape_with_last(check->x->shape, out))
                                : window_is_valid(check);
  return shapes_agree && sums_int8(check) &&
         require(check, !depthwise || out % in == 0, "the output's channels are no multiple of the input's") &&
         is_constant(check, "the weights' tensor", input(check, 1), ELEMENT_INT8,
                     depthwise ? SHAPE(1, w.height, w.width, out) : SHAPE(out, w.height, w.width, in)) &&
         is_constant(check, "the bias", input(check, 2), ELEMENT_INT32, SHAPE(out)) && finish_is_valid(check, out);
}

static bool check_matmul(Check *check) {
  Shape b = check->x->shape;
  if (!require(check, b.rank >= 2, "a matrix has at least 2 dimensions")) return false;
  const int64_t n = b.sizes[b.rank - 2] = shape_last(check->y->shape);
  return sums_int8(check) && has_type(check, "the second input", input(check, 1), ELEMENT_INT8) &&
         has_shape(check, "the output", check->y, shape_with_last(check->x->shape, n)) &&
         has_shape(check, "the second input", input(check, 1), b) && finish_is_valid(check, 1);
}

static bool check_pool(Check *check) {
  const Window w = check->layer->window;
  const bool may_give_sums = check->layer->operation == OPERATION_MEAN;
  return (may_give_sums ? sums_int8(check) : has_types(check, ELEMENT_INT8, ELEMENT_INT8)) && window_is_valid(check) &&
         keeps_channels(check) && require(check, w.dilation_y == 1 && w.dilation_x == 1, "a pool has no dilation") &&
         require(check, window_taps(w) <= MAX_WINDOW / 2, "a window may have at most %d taps", MAX_WINDOW / 2) &&
         finish_is_valid(check, 1);
}

static bool check_elementwise(Check *check) {
  const Layer *layer = check->layer;
  const Tensor *b = input(check, layer->inputs.count - 1);
  Shape shape;
  return has_types(check, ELEMENT_INT8, ELEMENT_INT8) && has_type(check, "the second input", b, ELEMENT_INT8) &&
         require(check, b->shape.rank == check->x->shape.rank && b->shape.rank <= 4,
                 "the inputs must have one rank, of at most 4") &&
         require(check, broadcast_shapes(check->x->shape, b->shape, &shape), "the inputs' shapes do not broadcast") &&
         has_shape(check, "the output", check->y, shape) && scale_is_valid(check, layer->a_scale, 0) &&
         scale_is_valid(check, layer->b_scale, 0) && finish_is_valid(check, 1);
}

static bool check_lookup(Check *check) {
  return has_either_type(check, "the input", check->x, ELEMENT_INT8, ELEMENT_UINT8) &&
         has_either_type(check, "the output", check->y, ELEMENT_INT8, ELEMENT_UINT8) && keeps_shape(check) &&
         require(check, check->layer->finish.table, "it needs a table");
}

static bool check_total(Check *check) {
  return has_types(check, ELEMENT_INT32, ELEMENT_INT8) && are_images(check) &&
         has_shape(check, "the output", check->y, SHAPE(check->x->shape.sizes[0], 1, 1, shape_last(check->x->shape))) &&
         finish_is_valid(check, 1);
}

static bool check_requantize(Check *check) {
  const int64_t channels = shape_last(check->x->shape);
  return has_types(check, ELEMENT_INT32, ELEMENT_INT8) && keeps_shape(check) &&
         is_constant(check, "the bias", input(check, 1), ELEMENT_INT32, SHAPE(channels)) &&
         finish_is_valid(check, channels);
}

static bool check_prelu(Check *check) {
  return has_types(check, ELEMENT_INT8, ELEMENT_INT8) && keeps_shape(check) &&
         is_constant(check, "alpha", input(check, 1), ELEMENT_INT8, SHAPE(shape_last(check->x->shape))) &&
         scale_is_valid(check, check->layer->a_scale, MAX_EXPONENT) &&
         scale_is_valid(check, check->layer->b_scale, MAX_EXPONENT) && clamp_is_valid(check);
}

static bool stays_inside(Shape shape, int64_t offset, const int64_t *strides, const Tensor *tensor) {
  int64_t low = offset, high = offset;
  for (int i = 0; i < shape.rank; i++) {
    if (llabs(strides[i]) > MAX_TENSOR_BYTES) return false;
    *(strides[i] < 0 ? &low : &high) += (shape.sizes[i] - 1) * strides[i];
  }
  return low >= 0 && high < shape_elements(tensor->shape);
}

static bool write_once(void *state, int64_t from, int64_t to) {
  (void)from;
  uint8_t *written = (uint8_t *)state + to / 8;
  const bool fresh = !(*written >> to % 8 & 1);
  *written |= 1 << to % 8;
  return fresh;
}

static bool writes_in_order(const Piece *piece) {
  for (int axis = 1; axis < piece->shape.rank; axis++)
    if (piece->to_strides[axis - 1] < piece->to_strides[axis] * piece->shape.sizes[axis]) return false;
  return true;
}

static bool pieces_are_disjoint(const Move *move, int64_t elements) {
  if (move->piece_count == 1 && writes_in_order(move->pieces)) return true;
  Arena *scratch = arena_create();
  uint8_t *written = ARENA_ARRAY(scratch, uint8_t, elements / 8 + 1);
  bool disjoint = true;
  for (size_t i = 0; i < move->piece_count && disjoint; i++)
    disjoint = piece_walk(&move->pieces[i], write_once, written);
  arena_destroy(scratch);
  return disjoint;
}

static bool check_move(Check *check) {
  const Move *move = &check->layer->move;
  int64_t copied = 0;
  for (size_t i = 0; i < check->layer->inputs.count; i++) has_type(check, "an input", input(check, i), check->y->type);
  for (size_t i = 0; i < move->piece_count; i++) {
    const Piece *piece = &move->pieces[i];
    bool ascends = true;
    for (int axis = 0; axis < piece->shape.rank; axis++) ascends = ascends && piece->to_strides[axis] > 0;
    if (!require(check, piece->input < check->layer->inputs.count, "piece %zu names an input that it lacks", i) ||
        !require(check, shape_fits(piece->shape, check->y->type), "piece %zu is larger than 1 GiB", i) ||
        !require(check, ascends, "piece %zu must have positive strides in the output", i) ||
        !require(check, stays_inside(piece->shape, piece->from, piece->from_strides, input(check, piece->input)),
                 "piece %zu reads outside its input", i) ||
        !require(check, stays_inside(piece->shape, piece->to, piece->to_strides, check->y),
                 "piece %zu writes outside the output", i))
      return false;
    copied += shape_elements(piece->shape);
  }
  const int64_t elements = shape_elements(check->y->shape);
  return require(check, pieces_are_disjoint(move, elements), "its pieces overlap in the output") &&
         require(check, move->fills || copied == elements, "its pieces leave gaps in the output, so it needs a fill");
}

static bool check_reshape(Check *check) {
  return has_type(check, "the output", check->y, check->x->type) &&
         require(check, tensor_bytes(check->x) == tensor_bytes(check->y),
                 "the input and the output differ in their number of elements");
}

// The sum of a row's exponentials has 12 integer bits, and the greatest of them is 1.
static bool check_softmax(Check *check) {
  if (!has_types(check, ELEMENT_INT8, ELEMENT_INT8) || !keeps_shape(check) ||
      !is_constant(check, "the table of exponentials", input(check, 1), ELEMENT_INT32, SHAPE(TABLE_ENTRIES)))
    return false;
  const int32_t *exponentials = input(check, 1)->data;
  for (int i = 0; i < TABLE_ENTRIES; i++) require(check, exponentials[i] >= 0, "an exponential is negative");
  return require(check, exponentials[0] == INT32_MAX, "the first exponential must be %d", INT32_MAX);
}

static bool check_real_scale(Check *check) {
  const float scale = check->layer->real_scale;
  return keeps_shape(check) &&
         require(check, isnormal(scale) && scale > 0, "the scale must be a positive, normal float32");
}

static bool check_quantize(Check *check) {
  return has_type(check, "the input", check->x, ELEMENT_FLOAT32) &&
         has_either_type(check, "the output", check->y, ELEMENT_INT8, ELEMENT_UINT8) && check_real_scale(check) &&
         clamp_is_valid(check);
}

static bool check_dequantize(Check *check) {
  return has_either_type(check, "the input", check->x, ELEMENT_INT8, ELEMENT_UINT8) &&
         has_type(check, "the output", check->y, ELEMENT_FLOAT32) && check_real_scale(check);
}

static bool check_arg_max(Check *check) {
  return has_type(check, "the input", check->x, ELEMENT_INT8) &&
         has_either_type(check, "the output", check->y, ELEMENT_INT32, ELEMENT_INT64) &&
         has_shape(check, "the output", check->y, shape_with_last(check->x->shape, 1));
}

static bool check_resize(Check *check) {
  const Resize resize = check->layer->resize;
  return has_types(check, ELEMENT_INT8, ELEMENT_INT8) && are_images(check) && keeps_channels(check) &&
         require(check, !(resize.bilinear && resize.align_corners && resize.half_pixel_centers),
                 "align_corners and half_pixel_centers exclude each other");
}

bool is_c_name(const char *name) {
  return *name && !strchr("0123456789", *name) &&
         !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
}

static bool check_call(Check *check) {
  const Layer *layer = check->layer;
  for (size_t i = 0; i < layer->inputs.count && layer->call.kind == CALL_LOWERED; i++)
    require(check, layer->inputs.items[i] != NO_TENSOR, "a lowered call leaves no input out");
  return require(check, is_c_name(layer->call.function), "\"%s\" is not a C function's name", layer->call.function) &&
         require(check, layer->call.kind != CALL_KERNEL || layer->placement.engines.count,
                 "the call of a custom kernel needs the engine that has it");
}

static bool (*const checks[LAYER_KIND_COUNT])(Check *) = {
    [LAYER_CONV] = check_conv,         [LAYER_DEPTHWISE] = check_conv,
    [LAYER_MATMUL] = check_matmul,     [LAYER_POOL] = check_pool,
    [LAYER_TOTAL] = check_total,       [LAYER_ELEMENTWISE] = check_elementwise,
    [LAYER_LOOKUP] = check_lookup,     [LAYER_REQUANTIZE] = check_requantize,
    [LAYER_PRELU] = check_prelu,       [LAYER_MOVE] = check_move,
    [LAYER_RESHAPE] = check_reshape,   [LAYER_SOFTMAX] = check_softmax,
    [LAYER_QUANTIZE] = check_quantize, [LAYER_DEQUANTIZE] = check_dequantize,
    [LAYER_ARG_MAX] = check_arg_max,   [LAYER_RESIZE] = check_resize,
    [LAYER_CALL] = check_call,
};

static bool operands_fit(Check *check, TensorIds operands) {
  for (size_t i = 0; i < operands.count; i++) {
    if (operands.items[i] == NO_TENSOR) {
      require(check, check->layer->kind == LAYER_CALL, "only a call may leave an input out");
      continue;
    }
    const Tensor *tensor = &check->network->tensors[operands.items[i]];
    if (!shape_fits(tensor->shape, tensor->type))
      require(check, false, "a tensor of the shape %s is empty or larger than 1 GiB",
              shape_text(check->arena, tensor->shape));
  }
  return !check->problem;
}

const char *layer_problem(Arena *arena, const Network *network, const Layer *layer) {
  Check check = {arena, network, layer, .problem = NULL};
  if (!require(&check, layer->outputs.count, "it has no output") || !operands_fit(&check, layer->inputs) ||
      !operands_fit(&check, layer->outputs))
    return check.problem;
  check.y = layer_output(network, layer);
  if (layer->kind != LAYER_CALL && layer->kind != LAYER_MOVE) {
    check.x = layer_input(network, layer, 0);
    fits_type(&check, "the input's zero point", layer->a_zero_point, check.x->type);
    fits_type(&check, "the second input's zero point", layer->b_zero_point, ELEMENT_INT8);
  }
  if (!check.problem) checks[layer->kind](&check);
  return check.problem;
}
