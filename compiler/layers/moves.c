#include "compiler/layers/moves.h"

#include <string.h>

TensorView whole_view(Shape shape) {
  TensorView view = {.shape = shape};
  for (int i = 0; i < shape.rank; i++) view.strides[i] = shape_span(shape, i + 1, shape.rank);
  return view;
}

TensorView view_slice(TensorView view, int axis, int64_t start, int64_t size, int64_t step) {
  view.offset += start * view.strides[axis];
  view.strides[axis] *= step;
  view.shape.sizes[axis] = size;
  return view;
}

TensorView view_reverse(TensorView view, int axis) {
  return view_slice(view, axis, view.shape.sizes[axis] - 1, view.shape.sizes[axis], -1);
}

TensorView view_permute(TensorView view, const int64_t *order) {
  TensorView result = view;
  for (int i = 0; i < view.shape.rank; i++) {
    result.shape.sizes[i] = view.shape.sizes[order[i]];
    result.strides[i] = view.strides[order[i]];
  }
  return result;
}

TensorView view_broadcast(TensorView view, Shape shape) {
  TensorView result = {shape, view.offset, {0}};
  for (int i = 0; i < view.shape.rank; i++)
    if (view.shape.sizes[i] > 1) result.strides[i + shape.rank - view.shape.rank] = view.strides[i];
  return result;
}

TensorView view_box(TensorView view, const int64_t *starts, Shape shape) {
  for (int i = 0; i < shape.rank; i++) view = view_slice(view, i, starts[i], shape.sizes[i], 1);
  return view;
}

Piece piece_between(size_t input, TensorView from, TensorView to) {
  Piece piece = {input, .from = from.offset, .to = to.offset};
  for (int i = 0; i < from.shape.rank; i++) {
    const int64_t size = from.shape.sizes[i];
    if (size == 1) continue;
    int last = piece.shape.rank - 1;
    if (last >= 0 && piece.from_strides[last] == size * from.strides[i] &&
        piece.to_strides[last] == size * to.strides[i]) {
      piece.shape.sizes[last] *= size;
    } else {
      last = piece.shape.rank++;
      piece.shape.sizes[last] = size;
    }
    piece.from_strides[last] = from.strides[i];
    piece.to_strides[last] = to.strides[i];
  }
  return piece.shape.rank ? piece : (Piece){input, SHAPE(1), from.offset, {1}, to.offset, {1}};
}

void add_piece(Arena *arena, Move *move, size_t input, TensorView from, TensorView to) {
  *ARENA_PUSH(arena, move->pieces, move->piece_count) = piece_between(input, from, to);
}

bool piece_is_plain(const Piece *piece, int64_t elements) {
  return piece->shape.rank == 1 && piece->shape.sizes[0] == elements && !piece->from && !piece->to &&
         piece->from_strides[0] == 1 && piece->to_strides[0] == 1;
}

bool piece_walk(const Piece *piece, bool (*visit)(void *state, int64_t from, int64_t to), void *state) {
  int64_t index[MAX_RANK] = {0}, from = piece->from, to = piece->to;
  while (visit(state, from, to)) {
    int axis = piece->shape.rank - 1;
    for (; axis >= 0 && index[axis] == piece->shape.sizes[axis] - 1; axis--) {
      from -= index[axis] * piece->from_strides[axis];
      to -= index[axis] * piece->to_strides[axis];
      index[axis] = 0;
    }
    if (axis < 0) return true;
    index[axis]++;
    from += piece->from_strides[axis];
    to += piece->to_strides[axis];
  }
  return false;
}

typedef struct {
  const char *source;
  char *target;
  int64_t size;
} ElementCopy;

static bool copy_element(void *state, int64_t from, int64_t to) {
  const ElementCopy *copy = state;
  memcpy(copy->target + to * copy->size, copy->source + from * copy->size, copy->size);
  return true;
}

void piece_copy(const Piece *piece, const void *source, void *target, int64_t size) {
  piece_walk(piece, copy_element, &(ElementCopy){source, target, size});
}

static TensorId moved_now(Builder *builder, TensorIds inputs, Move move, Shape shape) {
  const ElementType type = type_of(builder, inputs.items[0]);
  const int64_t size = element_bytes(type);
  void *target =
      memset(arena_alloc(builder->arena, shape_elements(shape), size), move.fill, shape_elements(shape) * size);
  for (size_t i = 0; i < move.piece_count; i++)
    piece_copy(&move.pieces[i], data_of(builder, inputs.items[move.pieces[i].input]), target, size);
  const TensorId result = add_constant(builder, type, shape, target);
  builder->network->tensors[result].name = builder->network->tensors[inputs.items[0]].name;
  return result;
}

TensorId moved(Builder *builder, TensorIds inputs, Move move, Shape shape) {
  const TensorId first = inputs.items[0];
  const ElementType type = type_of(builder, first);
  const int64_t elements = shape_elements(shape_of(builder, first));
  bool known = shape_fits(shape, type);
  if (known && inputs.count == 1 && move.piece_count == 1 && shape_elements(shape) == elements &&
      piece_is_plain(move.pieces, elements))
    return reshaped(builder, first, shape);
  for (size_t i = 0; i < inputs.count; i++) known = known && data_of(builder, inputs.items[i]);
  if (known && can_spend(builder, shape_elements(shape) * element_bytes(type)))
    return moved_now(builder, inputs, move, shape);
  return add_rearrangement(builder, (Layer){LAYER_MOVE, .inputs = inputs, .operation = OPERATION_COPY, .move = move},
                           shape);
}

TensorId gathered(Builder *builder, TensorId x, TensorView view) {
  Move move = {0};
  add_piece(builder->arena, &move, 0, view, whole_view(view.shape));
  return moved(builder, TENSOR_IDS(builder->arena, x), move, view.shape);
}

TensorId last_axis_part(Builder *builder, TensorId x, int64_t start, int64_t count) {
  const TensorView all = whole_view(shape_of(builder, x));
  return gathered(builder, x, view_slice(all, all.shape.rank - 1, start, count, 1));
}

TensorId transposed(Builder *builder, TensorId x, const int64_t *order) {
  return gathered(builder, x, view_permute(whole_view(shape_of(builder, x)), order));
}

TensorId transposed_matrices(Builder *builder, TensorId x) {
  const int rank = shape_of(builder, x).rank;
  int64_t order[MAX_RANK] = {0};
  for (int i = 0; i < rank; i++) order[i] = i < rank - 2 ? i : 2 * rank - 3 - i;
  return transposed(builder, x, order);
}

TensorId broadcast(Builder *builder, TensorId x, Shape shape) {
  return gathered(builder, x, view_broadcast(whole_view(shape_of(builder, x)), shape));
}

TensorId concatenated(Builder *builder, TensorIds inputs, int axis) {
  Shape shape = shape_of(builder, inputs.items[0]);
  for (size_t i = 1; i < inputs.count; i++) shape.sizes[axis] += shape_of(builder, inputs.items[i]).sizes[axis];
  Move move = {0};
  int64_t start = 0;
  for (size_t i = 0; i < inputs.count; i++) {
    const Shape part = shape_of(builder, inputs.items[i]);
    add_piece(builder->arena, &move, i, whole_view(part),
              view_slice(whole_view(shape), axis, start, part.sizes[axis], 1));
    start += part.sizes[axis];
  }
  return moved(builder, inputs, move, shape);
}

TensorId padded(Builder *builder, TensorId x, const int64_t *before, Shape shape, uint8_t fill) {
  const Shape inner = shape_of(builder, x);
  Move move = {.fills = true, .fill = fill};
  add_piece(builder->arena, &move, 0, whole_view(inner), view_box(whole_view(shape), before, inner));
  return moved(builder, TENSOR_IDS(builder->arena, x), move, shape);
}

// A move fills with one byte, so any other element is copied from a constant row. Each axis has a slab on either side
// of what the earlier axes leave.
TensorId padded_with(Builder *builder, TensorId x, const int64_t *before, Shape shape, const void *element) {
  const Shape inner = shape_of(builder, x);
  const ElementType type = type_of(builder, x);
  if (is_fill(element, type)) return padded(builder, x, before, shape, *(const uint8_t *)element);
  if (shapes_equal(inner, shape)) return x;
  const TensorId row = broadcast(builder, add_constant(builder, type, SHAPE(1), element), SHAPE(shape_last(shape)));
  TensorView rest = whole_view(shape);
  Move move = {0};
  for (int axis = 0; axis < shape.rank; axis++) {
    const int64_t end = before[axis] + inner.sizes[axis];
    const TensorView slabs[] = {view_slice(rest, axis, 0, before[axis], 1),
                                view_slice(rest, axis, end, shape.sizes[axis] - end, 1)};
    for (const TensorView *slab = slabs; slab < slabs + COUNT_OF(slabs); slab++)
      if (shape_elements(slab->shape))
        add_piece(builder->arena, &move, 1, view_broadcast(whole_view(SHAPE(shape_last(slab->shape))), slab->shape),
                  *slab);
    rest = view_slice(rest, axis, before[axis], inner.sizes[axis], 1);
  }
  add_piece(builder->arena, &move, 0, whole_view(inner), rest);
  return moved(builder, TENSOR_IDS(builder->arena, x, row), move, shape);
}

TensorId tiled(Builder *builder, TensorId x, Shape shape) {
  Shape done = shape_of(builder, x);
  for (int axis = shape.rank - 1; axis >= 0; axis--) {
    const int64_t outer = shape_span(done, 0, axis), inner = shape_span(done, axis, done.rank);
    x = gathered(builder, x, (TensorView){SHAPE(outer, shape.sizes[axis] / done.sizes[axis], inner), 0, {inner, 0, 1}});
    done.sizes[axis] = shape.sizes[axis];
  }
  return reshaped(builder, x, shape);
}

bool is_fill(const void *element, ElementType type) {
  return !memcmp(element, (const char *)element + 1, element_bytes(type) - 1);
}
