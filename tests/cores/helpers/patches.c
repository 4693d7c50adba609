// Takes a layer through its method as the tile stage would. Only the patch's boxes are in memory, among random bytes.
#include "compiler/reference/layers.h"
#include "support/bits.h"
#include "tests/cores/helpers/layers.h"
#include "tests/unit.h"

#include <string.h>

// The formulas index the tensors as they are, so the op's axes are not merged.
static Op op_of(Arena *arena, const DrawnLayer *sample) {
  const Network *network = &sample->network;
  Array **arrays = ARENA_ARRAY(arena, Array *, network->tensor_count);
  for (TensorId id = 0; id < (TensorId)network->tensor_count; id++)
    *(arrays[id] = ARENA_NEW(arena, Array)) = array_of_tensor(network, id);
  Op op = layer_ops(arena, NULL, network, &sample->layer, arrays).items[0];
  const LayerRules *rules = rules_of(&sample->layer);
  op.method = sample->expected[0] && rules->int16_fallback ? rules->int16_fallback : rules->fallback;
  return op;
}

static void draw_loops(Random *random, const Op *op, bool is_whole, Range *loops) {
  for (Axis loop = AXIS_N; loop <= AXIS_K; loop++) {
    const int64_t extent = loop_extent(op, loop);
    const bool is_cut = !is_whole && loop != AXIS_K && !has_axis(op->uncut, loop) && !random_chance(random, 50);
    loops[loop].start = is_cut ? random_between(random, 0, extent - 1) : 0;
    loops[loop].size = is_cut ? random_between(random, 1, extent - loops[loop].start) : extent;
  }
}

static Subview draw_view(Random *random, TaskCase *test, ElementType type, Box box) {
  const int64_t element = element_bytes(type);
  Subview view = {.box = box, .element_bytes = element};
  int64_t bytes = element;
  for (int axis = AXIS_C; axis >= 0; axis--) {
    view.strides[axis] = bytes;
    bytes = bytes * box.on[axis].size + (random_chance(random, 30) ? random_between(random, 1, 7) * element : 0);
  }
  view.base = task_room(random, test, bytes, element);
  return view;
}

// Finds the i-th element of a view: its index in the tensor, and its offset in the image.
static int64_t locate(const Subview *view, int64_t i, int64_t index[AXIS_COUNT]) {
  int64_t offset = view->base.number;
  for (int axis = AXIS_C; axis >= 0; i /= view_size(view, axis--)) {
    index[axis] = view->box.on[axis].start + i % view_size(view, axis);
    offset += i % view_size(view, axis) * view->strides[axis];
  }
  return offset;
}

static void copy_in(const Subview *view, const Tensor *tensor, const void *data, uint8_t *image) {
  const int64_t *size = tensor->shape.sizes, element = view->strides[AXIS_C];
  for (int64_t i = 0, at[AXIS_COUNT]; i < box_elements(&view->box); i++) {
    uint8_t *to = image + locate(view, i, at);
    const int64_t from = ((at[0] * size[1] + at[1]) * size[2] + at[2]) * size[3] + at[3];
    memcpy(to, (const uint8_t *)data + from * element, (size_t)element);
  }
}

static void predict_output(Arena *arena, const Subview *view, DrawnLayer *sample, uint8_t *image) {
  Network network = sample->network;
  for (size_t i = 0; i < COUNT_OF(sample->expected) && sample->expected[i]; i++)
    copy_in(&view[i], &network.tensors[sample->layer.outputs.items[i]], sample->expected[i], image);
  if (sample->expected[0]) return;
  network.layers = &sample->layer;
  network.layer_count = 1;
  const void *const *tensors =
      interpret_layers(arena, &network, NULL, "sample", &(Diag){.arena = arena, .stream = stderr});
  assert_non_null(tensors);
  copy_in(view, layer_output(&network, &sample->layer), tensors[sample->layer.outputs.items[0]], image);
}

// Only what the method says it needs gets into the image.
static void pack_block(Arena *arena, const Op *op, const Patch *patch, Block block, uint8_t *image) {
  enum { SPARE = 64 };
  uint8_t *packed = arena_alloc(arena, (size_t)block.bytes + SPARE, 1);
  op->method->packings[PACKED_CONSTANTS].pack(op, patch, packed);
  assert_memory_equal(packed + block.bytes, (uint8_t[SPARE]){0}, SPARE);
  memcpy(image + patch->packed[PACKED_CONSTANTS].number, packed, (size_t)block.bytes);
}

void add_patch_case(TaskCases *cases, DrawnLayer *sample, bool is_whole) {
  Arena *arena = cases->arena;
  Random *random = &cases->random;
  const Op op = op_of(arena, sample);
  TaskCase *test = ARENA_PUSH(arena, cases->items, cases->count);
  Range loops[LOOP_COUNT];
  Subview views[op.operand_count];
  draw_loops(random, &op, is_whole, loops);
  for (size_t i = op.operand_count; i-- > 0;)
    views[i] = draw_view(random, test, op.inputs[i].type, operand_box(&op, &op.inputs[i], loops));
  Patch patch = {
      views, &views[op.input_count], {number_value(0), number_value(0)}, number_value(0), .sums_out = number_value(0)};
  const Block block = packed_block(&op, &patch, PACKED_CONSTANTS);
  if (block.bytes) patch.packed[PACKED_CONSTANTS] = task_room(random, test, block.bytes, block.align);
  task_fill(arena, random, test);
  if (block.bytes) pack_block(arena, &op, &patch, block, test->before);
  for (size_t i = 0; i < op.input_count; i++) {
    const Tensor *input = layer_input(op.network, op.layer, i);
    copy_in(&views[i], input, input->data, test->before);
  }
  predict_output(arena, patch.output, sample, task_expect(arena, test));
  test->routine.cycles = op.method->cycles(&op, &patch);
  assert_null(op.method->lower(arena, &(Lowering){0}, &op, &patch, &test->routine));
}
