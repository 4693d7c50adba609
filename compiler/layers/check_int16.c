#include "compiler/layers/check_int16.h"

#include "compiler/layers/ranges.h"
#include "compiler/layers/scale.h"
#include "runtime/include/weft/operators/constants.h"

// So many int16 add up within int32.
enum { MOST_TERMS = 1 << 16 };

ElementType bias_type(const LayerChecker *check) {
  return layer_rounds_once(check->network, check->layer) ? ELEMENT_INT64 : ELEMENT_INT32;
}

static bool can_round_once(LayerChecker *check) {
  const Finish *finish = &check->layer->finish;
  for (const Scale *scale = finish->scales; scale < finish->scales + finish->scale_count; scale++)
    require(check, scale->multiplier % (1 << 16) == 0 && scale->exponent <= MOST_SHORT_EXPONENT,
            "a scale of sums in 64 bits must be below 2^%d, with a multiplier that is a multiple of 2^16",
            MOST_SHORT_EXPONENT);
  return !check->problem;
}

bool check_int16_arithmetic(LayerChecker *check) {
  const Layer *layer = check->layer;
  const bool sums = is_product(layer) || layer->kind == LAYER_JOIN_DIGITS;
  if (layer->kind == LAYER_RESIZE)
    return require(check, layer->resize.blend == BLEND_SIGNED, "an int16 blend must be signed");
  if (!layer_has_finish(layer)) return true;
  return require(check, !layer->first && layer->operation != OPERATION_SQUARED_DIFFERENCE, "it cannot be int16") &&
         require(check, !layer->a_zero_point && !layer->b_zero_point && !layer->finish.zero_point,
                 "an int16 layer has no zero points") &&
         require(check, !layer->finish.table, "only an int8 output can have a table") &&
         require(check, layer->kind != LAYER_POOL || window_taps(layer->window) <= MOST_TERMS,
                 "a window of int16 may have at most %d taps", MOST_TERMS) &&
         require(check, !sums || int16_sum_bits(check->network, layer) <= MOST_SUM_BITS,
                 "its sums and biases may leave %d bits", MOST_SUM_BITS) &&
         (!layer_rounds_once(check->network, layer) || can_round_once(check));
}

static bool maps_int16(LayerChecker *check) {
  return has_types(check, ELEMENT_INT16, ELEMENT_INT16) && keeps_shape(check) && finish_is_valid(check, 1);
}

bool check_curve(LayerChecker *check) {
  const Tensor *table = checked_input(check, 1);
  if (!maps_int16(check)) return false;
  const Scale scale = check->layer->finish.scales[0];
  return is_constant(check, "the table", table, ELEMENT_INT32,
                     SHAPE(2, table->shape.rank == 3 ? table->shape.sizes[1] : 1, 2)) &&
         require(check, scale.exponent >= 0 && scale.multiplier < (scale.exponent < 17 ? 1 << 15 : 3 << 14),
                 "its scale must keep an int16 times the multiplier within int32");
}

bool check_int16_softmax(LayerChecker *check) {
  const Tensor *table = checked_input(check, 1);
  if (!maps_int16(check) || !is_constant(check, "the knots", table, ELEMENT_INT16, SHAPE(2, WEFT_CORE_KNOTS)))
    return false;
  const int16_t *knots = table->data;
  for (int i = 0; i < 2 * WEFT_CORE_KNOTS; i++) require(check, knots[i] >= 0, "a knot is negative");
  return require(check, knots[WEFT_CORE_KNOTS - 1] == INT16_MAX, "the last exponential must be %d", INT16_MAX) &&
         require(check, shape_last(check->x->shape) <= MOST_TERMS, "a row may have at most %d elements", MOST_TERMS);
}

bool check_split_bytes(LayerChecker *check) {
  const Tensor *low = &check->network->tensors[check->layer->outputs.items[1]];
  return has_types(check, ELEMENT_INT16, ELEMENT_INT8) && keeps_shape(check) &&
         has_type(check, "the second output", low, ELEMENT_INT8) &&
         has_shape(check, "the second output", low, check->x->shape);
}

bool check_join_digits(LayerChecker *check) {
  const size_t digits = check->layer->inputs.count - 1;
  const int64_t channels = shape_last(check->y->shape);
  if (!require(check, digits == 2 || digits == 3, "it must have two or three digits, and a bias")) return false;
  for (size_t i = 0; i < digits; i++)
    if (!has_type(check, "a digit", checked_input(check, i), ELEMENT_INT32) ||
        !has_shape(check, "a digit", checked_input(check, i), check->y->shape))
      return false;
  return has_type(check, "the output", check->y, ELEMENT_INT16) &&
         require(check, digits == 2 || bias_type(check) == ELEMENT_INT64, "three digits need a bias of int64") &&
         is_constant(check, "the bias", checked_input(check, digits), bias_type(check), SHAPE(channels)) &&
         finish_is_valid(check, channels);
}
