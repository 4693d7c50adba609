#include "compiler/layers/plain.h"

#include "compiler/layers/moves.h"
#include "compiler/layers/numbers.h"
#include "compiler/layers/recipes.h"
#include "compiler/layers/scale.h"
#include "compiler/network/plain.h"

#include <math.h>

enum {
  MOST_INPUTS = 3,
  // A table of pairs has 64 KiB, which take as long to load as a core takes for a few floats. For a smaller tensor, it
  // is the memory that is not worth it.
  LEAST_FOR_PAIRS = 256,
  LEAST_FOR_INT16 = 2 * LEAST_FOR_PAIRS,
};

TensorId add_number(Builder *builder, ElementType type, double number) {
  void *data = arena_alloc(builder->arena, 1, sizeof(int64_t));
  set_number(type, data, 0, number);
  return add_constant(builder, type, (Shape){0}, data);
}

// ---- Tables

int64_t value_count(const Tabulation *tabulation) {
  return is_of_one_byte(tabulation) ? TABLE_ENTRIES : TABLE_ENTRIES * TABLE_ENTRIES;
}

// A cast of bytes has no other way, and its table is small.
bool can_tabulate(Builder *builder, const Tabulation *tabulation) {
  return is_of_one_byte(tabulation) || can_spend(builder, value_count(tabulation) * (int64_t)sizeof(double));
}

double *new_values(Arena *arena, const Tabulation *tabulation) {
  return ARENA_ARRAY(arena, double, value_count(tabulation));
}

void note_tabulation(Builder *builder, TensorId id, Tabulation tabulation) {
  set_tabulation(builder, id, (const Tabulation *)arena_copy(builder->arena, &tabulation, sizeof tabulation));
}

void note_int16_source(Builder *builder, TensorId id, TensorId source) {
  Tabulation table = {{source}, .source_count = 1, .is_of_int16 = true};
  if (data_of(builder, source) || shape_elements(shape_of(builder, source)) < LEAST_FOR_INT16 ||
      !can_tabulate(builder, &table))
    return;
  double *values = new_values(builder->arena, &table);
  for (int64_t i = value_count(&table) - 1; i >= 0; i--) values[i] = (int16_t)i;
  table.values = values;
  note_tabulation(builder, id, table);
}

// A lookup counts its entries from the byte 128.
static TensorId bytes_looked_up(Builder *builder, const Tabulation *tabulation, ElementType type) {
  const TensorId x = tabulation->sources[0];
  int8_t *table = ARENA_ARRAY(builder->arena, int8_t, TABLE_ENTRIES);
  bool changes = type != type_of(builder, x);
  for (int byte = 0; byte < TABLE_ENTRIES; byte++) {
    set_number(type, table, byte ^ 128, tabulation->values[byte]);
    changes |= (uint8_t)table[byte ^ 128] != byte;
  }
  return changes ? looked_up(builder, x, table, type) : x;
}

TensorId tabulated(Builder *builder, Tabulation tabulation, ElementType type, Shape shape) {
  const size_t count = tabulation.source_count;
  if (count == 1 && element_bytes(type) == 1)
    return reshaped(builder, bytes_looked_up(builder, &tabulation, type), shape);
  const uint8_t *known = count == 1 ? data_of(builder, tabulation.sources[0]) : NULL;
  if (known && can_spend(builder, shape_elements(shape) * element_bytes(type))) {
    void *results = arena_alloc(builder->arena, shape_elements(shape), element_bytes(type));
    for (int64_t i = shape_elements(shape) - 1; i >= 0; i--) set_number(type, results, i, tabulation.values[known[i]]);
    return add_constant(builder, type, shape, results);
  }
  void *table = arena_alloc(builder->arena, value_count(&tabulation), element_bytes(type));
  for (int64_t i = value_count(&tabulation) - 1; i >= 0; i--) set_number(type, table, i, tabulation.values[i]);
  const TensorIds inputs = TENSOR_IDS(builder->arena, tabulation.sources[0], tabulation.sources[1], NO_TENSOR);
  const Shape joined = align_inputs(builder, (TensorIds){inputs.items, count});
  inputs.items[count] = add_constant(
      builder, type, count > 1 ? SHAPE(TABLE_ENTRIES, TABLE_ENTRIES) : SHAPE(value_count(&tabulation)), table);
  const TensorId result = reshaped(
      builder, add_layer(builder, (Layer){LAYER_TABLE, .inputs = {inputs.items, count + 1}}, type, joined), shape);
  if (element_bytes(type) == 4) note_tabulation(builder, result, tabulation);
  return result;
}

TensorId ranked(Builder *builder, TensorId x, float *by_rank) {
  const Tabulation *given = tabulation_of(builder, x);
  if (!given || !is_of_one_byte(given) || type_of(builder, x) != ELEMENT_FLOAT32) return NO_TENSOR;
  double *ranks = new_values(builder->arena, given);
  for (int i = 0; i < TABLE_ENTRIES; i++) {
    if (isnan(given->values[i])) return NO_TENSOR;
    int below = 0, as_low = 0;
    for (int k = 0; k < TABLE_ENTRIES; k++)
      below += given->values[k] < given->values[i], as_low += given->values[k] <= given->values[i];
    ranks[i] = below + INT8_MIN;
    while (below < as_low) by_rank[below++] = (float)given->values[i];
  }
  return tabulated(builder, (Tabulation){{given->sources[0]}, 1, .values = ranks}, ELEMENT_INT8, shape_of(builder, x));
}

// ---- One operation

typedef struct {
  Builder *builder;
  Plain plain;
  TensorIds inputs;
  ElementType type; // of the result
  Shape shape;
} Operation;

static bool compute(const Operation *op, const double *inputs, double *result) {
  return compute_number(op->plain, type_of(op->builder, op->inputs.items[op->inputs.count - 1]), op->type, inputs,
                        result);
}

// NO_TENSOR unless every input is a constant, and every result can be told.
static TensorId computed_now(const Operation *op) {
  Builder *builder = op->builder;
  const void *data[MOST_INPUTS];
  for (size_t i = 0; i < op->inputs.count; i++)
    if (!data_of(builder, op->inputs.items[i])) return NO_TENSOR;
  if (!shape_fits(op->shape, op->type) || !can_spend(builder, shape_elements(op->shape) * element_bytes(op->type)))
    return NO_TENSOR;
  for (size_t i = 0; i < op->inputs.count; i++)
    data[i] = data_of(builder, broadcast(builder, op->inputs.items[i], op->shape));
  void *results = arena_alloc(builder->arena, shape_elements(op->shape), element_bytes(op->type));
  for (int64_t at = shape_elements(op->shape) - 1; at >= 0; at--) {
    double inputs[MOST_INPUTS] = {0}, result;
    for (size_t i = 0; i < op->inputs.count; i++) {
      if (!data[i]) return NO_TENSOR;
      inputs[i] = number_at(type_of(builder, op->inputs.items[i]), data[i], at);
    }
    if (!compute(op, inputs, &result)) return NO_TENSOR;
    set_number(op->type, results, at, result);
  }
  return add_constant(builder, op->type, op->shape, results);
}

static bool is_one_number(const Builder *builder, TensorId id) {
  return data_of(builder, id) && shape_elements(shape_of(builder, id)) == 1;
}

// False if there would be more than two.
static bool add_source(Tabulation *tabulation, TensorId id) {
  for (size_t i = 0; i < tabulation->source_count; i++)
    if (tabulation->sources[i] == id) return true;
  if (tabulation->source_count == COUNT_OF(tabulation->sources)) return false;
  tabulation->sources[tabulation->source_count++] = id;
  return true;
}

// A tensor of bytes is its own source.
static bool find_sources(const Operation *op, Tabulation *result) {
  const Builder *builder = op->builder;
  bool fits = op->type != ELEMENT_INT64;
  for (const TensorId *id = op->inputs.items; fits && id < op->inputs.items + op->inputs.count; id++) {
    const Tabulation *given = tabulation_of(builder, *id);
    for (size_t i = 0; given && i < given->source_count; i++) fits &= add_source(result, given->sources[i]);
    result->is_of_int16 |= given && given->is_of_int16;
    if (!given && !is_one_number(builder, *id))
      fits = element_bytes(type_of(builder, *id)) == 1 && add_source(result, *id);
  }
  if (!fits || !result->source_count) return false;
  return result->source_count == 1 || (!result->is_of_int16 && shape_elements(op->shape) >= LEAST_FOR_PAIRS);
}

static uint8_t byte_of(const Tabulation *all, int64_t entry, TensorId source) {
  return (uint8_t)(all->source_count > 1 && source == all->sources[0] ? entry / TABLE_ENTRIES : entry);
}

static double input_at(const Builder *builder, TensorId id, const Tabulation *all, int64_t entry) {
  const Tabulation *own = tabulation_of(builder, id);
  if (!own)
    return number_at(type_of(builder, id),
                     is_one_number(builder, id) ? data_of(builder, id) : &(uint8_t){byte_of(all, entry, id)}, 0);
  if (own->is_of_int16) return own->values[entry];
  int64_t index = 0;
  for (size_t i = 0; i < own->source_count; i++) index = index * TABLE_ENTRIES + byte_of(all, entry, own->sources[i]);
  return own->values[index];
}

static bool tabulate(const Operation *op, Tabulation *result) {
  if (!find_sources(op, result) || !can_tabulate(op->builder, result)) return false;
  double *values = new_values(op->builder->arena, result);
  result->values = values;
  for (int64_t entry = value_count(result) - 1; entry >= 0; entry--) {
    double inputs[MOST_INPUTS] = {0};
    for (size_t i = 0; i < op->inputs.count; i++) inputs[i] = input_at(op->builder, op->inputs.items[i], result, entry);
    if (!compute(op, inputs, &values[entry])) return false;
  }
  return true;
}

static bool has_wide_input(const Operation *op) {
  for (size_t i = 0; i < op->inputs.count; i++)
    if (element_bytes(type_of(op->builder, op->inputs.items[i])) > 1) return true;
  return false;
}

// A core works on two bytes as quickly as it looks them up. A table of int16 is large, so it waits for the stretch's
// end.
static bool is_worth_a_table(const Operation *op, const Tabulation *table) {
  const int64_t size = element_bytes(op->type);
  return is_of_one_byte(table) ? size == 1 || size == 4 : !table->is_of_int16 && size == 1 && has_wide_input(op);
}

static TensorId operated(Builder *builder, Plain plain, TensorIds inputs, ElementType type) {
  Operation op = {builder, plain, inputs, .type = type};
  for (size_t i = 0; i < inputs.count; i++) broadcast_shapes(op.shape, shape_of(builder, inputs.items[i]), &op.shape);
  TensorId result = computed_now(&op);
  if (result != NO_TENSOR) return result;
  Tabulation table = {0};
  const bool is_known = tabulate(&op, &table);
  if (is_known && is_worth_a_table(&op, &table)) return tabulated(builder, table, type, op.shape);
  const Shape joined = align_inputs(builder, inputs);
  result = reshaped(builder, add_layer(builder, (Layer){LAYER_PLAIN, .inputs = inputs, .plain = plain}, type, joined),
                    op.shape);
  if (is_known && element_bytes(type) > 1) note_tabulation(builder, result, table);
  return result;
}

TensorId computed(Builder *builder, PlainOperation operation, TensorId a, TensorId b) {
  TensorIds inputs = TENSOR_IDS(builder->arena, a, b);
  inputs.count = plain_facts(operation)->inputs;
  return operated(builder, (Plain){.operation = operation}, inputs,
                  plain_facts(operation)->compares ? ELEMENT_BOOL : type_of(builder, a));
}

TensorId precisely(Builder *builder, PlainOperation operation, TensorId a, TensorId b) {
  if (!plain_facts(operation)->may_be_precise) return computed(builder, operation, a, b);
  const TensorIds inputs = {TENSOR_IDS(builder->arena, a, b).items, plain_facts(operation)->inputs};
  return operated(builder, (Plain){operation, .is_precise = true}, inputs, ELEMENT_FLOAT32);
}

TensorId with_number(Builder *builder, PlainOperation operation, TensorId a, double b) {
  return computed(builder, operation, a, add_number(builder, type_of(builder, a), b));
}

TensorId limited(Builder *builder, TensorId x, double least, double most) {
  if (isfinite(least)) x = computed(builder, PLAIN_MAXIMUM, add_number(builder, type_of(builder, x), least), x);
  return isfinite(most) ? computed(builder, PLAIN_MINIMUM, add_number(builder, type_of(builder, x), most), x) : x;
}

// Where the condition is `keeps`, x stays. Elsewhere it is clamped to the number from above and from below, which are
// layers that accelerators take, and which an attention's mask would otherwise leave to the cores.
static TensorId masked(Builder *builder, TensorId condition, bool keeps, TensorId x, int8_t number) {
  static const KernelOperation operations[] = {OPERATION_MINIMUM, OPERATION_MAXIMUM};
  for (size_t i = 0; i < COUNT_OF(operations); i++) {
    const int8_t idle = operations[i] == OPERATION_MINIMUM ? INT8_MAX : INT8_MIN;
    if (number == idle) continue;
    int8_t *bounds = ARENA_ARRAY(builder->arena, int8_t, TABLE_ENTRIES);
    for (int byte = INT8_MIN; byte <= INT8_MAX; byte++)
      bounds[byte - INT8_MIN] = (int8_t)(!byte != keeps ? idle : number);
    const Layer layer = {.operation = operations[i], .finish = plain_finish(builder->arena, UNIT_SCALE, 0)};
    x = combined(builder, layer, x, looked_up(builder, condition, bounds, ELEMENT_INT8));
  }
  return x;
}

TensorId selected(Builder *builder, TensorId condition, TensorId a, TensorId b) {
  const bool keeps = is_one_number(builder, b);
  const TensorId x = keeps ? a : b, number = keeps ? b : a;
  if (type_of(builder, x) == ELEMENT_INT8 && !data_of(builder, x) && is_one_number(builder, number) &&
      shape_of(builder, number).rank <= shape_of(builder, x).rank)
    return masked(builder, condition, keeps, x, *(const int8_t *)data_of(builder, number));
  return operated(builder, (Plain){.operation = PLAIN_SELECT}, TENSOR_IDS(builder->arena, condition, a, b),
                  type_of(builder, a));
}

TensorId rescaled_integers(Builder *builder, TensorId x, Scale scale, ElementType type) {
  return operated(builder, (Plain){PLAIN_RESCALE, .scale = scale}, TENSOR_IDS(builder->arena, x), type);
}

// Any cast from a byte is a table, and most others go by way of int32.
TensorId converted(Builder *builder, TensorId x, ElementType type) {
  const ElementType from = type_of(builder, x);
  const int64_t size = element_bytes(type);
  if (from == type) return x;
  if (type == ELEMENT_BOOL)
    return with_number(builder, PLAIN_NOT_EQUAL, element_bytes(from) < 4 ? converted(builder, x, ELEMENT_INT32) : x, 0);
  if (is_direct_cast(from, type) || (element_bytes(from) == 1 && (size == 1 || size == 4)))
    return operated(builder, (Plain){.operation = PLAIN_CAST}, TENSOR_IDS(builder->arena, x), type);
  x = converted(builder, x, ELEMENT_INT32);
  const double values = ldexp(1, 8 * (int)size), least = type == ELEMENT_UINT8 ? 0 : -values / 2;
  return converted(builder, from == ELEMENT_FLOAT32 ? limited(builder, x, least, least + values - 1) : x, type);
}

TensorId folded(Builder *builder, PlainOperation operation, TensorId x, unsigned axes) {
  Shape output = shape_of(builder, x);
  for (int axis = 0; axis < output.rank; axis++)
    if (axes >> axis & 1) output.sizes[axis] = 1;
  const Layer layer = {LAYER_FOLD, .inputs = TENSOR_IDS(builder->arena, rows_along(builder, x, axes)),
                       .plain.operation = operation};
  const ElementType type = plain_facts(operation)->inputs ? type_of(builder, x) : ELEMENT_INT32;
  return reshaped(builder, add_layer(builder, layer, type, SHAPE(shape_elements(output), 1)), output);
}
