// Data movement, all of which is strided copies between views of row-major tensors.
#pragma once

#include "compiler/layers/builder.h"

typedef struct {
  Shape shape;
  int64_t offset, strides[MAX_RANK]; // in elements
} TensorView;

TensorView whole_view(Shape shape);
// Keeps `size` indices of an axis: start, start + step, and so on.
TensorView view_slice(TensorView view, int axis, int64_t start, int64_t size, int64_t step);
TensorView view_reverse(TensorView view, int axis);
// Its axis i is axis order[i] of `view`.
TensorView view_permute(TensorView view, const int64_t *order);
// Repeats each axis of size 1, and adds axes in front, to reach `shape`.
TensorView view_broadcast(TensorView view, Shape shape);
// The box of `shape` whose first corner is at `starts`.
TensorView view_box(TensorView view, const int64_t *starts, Shape shape);

// Between views of one shape. It has as few dimensions as will do, and so the longest rows.
Piece piece_between(size_t input, TensorView from, TensorView to);
void add_piece(Arena *arena, Move *move, size_t input, TensorView from, TensorView to);
// Whether it copies all of a tensor of that many elements, in order.
bool piece_is_plain(const Piece *piece, int64_t elements);
// Visits the offsets of each element, until `visit` returns false, as this then does.
bool piece_walk(const Piece *piece, bool (*visit)(void *state, int64_t from, int64_t to), void *state);
// Carries it out on elements of `size` bytes.
void piece_copy(const Piece *piece, const void *source, void *target, int64_t size);

// The rest trust their arguments.
TensorId moved(Builder *builder, TensorIds inputs, Move move, Shape shape);
// What a view of x shows.
TensorId gathered(Builder *builder, TensorId x, TensorView view);
TensorId last_axis_part(Builder *builder, TensorId x, int64_t start, int64_t count);
TensorId transposed(Builder *builder, TensorId x, const int64_t *order);
// Swaps the last two axes.
TensorId transposed_matrices(Builder *builder, TensorId x);
TensorId broadcast(Builder *builder, TensorId x, Shape shape);
TensorId concatenated(Builder *builder, TensorIds inputs, int axis);
// x stands `before` elements into each axis of `shape`, amid bytes of `fill`.
TensorId padded(Builder *builder, TensorId x, const int64_t *before, Shape shape, uint8_t fill);
// The same amid any element of x's type.
TensorId padded_with(Builder *builder, TensorId x, const int64_t *before, Shape shape, const void *element);
// Repeats x along each axis to fill `shape`.
TensorId tiled(Builder *builder, TensorId x, Shape shape);

// Whether a move can fill with this element: all its bytes are the same.
bool is_fill(const void *element, ElementType type);
