// A workload that one word names: a .tflite or .mlir model, a .c or .elf program, or "gemm:MxNxK".
#pragma once

#include "inference/compile.h"
#include "sim/bench.h"

typedef enum { WORKLOAD_MODEL, WORKLOAD_SOURCE, WORKLOAD_EXECUTABLE, WORKLOAD_GEMM, WORKLOAD_UNKNOWN } WorkloadKind;

// Follows the name in a message.
#define IS_NO_WORKLOAD "is no workload; give a .tflite, .mlir, .c or .elf file, or gemm:MxNxK"

WorkloadKind workload_kind(const char *name);
// For a name of that kind. False after reporting what would work.
bool workload_gemm_size(const char *name, GemmSize *size, Diag *diag);

typedef struct {
  const char *name;
  const Target *target;
  // One of these three.
  const CompileResult *model; // which runs once, on random input
  const Executable *program;
  GemmSize gemm;
} NamedWorkload;

// Compiles it, but simulates nothing. NULL after reporting what is wrong with it.
const NamedWorkload *named_workload(Arena *arena, const Target *target, const char *name, Diag *diag);

// NULL after reporting a run that could not start, did not end well or gave a wrong product.
const RunResult *named_workload_run(Arena *arena, const NamedWorkload *workload, RunOptions options, Diag *diag);
