// The model's `main` is an ordinary program, which finds its input and its output through `weft_io`.
#include "inference/inference.h"

#include "inference/check.h"
#include "sim/program_io.h"
#include "support/path.h"

#include <inttypes.h>

// No estimate is so far off, so a run that takes this many times longer is stuck.
enum { ESTIMATE_MARGIN = 8 };

static const Labels *labels_of(Arena *arena, const char *model, const CompileResult *compiled, int64_t calls) {
  Labels *labels = ARENA_NEW(arena, Labels);
  *labels = compiled->labels;
  labels->title = path_name(arena, model);
  labels->repeats = calls;
  for (const LayerSummary *layer = compiled->layers; layer < compiled->layers + compiled->layer_count; layer++)
    *ARENA_PUSH(arena, labels->layers, labels->layer_count) =
        (LayerLabel){layer->operator_name, layer->kind, layer->engines, layer->macs, layer->number};
  return labels;
}

InferenceResult *run_compiled(Arena *arena, const Target *target, const Inference *inference,
                              const CompileResult *compiled, const Batch *inputs, Diag *diag) {
  const int64_t calls = inputs->count / compiled->batch;
  InferenceResult *result = ARENA_NEW(arena, InferenceResult);
  *result = (InferenceResult){compiled, .macs = calls * compiled->macs,
                              .estimated_cycles = calls * compiled->estimated_cycles};
  Run run = {build_model(arena, target, compiled, &inference->extra, diag), .options = inference->run,
             .labels = labels_of(arena, inference->compile.model, compiled, calls)};
  if (!run.options.max_cycles) run.options.max_cycles = DEFAULT_MAX_CYCLES + ESTIMATE_MARGIN * result->estimated_cycles;
  const NpyArray records = {.bytes = batch_to_records(arena, compiled, inputs)};
  if (!run.program || !program_io_prepare(arena, target, &records, &run, diag)) return NULL;
  result->run = run_program(arena, target, &run, diag);
  if (!result->run) return NULL;
  result->mistake = run_failure(arena, result->run, "the network's firmware");
  if (result->mistake) return result;
  const NpyArray *written = program_io_output(arena, run.program, result->run, diag);
  if (!written) return NULL;
  if ((int64_t)written->bytes.size == calls * compiled->outputs.bytes)
    result->outputs = batch_from_records(arena, compiled, written->bytes.data, inputs->count);
  else
    result->mistake = "the firmware changed the size of its output";
  return result;
}

static bool prepare_inputs(Arena *arena, const Inference *inference, const CompileResult *compiled, Batch *inputs,
                           Diag *diag) {
  const size_t count = compiled->outputs.count;
  if (inference->output_count && inference->output_count != count)
    return diag_error(diag, STATUS_BAD_INPUT, "the model has %zu output%s; give --output once for each, in order",
                      count, count == 1 ? "" : "s");
  if (inference->inputs.count) return batch_fit(arena, compiled, inference->inputs, inputs, diag);
  diag_progress(diag, "No input was given, so it is random, from seed %" PRIu64 ".", inference->run.seed);
  *inputs = batch_random(arena, compiled, inference->run.seed);
  return true;
}

const InferenceResult *infer(Arena *arena, const Target *target, const Inference *inference, Diag *diag) {
  Batch inputs, expected;
  if (!batch_read(arena, inference->inputs, &inputs, diag)) return NULL;
  CompileOptions options = inference->compile;
  if (inputs.array_count && inputs.arrays[0].rank) options.input_rows = (int64_t)inputs.arrays[0].shape[0];
  const CompileResult *compiled = compile_model(arena, target->cluster, &options, diag);
  if (!compiled || !prepare_inputs(arena, inference, compiled, &inputs, diag)) return NULL;
  const Check check = {target, inference, compiled, &inputs};
  if (inference->check && !reference_outputs(arena, &check, &expected, diag)) return NULL;
  InferenceResult *result = run_compiled(arena, target, inference, compiled, &inputs, diag);
  if (result && !result->mistake && inference->check)
    result->mistake = explain_difference(arena, &check, &result->outputs, &expected, diag);
  return result;
}
