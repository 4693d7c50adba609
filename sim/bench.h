// One matrix multiply, measured on the RTL and checked by the host.
#pragma once

#include "sim/run.h"

// C[m][n] = A[m][k] B[k][n].
typedef struct {
  int64_t m, n, k;
} GemmSize;

static inline int64_t gemm_macs(GemmSize size) { return size.m * size.n * size.k; }
// Of A and B.
static inline int64_t gemm_loaded_bytes(GemmSize size) { return (size.m + size.n) * size.k; }

typedef struct {
  const Accelerator *accelerator;
  const RunResult *run;
  const char *mistake; // NULL when the run exited and C is right; else what is wrong
  double utilization;
  double bus_utilization;
} GemmResult;

// From "MxNxK". False after reporting what would work.
bool gemm_size_parse(const char *text, GemmSize *size, Diag *diag);
const char *gemm_size_text(Arena *arena, GemmSize size);

// The kernel that would do the work. NULL after reporting that the cluster has none.
const Kernel *bench_kernel(const Cluster *cluster, Diag *diag);
// False after reporting that the cluster has no accelerator or no room for it.
bool gemm_fits(const Target *target, GemmSize size, Diag *diag);

// The options' seed also gives the operands. NULL when nothing could be run.
const GemmResult *bench_gemm(Arena *arena, const Target *target, GemmSize size, RunOptions options, Diag *diag);
