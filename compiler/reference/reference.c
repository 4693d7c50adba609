// The table of the interpreter's kernels, the types that each takes, and the loop over a model's layers.
#include "compiler/reference/reference.h"

#include "compiler/reference/kernel.h"
#include "compiler/tflite/schema.h"

#include <string.h>

// A letter for each input, of which the last repeats, and one for the outputs. The letters are in `type_needed`.
typedef struct {
  const char *name;
  const char *inputs;
  char output;
  ReferenceKernel *kernel;
} OperatorRow;

static const OperatorRow rows[] = {
    {"CONV_2D", "awb", 'a', evaluate_conv},
    {"DEPTHWISE_CONV_2D", "awb", 'a', evaluate_depthwise},
    {"TRANSPOSE_CONV", "iwab", 'a', evaluate_transpose_conv},
    {"FULLY_CONNECTED", "awb", 'a', evaluate_fully_connected},
    {"BATCH_MATMUL", "a", 'a', evaluate_batch_matmul},
    {"AVERAGE_POOL_2D", "a", 'a', evaluate_average_pool},
    {"MAX_POOL_2D", "a", 'a', evaluate_max_pool},
    {"RESIZE_BILINEAR", "ai", 'a', evaluate_resize_bilinear},
    {"RESIZE_NEAREST_NEIGHBOR", "=i", '=', evaluate_resize_nearest},
    {"ADD", "a", 'a', evaluate_add},
    {"SUB", "a", 'a', evaluate_sub},
    {"MUL", "a", 'a', evaluate_mul},
    {"SQUARED_DIFFERENCE", "a", 'a', evaluate_squared_difference},
    {"MINIMUM", "a", 'a', evaluate_minimum},
    {"MAXIMUM", "a", 'a', evaluate_maximum},
    {"PRELU", "q", 'q', evaluate_prelu},
    {"DIV", "q", 'q', evaluate_div},
    {"EQUAL", "q", 't', evaluate_comparison},
    {"NOT_EQUAL", "q", 't', evaluate_comparison},
    {"LESS", "q", 't', evaluate_comparison},
    {"LESS_EQUAL", "q", 't', evaluate_comparison},
    {"GREATER", "q", 't', evaluate_comparison},
    {"GREATER_EQUAL", "q", 't', evaluate_comparison},
    {"SOFTMAX", "a", 's', evaluate_softmax},
    {"LOG_SOFTMAX", "q", 'q', evaluate_log_softmax},
    {"L2_NORMALIZATION", "q", 'q', evaluate_l2_normalization},
    {"QUANTIZE", "r", 's', evaluate_quantize},
    {"DEQUANTIZE", "s", 'f', evaluate_dequantize},
    {"CAST", "n", 'n', evaluate_cast},
    {"UNIDIRECTIONAL_SEQUENCE_LSTM", "cccccccccsssbbbbcbcss", 's', evaluate_lstm},
    {"SVDF", "ccsbs", 's', evaluate_svdf},
    {MODEL_DETECTION, "e", 'f', evaluate_detection},
    {"MEAN", "ai", 'a', evaluate_mean},
    {"SUM", "ai", 'a', evaluate_sum},
    {"REDUCE_MAX", "ai", 'a', evaluate_reduce_max},
    {"REDUCE_MIN", "ai", 'a', evaluate_reduce_min},
    {"ARG_MAX", "ni", 'i', evaluate_arg_max},
    {"ARG_MIN", "ni", 'i', evaluate_arg_min},
    {"RESHAPE", "=i", '=', evaluate_copy},
    {"SQUEEZE", "=", '=', evaluate_copy},
    {"EXPAND_DIMS", "=i", '=', evaluate_copy},
    {"TRANSPOSE", "=i", '=', evaluate_transpose},
    {"PAD", "=i=", '=', evaluate_pad},
    {"PADV2", "=i=", '=', evaluate_pad},
    {"MIRROR_PAD", "=i", '=', evaluate_mirror_pad},
    {"TILE", "=i", '=', evaluate_tile},
    {"BROADCAST_TO", "=i", '=', evaluate_tile},
    {"REVERSE_V2", "=i", '=', evaluate_reverse},
    {"SLICE", "=i", '=', evaluate_slice},
    {"STRIDED_SLICE", "=i", '=', evaluate_strided_slice},
    {"SPACE_TO_DEPTH", "=", '=', evaluate_space_to_depth},
    {"DEPTH_TO_SPACE", "=", '=', evaluate_depth_to_space},
    {"SPACE_TO_BATCH_ND", "=i", '=', evaluate_space_to_batch},
    {"BATCH_TO_SPACE_ND", "=i", '=', evaluate_batch_to_space},
    {"GATHER", "=i", '=', evaluate_gather},
    {"CONCATENATION", "=", '=', evaluate_join},
    {"PACK", "=", '=', evaluate_join},
    {"SPLIT", "i=", '=', evaluate_split},
    {"SPLIT_V", "=i", '=', evaluate_split_v},
    {"UNPACK", "=", '=', evaluate_unpack},
    {"GATHER_ND", "=i", '=', evaluate_gather_nd},
    {"DYNAMIC_UPDATE_SLICE", "==i", '=', evaluate_update},
    {"SELECT", "t=", '=', evaluate_select},
    {"SELECT_V2", "t=", '=', evaluate_select},
    {"FILL", "i=", '=', evaluate_fill},
    {"ZEROS_LIKE", "=", '=', evaluate_zeros},
    {"RANGE", "i", 'i', evaluate_range},
    {"IF", "=", '=', evaluate_copy},
    {"READ_VARIABLE", "=", '=', evaluate_copy},
    {"WHILE", "=", '=', evaluate_copy},
};

static const OperatorRow *find_row(const ModelOperator *op) {
  static const OperatorRow unary = {"", "u", '=', evaluate_unary};
  if (op->custom && !model_is_detection(op)) return NULL;
  if (evaluates_as_unary(op->name)) return &unary;
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    if (string_equal(rows[i].name, op->name)) return &rows[i];
  return NULL;
}

static bool is_plain_type(ModelType type) {
  return type == MODEL_FLOAT32 || type == MODEL_INT32 || type == MODEL_INT64 || type == MODEL_BOOL;
}

// Many operators also take plain numbers, which have no scale, and some take only those.
static const OperatorRow *row_for(const Model *model, const ModelOperator *op) {
  static const OperatorRow plain[] = {[PLAIN_ARITHMETIC] = {"", "p", 'p', evaluate_plain},
                                      [PLAIN_COMPARISON] = {"", "p", 't', evaluate_plain},
                                      [PLAIN_REDUCTION] = {"", "pi", 'p', evaluate_plain_reduction},
                                      [PLAIN_ROWS] = {"", "f", 'f', evaluate_plain_rows}};
  const OperatorRow *row = find_row(op);
  const ModelTensor *first = model_operator_input(model, op, 0);
  const PlainKind kind = op->custom ? PLAIN_NONE : plain_kind(op->name);
  if (kind == PLAIN_NONE) return row;
  const bool is_float_function = row && row->kernel == evaluate_unary && first && first->type == MODEL_FLOAT32;
  return !is_float_function && (!row || (first && is_plain_type(first->type))) ? &plain[kind] : row;
}

bool reference_knows(const ModelOperator *op) {
  return find_row(op) || (!op->custom && plain_kind(op->name) != PLAIN_NONE);
}

bool reference_is_inexact(const Model *model) {
  for (const ModelOperator *op = model->operators; op < model->operators + model->operator_count; op++) {
    const ModelTensor *first = model_operator_input(model, op, 0);
    if (first && first->type == MODEL_FLOAT32 &&
        schema_lists(" COS ELU EXP GELU LOG LOGISTIC LOG_SOFTMAX POW SIN SOFTMAX TANH ", op->name))
      return true;
  }
  return false;
}

// NULL if the tensor suits the letter, and otherwise what would. `moved` is the type of the operator's data.
static const char *type_needed(const ModelTensor *tensor, char letter, ModelType moved) {
  ModelType type = tensor->type;
  size_t scales = tensor->quantization.count, size = model_type_size(type);
  bool bytes = (type == MODEL_INT8 || type == MODEL_UINT8) && scales == 1;
  const bool is_int16 = type == MODEL_INT16 && scales == 1 && !tensor->quantization.zero_points[0];
  switch (letter) {
  case 'a':
    return (bytes || is_int16) && type == moved
               ? NULL
               : "int8, uint8 or symmetric int16 with one scale, as the rest of its data";
  case 'q':
    return bytes && type == moved ? NULL : "int8 or uint8 with one scale, as the rest of its data";
  case 'w':
    return type == (moved == MODEL_UINT8 ? MODEL_UINT8 : MODEL_INT8) && scales
               ? NULL
               : "int8, or for uint8 data uint8, with scales";
  case 'c':
    return type == MODEL_INT8 && scales == 1 ? NULL : "int8 with one scale";
  case 'r':
    if (type == MODEL_FLOAT32) return NULL;
    __attribute__((fallthrough));
  case 's':
    return bytes || ((type == MODEL_INT16 || type == MODEL_INT32) && scales == 1) ? NULL : "an integer with one scale";
  case 'n':
    return is_plain_type(type) || type == MODEL_INT8 || type == MODEL_UINT8 || type == MODEL_INT16 ? NULL : "a number";
  case 'p':
    return is_plain_type(type) && type == moved ? NULL : "float32, int32, int64 or bool, as the rest of its data";
  case 't':
    return type == MODEL_BOOL ? NULL : "bool";
  case 'u':
    if (is_int16) return NULL;
    __attribute__((fallthrough));
  case 'e':
    return bytes || type == MODEL_FLOAT32 ? NULL : "float32, or int8 or uint8 with one scale";
  case 'f':
    return type == MODEL_FLOAT32 ? NULL : "float32";
  case 'b':
    return type == MODEL_INT32 || (type == MODEL_INT64 && moved == MODEL_INT16) ? NULL : "int32";
  case 'i':
    return type == MODEL_INT32 || type == MODEL_INT64 ? NULL : "int32 or int64";
  default:
    return type == moved && size && size <= sizeof(int64_t) ? NULL
                                                            : "a number of the same type as the rest of its data";
  }
}

static bool check_type(Evaluation *e, const ModelTensor *tensor, char letter, ModelType moved, const char *role,
                       size_t position) {
  const char *needed = tensor ? type_needed(tensor, letter, moved) : NULL;
  return !needed ||
         evaluation_problem(e, "%s %zu is %s, but must be %s", role, position, model_type_name(tensor->type), needed);
}

static bool check_types(Evaluation *e, const OperatorRow *row) {
  const ModelOperator *op = e->step->op;
  const size_t last = strlen(row->inputs) - 1, steering = strspn(row->inputs, "it");
  const size_t data = steering + (row->inputs[steering] == 'w');
  ModelType moved = evaluation_input(e, data < last ? data : last)->type;
  for (size_t i = 0; i < op->inputs.count; i++)
    if (!check_type(e, evaluation_input(e, i), row->inputs[i < last ? i : last], moved, "input", i)) return false;
  for (size_t i = 0; i < op->outputs.count; i++)
    if (!check_type(e, evaluation_output(e, i), row->output, moved, "output", i)) return false;
  return evaluation_option(e, "fused_activation_function") <= MODEL_ACTIVATION_RELU6 || row->kernel == evaluate_lstm ||
         evaluation_problem(e, "its fused activation is none of RELU, RELU_N1_TO_1 and RELU6");
}

// The problem, if there is one.
static const char *evaluate(const ModelStep *step, const void **values) {
  const ModelOperator *op = step->op;
  const OperatorRow *row = row_for(step->model, op);
  if (!row || !row->inputs) return "the reference interpreter lacks this operator";
  OutputShapes shapes = shapes_confirm(step);
  if (shapes.verdict != SHAPES_FOUND) return shapes.problem ? shapes.problem : "its inputs have no values";
  void **outputs = ARENA_ARRAY(step->arena, void *, op->outputs.count);
  Evaluation e = {step, outputs, NULL};
  if (!check_types(&e, row)) return e.problem;
  for (size_t i = 0; i < op->outputs.count; i++)
    values[op->outputs.items[i]] = outputs[i] =
        arena_alloc(step->arena, 1, model_tensor_bytes(evaluation_output(&e, i)));
  return row->kernel(&e) ? NULL : e.problem;
}

bool reference_step(Arena *arena, const Model *model, size_t layer, const void **values, Diag *diag) {
  const ModelOperator *op = &model->operators[layer];
  const char *problem = evaluate(&(ModelStep){arena, model, op, values}, values);
  return !problem ||
         diag_error(diag, STATUS_BAD_INPUT, "%s: layer %d (%s): %s", model->path, op->number, op->name, problem);
}

static bool check_operators(Arena *arena, const Model *model, Diag *diag) {
  enum { MOST_LISTED = 100 };
  Strings unknown = {0};
  for (size_t i = 0; i < model->operator_count && unknown.count < MOST_LISTED; i++) {
    const ModelOperator *op = &model->operators[i];
    if (!reference_knows(op) && !strings_contain(unknown, op->name)) strings_add(arena, &unknown, op->name);
  }
  return !unknown.count || diag_error(diag, STATUS_BAD_INPUT, "%s: the reference interpreter lacks %s", model->path,
                                      strings_join(arena, unknown, ", "));
}

static bool check_memory(const Model *model, Diag *diag) {
  size_t bytes = 0;
  for (size_t i = 0; i < model->state_count; i++) bytes += model_tensor_bytes(&model->tensors[model->states[i].before]);
  for (size_t i = 0; i < model->operator_count; i++)
    for (size_t k = 0; k < model->operators[i].outputs.count; k++)
      bytes += model_tensor_bytes(model_operator_output(model, &model->operators[i], k));
  return bytes <= REFERENCE_MAX_BYTES ||
         diag_error(diag, STATUS_BAD_INPUT,
                    "%s: the layers' outputs take %zu MiB; the reference interpreter keeps at most %d", model->path,
                    bytes >> 20, REFERENCE_MAX_BYTES >> 20);
}

void *const *reference_initial_state(Arena *arena, const Model *model) {
  void **state = ARENA_ARRAY(arena, void *, model->state_count);
  for (size_t i = 0; i < model->state_count; i++)
    state[i] = arena_copy(arena, model_initial_value(arena, model, &model->states[i]),
                          model_tensor_bytes(&model->tensors[model->states[i].before]));
  return state;
}

const void *const *reference_continue(Arena *arena, const Model *model, const void *const *inputs, void *const *state,
                                      Diag *diag) {
  if (!check_operators(arena, model, diag) || !check_memory(model, diag)) return NULL;
  const void **values = ARENA_ARRAY(arena, const void *, model->tensor_count);
  for (size_t i = 0; i < model->tensor_count; i++) values[i] = model->tensors[i].data;
  for (size_t i = 0; i < model->inputs.count; i++) values[model->inputs.items[i]] = inputs[i];
  for (size_t i = 0; i < model->state_count; i++) {
    const int32_t before = model->states[i].before;
    values[before] = arena_copy(arena, state[i], model_tensor_bytes(&model->tensors[before]));
  }
  for (size_t layer = 0; layer < model->operator_count; layer++)
    if (!reference_step(arena, model, layer, values, diag)) return NULL;
  for (size_t i = 0; i < model->state_count; i++)
    memcpy(state[i], values[model->states[i].after], model_tensor_bytes(&model->tensors[model->states[i].after]));
  return values;
}

const void *const *reference_run(Arena *arena, const Model *model, const void *const *inputs, Diag *diag) {
  if (!check_memory(model, diag)) return NULL;
  return reference_continue(arena, model, inputs, reference_initial_state(arena, model), diag);
}
