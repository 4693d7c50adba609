// Numbers that have no scale, element by element on a core: the tasks that take a weft_core_plain_t.
#include "compiler/network/plain.h"
#include "compiler/backend/cores/cores.h"
#include "compiler/backend/cores/nest.h"
#include "compiler/layers/numbers.h"

#include <stdlib.h>

static bool divides(PlainOperation operation) {
  return operation == PLAIN_DIVIDE || operation == PLAIN_FLOOR_DIVIDE || operation == PLAIN_FLOOR_MOD;
}

// Floats are computed in software.
int64_t plain_cycles(PlainOperation operation, ElementType type) {
  static const int64_t of_floats[PLAIN_OPERATION_COUNT] = {
      [PLAIN_ADD] = 75,           [PLAIN_SUBTRACT] = 75,   [PLAIN_MULTIPLY] = 100, [PLAIN_DIVIDE] = 180,
      [PLAIN_FLOOR_DIVIDE] = 600, [PLAIN_FLOOR_MOD] = 300, [PLAIN_POWER] = 5000,   [PLAIN_SQRT] = 300,
      [PLAIN_EXP] = 2000,         [PLAIN_LOG] = 2000,      [PLAIN_SIN] = 2000,     [PLAIN_COS] = 2000,
      [PLAIN_TANH] = 2500,        [PLAIN_ELU] = 1200,      [PLAIN_ERFC] = 2500,    [PLAIN_CAST] = 70,
      [PLAIN_NEGATE] = 5,         [PLAIN_ABS] = 5,         [PLAIN_SELECT] = 3};
  if (type == ELEMENT_FLOAT32) return of_floats[operation] ? of_floats[operation] : 45;
  if (type == ELEMENT_INT64) return divides(operation) ? 150 : 8;
  return divides(operation) ? 20 : operation == PLAIN_RESCALE ? 14 : 2;
}

static bool is_table(const Op *op) { return op->layer->kind == LAYER_TABLE; }

static ElementType last_type(const Op *op) { return op->inputs[op->input_count - 1].type; }

static int64_t element_cycles(const Op *op) {
  const ElementType type = op->output->type == ELEMENT_FLOAT32 ? ELEMENT_FLOAT32 : last_type(op);
  return 5 + 2 * (int64_t)op->input_count +
         (is_table(op) ? 4 : (op->layer->plain.is_precise ? 2 : 1) * plain_cycles(op->layer->plain.operation, type));
}

static int64_t cycles(const Op *op, const Patch *patch) {
  const Nest nest = nest_of(op, patch, 0);
  return nest_cycles(&nest, element_cycles(op));
}

static double far_loads(const Op *op, OperandSet in_main) {
  const int inputs = __builtin_popcountll(in_main & (operand_bit(op->input_count) - 1));
  return (inputs + is_table(op)) / (double)element_cycles(op);
}

static const char *function_of(Arena *arena, const Op *op) {
  if (is_table(op))
    return op->input_count > 1 ? "weft_core_look_up_pair"
                               : arena_format(arena, "weft_core_look_up_%d", element_bits(op->output->type));
  const PlainOperation operation = op->layer->plain.operation;
  if (operation == PLAIN_SELECT)
    return arena_format(arena, "weft_core_select_%d", 8 * (int)element_bytes(last_type(op)));
  const char *name = arena_format(arena, "weft_core_%s%s_%s", op->layer->plain.is_precise ? "precise_" : "",
                                  plain_facts(operation)->name, element_type_name(last_type(op)));
  return operation == PLAIN_CAST || operation == PLAIN_RESCALE
             ? arena_format(arena, "%s_%s", name, element_type_name(op->output->type))
             : name;
}

static bool may_divide_by_zero(const Op *op) {
  if (!divides(op->layer->plain.operation) || last_type(op) == ELEMENT_FLOAT32) return false;
  const Tensor *divisors = layer_input(op->network, op->layer, 1);
  for (int64_t i = shape_elements(divisors->shape) - 1; i >= 0; i--)
    if (!divisors->data || number_at(divisors->type, divisors->data, i) == 0) return true;
  return false;
}

static const char *lower(Arena *arena, Lowering *lowering, const Op *op, const Patch *patch, Routine *routine) {
  (void)lowering;
  const Nest nest = nest_of(op, patch, 0);
  const Plain plain = op->layer->plain;
  routine->function = function_of(arena, op);
  set_nest(arena, routine, &nest, op, patch);
  if (is_table(op))
    routine_set(arena, routine, "table", patch->packed[PACKED_CONSTANTS]);
  else if (plain.operation == PLAIN_RESCALE)
    set_scale(arena, routine, plain.scale);
  else if (may_divide_by_zero(op))
    SET_MEMBERS(arena, routine, {FAILING_LAYER, abs(op->layer->number)});
  return NULL;
}

const Method core_plain = {
    .packings = {{last_input_block, pack_last_input}}, .cycles = cycles, .lower = lower, .far_loads = far_loads};
