// What `weft compile` and `weft run` share: the program's sources, the compiler's options and the table of layers.
#pragma once

#include "cli/command.h"
#include "inference/compile.h"
#include "sim/run.h"

// Rows for a command's table of options.
// clang-format off
#define SOURCE_OPTIONS \
  {"include", 'I', "DIR", "look for headers here; may be repeated"}, \
  {"define", 'D', "NAME[=VALUE]", "define a macro; may be repeated"}
#define MODEL_OPTIONS \
  {"pin", 0, "LAYER=ENGINE", "put a layer on an accelerator, or on \"cores\"; may be repeated"}, \
  {"operator", 0, "NAME=FUNCTION", "compute an operator with a function of your .c files; may be repeated"}, \
  {"schedule", 0, "KIND", "\"overlapped\", the default, or \"sequential\" for one job at a time"}, \
  {"scratchpad-kib", 0, "N", "let the network take only this much, at the scratchpad's end"}, \
  {"batch", 0, "N", "take this many inputs in one call of the network"}, \
  {"print-after", 0, "STAGE", "print the IR after a stage; may be repeated"}
// clang-format on

// The .c, .S and .o files among the operands, from that index on, with -I and -D.
bool source_operands(const Invocation *call, size_t first, Firmware *firmware);
// The model is the second operand.
bool model_options(const Invocation *call, CompileOptions *options);

// Each layer's engine, and for one on the cores the reason.
void print_placement(Arena *arena, const CompileResult *compiled, FILE *stream);
json_t *placement_as_json(const CompileResult *compiled);

// `weft run` for a model.
bool run_model(Invocation *call);
