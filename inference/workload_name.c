#include "inference/workload_name.h"

#include "inference/compile.h"

#include <string.h>

static const char gemm_prefix[] = "gemm:";

WorkloadKind workload_kind(const char *name) {
  if (string_starts_with(name, gemm_prefix)) return WORKLOAD_GEMM;
  if (is_model_path(name)) return WORKLOAD_MODEL;
  if (string_ends_with(name, ".c")) return WORKLOAD_SOURCE;
  return string_ends_with(name, ".elf") ? WORKLOAD_EXECUTABLE : WORKLOAD_UNKNOWN;
}

bool workload_gemm_size(const char *name, GemmSize *size, Diag *diag) {
  return gemm_size_parse(name + strlen(gemm_prefix), size, diag);
}
