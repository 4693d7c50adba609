#include "compiler/layers/check_glue.h"

#include "compiler/layers/curves.h"
#include "compiler/layers/scale.h"
#include "compiler/network/plain.h"
#include "runtime/include/weft/operators/constants.h"

static bool has_rank(LayerChecker *check, const char *what, const Tensor *tensor, int rank) {
  return require(check, tensor->shape.rank == rank, "%s must have %d dimensions", what, rank);
}

static bool is_tensor(LayerChecker *check, const char *what, const Tensor *tensor, ElementType type, Shape shape) {
  return has_type(check, what, tensor, type) && has_shape(check, what, tensor, shape);
}

static bool has_inputs(LayerChecker *check, size_t count) {
  return require(check, check->layer->inputs.count == count, "it must have %zu inputs", count);
}

static bool first_inputs_broadcast(LayerChecker *check, size_t count) {
  Shape shape = check->x->shape;
  for (size_t i = 0; i < count; i++)
    if (!require(check, checked_input(check, i)->shape.rank == shape.rank && shape.rank <= 4,
                 "the inputs must have one rank, of at most 4") ||
        !require(check, broadcast_shapes(shape, checked_input(check, i)->shape, &shape),
                 "the inputs' shapes do not broadcast"))
      return false;
  return has_shape(check, "the output", check->y, shape);
}

static bool takes_type(LayerChecker *check, TypeSet types, ElementType type) {
  return require(check, has_element_type(types, type), "%s takes no %s here",
                 plain_facts(check->layer->plain.operation)->name, element_type_name(type));
}

bool check_plain(LayerChecker *check) {
  const Plain plain = check->layer->plain;
  const PlainFacts *facts = plain_facts(plain.operation);
  const ElementType type = checked_input(check, check->layer->inputs.count - 1)->type;
  if (!takes_type(check, facts->types, type) || !has_inputs(check, facts->inputs) ||
      !first_inputs_broadcast(check, facts->inputs))
    return false;
  if (plain.operation == PLAIN_CAST)
    return require(check, is_direct_cast(type, check->y->type), "cast from %s to %s by way of int32",
                   element_type_name(type), element_type_name(check->y->type));
  for (size_t i = 0; i < facts->inputs; i++)
    has_type(check, "an input", checked_input(check, i), !i && plain.operation == PLAIN_SELECT ? ELEMENT_BOOL : type);
  const ElementType result = facts->compares ? ELEMENT_BOOL : type;
  return has_either_type(check, "the output", check->y, result,
                         plain.operation == PLAIN_RESCALE ? ELEMENT_INT16 : result) &&
         scale_is_valid(check, plain.scale, MAX_EXPONENT);
}

bool check_fold(LayerChecker *check) {
  const PlainFacts *facts = plain_facts(check->layer->plain.operation);
  return takes_type(check, facts->fold_types, check->x->type) &&
         is_tensor(check, "the output", check->y, facts->inputs ? check->x->type : ELEMENT_INT32,
                   shape_with_last(check->x->shape, 1));
}

bool check_table(LayerChecker *check) {
  const bool has_pairs = check->layer->inputs.count > 2;
  if (!has_inputs(check, 2 + has_pairs)) return false;
  const int64_t from = element_bytes(check->x->type), to = element_bytes(check->y->type);
  return require(check,
                 has_pairs ? from == 1 && element_bytes(checked_input(check, 1)->type) == 1 && to == 1
                           : from * to == 4 && from < 4,
                 "it must go from one byte to 4 bytes, from two to one, or from int16 to int16") &&
         first_inputs_broadcast(check, 1 + has_pairs) &&
         is_constant(check, "the table", checked_input(check, 1 + has_pairs), check->y->type,
                     has_pairs ? SHAPE(TABLE_ENTRIES, TABLE_ENTRIES) : SHAPE(INT64_C(1) << 8 * from));
}

bool check_gather(LayerChecker *check) {
  const Tensor *indices = checked_input(check, 1), *bounds = checked_input(check, 2);
  if (!has_rank(check, "the input", check->x, 4) || !has_rank(check, "the output", check->y, 4)) return false;
  const int64_t *x = check->x->shape.sizes, picks = check->y->shape.sizes[2], depth = shape_last(indices->shape);
  if (!is_tensor(check, "the list of indices", indices, ELEMENT_INT32, SHAPE(x[0], 1, picks, depth)) ||
      !is_tensor(check, "the output", check->y, check->x->type, SHAPE(x[0], x[1], picks, x[3])) ||
      !is_constant(check, "the list of bounds", bounds, ELEMENT_INT32, SHAPE(depth)))
    return false;
  int64_t entries = 1;
  for (int64_t i = 0; i < depth; i++) entries = clamped(entries * ((const int32_t *)bounds->data)[i], 0, INT32_MAX);
  return require(check, entries == x[2], "the bounds must be positive, and multiply to the input's third dimension");
}

bool check_update(LayerChecker *check) {
  const Tensor *update = checked_input(check, 1);
  if (!has_rank(check, "the input", check->x, 4) || !has_rank(check, "the update", update, 4)) return false;
  for (int i = 0; i < 4; i++)
    require(check, update->shape.sizes[i] <= check->x->shape.sizes[i], "the update is larger than the input");
  return has_type(check, "the update", update, check->x->type) &&
         is_tensor(check, "the output", check->y, check->x->type, check->x->shape) &&
         is_tensor(check, "the list of starts", checked_input(check, 2), ELEMENT_INT32, SHAPE(4));
}

// A longer row's squares could leave 32 bits.
enum { LONGEST_L2_ROW = 1 << 15 };

bool check_relative(LayerChecker *check) {
  const Relation how = check->layer->relation;
  const bool has_table = how == RELATIVE_LOG_SOFTMAX || how == RELATIVE_WIDE_SOFTMAX;
  if (!has_inputs(check, 1 + has_table) || !keeps_shape(check) ||
      !has_types(check, ELEMENT_INT8, how == RELATIVE_WIDE_SOFTMAX ? ELEMENT_INT16 : ELEMENT_INT8))
    return false;
  if (!has_table)
    return require(check, shape_last(check->x->shape) <= LONGEST_L2_ROW, "a row may have at most %d elements",
                   LONGEST_L2_ROW);
  return is_constant(check, "the table", checked_input(check, 1), ELEMENT_INT32, SHAPE(2, TABLE_ENTRIES)) &&
         exponentials_are_valid(check, checked_input(check, 1)->data);
}

bool check_lstm(LayerChecker *check) {
  const Layer *layer = check->layer;
  const Shape cells = check->y->shape, sums = shape_with_last(cells, CELL_GATES * shape_last(cells));
  return has_rank(check, "the output", check->y, 2) && has_type(check, "the output", check->y, ELEMENT_INT8) &&
         is_tensor(check, "the input's sums", check->x, ELEMENT_INT32, sums) &&
         is_tensor(check, "the last output's sums", checked_input(check, 1), ELEMENT_INT32, sums) &&
         is_tensor(check, "the memory", checked_input(check, 2), ELEMENT_INT16, cells) &&
         is_tensor(check, "the next memory", &check->network->tensors[layer->outputs.items[1]], ELEMENT_INT16, cells) &&
         is_constant(check, "the curves", checked_input(check, 3), ELEMENT_INT16,
                     SHAPE(cell_curves(layer->cell.point).bytes / 2)) &&
         require(check, layer->finish.scale_count == CELL_OUTPUT_SCALE + 1, "it needs %d scales",
                 CELL_OUTPUT_SCALE + 1) &&
         finish_is_valid(check, CELL_OUTPUT_SCALE + 1);
}

bool check_svdf(LayerChecker *check) {
  if (!has_rank(check, "the input", check->x, 3) || !has_types(check, ELEMENT_INT16, ELEMENT_INT8)) return false;
  const int64_t *x = check->x->shape.sizes, units = shape_last(check->y->shape);
  return has_shape(check, "the output", check->y, SHAPE(x[1], units)) &&
         require(check, x[2] % units == 0, "the input's channels are no multiple of the output's") &&
         is_constant(check, "the weights' tensor", checked_input(check, 1), ELEMENT_INT16, SHAPE(x[2], x[0])) &&
         is_constant(check, "the bias", checked_input(check, 2), ELEMENT_INT32, SHAPE(units)) &&
         finish_is_valid(check, 1);
}

// A label shares a word with its score.
enum { MOST_LABELS = 1 << 23 };

bool check_detect(LayerChecker *check) {
  const Detection d = check->layer->detection;
  const int64_t boxes = check->x->shape.sizes[0], labels = shape_last(checked_input(check, 1)->shape),
                count = (int64_t)d.most * d.labels_each;
  const Shape outputs[] = {SHAPE(1, count, 4), SHAPE(1, count), SHAPE(1, count), SHAPE(1)};
  for (size_t i = 0; i < COUNT_OF(outputs); i++)
    is_tensor(check, "an output", &check->network->tensors[check->layer->outputs.items[i]], ELEMENT_FLOAT32,
              outputs[i]);
  return has_rank(check, "the codes", check->x, 2) && has_type(check, "the codes", check->x, ELEMENT_INT8) &&
         require(check, shape_last(check->x->shape) >= 4, "a box needs 4 codes") &&
         require(check, labels > d.first_label && labels < MOST_LABELS, "it must have from 1 to %d labels",
                 MOST_LABELS - 1) &&
         is_tensor(check, "the scores", checked_input(check, 1), ELEMENT_INT8, SHAPE(boxes, labels)) &&
         is_tensor(check, "the best scores", checked_input(check, 2), ELEMENT_INT8, SHAPE(1, boxes)) &&
         is_constant(check, "the anchors", checked_input(check, 3), ELEMENT_FLOAT32, SHAPE(boxes, 4)) &&
         is_constant(check, "the decoder", checked_input(check, 4), ELEMENT_INT64,
                     SHAPE(sizeof(weft_core_decoder_t) / sizeof(int64_t))) &&
         require(check, d.overlap > 0 && d.overlap <= 1, "its limit on overlap must be above 0, and at most 1");
}
