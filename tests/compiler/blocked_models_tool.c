// Writes small models that Weft must refuse, into the current folder.
#include "compiler/tflite/writer.h"

#define LIST(...) ((ModelIntegers){COUNT_OF(((int32_t[]){__VA_ARGS__})), (int32_t[]){__VA_ARGS__}})
#define ONE_SCALE ((ModelQuantization){1, 0, &(float){1}, &(int32_t){0}})
#define ROW(name, type) ((ModelTensor){name, type, {2, {1, 4}}, .quantization = ONE_SCALE})
#define LAYER(operator, from, to) ((ModelOperator){operator, .inputs =(from), .outputs = (to)})
#define CUSTOM(operator, from, to) ((ModelOperator){operator, .custom = true, .inputs = (from), .outputs = (to)})

static bool save(Diag *diag, const Model *model) {
  return file_create(model->path, model_serialize(diag->arena, model), diag);
}

#define SAVE(diag, path, from, to)                                                                                     \
  save(diag, &(Model){path, COUNT_OF(tensors), COUNT_OF(layers), tensors, layers, from, .outputs = (to)})

// Each of the model's branches has a fault of its own.
static bool save_many(Diag *diag) {
  const ModelTensor tensors[] = {ROW("halves", MODEL_INT16),
                                 ROW("twice", MODEL_INT16),
                                 ROW("square", MODEL_INT16),
                                 ROW("x", MODEL_INT8),
                                 {"boxes", .type = MODEL_FLOAT32},
                                 {"handle", .type = MODEL_RESOURCE},
                                 ROW("state", MODEL_INT8),
                                 ROW("looped", MODEL_INT8),
                                 ROW("running", MODEL_INT8),
                                 ROW("index", MODEL_INT32),
                                 ROW("next", MODEL_INT32),
                                 {"free", MODEL_FLOAT32, .shape = {2, {1, -1}}},
                                 {"sum", MODEL_FLOAT32, .shape = {2, {1, -1}}},
                                 {"more", MODEL_FLOAT32, .shape = {2, {1, -1}}}};
  const ModelOperator layers[] = {
      LAYER("DIV", LIST(0, 0), LIST(1)),        LAYER("PRELU", LIST(1, 1), LIST(2)),
      CUSTOM("Detect", LIST(3), LIST(4)),       LAYER("VAR_HANDLE", (ModelIntegers){0}, LIST(5)),
      LAYER("READ_VARIABLE", LIST(5), LIST(6)), LAYER("IF", LIST(3), LIST(7)),
      LAYER("BITCAST", LIST(3), LIST(8)),       LAYER("PRELU", LIST(9, 9), LIST(10)),
      LAYER("SIN", LIST(11), LIST(12)),         LAYER("MAX_POOL_2D", LIST(12), LIST(13))};
  return SAVE(diag, "many.tflite", LIST(0, 3, 9, 11), LIST(2, 4, 6, 7, 8, 10, 13));
}

// C functions can mend all of this one.
static bool save_mendable(Diag *diag) {
  const ModelTensor tensors[] = {ROW("x", MODEL_INT8), ROW("wide", MODEL_INT32), ROW("y", MODEL_INT32)};
  const ModelOperator layers[] = {LAYER("BITCAST", LIST(0), LIST(1)), LAYER("PRELU", LIST(1, 1), LIST(2))};
  return SAVE(diag, "mendable.tflite", LIST(0), LIST(2));
}

// The file says 1 for the first dimension of the last two tensors, where the reshape makes it 2.
static bool save_merged_batch(Diag *diag) {
  const ModelTensor tensors[] = {{"x", MODEL_INT8, {2, {-1, 4}}, .quantization = ONE_SCALE},
                                 {"sizes", MODEL_INT32, {1, {2}}, .data = (int32_t[]){-1, 2}},
                                 {"pairs", MODEL_INT8, {2, {-1, 2}}, .quantization = ONE_SCALE},
                                 {"y", MODEL_INT8, {2, {-1, 2}}, .quantization = ONE_SCALE},
                                 {"z", MODEL_INT8, {2, {-1, 4}}, .quantization = ONE_SCALE}};
  const ModelOperator layers[] = {LAYER("RESHAPE", LIST(0, 1), LIST(2)), CUSTOM("Mine", LIST(2), LIST(3)),
                                  CUSTOM("Mine", LIST(0), LIST(4))};
  return SAVE(diag, "merged_batch.tflite", LIST(0), LIST(3)) && SAVE(diag, "plain_batch.tflite", LIST(0), LIST(4));
}

int main(void) {
  Diag diag = {.arena = arena_create(), .stream = stderr};
  const bool ok = save_many(&diag) && save_mendable(&diag) && save_merged_batch(&diag);
  arena_destroy(diag.arena);
  return !ok;
}
