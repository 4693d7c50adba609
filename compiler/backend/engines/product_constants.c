// The form of a product's steps, and its weights, scales and biases in that form.
#include "compiler/backend/engines/product.h"
#include "support/bits.h"

#include <string.h>

static bool has_weights(const Work *work) {
  return work->layer->kind == LAYER_CONV || work->layer->kind == LAYER_DEPTHWISE;
}

static int64_t depth_multiplier(const Work *work) {
  return work->output.on[AXIS_C].size / work->inputs[0].on[AXIS_C].size;
}

static Form form_of_runs(const Work *work, const Patch *patch, int64_t channels) {
  const Window window = patch_window(work, patch);
  const int k = work->kernel->tile.k;
  const int64_t row_bytes = (window.width - 1) * window.dilation_x * patch->inputs[0].strides[AXIS_X] + channels;
  Form form = {.passes = 1, .repeats = 1, .run_is_row = ceil_div(row_bytes, k) <= window.width * ceil_div(channels, k)};
  form.run_bytes = form.run_is_row ? row_bytes : channels;
  form.run_steps = ceil_div(form.run_bytes, k);
  form.steps = window.height * (form.run_is_row ? 1 : window.width) * form.run_steps;
  form.column_tiles = ceil_div(view_size(&patch->output, AXIS_C), work->kernel->tile.n);
  return form;
}

static Form form_on_depthwise_kernel(const Work *work, const Patch *patch) {
  const Tile tile = work->kernel->tile;
  const Window *window = &work->layer->window;
  const int64_t tiles = ceil_div(view_size(&patch->output, AXIS_C), tile.n);
  const int64_t repeats = min_of(depth_multiplier(work), tiles);
  return (Form){.run_bytes = tile.n,
                .run_steps = 1,
                .passes = 1,
                .steps = ceil_div(window_taps(*window), tile.k),
                .column_tiles = round_up(tiles, repeats),
                .advance = tile.n,
                .repeats = repeats};
}

// Each column tile can read just its own channels, with its weights on a diagonal. Tiles that share an input channel
// read the same ones, which takes a further loop.
static Form form_on_diagonal(const Work *work, const Patch *patch, Form dense) {
  const int64_t n = work->kernel->tile.n, multiplier = depth_multiplier(work);
  const int64_t repeats = steps_to_multiple(n, multiplier), advance = n * repeats / multiplier;
  if (patch->output.box.on[AXIS_C].start % multiplier || advance > GUARD_BYTES) return dense;
  Form form = form_of_runs(work, patch, advance);
  form.advance = advance, form.repeats = repeats;
  form.column_tiles = round_up(form.column_tiles, repeats);
  const Window *window = &work->layer->window;
  const int loops = (form.run_steps > 1) + (window->width > 1 && !form.run_is_row) + (window->height > 1) + 2;
  if (repeats > 1 && loops > work->kernel->operands[ROLE_A]->loops) return dense;
  return form.steps * form.column_tiles < dense.steps * dense.column_tiles ? form : dense;
}

Form product_form(const Work *work, const Patch *patch) {
  if (work->kernel->kind == KERNEL_DEPTHWISE) return form_on_depthwise_kernel(work, patch);
  Form form = form_of_runs(work, patch, view_size(&patch->inputs[0], AXIS_C));
  if (work->layer->kind == LAYER_MATMUL) {
    // The further passes add up to -b_zero_point, which for -128 is more than one int8 holds.
    form.passes += (work->layer->b_zero_point != 0) + (work->layer->b_zero_point == INT8_MIN);
    form.steps *= form.passes;
  }
  const bool keeps_channels_apart = work->layer->kind == LAYER_DEPTHWISE || work->layer->kind == LAYER_POOL;
  return keeps_channels_apart ? form_on_diagonal(work, patch, form) : form;
}

static bool has_biases(const Work *work) {
  if (!has_weights(work)) return false;
  const Tensor *biases = layer_input(work->network, work->layer, 2);
  const char *bytes = biases->data;
  for (int64_t left = tensor_bytes(biases); left > 0; left--)
    if (*bytes++) return true;
  return false;
}

// A kernel that adds no bias can take biases only if they cancel the zero point, as those of a split layer do.
bool product_folds_zero_point(const Work *work) {
  const Bounds allowed = kernel_bounds(work->kernel, work->operation, ATTRIBUTE_A_ZERO_POINT);
  return !bounds_hold(allowed, work->layer->a_zero_point) || (!work->kernel->operands[ROLE_BIAS] && has_biases(work));
}

bool product_finishes(const Work *work, const Patch *patch) {
  return patch->sums_out.buffer == NO_BUFFER && layer_output(work->network, work->layer)->type == ELEMENT_INT8;
}

static bool has_one_scale(const Finish *finish) { return finish->scale_count == 1; }

static int64_t align_part(const Work *work, OperandRole role, Block *block, int64_t bytes) {
  const int64_t align = bytes ? work->kernel->operands[role]->align : 1, start = round_up(block->bytes, align);
  *block = (Block){start + bytes, max_of(block->align, align)};
  return start;
}

Parts product_parts(const Work *work, const Patch *patch, const Form *form) {
  const Kernel *kernel = work->kernel;
  const bool is_matmul = work->layer->kind == LAYER_MATMUL, is_uniform = has_one_scale(&work->layer->finish);
  const bool takes_one_scale = is_uniform && kernel->takes[ATTRIBUTE_MULTIPLIER] &&
                               kernel_bounds(kernel, work->operation, ATTRIBUTE_USE_SCALE).min == 0;
  Parts parts = {.block = {0, 1}};
  if (!is_matmul)
    parts.weight_bytes =
        form->column_tiles * round_up(form->steps, kernel->steps_per_beat) * kernel_operand_bytes(kernel, ROLE_B);
  if (kernel->operands[ROLE_SCALE] && product_finishes(work, patch) && !takes_one_scale)
    parts.scale_bytes = (is_uniform ? 1 : form->column_tiles) * kernel_operand_bytes(kernel, ROLE_SCALE);
  if (kernel->operands[ROLE_BIAS] && !is_matmul)
    parts.bias_bytes = form->column_tiles * kernel_operand_bytes(kernel, ROLE_BIAS);
  if (patch->sums_in.buffer == NO_BUFFER && kernel->operands[ROLE_PARTIAL] &&
      kernel_bounds(kernel, work->operation, ATTRIBUTE_USE_PARTIAL).min)
    parts.zero_bytes = kernel_operand_bytes(kernel, ROLE_PARTIAL);
  align_part(work, ROLE_B, &parts.block, parts.weight_bytes);
  parts.scales = align_part(work, ROLE_SCALE, &parts.block, parts.scale_bytes);
  parts.biases = align_part(work, ROLE_BIAS, &parts.block, parts.bias_bytes);
  parts.zeros = align_part(work, ROLE_PARTIAL, &parts.block, parts.zero_bytes);
  return parts;
}

// ---- Packing

// The weights of one output channel at one tap, for consecutive input channels of the patch.
typedef struct {
  const int8_t *values;
  Range channels; // counted from the patch's first
} Tap;

static Tap tap_of(const Work *work, const Patch *patch, int64_t column, int64_t tap) {
  const Layer *layer = work->layer;
  const Range in = patch->inputs[0].box.on[AXIS_C];
  const int64_t channel = patch->output.box.on[AXIS_C].start + column;
  static const int8_t one = 1;
  if (!has_weights(work)) return (Tap){&one, {channel - in.start, 1}};
  const int8_t *weights = layer_input(work->network, layer, 1)->data;
  if (layer->kind == LAYER_DEPTHWISE)
    return (Tap){weights + tap * work->output.on[AXIS_C].size + channel,
                 {channel / depth_multiplier(work) - in.start, 1}};
  const int64_t taps = window_taps(layer->window);
  return (Tap){weights + (channel * taps + tap) * work->inputs[0].on[AXIS_C].size + in.start, {0, in.size}};
}

int32_t product_bias(const Work *work, const Patch *patch, bool folds, int64_t column) {
  const Layer *layer = work->layer;
  uint32_t sum = 0, bias = 0;
  if (has_weights(work) && patch->sums_in.buffer == NO_BUFFER) {
    const char *biases = layer_input(work->network, layer, 2)->data;
    memcpy(&bias, biases + sizeof bias * (size_t)(patch->output.box.on[AXIS_C].start + column), sizeof bias);
  }
  if (!folds) return (int32_t)bias;
  for (int64_t index = 0; index < window_taps(layer->window); index++) {
    const Tap tap = tap_of(work, patch, column, index);
    for (int64_t i = 0; i < tap.channels.size; i++) sum += (uint32_t)tap.values[i];
  }
  return (int32_t)(bias - (uint32_t)layer->a_zero_point * sum);
}

// `to` is the first step of the column's tile.
static void pack_column(const Work *work, const Patch *patch, const Form *form, int64_t column, uint8_t *to) {
  const Tile tile = work->kernel->tile;
  const Window *window = &work->layer->window;
  const int64_t tap_bytes = form->run_is_row ? window->dilation_x * patch->inputs[0].strides[AXIS_X] : 0;
  const int64_t skipped = column / tile.n / form->repeats * form->advance;
  for (int64_t index = 0; index < window_taps(*window); index++) {
    const Tap tap = tap_of(work, patch, column, index);
    if (work->kernel->kind == KERNEL_DEPTHWISE) {
      to[index * tile.n + column % tile.n] = (uint8_t)tap.values[0];
      continue;
    }
    const int64_t run = form->run_is_row ? index / window->width : index;
    const int64_t first = index % window->width * tap_bytes + tap.channels.start - skipped;
    for (int64_t i = 0; i < tap.channels.size; i++) {
      const int64_t step = run * form->run_steps + (first + i) / tile.k;
      to[(step * tile.n + column % tile.n) * tile.k + (first + i) % tile.k] = (uint8_t)tap.values[i];
    }
  }
}

void product_pack(const Work *work, const Patch *patch, uint8_t *to) {
  const Form form = product_form(work, patch);
  const Parts parts = product_parts(work, patch, &form);
  const Finish *finish = &work->layer->finish;
  const Range columns = patch->output.box.on[AXIS_C];
  const int n = work->kernel->tile.n;
  const bool folds = product_folds_zero_point(work);
  for (int64_t column = 0; column < columns.size && parts.weight_bytes; column++) {
    pack_column(work, patch, &form, column, to + column / n * (parts.weight_bytes / form.column_tiles));
    const int32_t bias = parts.bias_bytes ? product_bias(work, patch, folds, column) : 0;
    if (parts.bias_bytes) memcpy(to + parts.biases + sizeof bias * (size_t)column, &bias, sizeof bias);
  }
  for (int64_t column = 0; parts.scale_bytes && column < (has_one_scale(finish) ? n : columns.size); column++)
    memcpy(to + parts.scales + sizeof(Scale) * (size_t)column,
           &finish->scales[has_one_scale(finish) ? 0 : columns.start + column], sizeof(Scale));
}
