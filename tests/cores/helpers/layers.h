// Random layers for the cores' methods, and what they should give.
#pragma once

#include "compiler/backend/hardware.h"
#include "tests/cores/helpers/tasks.h"

// A network of one layer, in which every tensor that is no constant has rank 4.
typedef struct {
  Network network;
  Layer layer;
  const void *expected[2]; // for each output; NULL leaves it to the interpreter of layers
} DrawnLayer;

// `size` scales the tensors: 1 gives up to some hundreds of elements. All inputs get data.
DrawnLayer *draw_sample(Arena *arena, Random *random, LayerKind kind, KernelOperation operation, int size);

// The same for the layers of int16, which that interpreter lacks. `operation` is for an elementwise one.
DrawnLayer *draw_int16_sample(Arena *arena, Random *random, LayerKind kind, KernelOperation operation, int size);

// Adds the job that the layer's method makes of a random patch, or of the whole, with operands of random pitches.
void add_patch_case(TaskCases *cases, DrawnLayer *sample, bool is_whole);

// Random cases of the two tasks that no method sets.
void add_stream_case(TaskCases *cases, bool gathers);
void add_pack_case(TaskCases *cases);
