#include "compiler/layers/builder.h"

#include "support/bits.h"

#include <inttypes.h>
#include <string.h>

bool shapes_equal(Shape a, Shape b) { return a.rank == b.rank && !memcmp(a.sizes, b.sizes, a.rank * sizeof *a.sizes); }

bool shape_fits(Shape shape, ElementType type) {
  int64_t bytes = element_bytes(type);
  for (int i = 0; i < shape.rank; i++) {
    if (shape.sizes[i] < 1 || shape.sizes[i] > MAX_TENSOR_BYTES / bytes) return false;
    bytes *= shape.sizes[i];
  }
  return true;
}

int64_t shape_span(Shape shape, int first, int end) {
  int64_t product = 1;
  for (int i = first; i < end; i++) product *= shape.sizes[i];
  return product;
}

Shape shape_with_rank(Shape shape, int rank) {
  Shape wider = {.rank = rank};
  for (int i = 0, added = rank - shape.rank; i < rank; i++) wider.sizes[i] = i < added ? 1 : shape.sizes[i - added];
  return wider;
}

Shape shape_with_last(Shape shape, int64_t last) {
  if (!shape.rank) shape.rank = 1;
  shape.sizes[shape.rank - 1] = last;
  return shape;
}

Shape shape_without_ones(Shape shape) {
  Shape kept = {0};
  for (int i = 0; i < shape.rank; i++)
    if (shape.sizes[i] != 1) kept.sizes[kept.rank++] = shape.sizes[i];
  return kept;
}

Shape shape_without_axes(Shape shape, unsigned axes) {
  Shape kept = {0};
  for (int i = 0; i < shape.rank; i++)
    if (!(axes >> i & 1)) kept.sizes[kept.rank++] = shape.sizes[i];
  return kept;
}

bool axis_is_kept(Shape from, int axis, Shape to, int new_axis) {
  return from.sizes[axis] == to.sizes[new_axis] && shape_span(from, 0, axis) == shape_span(to, 0, new_axis);
}

bool broadcast_shapes(Shape a, Shape b, Shape *result) {
  const int rank = (int)max_of(a.rank, b.rank);
  *result = a = shape_with_rank(a, rank);
  b = shape_with_rank(b, rank);
  for (int i = 0; i < rank; i++) {
    if (a.sizes[i] != b.sizes[i] && a.sizes[i] != 1 && b.sizes[i] != 1) return false;
    result->sizes[i] = max_of(a.sizes[i], b.sizes[i]);
  }
  return true;
}

const char *shape_text(Arena *arena, Shape shape) {
  Strings sizes = {0};
  for (int i = 0; i < shape.rank; i++) strings_add(arena, &sizes, arena_format(arena, "%" PRId64, shape.sizes[i]));
  return arena_format(arena, "[%s]", strings_join(arena, sizes, ", "));
}

const Tabulation *tabulation_of(const Builder *builder, TensorId id) {
  return (size_t)id < builder->tabulation_count ? builder->tabulations[id] : NULL;
}

void set_tabulation(Builder *builder, TensorId id, const Tabulation *tabulation) {
  while (builder->tabulation_count <= (size_t)id)
    *ARENA_PUSH(builder->arena, builder->tabulations, builder->tabulation_count) = NULL;
  builder->tabulations[id] = tabulation;
}

void begin_operator(Builder *builder, int number, const char *name) {
  builder->number = number;
  builder->operator_name = name;
  builder->first_layer = builder->network->layer_count;
}

static void append(Builder *builder, Layer layer, TensorId output) {
  layer.number = builder->number;
  layer.operator_name = builder->operator_name;
  layer.outputs = TENSOR_IDS(builder->arena, output);
  network_add_layer(builder->arena, builder->network, layer);
}

void deliver(Builder *builder, TensorId result, TensorId target) {
  Network *network = builder->network;
  Layer *last = network->layer_count > builder->first_layer ? &network->layers[network->layer_count - 1] : NULL;
  if (tabulation_of(builder, result) && shapes_equal(shape_of(builder, result), shape_of(builder, target)))
    set_tabulation(builder, target, tabulation_of(builder, result));
  if (!*network->tensors[target].name && data_of(builder, result))
    network->tensors[target].name = network->tensors[result].name;
  if (data_of(builder, result))
    network->tensors[target].data = data_of(builder, result);
  else if (last && last->outputs.count == 1 && last->outputs.items[0] == result &&
           (last->kind == LAYER_MOVE || last->kind == LAYER_RESHAPE ||
            shapes_equal(shape_of(builder, result), shape_of(builder, target))))
    last->outputs.items[0] = target;
  else
    append(builder, (Layer){LAYER_RESHAPE, .inputs = TENSOR_IDS(builder->arena, result)}, target);
}

static TensorId add_tensor(Builder *builder, ElementType type, Shape shape, const void *data) {
  return network_add_tensor(builder->arena, builder->network, (Tensor){"", type, shape, data, .origin = -1});
}

bool can_spend(Builder *builder, int64_t bytes) {
  if (bytes > MAX_TENSOR_BYTES - builder->spent_bytes) return false;
  builder->spent_bytes += bytes;
  return true;
}

TensorId add_constant(Builder *builder, ElementType type, Shape shape, const void *data) {
  return add_tensor(builder, type, shape,
                    data ? data : arena_alloc(builder->arena, shape_elements(shape), element_bytes(type)));
}

TensorId add_layer(Builder *builder, Layer layer, ElementType type, Shape shape) {
  const TensorId output = add_tensor(builder, type, shape, NULL);
  append(builder, layer, output);
  return output;
}

TensorIds add_layer_with_outputs(Builder *builder, Layer layer, const Tensor *outputs, size_t count) {
  layer.number = builder->number;
  layer.operator_name = builder->operator_name;
  layer.outputs = (TensorIds){ARENA_ARRAY(builder->arena, TensorId, count), count};
  for (size_t i = 0; i < count; i++)
    layer.outputs.items[i] = add_tensor(builder, outputs[i].type, outputs[i].shape, NULL);
  network_add_layer(builder->arena, builder->network, layer);
  return tensor_ids(builder->arena, layer.outputs.items, count);
}

static bool is_same_function(const Builder *builder, const Tabulation *a, const Tabulation *b) {
  return b && is_of_one_byte(b) && type_of(builder, a->sources[0]) == type_of(builder, b->sources[0]) &&
         !memcmp((const char *)a->values, (const char *)b->values, TABLE_ENTRIES * sizeof *a->values);
}

TensorId add_rearrangement(Builder *builder, Layer layer, Shape shape) {
  const Tabulation *first = tabulation_of(builder, layer.inputs.items[0]);
  Layer of_sources = layer;
  of_sources.inputs = (TensorIds){0};
  for (size_t i = 0; first && !layer.move.fills && i < layer.inputs.count; i++) {
    const Tabulation *own = tabulation_of(builder, layer.inputs.items[i]);
    if (is_same_function(builder, first, own))
      *ARENA_PUSH(builder->arena, of_sources.inputs.items, of_sources.inputs.count) = own->sources[0];
  }
  Tabulation *after =
      first && of_sources.inputs.count == layer.inputs.count ? ARENA_NEW(builder->arena, Tabulation) : NULL;
  if (after)
    *after = (Tabulation){
        {add_layer(builder, of_sources, type_of(builder, first->sources[0]), shape)}, 1, .values = first->values};
  const TensorId result = add_layer(builder, layer, type_of(builder, layer.inputs.items[0]), shape);
  if (after) set_tabulation(builder, result, after);
  return result;
}

TensorId reshaped(Builder *builder, TensorId x, Shape shape) {
  if (shapes_equal(shape_of(builder, x), shape)) return x;
  if (!data_of(builder, x))
    return add_rearrangement(builder, (Layer){LAYER_RESHAPE, .inputs = TENSOR_IDS(builder->arena, x)}, shape);
  const TensorId same = add_constant(builder, type_of(builder, x), shape, data_of(builder, x));
  builder->network->tensors[same].name = builder->network->tensors[x].name;
  return same;
}

TensorId looked_up(Builder *builder, TensorId x, const int8_t *table, ElementType type) {
  const Shape shape = shape_of(builder, x);
  const int8_t *known = data_of(builder, x);
  if (known) {
    int8_t *results = ARENA_ARRAY(builder->arena, int8_t, shape_elements(shape));
    for (int64_t i = shape_elements(shape) - 1; i >= 0; i--) results[i] = table[known[i] - INT8_MIN];
    return add_constant(builder, type, shape, results);
  }
  const Layer lookup = {LAYER_LOOKUP, .inputs = TENSOR_IDS(builder->arena, x), .operation = OPERATION_LOOKUP,
                        .finish = {.minimum = INT8_MIN, .maximum = INT8_MAX, .table = table}};
  return add_layer(builder, lookup, type, shape);
}

TensorId sign_flipped(Builder *builder, TensorId x) {
  int8_t *table = ARENA_ARRAY(builder->arena, int8_t, TABLE_ENTRIES);
  for (int i = 0; i < TABLE_ENTRIES; i++) table[i] = (int8_t)i;
  return looked_up(builder, x, table, type_of(builder, x) == ELEMENT_INT8 ? ELEMENT_UINT8 : ELEMENT_INT8);
}
