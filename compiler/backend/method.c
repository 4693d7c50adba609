#include "compiler/backend/method.h"

#include "support/bits.h"

AxisSet spans_rows(const Op *op) {
  (void)op;
  return ALONG_ROWS;
}

AxisSet spans_one_pixel(const Op *op) {
  (void)op;
  return 0;
}

bool method_takes_pixels(const Op *op, const int64_t sizes[AXIS_C]) {
  for (Axis axis = AXIS_N; axis < AXIS_C; axis++)
    if (sizes[axis] > 1 && !has_axis(method_spans(op), axis)) return false;
  return true;
}

static bool is_row_major(const Operand *operand) {
  int64_t stride = 1;
  for (int axis = AXIS_C; axis >= AXIS_N; stride *= operand->box.on[axis--].size)
    if (operand->box.on[axis].size > 1 && operand->strides[axis] != stride) return false;
  return true;
}

static bool has_consecutive_channels(const Operand *operand) {
  for (Axis axis = AXIS_N; axis <= AXIS_C; axis++)
    if (operand->box.on[axis].size > 1 && (axis == AXIS_C ? operand->strides[axis] != 1 : operand->strides[axis] <= 0))
      return false;
  return true;
}

// A window's padding is told from its pixels by their offsets, so rows must lie outside pixels.
static bool keeps_rows_apart(const Operand *operand) {
  const Subscript *x = &operand->subscripts[AXIS_X];
  return (x->extent <= 1 && !x->before) || operand->box.on[AXIS_X].size == 1 ||
         operand->strides[AXIS_X] >= operand->box.on[AXIS_C].size;
}

bool method_takes_strides(const Op *op) {
  if (op->method->takes_any_strides) return true;
  const OperandSet transposed = op->method->transposed_operands ? op->method->transposed_operands(op) : 0;
  for (size_t i = 0; i < op->operand_count; i++) {
    const Operand *operand = &op->inputs[i];
    if (transposed & operand_bit(i)) continue;
    if (operand->is_dense ? !is_row_major(operand) : !has_consecutive_channels(operand) || !keeps_rows_apart(operand))
      return false;
  }
  return true;
}

Value lowering_temporary(Arena *arena, Lowering *lowering, const char *purpose, int64_t bytes, int64_t align) {
  *ARENA_PUSH(arena, lowering->parameters, lowering->parameter_count) =
      (Buffer){.purpose = purpose, .space = SPACE_SCRATCHPAD, .bytes = bytes, .align = align, .address = NO_ADDRESS};
  return (Value){(BufferId)lowering->parameter_count - 1, 0};
}

void lowering_add(Arena *arena, Lowering *lowering, Routine routine) {
  *ARENA_PUSH(arena, lowering->routines, lowering->routine_count) = routine;
}

Window patch_window(const Op *op, const Patch *patch) {
  Window window = layer_window(op->layer);
  const Box *in = &patch->inputs[0].box, *out = &patch->output->box;
  if (op->is_pointwise) return window;
  window.pad_top = max_of(window.pad_top + in->on[AXIS_Y].start - out->on[AXIS_Y].start * window.stride_y, 0);
  window.pad_left = max_of(window.pad_left + in->on[AXIS_X].start - out->on[AXIS_X].start * window.stride_x, 0);
  return window;
}
