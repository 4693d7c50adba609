#include "compiler/network/network.h"

#include <string.h>

static const char *const layer_kinds[LAYER_KIND_COUNT] = {
    [LAYER_CONV] = "conv",         [LAYER_DEPTHWISE] = "depthwise",
    [LAYER_MATMUL] = "matmul",     [LAYER_POOL] = "pool",
    [LAYER_TOTAL] = "total",       [LAYER_ELEMENTWISE] = "elementwise",
    [LAYER_LOOKUP] = "lookup",     [LAYER_REQUANTIZE] = "requantize",
    [LAYER_PRELU] = "prelu",       [LAYER_MOVE] = "move",
    [LAYER_RESHAPE] = "reshape",   [LAYER_SOFTMAX] = "softmax",
    [LAYER_QUANTIZE] = "quantize", [LAYER_DEQUANTIZE] = "dequantize",
    [LAYER_ARG_MAX] = "arg_max",   [LAYER_RESIZE] = "resize",
    [LAYER_CALL] = "call",
};

static const struct {
  const char *name;
  int bytes;
} element_types[] = {
    [ELEMENT_INT8] = {"int8", 1},       [ELEMENT_UINT8] = {"uint8", 1}, [ELEMENT_INT16] = {"int16", 2},
    [ELEMENT_UINT16] = {"uint16", 2},   [ELEMENT_INT32] = {"int32", 4}, [ELEMENT_UINT32] = {"uint32", 4},
    [ELEMENT_FLOAT32] = {"float32", 4}, [ELEMENT_INT64] = {"int64", 8}, [ELEMENT_BOOL] = {"bool", 1},
};

const char *layer_kind_name(LayerKind kind) { return layer_kinds[kind]; }

const char *element_type_name(ElementType type) { return element_types[type].name; }

int64_t element_bytes(ElementType type) { return element_types[type].bytes; }

int64_t shape_elements(Shape shape) {
  int64_t elements = 1;
  for (int i = 0; i < shape.rank; i++) elements *= shape.sizes[i];
  return elements;
}

int64_t shape_last(Shape shape) { return shape.rank ? shape.sizes[shape.rank - 1] : 1; }

int64_t tensor_bytes(const Tensor *tensor) { return shape_elements(tensor->shape) * element_bytes(tensor->type); }

const char *tensor_text(Arena *arena, const Tensor *tensor) {
  Text text = text_begin(arena);
  text_format(&text, "%s [", element_type_name(tensor->type));
  for (int i = 0; i < tensor->shape.rank; i++)
    text_format(&text, "%s%lld", i ? ", " : "", (long long)tensor->shape.sizes[i]);
  text_add(&text, "]");
  return text.data;
}

int64_t layer_macs(const Network *network, const Layer *layer) {
  if (layer->kind != LAYER_CONV && layer->kind != LAYER_DEPTHWISE && layer->kind != LAYER_MATMUL) return 0;
  const int64_t outputs = shape_elements(layer_output(network, layer)->shape);
  const int64_t taps = layer->kind == LAYER_MATMUL ? 1 : window_taps(layer->window);
  return outputs * taps * (layer->kind == LAYER_DEPTHWISE ? 1 : shape_last(layer_input(network, layer, 0)->shape));
}

TensorId network_add_tensor(Arena *arena, Network *network, Tensor tensor) {
  *ARENA_PUSH(arena, network->tensors, network->tensor_count) = tensor;
  return (TensorId)network->tensor_count - 1;
}

Layer *network_add_layer(Arena *arena, Network *network, Layer layer) {
  Layer *added = ARENA_PUSH(arena, network->layers, network->layer_count);
  *added = layer;
  return added;
}

TensorIds tensor_ids(Arena *arena, const TensorId *items, size_t count) {
  return (TensorIds){memcpy(ARENA_ARRAY(arena, TensorId, count), items, count * sizeof *items), count};
}
