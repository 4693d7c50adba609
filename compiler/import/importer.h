// What the operators' importers share. Each checks one operator of the model and adds the layers that compute it.
// A tensor of the model has the same index in the network.
//
// Layers compute in int8, so a uint8 tensor has a twin: the int8 tensor whose elements and zero point are 128 less.
// The twins follow the model's own tensors, and an importer sees a uint8 operator as the same operator on twins.
#pragma once

#include "compiler/import/import.h"
#include "compiler/layers/blockers.h"
#include "compiler/layers/moves.h"
#include "compiler/layers/numbers.h"
#include "compiler/layers/plain.h"
#include "compiler/layers/prune.h"
#include "compiler/layers/recipes.h"
#include "compiler/layers/scale.h"
#include "compiler/layers/states.h"
#include "compiler/network/plain.h"
#include "compiler/tflite/int16_tables.h"

// The TOSA operation that a move stands for, and its axis, order, padding or start.
typedef struct {
  const char *op;
  int64_t numbers[2 * MAX_RANK];
  const Piece *pieces; // of the move, which stands for it only while it has them
} MoveForm;

typedef struct {
  Builder *builder;
  Diag *diag;
  const Model *model;
  const ImportOptions *options;
  const ModelOperator *op;
  int variant;      // from the operator's row
  bool is_refused;  // the operator has a fault already
  bool is_on_twins; // the operator is one on uint8
  Blockers blockers;
  const Layer **pattern_calls; // NULL, or by operator the call of the pattern that it stands for
  int64_t lstm_steps;          // so far
  TensorId first_twin;
  // By tensor of the model.
  MoveForm *move_forms;
  bool *has_twin;   // that is made
  TensorId *by_age; // an SVDF's state as [ages][batch][filters], or 0
} Importer;

// Adds a fault of the current operator to the blockers, unless it has one. Always false.
bool refuse(Importer *importer, const char *format, ...) PRINTF_LIKE(2);

// The number in the file, which a twin shares.
static inline int file_number(const Importer *importer, TensorId id) { return id % importer->first_twin; }
// `tensor 3 "x" `
const char *tensor_subject(const Importer *importer, TensorId id);

// NO_TENSOR for an input that is left out.
TensorId input_id(const Importer *importer, size_t position);
TensorId output_id(const Importer *importer);
Shape input_shape(const Importer *importer, size_t position);
Shape output_shape(const Importer *importer);
static inline bool is_on_int16(const Importer *importer) {
  return importer->op->outputs.count && type_of(importer->builder, output_id(importer)) == ELEMENT_INT16;
}
int64_t option(const Importer *importer, const char *name);

typedef struct {
  float scale;
  int zero_point;
} Affine;

// Each of these refuses the operator if the tensor is not as it asks.
bool read_int8(Importer *importer, TensorId id, Affine *affine);
bool read_int8_or_uint8(Importer *importer, TensorId id, Affine *affine);
// int16 with the zero point 0 if the operator's output is int16, and otherwise int8.
bool read_quantized(Importer *importer, TensorId id, Affine *affine);
// The same for one of that type, with one scale.
bool read_scaled(Importer *importer, TensorId id, ElementType type, Affine *affine);
enum {
  INDEX_TYPES = 1 << ELEMENT_INT32 | 1 << ELEMENT_INT64,
  PLAIN_TYPES = INDEX_TYPES | 1 << ELEMENT_FLOAT32 | 1 << ELEMENT_BOOL,
  CAST_TYPES = PLAIN_TYPES | 1 << ELEMENT_INT8 | 1 << ELEMENT_UINT8 | 1 << ELEMENT_INT16,
};
bool has_type_among(Importer *importer, TensorId id, TypeSet types);
bool has_rank(Importer *importer, TensorId id, int least, int most);
// The elements of a constant input of int32 or int64: exactly `count`, or any number if that is ANY_COUNT.
enum { ANY_COUNT = -1 };
bool read_integers(Importer *importer, size_t position, int64_t count, const int64_t **values);
// A negative one counts from the end.
bool read_axis(Importer *importer, int64_t given, int rank, int *axis);

// The axes that input 1 lists, as bits, and the shape that is left of the first input.
bool read_reduced_axes(Importer *importer, unsigned *axes, Shape *output);
// What the first two inputs broadcast to.
bool read_broadcast(Importer *importer, Shape *shape);
// The reals between which the operator's fused activation keeps its output.
bool read_activation(Importer *importer, const float **bounds);

// Of a * b / y.scale, where TFLite works that out in float32.
static inline Scale product_scale(float a, float b, Affine y) {
  return scale_of(as_float32(as_float32((double)a * b) / y.scale));
}

// With no clamp but that of the output's type.
Finish output_finish(const Importer *importer, Scale scale, int zero_point);
// With the output's zero point, and the clamp of the operator's fused activation.
bool read_finish(Importer *importer, Scale scale, Finish *finish);
// The window's strides and padding, and the output's height and width, from the options and its size and dilation.
bool place_window(Importer *importer, Shape input, Window *window, Shape *output);
// Makes `result` the operator's output of that position, if it has that one's type and shape.
bool give_at(Importer *importer, size_t position, TensorId result);
static inline bool give(Importer *importer, TensorId result) { return give_at(importer, 0, result); }

// weighted.c
bool import_conv(Importer *importer);
bool import_depthwise(Importer *importer);
bool import_transposed_conv(Importer *importer);
bool import_fully_connected(Importer *importer);
bool import_batch_matmul(Importer *importer);

// arithmetic.c. The variant is a KernelOperation.
bool import_binary(Importer *importer);
bool import_pool(Importer *importer);
enum { REDUCE_SUM = OPERATION_ADD };
bool import_reduction(Importer *importer);
bool import_arg_max(Importer *importer);
bool import_prelu(Importer *importer);
bool import_quotient(Importer *importer);
// The variant is a PlainOperation, with SWAPPED if its inputs are.
enum { SWAPPED = 1 << 8 };
bool import_comparison(Importer *importer);
// The variant is true for bilinear.
bool import_resize(Importer *importer);

// rows.c
bool import_softmax(Importer *importer);
bool import_log_softmax(Importer *importer);
bool import_l2_normalization(Importer *importer);

// plain.c, for numbers that have no scale. The variant is as for import_comparison.
bool import_plain(Importer *importer);
// It multiplies what the variant gives, or for PLAIN_MULTIPLY its input, by itself.
bool import_plain_square(Importer *importer);
bool import_logical_not(Importer *importer);
bool import_real_prelu(Importer *importer);
// PLAIN_DIVIDE gives the mean.
bool import_plain_reduction(Importer *importer);
// The variant is true for the logarithm.
bool import_real_softmax(Importer *importer);
bool import_real_l2_normalization(Importer *importer);
bool import_cast(Importer *importer);
bool import_select(Importer *importer);
// Without the input, it fills with zeros.
bool import_fill(Importer *importer);
bool import_range(Importer *importer);

// recurrent.c
bool import_lstm(Importer *importer);
bool import_svdf(Importer *importer);
// An SVDF's state, which the file has as [batch][filters][ages], as [ages][batch][filters]; and back.
TensorId features_by_age(Builder *builder, const ModelOperator *svdf, TensorId state);
TensorId features_by_filter(Builder *builder, TensorId by_age, Shape shape);

// detection.c
bool import_detection(Importer *importer);

// indexed.c
bool import_gather(Importer *importer);
bool import_gather_nd(Importer *importer);
bool import_update(Importer *importer);

// unary.c
bool is_unary(const char *operator_name);
bool import_unary(Importer *importer);

// int16.c. `function` is the operator's on floats.
bool import_int16_unary(Importer *importer, RealFunction *function, const void *context);
bool import_int16_softmax(Importer *importer);
bool import_int16_squared_difference(Importer *importer, Affine a, Affine b, Affine y);

// conversions.c
bool import_quantize(Importer *importer);
bool import_dequantize(Importer *importer);
// The floats that an int8 or uint8 tensor stands for.
TensorId as_reals(Builder *builder, TensorId x, Affine affine);
// The output's 8-bit type holds the nearest to each of the tabulation's values, plus the zero point.
bool give_table(Importer *importer, Tabulation table, int zero_point);

// slices.c
bool import_reshape(Importer *importer);
bool import_slice(Importer *importer);
bool import_strided_slice(Importer *importer);
// The variant is the position of the tensor that is split.
bool import_split(Importer *importer);
bool import_unpack(Importer *importer);
bool import_reverse(Importer *importer);

// arrangements.c
bool import_transpose(Importer *importer);
bool import_concatenation(Importer *importer);
bool import_pack(Importer *importer);
bool import_pad(Importer *importer);
bool import_mirror_pad(Importer *importer);
bool import_tile(Importer *importer);
bool import_broadcast(Importer *importer);
bool import_space_to_depth(Importer *importer);
bool import_depth_to_space(Importer *importer);
bool import_space_to_batch(Importer *importer);
bool import_batch_to_space(Importer *importer);

// calls.c. Whether a custom kernel or a function of the user's computes the operator, in which case `call` is its
// layer. Otherwise `call->placement.why` has the reason why a custom kernel that names it does not, or NULL.
bool find_call(Importer *importer, Layer *call);
// Reports the custom kernels that name an operator which does not exist.
bool kernels_name_operators(const Importer *importer);

// patterns.c. Gives the importer a model with one operator for each match of a custom kernel's pattern.
bool take_patterns(Importer *importer);

// operator.c. Adds the layers that Weft itself has for an operator. False if it has none, or refuses this one.
bool import_builtin(Importer *importer, const ModelOperator *op);

// tosa.c
MlirModule write_imported(Ir *ir, const Network *network, const MoveForm *move_forms, size_t move_form_count);
