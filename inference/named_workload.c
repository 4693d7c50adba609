// A figure about a run counts only if the run went well, so here a run that did not is an error.
#include "inference/named_workload.h"

#include "inference/inference.h"

static bool prepare(Arena *arena, NamedWorkload *workload, Diag *diag) {
  const Target *target = workload->target;
  const char *name = workload->name;
  switch (workload_kind(name)) {
  case WORKLOAD_GEMM:
    return workload_gemm_size(name, &workload->gemm, diag) && gemm_fits(target, workload->gemm, diag);
  case WORKLOAD_MODEL:
    workload->model = compile_model(arena, target->cluster, &(CompileOptions){.model = name}, diag);
    return workload->model;
  case WORKLOAD_SOURCE:
    if (!file_read(arena, name, diag).data) return false;
    workload->program = firmware_build(arena, target, &(Firmware){.sources = {&name, 1}}, diag);
    return workload->program;
  case WORKLOAD_EXECUTABLE:
    workload->program = executable_read(arena, name, diag);
    return workload->program;
  case WORKLOAD_UNKNOWN:
    break;
  }
  return diag_error(diag, STATUS_BAD_INPUT, "\"%s\" " IS_NO_WORKLOAD, name);
}

const NamedWorkload *named_workload(Arena *arena, const Target *target, const char *name, Diag *diag) {
  NamedWorkload *workload = ARENA_NEW(arena, NamedWorkload);
  *workload = (NamedWorkload){.name = name, .target = target};
  return prepare(arena, workload, diag) ? workload : NULL;
}

// `run` is NULL if nothing could be run, and `mistake` if it went well.
typedef struct {
  const RunResult *run;
  const char *mistake;
} Ending;

static Ending run_executable(Arena *arena, const NamedWorkload *workload, RunOptions options, Diag *diag) {
  const RunResult *run =
      run_program(arena, workload->target, &(Run){.program = workload->program, .options = options}, diag);
  return (Ending){run, run ? run_failure(arena, run, "the program") : NULL};
}

static Ending run_network(Arena *arena, const NamedWorkload *workload, RunOptions options, Diag *diag) {
  const Inference inference = {.compile.model = workload->name, .run = options};
  const Batch inputs = batch_random(arena, workload->model, options.seed);
  const InferenceResult *result = run_compiled(arena, workload->target, &inference, workload->model, &inputs, diag);
  return result ? (Ending){result->run, result->mistake} : (Ending){0};
}

static Ending run_gemm(Arena *arena, const NamedWorkload *workload, RunOptions options, Diag *diag) {
  const GemmResult *result = bench_gemm(arena, workload->target, workload->gemm, options, diag);
  return result ? (Ending){result->run, result->mistake} : (Ending){0};
}

const RunResult *named_workload_run(Arena *arena, const NamedWorkload *workload, RunOptions options, Diag *diag) {
  Ending ending = (workload->model     ? run_network
                   : workload->program ? run_executable
                                       : run_gemm)(arena, workload, options, diag);
  if (ending.mistake) diag_error(diag, STATUS_FAILED, "%s: %s", workload->name, ending.mistake);
  return ending.mistake ? NULL : ending.run;
}
