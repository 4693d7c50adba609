// The geometry of layers: how their tensors fold into four axes, and which inputs an output depends on.
#include "compiler/backend/method.h"

#include "compiler/backend/cores/cores.h"
#include "support/bits.h"

static Box folded(Shape shape) {
  Box box = {{{0, 1}, {0, 1}, {0, 1}, {0, 1}}};
  for (int i = 0; i < shape.rank; i++) box.on[max_of(AXIS_COUNT - shape.rank + i, AXIS_N)].size *= shape.sizes[i];
  return box;
}

static Box pixels_in_a_row(Box box) { return (Box){{{0, 1}, {0, 1}, {0, box_pixels(&box)}, box.on[AXIS_C]}}; }

static bool has_window(const Layer *layer) {
  return layer->kind == LAYER_CONV || layer->kind == LAYER_DEPTHWISE || layer->kind == LAYER_POOL;
}

static bool treats_pixels_alike(const Work *work) {
  const Layer *layer = work->layer;
  const Window *w = &layer->window;
  if (layer->kind == LAYER_MATMUL || layer->kind == LAYER_RESIZE || layer->kind == LAYER_TOTAL) return false;
  if (has_window(layer) && (window_taps(*w) * w->stride_y * w->stride_x != 1 || w->pad_top || w->pad_left))
    return false;
  for (size_t i = 0; i < work->input_count; i++) {
    const Box *input = &work->inputs[i];
    if (box_pixels(input) == 1 && !has_window(layer)) continue;
    if (box_pixels(input) != box_pixels(&work->output)) return false;
  }
  return true;
}

Work work_of_layer(const Machine *machine, const Network *network, const Layer *layer) {
  const bool is_binary = layer->kind == LAYER_MATMUL || (layer->kind == LAYER_ELEMENTWISE && layer->inputs.count == 2);
  Work work = {.machine = machine, .network = network, .layer = layer, .input_count = is_binary ? 2 : 1};
  work.output = folded(layer_output(network, layer)->shape);
  for (size_t i = 0; i < work.input_count; i++) work.inputs[i] = folded(layer_input(network, layer, i)->shape);
  if (!treats_pixels_alike(&work)) return work;
  work.output = pixels_in_a_row(work.output);
  for (size_t i = 0; i < work.input_count; i++) work.inputs[i] = pixels_in_a_row(work.inputs[i]);
  return work;
}

static Range under_windows(Range output, int64_t size, int64_t taps, int64_t stride, int64_t dilation, int64_t pad) {
  const int64_t first = min_of(max_of(output.start * stride - pad, 0), size);
  const int64_t end = min_of((range_end(output) - 1) * stride - pad + (taps - 1) * dilation + 1, size);
  return (Range){first, max_of(end - first, 0)};
}

static Box window_box(const Work *work, const Box *output) {
  const Window *w = &work->layer->window;
  const Box *whole = &work->inputs[0];
  Box box = *output;
  box.on[AXIS_Y] =
      under_windows(output->on[AXIS_Y], whole->on[AXIS_Y].size, w->height, w->stride_y, w->dilation_y, w->pad_top);
  box.on[AXIS_X] =
      under_windows(output->on[AXIS_X], whole->on[AXIS_X].size, w->width, w->stride_x, w->dilation_x, w->pad_left);
  if (work->layer->kind == LAYER_CONV) box.on[AXIS_C] = whole->on[AXIS_C];
  if (work->layer->kind == LAYER_DEPTHWISE) {
    const int64_t multiplier = work->output.on[AXIS_C].size / whole->on[AXIS_C].size;
    const int64_t first = output->on[AXIS_C].start / multiplier;
    box.on[AXIS_C] = (Range){first, ceil_div(range_end(output->on[AXIS_C]), multiplier) - first};
  }
  return box;
}

Box input_box(const Work *work, size_t input, const Box *output) {
  const LayerKind kind = work->layer->kind;
  const Box *whole = &work->inputs[input];
  if (has_window(work->layer)) return window_box(work, output);
  Box box = *output;
  if (kind == LAYER_MATMUL && input == 1) box.on[AXIS_X] = output->on[AXIS_C];
  if (kind == LAYER_MATMUL || kind == LAYER_SOFTMAX || kind == LAYER_ARG_MAX) box.on[AXIS_C] = whole->on[AXIS_C];
  if (kind == LAYER_TOTAL) box.on[AXIS_Y] = whole->on[AXIS_Y], box.on[AXIS_X] = whole->on[AXIS_X];
  for (Axis axis = AXIS_Y; kind == LAYER_RESIZE && axis <= AXIS_X; axis++)
    box.on[axis] = resize_input_range(work, axis, output->on[axis]);
  for (Axis axis = 0; axis < AXIS_COUNT; axis++)
    if (whole->on[axis].size == 1) box.on[axis] = whole->on[axis];
  return box;
}

Window patch_window(const Work *work, const Patch *patch) {
  if (!has_window(work->layer)) return (Window){1, 1, 1, 1, 1, 1, 0, 0};
  Window window = work->layer->window;
  const Box *in = &patch->inputs[0].box, *out = &patch->output.box;
  window.pad_top = max_of(window.pad_top + in->on[AXIS_Y].start - out->on[AXIS_Y].start * window.stride_y, 0);
  window.pad_left = max_of(window.pad_left + in->on[AXIS_X].start - out->on[AXIS_X].start * window.stride_x, 0);
  return window;
}
