// Adds layers to a network as if calling functions: tensors in, a new tensor out. What only rearranges constants is
// done on the spot, and gives a constant.
#pragma once

#include "compiler/network/network.h"

enum { MAX_TENSOR_BYTES = 1 << 30 };

// A tensor that is a function of each element of one or two tensors of bytes, or of one of int16, which broadcast to
// its shape. Whatever is computed from it is such a function too, so a stretch of float32 between quantized layers
// never has to run.
typedef struct {
  TensorId sources[2];
  size_t source_count;
  const double *values; // by the sources' elements, taken as unsigned; the first source's changes slowest
  bool is_of_int16;
} Tabulation;

static inline bool is_of_one_byte(const Tabulation *tabulation) {
  return tabulation->source_count == 1 && !tabulation->is_of_int16;
}

typedef struct {
  Arena *arena;
  Network *network;
  // Of the operator that the next layers come from.
  int number;
  const char *operator_name;
  size_t first_layer;
  int64_t spent_bytes;            // on what has been worked out ahead of time
  const Tabulation **tabulations; // by tensor, as far as they go
  size_t tabulation_count;
} Builder;

#define SHAPE(...) ((Shape){(int)COUNT_OF(((int64_t[]){__VA_ARGS__})), {__VA_ARGS__}})

bool shapes_equal(Shape a, Shape b);
// Whether every size is positive, and a tensor of that shape is within MAX_TENSOR_BYTES.
bool shape_fits(Shape shape, ElementType type);
// The product of the sizes from `first` up to, but not with, `end`.
int64_t shape_span(Shape shape, int first, int end);
// With ones in front.
Shape shape_with_rank(Shape shape, int rank);
Shape shape_with_last(Shape shape, int64_t last);
Shape shape_without_ones(Shape shape);
// `axes` has a bit for each.
Shape shape_without_axes(Shape shape, unsigned axes);
// Whether a reshape from `from` to `to` leaves each element's index along `axis` as its index along `new_axis`.
bool axis_is_kept(Shape from, int axis, Shape to, int new_axis);
// False if they differ in a dimension where neither is 1.
bool broadcast_shapes(Shape a, Shape b, Shape *result);
// "[1, 8, 8, 3]"
const char *shape_text(Arena *arena, Shape shape);

static inline Shape shape_of(const Builder *builder, TensorId id) { return builder->network->tensors[id].shape; }
static inline ElementType type_of(const Builder *builder, TensorId id) { return builder->network->tensors[id].type; }
static inline const void *data_of(const Builder *builder, TensorId id) { return builder->network->tensors[id].data; }

// NULL for a tensor that is not known to be one.
const Tabulation *tabulation_of(const Builder *builder, TensorId id);
void set_tabulation(Builder *builder, TensorId id, const Tabulation *tabulation);

void begin_operator(Builder *builder, int number, const char *name);
// Makes `target`, a tensor that nothing writes yet, hold the operator's `result`, which has as many bytes.
void deliver(Builder *builder, TensorId result, TensorId target);

// Whether there is still room to work out that many bytes ahead of time, which it then takes.
bool can_spend(Builder *builder, int64_t bytes);
// NULL `data` stands for zeros.
TensorId add_constant(Builder *builder, ElementType type, Shape shape, const void *data);
// Returns its output.
TensorId add_layer(Builder *builder, Layer layer, ElementType type, Shape shape);
// The same for one with several, of which only the types and shapes count.
TensorIds add_layer_with_outputs(Builder *builder, Layer layer, const Tensor *outputs, size_t count);
// For a move or a reshape. If its inputs are all one function of bytes, so is its output, of those bytes rearranged.
TensorId add_rearrangement(Builder *builder, Layer layer, Shape shape);
TensorId reshaped(Builder *builder, TensorId x, Shape shape);
// `table` has an entry for each byte as an int8, from -128 up.
TensorId looked_up(Builder *builder, TensorId x, const int8_t *table, ElementType type);
// An int8 as the uint8 that is 128 greater, or the other way around.
TensorId sign_flipped(Builder *builder, TensorId x);
