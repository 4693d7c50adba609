// The table of operators.
#include "compiler/import/screen.h"

static const Operator operators[] = {
    {"ADD", import_binary, "aa", OPERATION_ADD},
    {"ARG_MAX", import_arg_max, "xn", OPERATION_MAXIMUM},
    {"ARG_MIN", import_arg_max, "xn", OPERATION_MINIMUM},
    {"AVERAGE_POOL_2D", import_pool, "a", OPERATION_AVERAGE_POOL},
    {"BATCH_MATMUL", import_batch_matmul, "aa", 0},
    {"BATCH_TO_SPACE_ND", import_batch_to_space, "xnn", 0},
    {"BROADCAST_TO", import_broadcast, "x-", 0},
    {"CAST", import_cast, "r", 0},
    {"CONCATENATION", import_concatenation, "x", 0},
    {"CONV_2D", import_conv, "ax", 0},
    {"DEPTHWISE_CONV_2D", import_depthwise, "ax", 0},
    {"DEPTH_TO_SPACE", import_depth_to_space, "x", 0},
    {"DEQUANTIZE", import_dequantize, "x", 0},
    {"DIV", import_quotient, "qq", 0},
    {"DYNAMIC_UPDATE_SLICE", import_update, "xxx", 0},
    {"EQUAL", import_comparison, "qq", PLAIN_EQUAL},
    {"EXPAND_DIMS", import_reshape, "x-", 0},
    {"FILL", import_fill, "-x", 0},
    {"FULLY_CONNECTED", import_fully_connected, "ax", 0},
    {"GATHER", import_gather, "xx", 0},
    {"GATHER_ND", import_gather_nd, "xx", 0},
    {"GREATER", import_comparison, "qq", PLAIN_LESS | SWAPPED},
    {"GREATER_EQUAL", import_comparison, "qq", PLAIN_LESS_EQUAL | SWAPPED},
    {"IF", import_reshape, "x", 0},
    {"L2_NORMALIZATION", import_l2_normalization, "q", 0},
    {"LESS", import_comparison, "qq", PLAIN_LESS},
    {"LESS_EQUAL", import_comparison, "qq", PLAIN_LESS_EQUAL},
    {"LOG_SOFTMAX", import_log_softmax, "q", 0},
    {"MAXIMUM", import_binary, "aa", OPERATION_MAXIMUM},
    {"MAX_POOL_2D", import_pool, "a", OPERATION_MAX_POOL},
    {"MEAN", import_reduction, "an", OPERATION_MEAN},
    {"MINIMUM", import_binary, "aa", OPERATION_MINIMUM},
    {"MIRROR_PAD", import_mirror_pad, "xn", 0},
    {"MUL", import_binary, "aa", OPERATION_MULTIPLY},
    {"NOT_EQUAL", import_comparison, "qq", PLAIN_NOT_EQUAL},
    {"PACK", import_pack, "x", 0},
    {"PAD", import_pad, "xn", 0},
    {"PADV2", import_pad, "xn", 0},
    {"PRELU", import_prelu, "qq", 0},
    {"QUANTIZE", import_quantize, "x", 0},
    {"RANGE", import_range, "n-n", 0},
    {"READ_VARIABLE", import_reshape, "x", 0},
    {"REDUCE_MAX", import_reduction, "an", OPERATION_MAXIMUM},
    {"REDUCE_MIN", import_reduction, "an", OPERATION_MINIMUM},
    {"RESHAPE", import_reshape, "x-", 0},
    {"RESIZE_BILINEAR", import_resize, "b-", true},
    {"RESIZE_NEAREST_NEIGHBOR", import_resize, "b-", false},
    {"REVERSE_V2", import_reverse, "xn", 0},
    {"SELECT", import_select, "xxx", 0},
    {"SELECT_V2", import_select, "xxx", 0},
    {"SLICE", import_slice, "xn-", 0},
    {"SOFTMAX", import_softmax, "b", 0},
    {"SPACE_TO_BATCH_ND", import_space_to_batch, "xnn", 0},
    {"SPACE_TO_DEPTH", import_space_to_depth, "x", 0},
    {"SPLIT", import_split, "nx", 1},
    {"SPLIT_V", import_split, "x-n", 0},
    {"SQUARED_DIFFERENCE", import_binary, "aa", OPERATION_SQUARED_DIFFERENCE},
    {"SQUEEZE", import_reshape, "x", 0},
    {"STRIDED_SLICE", import_strided_slice, "xnnn", 0},
    {"SUB", import_binary, "aa", OPERATION_SUBTRACT},
    {"SUM", import_reduction, "an", REDUCE_SUM},
    {"SVDF", import_svdf, "qxx", 0},
    {"TILE", import_tile, "x-", 0},
    {"TRANSPOSE", import_transpose, "xn", 0},
    {"TRANSPOSE_CONV", import_transposed_conv, "-xa", 0},
    {"UNIDIRECTIONAL_SEQUENCE_LSTM", import_lstm, "q", 0},
    {"UNPACK", import_unpack, "x", 0},
    {"WHILE", import_reshape, "x", 0},
    {"ZEROS_LIKE", import_fill, "-", 0},
};

// For those whose first input has no scale.
static const Operator plain_operators[] = {
    {"ABS", import_plain, "x", PLAIN_ABS},
    {"ADD", import_plain, "xx", PLAIN_ADD},
    {"DIV", import_plain, "xx", PLAIN_DIVIDE},
    {"EQUAL", import_plain, "xx", PLAIN_EQUAL},
    {"FLOOR_DIV", import_plain, "xx", PLAIN_FLOOR_DIVIDE},
    {"FLOOR_MOD", import_plain, "xx", PLAIN_FLOOR_MOD},
    {"GREATER", import_plain, "xx", PLAIN_LESS | SWAPPED},
    {"GREATER_EQUAL", import_plain, "xx", PLAIN_LESS_EQUAL | SWAPPED},
    {"L2_NORMALIZATION", import_real_l2_normalization, "x", 0},
    {"LESS", import_plain, "xx", PLAIN_LESS},
    {"LESS_EQUAL", import_plain, "xx", PLAIN_LESS_EQUAL},
    {"LOGICAL_AND", import_plain, "xx", PLAIN_MINIMUM},
    {"LOGICAL_NOT", import_logical_not, "x", 0},
    {"LOGICAL_OR", import_plain, "xx", PLAIN_MAXIMUM},
    {"LOG_SOFTMAX", import_real_softmax, "x", true},
    {"MAXIMUM", import_plain, "xx", PLAIN_MAXIMUM},
    {"MEAN", import_plain_reduction, "xn", PLAIN_DIVIDE},
    {"MINIMUM", import_plain, "xx", PLAIN_MINIMUM},
    {"MUL", import_plain, "xx", PLAIN_MULTIPLY},
    {"NEG", import_plain, "x", PLAIN_NEGATE},
    {"NOT_EQUAL", import_plain, "xx", PLAIN_NOT_EQUAL},
    {"POW", import_plain, "xx", PLAIN_POWER},
    {"PRELU", import_real_prelu, "xx", 0},
    {"REDUCE_ALL", import_plain_reduction, "xn", PLAIN_MINIMUM},
    {"REDUCE_ANY", import_plain_reduction, "xn", PLAIN_MAXIMUM},
    {"REDUCE_MAX", import_plain_reduction, "xn", PLAIN_MAXIMUM},
    {"REDUCE_MIN", import_plain_reduction, "xn", PLAIN_MINIMUM},
    {"REDUCE_PROD", import_plain_reduction, "xn", PLAIN_MULTIPLY},
    {"SOFTMAX", import_real_softmax, "x", false},
    {"SQUARE", import_plain_square, "x", PLAIN_MULTIPLY},
    {"SQUARED_DIFFERENCE", import_plain_square, "xx", PLAIN_SUBTRACT},
    {"SUB", import_plain, "xx", PLAIN_SUBTRACT},
    {"SUM", import_plain_reduction, "xn", PLAIN_ADD},
};

static const Operator *find_in(const Operator *rows, size_t count, const char *name) {
  for (size_t i = 0; i < count; i++)
    if (string_equal(rows[i].name, name)) return &rows[i];
  return NULL;
}

const Operator *find_operator(const Importer *importer) {
  static const Operator unary = {"", import_unary, "x", 0}, detection = {"", import_detection, "xxx", 0};
  const ModelOperator *op = importer->op;
  if (op->custom) return model_is_detection(op) ? &detection : NULL;
  const Operator *row = is_unary(op->name) ? &unary : find_in(operators, COUNT_OF(operators), op->name);
  const Operator *plain = find_in(plain_operators, COUNT_OF(plain_operators), op->name);
  const TensorId x = input_id(importer, 0);
  return plain && (!row || (x != NO_TENSOR && has_element_type(PLAIN_TYPES, type_of(importer->builder, x)))) ? plain
                                                                                                             : row;
}
