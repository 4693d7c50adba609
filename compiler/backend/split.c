#include "compiler/backend/split.h"

#include "support/bits.h"

#include <string.h>

// Each tap takes a tile of weights in the scratchpad.
enum { MOST_SUMMED_TAPS = 256 };

static TensorId add_between(Arena *arena, Network *network, const Layer *layer, ElementType type) {
  const Tensor *output = layer_output(network, layer);
  const char *name = arena_format(arena, "%s, unfinished", output->name);
  return network_add_tensor(arena, network, (Tensor){.name = name, .type = type, .shape = output->shape, .origin = -1});
}

static TensorId add_biases(Arena *arena, Network *network, const uint32_t *values, int64_t count) {
  return network_add_tensor(
      arena, network,
      (Tensor){.name = "biases", .type = ELEMENT_INT32, .shape = {1, {count}}, .data = values, .origin = -1});
}

bool separate_pool(Arena *arena, Network *network, const Layer *layer, Split *split) {
  if (layer->kind != LAYER_POOL || layer->operation != OPERATION_MAX_POOL) return false;
  const Window w = layer->window;
  const int64_t rows_in = layer_input(network, layer, 0)->shape.sizes[1],
                rows_out = layer_output(network, layer)->shape.sizes[1];
  const int64_t whole = rows_out * window_taps(w), apart = rows_in * w.width + rows_out * w.height;
  if (apart * 5 > whole * 4) return false;
  const TensorId between = add_between(arena, network, layer, ELEMENT_INT8);
  network->tensors[between].shape.sizes[1] = rows_in;
  *split = (Split){*layer, *layer};
  split->first.window = (Window){1, w.width, 1, w.stride_x, 1, w.dilation_x, 0, w.pad_left};
  split->second.window = (Window){w.height, 1, w.stride_y, 1, w.dilation_y, 1, w.pad_top, 0};
  split->first.outputs = split->second.inputs = TENSOR_IDS(arena, between);
  return true;
}

// An average has no zero points, and no scale beyond its division.
static void make_mean(Arena *arena, Scale scale, Layer *average) {
  Scale *scales = ARENA_NEW(arena, Scale);
  *scales = scale;
  average->operation = OPERATION_MEAN;
  average->a_zero_point = 0;
  average->finish = (Finish){scales, 1, .minimum = average->finish.minimum, .maximum = average->finish.maximum};
}

static const Scale UNCHANGED = {1 << 30, 1};

bool sum_in_two(Arena *arena, Network *network, const Layer *layer, Split *split) {
  if (layer->kind != LAYER_POOL || layer->operation == OPERATION_MAX_POOL) return false;
  const Window w = layer->window;
  const Shape in = layer_input(network, layer, 0)->shape;
  const Tensor *output = layer_output(network, layer);
  if (w.height != in.sizes[1] || w.width != in.sizes[2] || w.pad_top || w.pad_left) return false;
  if (output->type != ELEMENT_INT8 || output->shape.sizes[1] * output->shape.sizes[2] != 1) return false;
  const bool is_average = layer->operation == OPERATION_AVERAGE_POOL, goes_down = w.height >= w.width;
  const TensorId between = add_between(arena, network, layer, ELEMENT_INT32);
  const int64_t side = max_of(w.height, w.width), taps = ceil_div(side, ceil_div(side, MOST_SUMMED_TAPS));
  const int64_t down = goes_down ? taps : 1, across = goes_down ? 1 : taps;
  network->tensors[between].shape.sizes[1] = ceil_div(w.height, down);
  network->tensors[between].shape.sizes[2] = ceil_div(w.width, across);
  Layer first = *layer;
  if (is_average) make_mean(arena, UNCHANGED, &first);
  split->second = (Layer){.kind = LAYER_TOTAL,
                          .number = layer->number,
                          .operator_name = layer->operator_name,
                          .inputs = TENSOR_IDS(arena, between),
                          .outputs = layer->outputs,
                          .finish = first.finish,
                          .divisor = is_average ? (int32_t)(window_taps(w)) : 1};
  first.window = (Window){down, across, down, across, 1, 1, 0, 0};
  first.outputs = split->second.inputs;
  first.finish = (Finish){.minimum = INT8_MIN, .maximum = INT8_MAX};
  split->first = first;
  return true;
}

// The multiplier is just above 2^31 / taps, so ties go away from zero. A sum of at most 128 * taps then errs by at most
// taps / 2^24, which must stay under the 1 / (2 * taps) between any other quotient and a tie.
bool average_as_mean(Arena *arena, const Network *network, const Layer *layer, Layer *mean) {
  if (layer->kind != LAYER_POOL || layer->operation != OPERATION_AVERAGE_POOL) return false;
  const Window w = layer->window;
  const int64_t *in = layer_input(network, layer, 0)->shape.sizes, *out = layer_output(network, layer)->shape.sizes;
  const int64_t taps = window_taps(w);
  const bool stays_inside =
      (out[1] - 1) * w.stride_y + w.height <= in[1] && (out[2] - 1) * w.stride_x + w.width <= in[2];
  if (w.pad_top || w.pad_left || !stays_inside || taps * taps >= 1 << 23) return false;
  *mean = *layer;
  make_mean(arena, taps == 1 ? UNCHANGED : (Scale){(int32_t)((INT64_C(1) << 31) / taps + 1), 0}, mean);
  return true;
}

// The first layer's biases cancel its zero point, so that hardware with neither can compute it.
static void share_biases(Arena *arena, Network *network, const Layer *layer, uint32_t *later, Split *split) {
  const Tensor weights = *layer_input(network, layer, 1);
  const int64_t channels = shape_last(layer_output(network, layer)->shape), count = shape_elements(weights.shape);
  uint32_t *earlier = ARENA_ARRAY(arena, uint32_t, (size_t)channels);
  for (int64_t i = 0; i < count; i++)
    earlier[layer->kind == LAYER_CONV ? i / (count / channels) : i % channels] +=
        (uint32_t)(layer->a_zero_point * ((const int8_t *)weights.data)[i]);
  memcpy(later, layer_input(network, layer, 2)->data, (size_t)channels * sizeof *later);
  for (int64_t i = 0; i < channels; i++) later[i] -= earlier[i];
  const TensorId biases = add_biases(arena, network, earlier, channels);
  split->first.inputs = TENSOR_IDS(arena, layer->inputs.items[0], layer->inputs.items[1], biases);
}

bool split_layer(Arena *arena, Network *network, const Layer *layer, Split *split) {
  const bool is_product = layer->kind == LAYER_CONV || layer->kind == LAYER_DEPTHWISE || layer->kind == LAYER_MATMUL;
  const bool has_table = layer->kind == LAYER_ELEMENTWISE && layer->finish.table;
  if (!has_table && !(is_product && layer_output(network, layer)->type == ELEMENT_INT8)) return false;
  const TensorId between = add_between(arena, network, layer, has_table ? ELEMENT_INT8 : ELEMENT_INT32);
  split->first = *layer;
  split->first.outputs = TENSOR_IDS(arena, between);
  split->second = (Layer){.kind = has_table ? LAYER_LOOKUP : LAYER_REQUANTIZE,
                          .number = layer->number,
                          .operator_name = layer->operator_name,
                          .inputs = split->first.outputs,
                          .outputs = layer->outputs,
                          .finish = layer->finish};
  split->first.finish.table = NULL;
  if (has_table) {
    split->second.finish = (Finish){.minimum = INT8_MIN, .maximum = INT8_MAX, .table = layer->finish.table};
    return true;
  }
  const int64_t channels = shape_last(layer_output(network, layer)->shape);
  uint32_t *later = ARENA_ARRAY(arena, uint32_t, (size_t)channels);
  if (layer->kind != LAYER_MATMUL) share_biases(arena, network, layer, later, split);
  const TensorId biases = add_biases(arena, network, later, channels);
  split->first.finish = (Finish){.minimum = INT8_MIN, .maximum = INT8_MAX};
  split->second.inputs = TENSOR_IDS(arena, between, biases);
  return true;
}
