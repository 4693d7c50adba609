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

typedef enum {
  HOME_UNDECIDED,
  HOME_SCRATCHPAD,
  HOME_MAIN,  // with no gaps there; the pitch is that of its patches in the scratchpad
  HOME_SPILL, // main memory too, but with its pitch, so that the DMA moves whole rows
} Home;

// A tensor is a list of pixels, each a run of its last dimension.
typedef struct {
  Home home;       // where all of it stays; one in main memory passes through the scratchpad in patches
  int64_t pitch;   // bytes from one pixel to the next
  int64_t address; // from the scratchpad's start, if that is its home
} Storage;

// An index into the network's tensors.
typedef int TensorId;
enum { NO_TENSOR = -1 };

typedef struct {
  const char *name; // any text
  ElementType type;
  Shape shape;
  const void *data; // a constant's elements, row-major; otherwise NULL
  Quantization quantization;
  int origin;      // the index of the model's tensor that has the same bytes, or -1
  Storage storage; // layout
} Tensor;

typedef struct {
  TensorId *items;
  size_t count;
} TensorIds;

// x' is an input less its zero point. S and the finish are as in docs/kernels.md. Inputs and outputs are int8 unless
// the comment says otherwise, and any input may be a constant.
typedef enum {
  // {x, constant weights [out][height][width][in], constant int32 bias [out]}: finish(bias + the sum of x' * w). With a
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
  // {x}, int8 or uint8 to either: finish.table[(the byte as int8) + 128].
  LAYER_LOOKUP,
  // {int32 x, constant int32 bias [last dimension]}: finish(x + bias).
  LAYER_REQUANTIZE,
  // {x, constant int8 alpha [last dimension]}: with b_zero_point as alpha's, finish.zero_point + (x' >= 0 ? a_scale(x')
  // : b_scale(x' * alpha')), clamped.
  LAYER_PRELU,
  // Any inputs, of the output's type: the output is filled if `fills`, then gets the `pieces`, which do not overlap.
  LAYER_MOVE,
  // {x}: the same bytes in another shape.
  LAYER_RESHAPE,
  // {x, constant int32 exponentials [256], indexed by the row's maximum less x}: TFLite's softmax of the last axis.
  LAYER_SOFTMAX,
  // {float32 x}: round(x / real_scale) + finish.zero_point, clamped, as int8 or uint8.
  LAYER_QUANTIZE,
  // {int8 or uint8 x}: real_scale * x', as float32.
  LAYER_DEQUANTIZE,
  // {x}: the first index along the last axis of the greatest or, if `operation` is minimum, the least element, as int32
  // or int64. The output keeps that axis, with size 1.
  LAYER_ARG_MAX,
  // {x}, NHWC, as TFLite's RESIZE_BILINEAR or RESIZE_NEAREST_NEIGHBOR with `resize`.
  LAYER_RESIZE,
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
  const int8_t *table; // NULL, or for an elementwise layer or a lookup 256 entries that come last, from -128 up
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

typedef struct {
  bool bilinear, align_corners, half_pixel_centers;
} Resize;

typedef enum {
  CALL_KERNEL,   // the driver of a package's custom kernel, on operands in the scratchpad
  CALL_FUNCTION, // the user's `void F(const weft_operator_t *)`, on one core, with operands in either memory
  CALL_LOWERED,  // code that MLIR made, on one core: `void F(void *, ...)`, with each input and then each output
} CallKind;

typedef enum { OPTION_INTEGER, OPTION_REAL, OPTION_LIST } OptionKind;

typedef struct {
  const char *name;
  OptionKind kind;
  int32_t integer;
  float real;
  const int32_t *items;
  size_t item_count;
} CallOption;

typedef struct {
  CallKind kind;
  const char *function;
  CallOption *options; // in the order in which the function gets them
  size_t option_count;
} Call;

typedef struct {
  Strings engines; // names of the accelerators that share the work, "dma", or "cores"; none for a reshape
  const char *why; // for a layer on the cores, why no accelerator takes it; otherwise NULL
} Placement;

typedef struct {
  LayerKind kind;
  int number;                // of the model's operator that it comes from, as users pin it; several may share one
  const char *operator_name; // of that operator, such as "CONV_2D" or "tosa.conv2d"
  TensorIds inputs, outputs; // only a call has several outputs, or NO_TENSOR for an input that is left out
  KernelOperation operation;
  Window window;
  int a_zero_point, b_zero_point; // of the first and second input; weights have none
  Scale a_scale, b_scale;
  Finish finish;
  float real_scale;
  int32_t divisor;
  Move move;
  Resize resize;
  Call call;
  Placement placement; // place, unless it was given: a pin, or the engine of a custom kernel
} Layer;

typedef struct {
  Tensor *tensors;
  size_t tensor_count;
  Layer *layers; // each after those that make its inputs
  size_t layer_count;
  // Dense and row-major in main memory. Each output is made by a layer, and stands in the list once.
  TensorIds inputs, outputs;
} Network;

static inline const Tensor *layer_input(const Network *network, const Layer *layer, size_t index) {
  return &network->tensors[layer->inputs.items[index]];
}

static inline const Tensor *layer_output(const Network *network, const Layer *layer) {
  return &network->tensors[layer->outputs.items[0]];
}

// Such as "conv" and "int8", as the dialect and messages spell them.
const char *layer_kind_name(LayerKind kind);
const char *element_type_name(ElementType type);

int64_t element_bytes(ElementType type);
int64_t shape_elements(Shape shape);
// 1 for a scalar.
int64_t shape_last(Shape shape);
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
