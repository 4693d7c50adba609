// Operators that reorder, join, repeat or surround their inputs, of any type.
#include "compiler/import/importer.h"

#include <math.h>
#include <string.h>

static MoveForm *spell_as(Importer *importer, const char *op) {
  MoveForm *form = &importer->move_forms[output_id(importer)];
  form->op = op;
  return form;
}

bool import_transpose(Importer *importer) {
  const int rank = input_shape(importer, 0).rank;
  const int64_t *given;
  if (!read_integers(importer, 1, rank, &given)) return false;
  int64_t *order = spell_as(importer, "tosa.transpose")->numbers;
  unsigned seen = 0;
  for (int i = 0, axis; i < rank; i++) {
    if (!read_axis(importer, given[i], rank, &axis)) return false;
    if (seen >> axis & 1) return refuse(importer, "it names axis %d twice", axis);
    seen |= 1U << axis;
    order[i] = axis;
  }
  return give(importer, transposed(importer->builder, input_id(importer, 0), order));
}

// TFLite does this in float32, and only for uint8. It refuses int8 inputs whose scales differ from the output's.
static bool match_output_scale(Importer *importer, TensorId *id) {
  Builder *builder = importer->builder;
  const ElementType type = type_of(builder, *id);
  const ModelTensor *tensors = importer->model->tensors;
  if (element_bytes(type) > 1 || !tensors[*id].quantization.count || !tensors[output_id(importer)].quantization.count)
    return true;
  Affine x, y;
  if (!read_int8_or_uint8(importer, *id, &x) || !read_int8_or_uint8(importer, output_id(importer), &y)) return false;
  if (x.scale == y.scale && x.zero_point == y.zero_point) return true;
  // Any greater ratio gives the same bytes, until it overflows float32.
  const int raised = importer->is_on_twins ? -INT8_MIN : 0;
  const float scale = (float)fmin(x.scale * as_float32(1.0 / y.scale), 512),
              bias = (float)-(x.zero_point + raised) * scale;
  const int least = type == ELEMENT_UINT8 ? 0 : INT8_MIN;
  int8_t *table = ARENA_ARRAY(builder->arena, int8_t, TABLE_ENTRIES);
  for (int value = least; value <= least + UINT8_MAX; value++) {
    const float result = roundf((float)(value + raised) * scale + bias) + (float)y.zero_point;
    table[(int8_t)value - INT8_MIN] = (int8_t)(int)fminf(fmaxf(result, (float)least), (float)least + UINT8_MAX);
  }
  *id = looked_up(builder, *id, table, type);
  return true;
}

// PACK first gives each input an axis of size 1.
static bool join(Importer *importer, bool adds_axis) {
  Builder *builder = importer->builder;
  const Shape y = output_shape(importer);
  const TensorIds parts = tensor_ids(builder->arena, importer->op->inputs.items, importer->op->inputs.count);
  int axis;
  if (!read_axis(importer, option(importer, "axis"), y.rank, &axis)) return false;
  if (option(importer, "fused_activation_function")) return refuse(importer, "it may not have a fused activation");
  int64_t total = 0;
  for (size_t i = 0; i < parts.count; i++) {
    TensorId *part = &parts.items[i];
    if (*part == NO_TENSOR) return refuse(importer, "input %zu is missing", i);
    Shape shape = shape_of(builder, *part), expected = y;
    if (adds_axis && shape.rank == y.rank - 1) {
      memmove(shape.sizes + axis + 1, shape.sizes + axis, (shape.rank++ - axis) * sizeof *shape.sizes);
      shape.sizes[axis] = 1;
    }
    total += expected.sizes[axis] = adds_axis ? 1 : shape.sizes[axis];
    if (!shapes_equal(shape, expected) || total > y.sizes[axis] || !shape_elements(shape) ||
        type_of(builder, *part) != type_of(builder, output_id(importer)))
      return refuse(importer, "the shape or type of input %zu does not suit its output", i);
    if (!match_output_scale(importer, part)) return false;
    *part = reshaped(builder, *part, shape);
  }
  spell_as(importer, "tosa.concat")->numbers[0] = axis;
  return give(importer, concatenated(builder, parts, axis));
}

bool import_concatenation(Importer *importer) { return join(importer, false); }

bool import_pack(Importer *importer) { return join(importer, true); }

typedef struct {
  int64_t before[MAX_RANK], after[MAX_RANK];
  Shape shape; // with the padding
} Padding;

// A pair of numbers for each of `count` axes from `first`.
static bool read_padding(Importer *importer, size_t position, Shape shape, int first, int count, Padding *padding) {
  const int64_t *pairs;
  *padding = (Padding){.shape = shape};
  if (!read_integers(importer, position, 2 * count, &pairs)) return false;
  for (int axis = first; axis < first + count; axis++, pairs += 2) {
    if (pairs[0] < 0 || pairs[1] < 0) return refuse(importer, "its padding is negative");
    padding->before[axis] = pairs[0];
    padding->after[axis] = pairs[1];
    padding->shape.sizes[axis] += pairs[0] + pairs[1];
  }
  return shape_fits(padding->shape, ELEMENT_INT8) || refuse(importer, "its padding makes a tensor of over 1 GiB");
}

static uint8_t zero_fill(const Importer *importer) {
  const ModelQuantization y = importer->model->tensors[output_id(importer)].quantization;
  return y.count ? (uint8_t)y.zero_points[0] : 0;
}

bool import_pad(Importer *importer) {
  Builder *builder = importer->builder;
  const TensorId x = input_id(importer, 0), value = input_id(importer, 2);
  const Shape shape = shape_of(builder, x);
  Padding padding;
  if (!read_padding(importer, 1, shape, 0, shape.rank, &padding)) return false;
  uint8_t fill = zero_fill(importer);
  if (value != NO_TENSOR) {
    if (!data_of(builder, value) || shape_elements(shape_of(builder, value)) != 1 ||
        type_of(builder, value) != type_of(builder, x))
      return refuse(importer, "it must pad with one constant of its input's type");
    if (!is_fill(data_of(builder, value), type_of(builder, x)))
      return give(importer, padded_with(builder, x, padding.before, padding.shape, data_of(builder, value)));
    fill = *(const uint8_t *)data_of(builder, value);
  }
  int64_t *pairs = spell_as(importer, "tosa.pad")->numbers;
  for (int i = 0; i < shape.rank; i++) *pairs++ = padding.before[i], *pairs++ = padding.after[i];
  return give(importer, padded(builder, x, padding.before, padding.shape, fill));
}

// Along each axis from `axis` on there are three parts: the mirror before, the input itself and the mirror after.
static void mirror_parts(Arena *arena, Move *move, const Padding *padding, int64_t skipped, int axis, TensorView from,
                         TensorView to) {
  if (axis == from.shape.rank) {
    add_piece(arena, move, 0, from, to);
    return;
  }
  const int64_t size = from.shape.sizes[axis], before = padding->before[axis], after = padding->after[axis];
  const struct {
    int64_t from, step, to, count;
  } parts[] = {
      {before - 1 + skipped, -1, 0, before}, {0, 1, before, size}, {size - 1 - skipped, -1, before + size, after}};
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    if (parts[i].count)
      mirror_parts(arena, move, padding, skipped, axis + 1,
                   view_slice(from, axis, parts[i].from, parts[i].count, parts[i].step),
                   view_slice(to, axis, parts[i].to, parts[i].count, 1));
}

bool import_mirror_pad(Importer *importer) {
  Builder *builder = importer->builder;
  const Shape shape = input_shape(importer, 0);
  const int64_t skipped = option(importer, "mode") == 0; // REFLECT does not repeat the edge, and SYMMETRIC does
  Padding padding;
  if (!read_padding(importer, 1, shape, 0, shape.rank, &padding)) return false;
  for (int i = 0; i < shape.rank; i++)
    if (padding.before[i] + skipped > shape.sizes[i] || padding.after[i] + skipped > shape.sizes[i])
      return refuse(importer, "its padding along axis %d is wider than what it mirrors", i);
  Move move = {0};
  mirror_parts(builder->arena, &move, &padding, skipped, 0, whole_view(shape), whole_view(padding.shape));
  return give(importer, moved(builder, TENSOR_IDS(builder->arena, input_id(importer, 0)), move, padding.shape));
}

bool import_tile(Importer *importer) {
  const Shape x = input_shape(importer, 0), y = output_shape(importer);
  if (!has_rank(importer, output_id(importer), x.rank, x.rank)) return false;
  for (int i = 0; i < x.rank; i++)
    if (y.sizes[i] % x.sizes[i]) return refuse(importer, "its output is no multiple of its input along axis %d", i);
  return give(importer, tiled(importer->builder, input_id(importer, 0), y));
}

bool import_broadcast(Importer *importer) {
  Shape both;
  if (!broadcast_shapes(input_shape(importer, 0), output_shape(importer), &both) ||
      !shapes_equal(both, output_shape(importer)))
    return refuse(importer, "its input's shape does not broadcast to its output's");
  return give(importer, broadcast(importer->builder, input_id(importer, 0), both));
}

// Reads x as `split`, reorders those axes, and joins them again as `joined`.
static TensorId shuffled(Builder *builder, TensorId x, Shape split, const int64_t *order, Shape joined) {
  return reshaped(builder, gathered(builder, x, view_permute(whole_view(split), order)), joined);
}

static bool refuse_block(Importer *importer) { return refuse(importer, "its block does not divide its input"); }

bool import_space_to_depth(Importer *importer) {
  if (!has_rank(importer, input_id(importer, 0), 4, 4)) return false;
  const Shape x = input_shape(importer, 0);
  const int64_t block = option(importer, "block_size"), n = x.sizes[0], c = x.sizes[3];
  if (block < 1 || x.sizes[1] % block || x.sizes[2] % block) return refuse_block(importer);
  const int64_t h = x.sizes[1] / block, w = x.sizes[2] / block;
  return give(importer, shuffled(importer->builder, input_id(importer, 0), SHAPE(n * h, block, w, block * c),
                                 (int64_t[]){0, 2, 1, 3}, SHAPE(n, h, w, block * block * c)));
}

bool import_depth_to_space(Importer *importer) {
  if (!has_rank(importer, input_id(importer, 0), 4, 4)) return false;
  const Shape x = input_shape(importer, 0);
  const int64_t block = option(importer, "block_size"), n = x.sizes[0], h = x.sizes[1], w = x.sizes[2];
  if (block < 1 || x.sizes[3] % (block * block)) return refuse_block(importer);
  const int64_t c = x.sizes[3] / (block * block);
  return give(importer, shuffled(importer->builder, input_id(importer, 0), SHAPE(n * h, w, block, block * c),
                                 (int64_t[]){0, 2, 1, 3}, SHAPE(n, h * block, w * block, c)));
}

// A tensor of 3 dimensions counts as an image of width 1.
typedef struct {
  int axes;
  int64_t block_y, block_x;
} SpatialBlocks;

static bool read_blocks(Importer *importer, SpatialBlocks *blocks) {
  const int axes = input_shape(importer, 0).rank - 2;
  const int64_t *sizes;
  if (!has_rank(importer, input_id(importer, 0), 3, 4) || !read_integers(importer, 1, axes, &sizes)) return false;
  *blocks = (SpatialBlocks){axes, sizes[0], axes == 2 ? sizes[1] : 1};
  return (blocks->block_y > 0 && blocks->block_x > 0) || refuse_block(importer);
}

static int64_t width_of(Shape shape) { return shape.rank == 4 ? shape.sizes[2] : 1; }

static Shape image_shape(SpatialBlocks blocks, int64_t n, int64_t h, int64_t w, int64_t c) {
  return blocks.axes == 2 ? SHAPE(n, h, w, c) : SHAPE(n, h, c);
}

bool import_space_to_batch(Importer *importer) {
  Builder *builder = importer->builder;
  SpatialBlocks blocks;
  Padding padding;
  if (!read_blocks(importer, &blocks) || !read_padding(importer, 2, input_shape(importer, 0), 1, blocks.axes, &padding))
    return false;
  const Shape x = padding.shape;
  const int64_t by = blocks.block_y, bx = blocks.block_x, n = x.sizes[0], c = shape_last(x);
  if (x.sizes[1] % by || width_of(x) % bx) return refuse_block(importer);
  const int64_t h = x.sizes[1] / by, w = width_of(x) / bx;
  const TensorId whole = padded(builder, input_id(importer, 0), padding.before, x, zero_fill(importer));
  return give(importer, shuffled(builder, whole, SHAPE(n * h, by, w, bx, c), (int64_t[]){1, 3, 0, 2, 4},
                                 image_shape(blocks, by * bx * n, h, w, c)));
}

bool import_batch_to_space(Importer *importer) {
  Builder *builder = importer->builder;
  const Shape x = input_shape(importer, 0);
  SpatialBlocks blocks;
  Padding crops;
  if (!read_blocks(importer, &blocks) || !read_padding(importer, 2, x, 1, blocks.axes, &crops)) return false;
  const int64_t by = blocks.block_y, bx = blocks.block_x, h = x.sizes[1], w = width_of(x), c = shape_last(x);
  if (x.sizes[0] % (by * bx)) return refuse_block(importer);
  const int64_t n = x.sizes[0] / (by * bx);
  const Shape whole = image_shape(blocks, n, h * by, w * bx, c);
  Shape kept = whole;
  for (int i = 0; i < kept.rank; i++)
    if ((kept.sizes[i] -= crops.before[i] + crops.after[i]) < 1) return refuse(importer, "it crops everything");
  const TensorId image =
      shuffled(builder, input_id(importer, 0), SHAPE(by, bx, n * h, w, c), (int64_t[]){2, 0, 3, 1, 4}, whole);
  return give(importer, gathered(builder, image, view_box(whole_view(whole), crops.before, kept)));
}
