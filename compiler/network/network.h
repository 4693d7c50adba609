// A network as the fuse stage leaves it: a flat list of layers over tensors with static shapes, in which all
// quantization has become integer arithmetic. The place and layout stages fill in the members that name them.
#pragma once

#include "configure/kernel.h"
#include "support/file.h"

enum { MAX_RANK = 6 };

// As the runtime's weft_type_t.
typedef enum {
  ELEMENT_INT8,
  ELEMENT_UINT8,
  ELEMENT_INT16,
  ELEMENT_UINT16,
  ELEMENT_INT32,
  ELEMENT_UINT32,
  ELEMENT_FLOAT32,
  ELEMENT_INT64,
  ELEMENT_BOOL,
} ElementType;

typedef struct {
  int rank;
  int64_t sizes[MAX_RANK]; // each at least 1
} Shape;

// Element q stands for (q - zero point) * scale. Only calls and the generated header use it.
typedef struct {
  size_t count; // 0 if not quantized, 1 for the whole tensor, else one for each index of `axis`
  int axis;
  const float *scales;
  const int32_t *zero_points;
} Quantization;

// Where all of a tensor stays. One in main memory passes through the scratchpad in patches.
typedef enum { HOME_UNDECIDED, HOME_SCRATCHPAD, HOME_MAIN } Home;

// A tensor is a list of rows, each a run of its last dimension.
typedef struct {
  Home home;     // only if the user chose it; the tile stage decides the others
  int64_t pitch; // layout: bytes from one row to the next, or 0 for no gaps
} Storage;

// An index into the network's tensors.
typedef int TensorId;
enum { NO_TENSOR = -1 };

typedef struct {    // NOLINT(clang-analyzer-optin.performance.Padding): its order is that of its initializers
  const char *name; // any text
  ElementType type;
  Shape shape;
  const void *data; // a constant's elements, row-major; otherwise NULL
  Quantization quantization;
  int origin; // the index of the model's tensor that has the same bytes, or as int8 those of a uint8 less 128; or -1
  Storage storage; // layout
} Tensor;

typedef struct {
  TensorId *items;
  size_t count;
} TensorIds;

// x' is an input less its zero point. S and the finish are as in docs/reference/kernels.md. Inputs and outputs are int8
// unless the comment says otherwise, and any input may be a constant.
//
// A product, a pool, an elementwise layer or a resize may have int16 in place of all int8 but its weights, with no zero
// points and no table. A convolution's bias may then be int64, and layer_rounds_once says how it is finished.
typedef enum {
  // {x, constant weights [out][height][width][in], constant int32 bias [out]}: finish(bias + the sum of x' * w'). With
  // a
  // 1x1 window and no stride or padding, x may have any rank, as for a fully connected layer; otherwise it is NHWC. An
  // int32 output has the sums, not finished.
  LAYER_CONV,
  // The same on NHWC, with weights [1][height][width][out]. Output channel c reads input channel c / (out / in).
  LAYER_DEPTHWISE,
  // {a [..., M, K], b [..., N, K]}, with equal leading dimensions: finish(the sum of a' * b'), or int32 sums.
  LAYER_MATMUL,
  // {x}, NHWC. `operation` is max_pool, average_pool or mean. Taps on padding do not count. A mean with an int32 output
  // has the sums of x', not finished.
  LAYER_POOL,
  // {int32 x}, NHWC, to one pixel: finish(the sum of the pixels / divisor), with ties rounded away from zero.
  LAYER_TOTAL,
  // {a, b}, or {a} for a rescale, with `operation` as an elementwise kernel has it. All three have one rank, at most 4,
  // and a dimension of 1 in an input is broadcast.
  LAYER_ELEMENTWISE,
  // {x}, from any type of one byte to any: finish.table[(the byte as int8) + 128].
  LAYER_LOOKUP,
  // {int32 x, constant int32 bias [last dimension]}: finish(x + bias).
  LAYER_REQUANTIZE,
  // {x, constant int8 alpha [last dimension]}: with b_zero_point as alpha's, finish.zero_point + (x' >= 0 ? a_scale(x')
  // : b_scale(x' * alpha')), clamped.
  LAYER_PRELU,
  // {a, first_b, b}, which broadcast as for LAYER_ELEMENTWISE: the layer `first` on a and first_b, and then `operation`
  // on that and b. For a prelu, the finish has the scale of what is not negative, and b_scale that of the rest.
  LAYER_CHAIN,
  // {x}, or {a, first_b} for an x that the layer `first` makes, where a has whole rows. The output's last dimension
  // is 1.
  // `operation` is row_sum, which is finish(the sum of x'), or row_maximum, to which only the table applies.
  LAYER_REDUCE,
  // Any inputs, of the output's type: the output is filled if `fills`, then gets the `pieces`, which do not overlap.
  LAYER_MOVE,
  // {x}: the same bytes in another shape.
  LAYER_RESHAPE,
  // {x, constant int32 exponentials [256], indexed by the row's maximum less x}: TFLite's softmax of the last axis.
  LAYER_SOFTMAX,
  // {x, constant int32 gains [last dimension], constant int32 offsets [the same]}: each row of x', less its mean if it
  // `centers`, over the root of the mean of its squares, times the gains, plus the offsets and the zero point, clamped.
  LAYER_STANDARDIZE,
  // {float32 x}: round(x / real_scale) + finish.zero_point, clamped, as int8 or uint8.
  LAYER_QUANTIZE,
  // {int8 or uint8 x}: real_scale * x', as float32.
  LAYER_DEQUANTIZE,
  // {x}: the first index along the last axis of the greatest or, if `operation` is minimum, the least element, as int32
  // or int64. The output keeps that axis, with size 1.
  LAYER_ARG_MAX,
  // {x}, NHWC, as TFLite's RESIZE_BILINEAR or RESIZE_NEAREST_NEIGHBOR with `resize`.
  LAYER_RESIZE,
  // {a}, {a, b} or {a, b, c}: `plain.operation` on numbers with no scale. The shapes are as for LAYER_ELEMENTWISE.
  LAYER_PLAIN,
  // {x}: `plain.operation` along the last axis, from its first element on. The output keeps that axis, with size 1.
  LAYER_FOLD,
  // {a byte, constant table [256]} to 4 bytes, {int16, constant table [65536]} to int16, or {a byte, another, constant
  // table [256][256]} to 1 byte. The inputs count as unsigned, and broadcast as for LAYER_ELEMENTWISE.
  LAYER_TABLE,
  // {x [B][G][entries][C], int32 indices [B][1][picks][depth], constant int32 bounds [depth]} to [B][G][picks][C], of
  // any
  // type. A pick's indices number the entries as those of an array of the bounds. One out of range is a failure.
  LAYER_GATHER,
  // {x, update, int32 starts [4]}, of any type and 4 dimensions: x with the update in place of the box at `starts`, or
  // of the nearest one that is inside.
  LAYER_UPDATE,
  // {x}, or {x, constant int32 [2][256]} with a softmax's exponentials and their arguments: `relation` of the last
  // axis.
  LAYER_RELATIVE,
  // {int32 sums of the input [B][4 * N], the same of the last output, int16 memory [B][N], constant int16 curves} to
  // {int8 output [B][N], the next memory}: one step of TFLite's LSTM, as `cell` has it. A cell's four gates lie
  // together.
  LAYER_LSTM,
  // {int16 features [depth][B][rank * U], constant int16 weights [rank * U][depth], constant int32 bias [U]} to [B][U]:
  // finish(bias + the sum of the products of a unit's `rank` filters), which wraps in int32.
  LAYER_SVDF,
  // {int8 codes [boxes][4 or more], int8 scores [boxes][labels], int8 best score [1][boxes], constant float32 anchors
  // [boxes][4], constant int64 weft_core_decoder_t} to four float32 outputs: TFLite_Detection_PostProcess.
  LAYER_DETECT,
  // {int16 x, constant int32 [2][segments][2]} to int16: a piecewise linear function of u, which is x times
  // the finish's scale, rounded once. u's sign picks a half of the table, and |u| / 2^8 a segment or the last. That has
  // a start and a slope, and the result is (start + |u| % 2^8 * slope) >> 10.
  LAYER_CURVE,
  // {int16 x, constant int16 knots [2][513]} to int16: TFLite's softmax of the last axis. The finish has x's scale.
  LAYER_INT16_SOFTMAX,
  // {int16 x} to two int8: its high bytes, and its low bytes less 128.
  LAYER_SPLIT_BYTES,
  // {two or three int32 digits in base 256, the greatest first, constant bias [last dimension]} to int16:
  // finish(their number + bias). The bias is int64, or with two digits int32 too.
  LAYER_JOIN_DIGITS,
  // Any inputs and outputs, of any type: a function that `call` names.
  LAYER_CALL,
  LAYER_KIND_COUNT,
} LayerKind;

// The output's size says how much padding follows the image.
typedef struct {
  int64_t height, width;
  int64_t stride_y, stride_x;
  int64_t dilation_y, dilation_x;
  int64_t pad_top, pad_left;
} Window;

static inline int64_t window_taps(Window window) { return window.height * window.width; }

typedef struct {
  int32_t multiplier; // not negative
  int32_t exponent;   // from -31 to 30
} Scale;

typedef struct {
  const Scale *scales; // one for all, or for a convolution or LAYER_REQUANTIZE one for each channel
  size_t scale_count;
  int zero_point, minimum, maximum;
  const int8_t
      *table; // NULL, or for a product, an elementwise layer or a lookup 256 entries that come last, from -128 up
} Finish;

// A strided copy. Offsets and strides count elements of the row-major tensors, and a stride of the input may be 0 or
// negative.
typedef struct {
  size_t input; // an index into the layer's inputs
  Shape shape;
  int64_t from, from_strides[MAX_RANK];
  int64_t to, to_strides[MAX_RANK];
} Piece;

typedef struct {
  Piece *pieces;
  size_t piece_count;
  bool fills;
  uint8_t fill; // for every byte
} Move;

// How a bilinear resize weighs its pixels and rounds.
typedef enum {
  BLEND_SIGNED,   // in units of 1/1024, with ties away from zero
  BLEND_UPWARD,   // the same, with ties going up
  BLEND_UNSIGNED, // in float32, as TFLite does for the uint8 that is 128 greater
} Blend;

typedef struct {
  bool bilinear, align_corners, half_pixel_centers;
  Blend blend;
  bool rounds_each_place; // to 1/1024 of a pixel, where TFLite rounds the step from one place to the next
} Resize;

// compiler/network/plain.c lists the types that each takes. Integers wrap around.
typedef enum {
  PLAIN_ADD,
  PLAIN_SUBTRACT,
  PLAIN_MULTIPLY,
  PLAIN_MINIMUM, // a < b ? a : b
  PLAIN_MAXIMUM, // a > b ? a : b
  PLAIN_DIVIDE,  // for these three, an integer divisor of 0 is a failure
  PLAIN_FLOOR_DIVIDE,
  PLAIN_FLOOR_MOD,
  PLAIN_POWER,
  PLAIN_LESS,
  PLAIN_LESS_EQUAL,
  PLAIN_EQUAL,
  PLAIN_NOT_EQUAL,
  PLAIN_SELECT,  // a ? b : c
  PLAIN_CAST,    // a float goes toward zero, and no further than the ends of the output's type
  PLAIN_RESCALE, // S(a), as far as the output's int32 or int16 reaches
  PLAIN_NEGATE,
  PLAIN_ABS,
  PLAIN_FLOOR,
  PLAIN_CEIL,
  PLAIN_ROUND,
  PLAIN_SQRT,
  PLAIN_EXP,
  PLAIN_LOG,
  PLAIN_SIN,
  PLAIN_COS,
  PLAIN_TANH,
  PLAIN_ELU,
  PLAIN_ERFC,
  PLAIN_ARG_MIN, // only along an axis
  PLAIN_ARG_MAX,
  PLAIN_OPERATION_COUNT,
} PlainOperation;

typedef struct {
  PlainOperation operation;
  Scale scale; // of a rescale
  // A function such as exp is computed in float64 and then rounded, so that every C library gives the same float32.
  bool is_precise;
} Plain;

typedef enum {
  RELATIVE_L2,           // 128 * x' over the row's length
  RELATIVE_L2_UNSIGNED,  // the same, rounded as TFLite does for uint8
  RELATIVE_LOG_SOFTMAX,  // 127 + 16 times that
  RELATIVE_WIDE_SOFTMAX, // to int16
} Relation;

enum { CELL_GATES = 4, CELL_OUTPUT_SCALE = 2 * CELL_GATES, LEAST_CELL_POINT = 9, MOST_CELL_POINT = 15 };

// The finish of its layer has two scales for each gate, for the two kinds of sums, and then the output's.
typedef struct {
  int point;       // the memory's bits after it
  int limit;       // of the memory's size, or 0
  bool is_coupled; // the input gate is 1 less the forget gate
  int sum_bits;    // no sum has more, with its sign
} LstmCell;

typedef struct {
  int32_t first_label; // 1 if the scores start with the background's
  int32_t least_score; // up to 128
  int32_t most;        // boxes
  int32_t labels_each; // that a box is listed with
  int32_t most_each;   // if not 0, each label keeps at most so many boxes, and suppresses only its own
  float overlap;       // the most that two boxes' intersection may be of their union
} Detection;

// The bits after the point in a LAYER_STANDARDIZE's numbers, and what each stays below in size.
enum {
  STANDARDIZE_GAIN_BITS = 8,
  STANDARDIZE_OFFSET_BITS = 7,
  STANDARDIZE_EPSILON_BITS = 8,
  STANDARDIZE_GAIN_LIMIT = 1 << 18,
  STANDARDIZE_OFFSET_LIMIT = 1 << 20,
  STANDARDIZE_LONGEST_ROW = 1 << 16,
};
#define STANDARDIZE_EPSILON_LIMIT (INT64_C(1) << 56)

typedef struct {
  bool centers;
  int64_t epsilon; // added to the mean of the squares, times the square of the row's length
} Standardization;

typedef enum {
  CALL_KERNEL,   // the driver of a package's custom kernel, on operands in the scratchpad
  CALL_FUNCTION, // the user's `void F(const weft_operator_t *)`, on one core, with operands in either memory
  CALL_LOWERED,  // code that MLIR made, on one core: `void F(void *, ...)`, with each input and then each output
} CallKind;

// The runtime's function that adds up int32 tensors and a bias in 64 bits, and finishes the total.
#define WIDE_FINISH "weft_core_wide_finish"

typedef enum { OPTION_INTEGER, OPTION_REAL, OPTION_LIST } OptionKind;

typedef struct {
  const char *name;
  OptionKind kind;
  int32_t integer;
  float real;
  const int32_t *items;
  size_t item_count;
} CallOption;

enum { ANY_KERNEL = -1 };

typedef struct {
  CallKind kind;
  const char *function;
  CallOption *options; // in the order in which the function gets them
  size_t option_count;
  int64_t macs; // of the operator that it computes
  // For a custom kernel.
  int kernel;            // its place among its package's, or ANY_KERNEL for the first with that function
  CallOption *registers; // the integers that its driver finds in the accelerator's `defaults`
  size_t register_count;
  bool batches; // it treats all indices of the first dimension alike
} Call;

typedef struct {
  Strings engines; // names of the accelerators that share the work, "dma", or "cores"; none for a reshape
  const char *why; // for a layer on the cores, why no accelerator takes it; otherwise NULL
} Placement;

typedef struct Layer {
  LayerKind kind;
  int number;                // of the model's operator that it comes from, as users pin it; several may share one
  const char *operator_name; // of that operator, such as "CONV_2D" or "tosa.conv2d"
  TensorIds inputs, outputs; // only a call has NO_TENSOR, for an input that is left out
  KernelOperation operation;
  // A kind has only its own of these.
  union {
    // The kinds that do arithmetic.
    struct {
      int a_zero_point, b_zero_point; // of the first and second input
      Finish finish;
      const struct Layer *first; // NULL, or the attributes of a LAYER_ELEMENTWISE with no operands and no table
      union {
        Window window; // convolutions and pools
        struct {
          Scale a_scale, b_scale; // LAYER_ELEMENTWISE and LAYER_PRELU
        };
        float real_scale; // LAYER_QUANTIZE and LAYER_DEQUANTIZE
        int32_t divisor;  // LAYER_TOTAL
        Relation relation;
        LstmCell cell;
        Standardization standardization;
        uint8_t fewer_steps; // LAYER_SOFTMAX: a share of 1 is so many steps short of 256
      };
    };
    Move move;
    Resize resize;
    Call call;
    Plain plain;
    Detection detection;
  };
  Placement placement; // place, unless it was given: a pin, or the engine of a custom kernel
} Layer;

// What lasts from one call to the next: the last rows of all that calls have added. Its input has those rows, the
// oldest first, and its output the new ones. If those are fewer, a second output follows with the same bytes, because
// the rows are kept twice over so that they are always in one piece.
typedef struct {
  const void *initial; // the input's first value
  bool slides;         // it has that second output
} NetworkState;

typedef struct {
  Tensor *tensors;
  size_t tensor_count;
  Layer *layers; // each after those that make its inputs
  size_t layer_count;
  // Dense and row-major in main memory. Each output is made by a layer, and stands in the list once.
  TensorIds inputs, outputs;
  Strings input_names, output_names; // the signature's, by position; read them with port_name_at
  NetworkState *states;              // their inputs and outputs end those lists, in order
  size_t state_count;
} Network;

// The inputs or outputs that are not those of a state.
TensorIds caller_inputs(const Network *network);
TensorIds caller_outputs(const Network *network);

// Empty for an input or output that has no name but its tensor's.
static inline const char *port_name_at(Strings names, size_t position) {
  return position < names.count ? names.items[position] : "";
}

static inline const Tensor *layer_input(const Network *network, const Layer *layer, size_t index) {
  return &network->tensors[layer->inputs.items[index]];
}

static inline const Tensor *layer_output(const Network *network, const Layer *layer) {
  return &network->tensors[layer->outputs.items[0]];
}

// Its inputs, then its outputs.
static inline size_t layer_operand_count(const Layer *layer) { return layer->inputs.count + layer->outputs.count; }

static inline TensorId layer_operand(const Layer *layer, size_t index) {
  return index < layer->inputs.count ? layer->inputs.items[index] : layer->outputs.items[index - layer->inputs.count];
}

static inline bool is_product(const Layer *layer) {
  return layer->kind == LAYER_CONV || layer->kind == LAYER_DEPTHWISE || layer->kind == LAYER_MATMUL;
}

static inline bool gives_int16(const Network *network, const Layer *layer) {
  return layer_output(network, layer)->type == ELEMENT_INT16;
}

// Whether its sums have 64 bits, and its finish rounds them once with a multiplier of 15 bits, which is how TFLite
// finishes a product of int16 unless that has an int32 bias.
bool layer_rounds_once(const Network *network, const Layer *layer);
bool layer_has_finish(const Layer *layer);
// NULL for a layer that has no first step.
static inline const Layer *layer_first(const Layer *layer) { return layer_has_finish(layer) ? layer->first : NULL; }
// One pixel, for a kind that has no window.
Window layer_window(const Layer *layer);

// Such as "conv" and "int8", as the dialect and messages spell them.
const char *layer_kind_name(LayerKind kind);
const char *element_type_name(ElementType type);

int element_bits(ElementType type);
bool element_is_signed(ElementType type);
// The whole bytes that hold that many elements, packed, or that hold one.
int64_t elements_bytes(ElementType type, int64_t count);
int64_t element_bytes(ElementType type);
int64_t shape_elements(Shape shape);
// 1 for a scalar.
int64_t shape_last(Shape shape);
// The product of all its dimensions but the last.
int64_t tensor_rows(const Tensor *tensor);
// Without gaps.
int64_t tensor_bytes(const Tensor *tensor);
// Such as "int8 [1, 8, 8, 16]".
const char *tensor_text(Arena *arena, const Tensor *tensor);
// Taps on padding count.
int64_t layer_macs(const Network *network, const Layer *layer);

// Earlier tensors or layers may move.
TensorId network_add_tensor(Arena *arena, Network *network, Tensor tensor);
Layer *network_add_layer(Arena *arena, Network *network, Layer layer);
TensorIds tensor_ids(Arena *arena, const TensorId *items, size_t count);
#define TENSOR_IDS(arena, ...) tensor_ids(arena, (TensorId[]){__VA_ARGS__}, COUNT_OF(((TensorId[]){__VA_ARGS__})))
