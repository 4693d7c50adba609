// Layers of int16 on a core.
#include "compiler/backend/cores/cores.h"
#include "compiler/backend/cores/nest.h"
#include "compiler/layers/ranges.h"
#include "compiler/layers/scale.h"
#include "support/bits.h"

#include <string.h>

enum { FINISH_CYCLES = 36 };

static void set_clamp(Arena *arena, const Op *op, Routine *routine) {
  SET_MEMBERS(arena, routine, {"minimum", op->layer->finish.minimum}, {"maximum", op->layer->finish.maximum});
}

// ---- Element by element

static bool quantizes(const Op *op) { return op->layer->kind == LAYER_QUANTIZE; }

static bool sums(const Op *op) {
  return op->layer->operation == OPERATION_ADD || op->layer->operation == OPERATION_SUBTRACT;
}

// How a layer runs on the tasks for the usual scales. The one for sums subtracts by a negative factor.
typedef struct {
  bool is_quick, swaps_inputs;
  weft_core_quick_terms_t terms;
} QuickForm;

// What a term's scale and its headroom multiply an input by, or 0 if that is no power of two from 1 up. The converter
// gives one to the coarser input.
static int32_t whole_factor(Scale scale) {
  return scale.multiplier == 1 << 30 && scale.exponent > -INT16_HEADROOM ? 1 << (INT16_HEADROOM - 1 + scale.exponent)
                                                                         : 0;
}

// Sets the terms of a sum, before the finish's left shift. Returns the most that its size can be, or 0 if it is not
// quick.
static int64_t set_quick_sum(const Layer *layer, QuickForm *form) {
  form->swaps_inputs = !whole_factor(layer->a_scale);
  const int32_t factor = whole_factor(form->swaps_inputs ? layer->b_scale : layer->a_scale);
  const Scale other = form->swaps_inputs ? layer->a_scale : layer->b_scale;
  if (!factor || other.exponent < WEFT_CORE_LEAST_QUICK_EXPONENT) return 0;
  form->terms.factor = factor, form->terms.b_factor = 1;
  form->terms.b = weft_core_quick_scale(other.multiplier, other.exponent);
  if (layer->operation == OPERATION_SUBTRACT) *(form->swaps_inputs ? &form->terms.factor : &form->terms.b_factor) *= -1;
  return -(int64_t)INT16_MIN * factor + scaled(-INT16_MIN << INT16_HEADROOM, other) + 1;
}

static QuickForm quick_form(const Op *op) {
  const Layer *layer = op->layer;
  if (quantizes(op)) return (QuickForm){0};
  const Scale scale = finish_scale(op, 0);
  const int left = (int)max_of(scale.exponent, 0);
  QuickForm form = {.terms = {.factor = 1, .minimum = layer->finish.minimum, .maximum = layer->finish.maximum}};
  const int64_t most = sums(op)                                 ? set_quick_sum(layer, &form)
                       : layer->operation == OPERATION_MULTIPLY ? INT16_MIN * INT16_MIN
                                                                : -INT16_MIN;
  if (!most || most << left > 3 << 29 || scale.exponent < WEFT_CORE_LEAST_QUICK_EXPONENT) return (QuickForm){0};
  form.is_quick = true;
  form.terms.factor *= 1 << left, form.terms.b_factor *= 1 << left;
  form.terms.scale = weft_core_quick_scale(scale.multiplier, scale.exponent);
  return form;
}

static Block terms_block(const Op *op, const Patch *patch) {
  (void)patch;
  return word_block(quick_form(op).is_quick ? sizeof(weft_core_quick_terms_t) : sizeof(weft_core_int16_terms_t));
}

static weft_core_scale_t core_scale(Scale scale) { return weft_core_scale(scale.multiplier, scale.exponent); }

static void pack_terms(const Op *op, const Patch *patch, uint8_t *to) {
  (void)patch;
  const Layer *layer = op->layer;
  const QuickForm form = quick_form(op);
  if (form.is_quick) {
    memcpy(to, &form.terms, sizeof form.terms);
    return;
  }
  weft_core_int16_terms_t terms = {.minimum = layer->finish.minimum, .maximum = layer->finish.maximum};
  if (!quantizes(op)) {
    const Scale scale = finish_scale(op, 0);
    terms.a = core_scale(layer->a_scale), terms.b = core_scale(layer->b_scale), terms.scale = core_scale(scale);
    terms.multiplier = scale.multiplier, terms.exponent = scale.exponent;
  }
  memcpy(to, &terms, sizeof terms);
}

static int64_t elementwise_cycles(const Op *op, const Patch *patch) {
  const Nest nest = nest_of(op, patch, 0);
  static const int64_t quick[OPERATION_COUNT] = {
      [OPERATION_ADD] = 31,     [OPERATION_SUBTRACT] = 31, [OPERATION_MULTIPLY] = 20,
      [OPERATION_MINIMUM] = 22, [OPERATION_MAXIMUM] = 22,  [OPERATION_RESCALE] = 18};
  if (quick_form(op).is_quick) return nest_cycles(&nest, quick[op->layer->operation]);
  return nest_cycles(&nest, quantizes(op) ? 200 : sums(op) ? 52 : 28);
}

static const char *elementwise_lower(Arena *arena, Lowering *lowering, const Op *op, const Patch *patch,
                                     Routine *routine) {
  (void)lowering;
  const QuickForm form = quick_form(op);
  const KernelOperation operation = quantizes(op)               ? OPERATION_QUANTIZE
                                    : form.is_quick && sums(op) ? OPERATION_ADD
                                                                : op->layer->operation;
  routine->function =
      arena_format(arena, "weft_core_int16_%s%s", form.is_quick ? "quick_" : "", kernel_operation_name(operation));
  Subview inputs[] = {patch->inputs[form.swaps_inputs], patch->inputs[op->input_count - 1 - form.swaps_inputs]};
  const Patch ordered = {inputs, .output = patch->output};
  const Nest nest = nest_of(op, &ordered, 0);
  set_nest(arena, routine, &nest, op, &ordered);
  routine_set(arena, routine, "table", patch->packed[PACKED_CONSTANTS]);
  int32_t bits;
  memcpy(&bits, &op->layer->real_scale, sizeof bits);
  if (quantizes(op)) SET_MEMBERS(arena, routine, {"multiplier", bits});
  return NULL;
}

const Method core_int16_elementwise = {
    .packings = {{terms_block, pack_terms}}, .cycles = elementwise_cycles, .lower = elementwise_lower};

// ---- Row by row. A patch's rows lie along AXIS_X.

typedef struct {
  const char *function;
  int64_t row, element; // cycles
} RowTask;

static int64_t rows_cycles(const Op *op, const Patch *patch) {
  const RowTask *task = op->method->details;
  return 40 + view_size(patch->output, AXIS_X) * (task->row + task->element * view_size(patch->output, AXIS_C));
}

static void set_rows(Arena *arena, Routine *routine, const char *name, const Subview *view) {
  routine_set(arena, routine, name, view->base);
  SET_MEMBERS(arena, routine, {arena_format(arena, "%s_stride", name), view->strides[AXIS_X]});
}

static const char *row_function(const Op *op) { return ((const RowTask *)op->method->details)->function; }

static void set_output_rows(Arena *arena, const Patch *patch, Routine *routine) {
  set_rows(arena, routine, "output", patch->output);
  SET_MEMBERS(arena, routine, {"rows", view_size(patch->output, AXIS_X)}, {"length", view_size(patch->output, AXIS_C)});
}

static const char *rows_lower(Arena *arena, Lowering *lowering, const Op *op, const Patch *patch, Routine *routine) {
  (void)lowering;
  routine->function = row_function(op);
  set_output_rows(arena, patch, routine);
  set_rows(arena, routine, "input", patch->inputs);
  if (op->layer->kind == LAYER_SPLIT_BYTES) {
    set_rows(arena, routine, "low", &patch->output[1]);
    return NULL;
  }
  routine_set(arena, routine, "table", patch->packed[PACKED_CONSTANTS]);
  set_scale(arena, routine, finish_scale(op, 0));
  set_clamp(arena, op, routine);
  if (op->layer->kind == LAYER_CURVE)
    SET_MEMBERS(arena, routine, {"segments", layer_input(op->network, op->layer, 1)->shape.sizes[1]});
  return NULL;
}

#define ROW_METHOD(...)                                                                                                \
  .packings = {{last_input_block, pack_last_input}}, .cycles = rows_cycles, .lower = rows_lower, .spans = spans_rows,  \
  .details = &(const RowTask) {                                                                                        \
    __VA_ARGS__                                                                                                        \
  }

static int64_t split_cycles(const Op *op, const Patch *patch) {
  (void)op;
  const int64_t length = view_size(patch->output, AXIS_C);
  return 60 + view_size(patch->output, AXIS_X) * (16 + length / WEFT_CORE_BLOCK * 46 + length % WEFT_CORE_BLOCK * 10);
}

const Method core_split_bytes = {.cycles = split_cycles,
                                 .lower = rows_lower,
                                 .spans = spans_rows,
                                 .details = &(const RowTask){.function = "weft_core_split_bytes"}};
const Method core_curve = {ROW_METHOD("weft_core_curve_of_int16", 20, 30)};
const Method core_int16_softmax = {ROW_METHOD("weft_core_int16_softmax", 170, 51), .reads_its_outputs = true};

// ---- Sums

static int64_t own_channels(const Op *op, const Patch *patch) {
  return op->layer->kind == LAYER_MATMUL ? 1 : view_size(patch->output, AXIS_C);
}

// The weights of one output channel.
static int64_t weight_count(const Op *op) {
  return op->weights ? shape_elements(op->weights->shape) / output_size(op, AXIS_C) : 0;
}

static Block channels_block(const Op *op, const Patch *patch) {
  return word_block(own_channels(op, patch) * ((int64_t)sizeof(weft_core_int16_channel_t) + weight_count(op)));
}

static void pack_channels(const Op *op, const Patch *patch, uint8_t *to) {
  const Range channels = {patch->output->box.on[AXIS_C].start, own_channels(op, patch)};
  for (int64_t c = channels.start; c < range_end(channels); c++, to += sizeof(weft_core_int16_channel_t)) {
    const int64_t bias = int16_bias(op->network, op->layer, c);
    const Scale scale = finish_scale(op, c);
    const weft_core_int16_channel_t channel = {(int32_t)bias, (int32_t)(bias >> 32), scale.multiplier, scale.exponent};
    memcpy(to, &channel, sizeof channel);
  }
  const int64_t count = weight_count(op);
  for (int64_t c = channels.start; c < range_end(channels); c++)
    for (int64_t i = 0; i < count; i++)
      *to++ = ((const uint8_t *)
                   op->weights->data)[op->layer->kind == LAYER_CONV ? c * count + i : i * output_size(op, AXIS_C) + c];
}

static void set_finish(Arena *arena, const Op *op, Routine *routine) {
  set_clamp(arena, op, routine);
  SET_MEMBERS(arena, routine, {"rounds_once", layer_rounds_once(op->network, op->layer)});
}

static const char *sums_lower(Arena *arena, Lowering *lowering, const Op *op, const Patch *patch, Routine *routine) {
  (void)lowering;
  routine->function = op->layer->kind == LAYER_MATMUL
                          ? row_function(op)
                          : arena_format(arena, "weft_core_join_%zu_digits", op->input_count);
  set_output_rows(arena, patch, routine);
  for (size_t i = 0; i < op->input_count; i++)
    set_rows(arena, routine, arena_format(arena, "%c", (int)('a' + i)), &patch->inputs[i]);
  if (op->layer->kind == LAYER_MATMUL) SET_MEMBERS(arena, routine, {"depth", view_size(patch->inputs, AXIS_C)});
  routine_set(arena, routine, "channels", patch->packed[PACKED_CONSTANTS]);
  set_finish(arena, op, routine);
  return NULL;
}

static int64_t matmul_cycles(const Op *op, const Patch *patch) {
  return rows_cycles(op, patch) + 12 * box_elements(&patch->output->box) * view_size(patch->inputs, AXIS_C);
}

static int64_t join_cycles(const Op *op, const Patch *patch) {
  const int64_t each = op->input_count > 2 ? 30 : layer_rounds_once(op->network, op->layer) ? 21 : 26;
  return 80 + view_size(patch->output, AXIS_C) * (40 + each * view_size(patch->output, AXIS_X));
}

const Method core_join_digits = {
    .packings = {{channels_block, pack_channels}}, .cycles = join_cycles, .lower = sums_lower, .spans = spans_rows};
const Method core_int16_matmul = {.packings = {{channels_block, pack_channels}},
                                  .cycles = matmul_cycles,
                                  .lower = sums_lower,
                                  .spans = spans_rows,
                                  .details = &(const RowTask){"weft_core_int16_matmul", 10, FINISH_CYCLES + 25}};

// ---- Windows

static int64_t conv_cycles(const Op *op, const Patch *patch) {
  const int64_t each = 80 + FINISH_CYCLES + 45 * window_taps(op->layer->window) + 5 * weight_count(op);
  return 100 + box_elements(&patch->output->box) * each;
}

static const char *conv_lower(Arena *arena, Lowering *lowering, const Op *op, const Patch *patch, Routine *routine) {
  (void)lowering;
  const bool is_depthwise = op->layer->kind == LAYER_DEPTHWISE;
  const int64_t multiplier = is_depthwise ? depth_multiplier(op) : output_size(op, AXIS_C);
  routine->function = "weft_core_int16_conv";
  set_window(arena, op, patch, routine);
  routine_set(arena, routine, "constants", patch->packed[PACKED_CONSTANTS]);
  SET_MEMBERS(arena, routine, {"input_channels", is_depthwise ? 1 : input_size(op, 0, AXIS_C)},
              {"depth_multiplier", multiplier},
              {"skipped_channels", is_depthwise ? patch->output->box.on[AXIS_C].start % multiplier : 0});
  set_finish(arena, op, routine);
  return NULL;
}

const Method core_int16_conv = {
    .packings = {{channels_block, pack_channels}}, .cycles = conv_cycles, .lower = conv_lower};

static int64_t pool_cycles(const Op *op, const Patch *patch) {
  const Window window = op->layer->window;
  const int64_t finish = op->layer->operation == OPERATION_MAX_POOL ? 20 : 55;
  return 90 + box_pixels(&patch->output->box) * 45 +
         box_elements(&patch->output->box) * (finish + window.height * (12 + 4 * window.width));
}

static const char *pool_lower(Arena *arena, Lowering *lowering, const Op *op, const Patch *patch, Routine *routine) {
  (void)lowering;
  routine->function = arena_format(arena, "weft_core_int16_%s", kernel_operation_name(op->layer->operation));
  set_window(arena, op, patch, routine);
  set_scale(arena, routine, finish_scale(op, 0));
  set_clamp(arena, op, routine);
  return NULL;
}

const Method core_int16_pool = {.cycles = pool_cycles, .lower = pool_lower};
