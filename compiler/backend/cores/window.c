// Convolutions, depthwise convolutions and pools on a core: the tasks that take a weft_core_window_t.
#include "compiler/backend/cores/cores.h"
#include "support/bits.h"

#include <string.h>

static void set_window(Arena *arena, const Work *work, const Patch *patch, Job *job) {
  const View *input = &patch->inputs[0], *output = &patch->output;
  const Window window = patch_window(work, patch);
  job_set(arena, job, "input", input->base);
  SET_MEMBERS(arena, job, {"input_height", view_size(input, AXIS_Y)}, {"input_width", view_size(input, AXIS_X)},
              {"input_row_stride", input->strides[AXIS_Y]}, {"input_pixel_stride", input->strides[AXIS_X]});
  job_set(arena, job, "output", output->base);
  SET_MEMBERS(arena, job, {"height", view_size(output, AXIS_Y)}, {"width", view_size(output, AXIS_X)},
              {"channels", view_size(output, AXIS_C)}, {"row_stride", output->strides[AXIS_Y]},
              {"pixel_stride", output->strides[AXIS_X]}, {"window_height", window.height},
              {"window_width", window.width}, {"stride_y", window.stride_y}, {"stride_x", window.stride_x},
              {"dilation_y", window.dilation_y}, {"dilation_x", window.dilation_x}, {"pad_top", window.pad_top},
              {"pad_left", window.pad_left});
}

static void set_weighted(Arena *arena, const Work *work, const Patch *patch, Job *job) {
  set_window(arena, work, patch, job);
  set_limits(arena, job, &work->layer->finish);
  job_set(arena, job, "constants", patch->constants);
  job_set_number(arena, job, "gives_sums", gives_sums(work));
}

static int64_t finish_cycles(const Work *work) { return gives_sums(work) ? 8 : 27; }

// ---- Convolution

static int64_t conv_depth(const Work *work) { return work->inputs[0].on[AXIS_C].size; }

static int64_t conv_terms(const Work *work) { return window_taps(work->layer->window) * conv_depth(work); }

static int64_t padding_bytes(const Work *work) { return round_up(work->layer->window.width * conv_depth(work), 4); }

static int64_t blocked_channels(const Patch *patch) {
  return weft_core_blocked_channels((int32_t)view_size(&patch->output, AXIS_C));
}

static Block conv_constants(const Work *work, const Patch *patch) {
  const int64_t channels = view_size(&patch->output, AXIS_C), blocked = blocked_channels(patch);
  return word_block(padding_bytes(work) + round_up(blocked, WEFT_CORE_BLOCK) * conv_terms(work) * 2 +
                    (channels - blocked) * round_up(conv_terms(work), 4) +
                    channels * (int64_t)sizeof(weft_core_channel_t));
}

static const int8_t *conv_weights(const Work *work, int64_t channel) {
  return (const int8_t *)layer_input(work->network, work->layer, 1)->data + channel * conv_terms(work);
}

static uint8_t *pack_conv_channel(const Work *work, int64_t channel, int64_t lift, uint8_t *to) {
  const int8_t *weights = conv_weights(work, channel);
  const int64_t terms = conv_terms(work);
  int64_t sum = 0;
  for (int64_t i = 0; i < terms; i++) sum += weights[i];
  return pack_channel(work, channel, sum * work->layer->a_zero_point + terms * lift, to);
}

static uint8_t *pack_conv_block(const Work *work, int64_t first, int64_t count, uint8_t *to) {
  const int8_t *weights = conv_weights(work, first);
  const int64_t terms = conv_terms(work);
  for (int64_t term = 0; term < terms; term++) {
    int32_t pairs[WEFT_CORE_BLOCK / 2] = {0};
    for (int64_t c = 0; c < count; c++) pairs[c / 2] += weights[c * terms + term] * (c % 2 ? 1 << 16 : 1);
    memcpy(to, pairs, sizeof pairs);
    to += sizeof pairs;
  }
  for (int64_t c = 0; c < count; c++) to = pack_conv_channel(work, first + c, WEFT_CORE_LIFT, to);
  return to;
}

static void conv_pack(const Work *work, const Patch *patch, uint8_t *to) {
  const Range channels = patch->output.box.on[AXIS_C];
  const int64_t blocked = blocked_channels(patch);
  memset(to, work->layer->a_zero_point, (size_t)padding_bytes(work));
  to += padding_bytes(work);
  for (int64_t c = 0; c < blocked; c += WEFT_CORE_BLOCK)
    to = pack_conv_block(work, channels.start + c, min_of(blocked - c, WEFT_CORE_BLOCK), to);
  for (int64_t c = channels.start + blocked; c < channels.start + channels.size; c++) {
    memcpy(to, conv_weights(work, c), (size_t)conv_terms(work));
    to = pack_conv_channel(work, c, 0, to + round_up(conv_terms(work), 4));
  }
}

// For one pixel, each of whose window's rows is that many runs.
static int64_t conv_pixel_cycles(const Work *work, const Patch *patch, int64_t runs) {
  const int64_t channels = view_size(&patch->output, AXIS_C), blocked = blocked_channels(patch);
  const int64_t rows = work->layer->window.height, bytes = work->layer->window.width / runs * conv_depth(work);
  const int64_t block = 60 + rows * (18 + runs * (30 + bytes / 4 * 81 + bytes % 4 / 2 * 45 + bytes % 2 * 30));
  const int64_t single = 50 + rows * (14 + runs * (30 + bytes / 4 * 20 + bytes % 4 * 10));
  return 110 + ceil_div(blocked, WEFT_CORE_BLOCK) * block + (channels - blocked) * single +
         channels * finish_cycles(work);
}

static int64_t conv_cycles(const Work *work, const Patch *patch) {
  const Window window = patch_window(work, patch);
  const int64_t width = view_size(&patch->output, AXIS_X);
  const int64_t room = view_size(&patch->inputs[0], AXIS_X) + window.pad_left - window.width;
  // The pixels whose window's rows are one run each.
  int64_t inside = 0;
  if (room >= 0 && window.dilation_x == 1 && patch->inputs[0].strides[AXIS_X] == conv_depth(work))
    inside = max_of(min_of(room / window.stride_x + 1, width) - ceil_div(window.pad_left, window.stride_x), 0);
  return 100 + view_size(&patch->output, AXIS_Y) * (inside * conv_pixel_cycles(work, patch, 1) +
                                                    (width - inside) * conv_pixel_cycles(work, patch, window.width));
}

static const char *conv_lower(Arena *arena, Program *program, const Work *work, const Patch *patch, Job *job) {
  (void)program;
  job->function = "weft_core_conv";
  set_weighted(arena, work, patch, job);
  job_set_number(arena, job, "input_channels", conv_depth(work));
  return NULL;
}

const Method core_conv = {conv_constants, conv_pack, conv_cycles, conv_lower};

// ---- Tasks in which a channel reads one channel

typedef struct {
  int64_t start, row, tap; // cycles for a group of channels, for each row of its window, and for each tap
} GroupCycles;

typedef struct {
  const char *function;
  int64_t pixel, finish; // cycles for each pixel, and each element
  GroupCycles block, single;
} Reduction;

// The taps along one side that are in the image, summed over the outputs.
static int64_t live_taps(int64_t outputs, int64_t taps, int64_t stride, int64_t dilation, int64_t pad, int64_t size) {
  int64_t live = 0;
  for (int64_t tap = 0; tap < taps; tap++) {
    const int64_t first = max_of(ceil_div(pad - tap * dilation, stride), 0);
    live += max_of(min_of(ceil_div(size + pad - tap * dilation, stride), outputs) - first, 0);
  }
  return live;
}

static int64_t reduction_cycles(const Work *work, const Patch *patch, const Reduction *costs, bool has_blocks) {
  const View *input = &patch->inputs[0], *output = &patch->output;
  const Window window = patch_window(work, patch);
  const int64_t width = view_size(output, AXIS_X), pixels = box_pixels(&output->box);
  const int64_t down = live_taps(view_size(output, AXIS_Y), window.height, window.stride_y, window.dilation_y,
                                 window.pad_top, view_size(input, AXIS_Y));
  const int64_t across =
      live_taps(width, window.width, window.stride_x, window.dilation_x, window.pad_left, view_size(input, AXIS_X));
  const int64_t channels = view_size(output, AXIS_C), blocks = has_blocks ? channels / WEFT_CORE_BLOCK : 0;
  const int64_t singles = channels - blocks * WEFT_CORE_BLOCK;
  const GroupCycles block = costs->block, single = costs->single;
  return 90 + pixels * (costs->pixel + channels * costs->finish + blocks * block.start + singles * single.start) +
         down * width * (blocks * block.row + singles * single.row) +
         down * across * (blocks * block.tap + singles * single.tap);
}

static int64_t depth_multiplier(const Work *work) { return work->output.on[AXIS_C].size / conv_depth(work); }

static Block depthwise_constants(const Work *work, const Patch *patch) {
  return word_block(view_size(&patch->output, AXIS_C) *
                    ((int64_t)sizeof(weft_core_channel_t) + window_taps(work->layer->window)));
}

static void depthwise_pack(const Work *work, const Patch *patch, uint8_t *to) {
  const Range channels = patch->output.box.on[AXIS_C];
  const int8_t *weights = layer_input(work->network, work->layer, 1)->data;
  for (int64_t c = 0; c < channels.size; c++) to = pack_channel(work, channels.start + c, 0, to);
  for (int64_t tap = 0; tap < window_taps(work->layer->window); tap++)
    memcpy(to + tap * channels.size, weights + tap * work->output.on[AXIS_C].size + channels.start,
           (size_t)channels.size);
}

static int64_t depthwise_cycles(const Work *work, const Patch *patch) {
  const Reduction costs = {NULL, 97, finish_cycles(work), {100, 7, 47}, {30, 10, 10}};
  return reduction_cycles(work, patch, &costs, depth_multiplier(work) == 1);
}

static const char *depthwise_lower(Arena *arena, Program *program, const Work *work, const Patch *patch, Job *job) {
  (void)program;
  job->function = "weft_core_depthwise";
  set_weighted(arena, work, patch, job);
  SET_MEMBERS(arena, job, {"input_zero_point", work->layer->a_zero_point}, {"depth_multiplier", depth_multiplier(work)},
              {"skipped_channels", patch->output.box.on[AXIS_C].start % depth_multiplier(work)});
  return NULL;
}

const Method core_depthwise = {depthwise_constants, depthwise_pack, depthwise_cycles, depthwise_lower};

static const Reduction pools[OPERATION_COUNT] = {
    [OPERATION_MAX_POOL] = {"weft_core_max_pool", 42, 12, {58, 2, 31}, {13, 4, 10}},
    [OPERATION_AVERAGE_POOL] = {"weft_core_average_pool", 77, 24, {63, 8, 20}, {4, 9, 6}},
    [OPERATION_MEAN] = {"weft_core_mean", 70, 22, {65, 5, 21}, {10, 7, 6}},
};

static const Reduction *reduction_of_pool(const Work *work) {
  static const Reduction sums = {"weft_core_sum", 60, 5, {65, 5, 21}, {10, 7, 6}};
  return gives_sums(work) ? &sums : &pools[work->layer->operation];
}

static int64_t pool_cycles(const Work *work, const Patch *patch) {
  return reduction_cycles(work, patch, reduction_of_pool(work), true);
}

static const char *pool_lower(Arena *arena, Program *program, const Work *work, const Patch *patch, Job *job) {
  (void)program;
  const Layer *layer = work->layer;
  Finish finish = layer->finish;
  job->function = reduction_of_pool(work)->function;
  set_window(arena, work, patch, job);
  if (layer->operation == OPERATION_MEAN) {
    job_set_number(arena, job, "input_zero_point", layer->a_zero_point);
    set_scale(arena, job, finish_scale(work, 0));
  } else {
    finish.zero_point = 0;
  }
  set_limits(arena, job, &finish);
  return NULL;
}

const Method core_pool = {.cycles = pool_cycles, .lower = pool_lower};
