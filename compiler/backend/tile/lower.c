#include "compiler/backend/tile/lower.h"

#include "support/bits.h"

int64_t base_remainder(const Op *op, size_t operand, const Subview *view) {
  const Kernel *kernel = op->kernel;
  if (!kernel) return 0;
  int64_t align = max_of(WORD_BYTES, kernel->kind == KERNEL_CUSTOM ? kernel->custom.align : 1);
  for (OperandRole role = 0; role < ROLE_COUNT; role++) {
    const bool may_carry =
        operand < op->input_count
            ? role == ROLE_A + (operand > 0) || (role > ROLE_B && role <= ROLE_A_THIRD) || role == ROLE_MEMORY
            : role >= ROLE_SUMS;
    if (may_carry && kernel->operands[role]) align = max_of(align, kernel->operands[role]->align);
  }
  return view->base.number & (align - 1);
}

// Where a window starts in its patch's input shows how much padding it has.
Hash patch_key(const Op *op, const Patch *patch) {
  Hash key = {0};
  HASH_NUMBERS(&key, (intptr_t)op->inputs, (intptr_t)op->kernel, op->operation, patch->sums_in.buffer == NO_BUFFER,
               patch->sums_out.buffer == NO_BUFFER);
  for (size_t i = 0; i < op->operand_count; i++) {
    const Subview *view = &patch->inputs[i];
    int64_t numbers[3 * AXIS_COUNT + 3] = {base_remainder(op, i, view), view->ring_y, view->ring_bytes},
                                     *next = numbers + 3;
    for (Axis axis = AXIS_N; axis <= AXIS_C; axis++) {
      const Subscript *subscript = &op->inputs[i].subscripts[axis];
      const int64_t start = subscript->loop == axis ? patch->output->box.on[axis].start : 0;
      *next++ = view_size(view, axis);
      *next++ = view->strides[axis];
      *next++ = subscript->map            ? start
                : subscript->loop == axis ? view->box.on[axis].start - start * subscript->stride
                                          : 0;
    }
    hash_bytes(&key, numbers, sizeof numbers);
  }
  return key;
}

static int64_t patch_macs(const Op *op, const Patch *patch) {
  const int64_t depth = loop_extent(op, AXIS_K);
  const double share = (double)box_elements(&patch->output->box) / (double)box_elements(&op->output->box);
  const int64_t own_depth = depth > 1 ? view_size(&patch->inputs[0], AXIS_C) : 1;
  return (int64_t)((double)layer_macs(op->network, op->layer) * share * (double)own_depth / (double)depth + 0.5);
}

static void use_view(Arena *arena, Routine *routine, Subview view, bool writes) {
  if (view.ring_bytes) {
    Subview rest = view;
    rest.base.number += view.ring_y * view.strides[AXIS_Y] - view.ring_bytes;
    rest.box.on[AXIS_Y].size -= view.box.on[AXIS_Y].size = view.ring_y;
    routine_use(arena, routine, view_use(&rest, writes));
  }
  routine_use(arena, routine, view_use(&view, writes));
}

// The patch with a parameter for each address, and a routine that has all of its uses.
static Routine begin_routine(Arena *arena, const Op *op, Patch *patch) {
  Routine routine = {.kind = op->engine ? JOB_LAUNCH : JOB_TASK, .engine = op->engine, .macs = patch_macs(op, patch)};
  const BufferId extra = (BufferId)op->operand_count;
  routine.cycles = op->method->cycles(op, patch);
  for (Packed packed = 0; packed < PACKED_COUNT; packed++) {
    const int64_t bytes = packed_block(op, patch, packed).bytes;
    patch->packed[packed] = bytes ? (Value){extra + (BufferId)packed, 0} : number_value(0);
    if (bytes) routine_use(arena, &routine, use_of_bytes(false, patch->packed[packed], bytes));
  }
  for (size_t i = 0; i < op->operand_count; i++) {
    Subview *view = &patch->inputs[i];
    view->base = (Value){(BufferId)i, base_remainder(op, i, view)};
    if (i < op->input_count ? !(op->method->unread_inputs & operand_bit(i)) : patch->sums_out.buffer == NO_BUFFER)
      use_view(arena, &routine, *view, i >= op->input_count);
  }
  for (int writes = false; writes <= true; writes++) {
    Value *sums = writes ? &patch->sums_out : &patch->sums_in;
    if (sums->buffer == NO_BUFFER) continue;
    *sums = (Value){extra + PARAMETER_SUMS_IN + writes, 0};
    routine_use(arena, &routine, use_of_bytes(writes, *sums, op->method->sums_bytes(op, patch)));
  }
  return routine;
}

static const char *lower_once(Arena *arena, const Op *op, Patch patch, Lowering *lowering) {
  const int64_t pixels[] = {view_size(patch.output, AXIS_N), view_size(patch.output, AXIS_Y),
                            view_size(patch.output, AXIS_X)};
  if (!method_takes_pixels(op, pixels)) return "its method does not take so many pixels at once";
  Subview views[op->operand_count];
  for (size_t i = 0; i < op->operand_count; i++) views[i] = patch.inputs[i];
  patch.inputs = views, patch.output = &views[op->input_count];
  for (size_t i = 0; i < op->operand_count + EXTRA_PARAMETERS; i++) lowering_temporary(arena, lowering, NULL, 0, 1);
  Routine routine = begin_routine(arena, op, &patch);
  const char *refusal = op->method->lower(arena, lowering, op, &patch, &routine);
  lowering_add(arena, lowering, routine);
  return refusal;
}

static void renumber(Value *value, int *parameters, size_t *count) {
  if (value->buffer == NO_BUFFER) return;
  size_t at = 0;
  while (at < *count && parameters[at] != value->buffer) at++;
  if (at == *count) parameters[(*count)++] = value->buffer;
  value->buffer = (BufferId)at;
}

// Leaves the routine just the parameters that it names, after the `count` that are listed already.
static void keep_own_parameters(Routine *routine, int *parameters, size_t count) {
  for (size_t i = 0; i < routine->use_count; i++) renumber(&routine->uses[i].start, parameters, &count);
  for (size_t i = 0; i < routine->setting_count; i++) renumber(&routine->settings[i].value, parameters, &count);
  routine->parameter_count = count;
}

// NULL unless the patch is one launch, which can be spared the loading of its table.
static Routine *lower_with_table_kept(Arena *arena, const Op *op, Patch patch, const Lowering *first) {
  if (!first->changes_table || first->routine_count > 1) return NULL;
  Lowering lowering = {.ignores_banks = first->ignores_banks};
  patch.keeps_table = true;
  return lower_once(arena, op, patch, &lowering) ? NULL : lowering.routines;
}

LoweredPatch lower_patch(Arena *arena, const Tiling *tiling, const Op *op, const Patch *patch, bool ignores_banks) {
  Lowering lowering = {.ignores_banks = ignores_banks};
  op->machine->steps->patches++;
  const char *refusal = lower_once(arena, op, *patch, &lowering);
  if (refusal) return (LoweredPatch){.refusal = refusal};
  Routine *warm = lower_with_table_kept(arena, op, *patch, &lowering);
  LoweredJob *jobs = ARENA_ARRAY(arena, LoweredJob, lowering.routine_count);
  for (size_t i = 0; i < lowering.routine_count; i++) {
    Routine *routine = &lowering.routines[i];
    int *parameters = ARENA_ARRAY(arena, int, lowering.parameter_count);
    keep_own_parameters(routine, parameters, 0);
    if (warm) keep_own_parameters(warm, parameters, routine->parameter_count);
    // A launch that cannot be spared its table still replaces the one before.
    Routine *kept = warm;
    if (!warm && lowering.changes_table && routine->kind == JOB_LAUNCH) *(kept = ARENA_NEW(arena, Routine)) = *routine;
    routine->with_table_kept = kept;
    if (tiling->cut.is_direct)
      routine->cycles = (int64_t)((double)routine->cycles * far_slowdown(tiling));
    else if (routine->kind == JOB_TASK)
      routine->cycles = (int64_t)((double)routine->cycles * op->machine->costs.near_task_factor);
    jobs[i] = (LoweredJob){routine, parameters};
  }
  return (LoweredPatch){NULL, lowering.parameters, lowering.parameter_count, jobs, lowering.routine_count};
}
