// weft run, for a model.
#include "cli/model.h"
#include "cli/simulation.h"
#include "inference/inference.h"
#include "sim/profile/profile.h"
#include "support/bits.h"

#include <inttypes.h>

static void show_figures(const Invocation *call, const Target *target, const InferenceResult *result) {
  const int64_t units = cluster_mac_units(target->cluster);
  const double utilization = (double)result->macs / (double)max_of(1, units * (int64_t)result->run->cycles);
  fprintf(stderr, "%" PRId64 " MACs", result->macs);
  if (result->outputs.count > 1) fprintf(stderr, " for a batch of %" PRId64, result->outputs.count);
  if (units) fprintf(stderr, ", utilization %.1f%%", 100 * utilization);
  fprintf(stderr, "; the compiler estimated %" PRId64 " cycles\n", result->estimated_cycles);
  json_object_update_new(call->report,
                         json_pack("{sI so sI sI}", "macs", (json_int_t)result->macs, "utilization",
                                   units ? json_real(utilization) : json_null(), "estimated_cycles",
                                   (json_int_t)result->estimated_cycles, "batch", (json_int_t)result->outputs.count));
}

// A wrong output is saved too, since it may show why.
static bool finish(const Invocation *call, const Inference *inference, const InferenceResult *result) {
  const Strings paths = option_all(call, "output");
  for (size_t i = 0; i < paths.count && i < result->outputs.array_count; i++)
    if (!npy_write(call->arena, paths.items[i], &result->outputs.arrays[i], call->diag)) return false;
  if (inference->check) json_object_set_new(call->report, "correct", json_boolean(!result->mistake));
  if (result->mistake) return diag_error(call->diag, STATUS_FAILED, "%s", result->mistake);
  if (inference->check) fputs("Every element of the output equals the reference's.\n", stderr);
  return true;
}

bool run_model(Invocation *call) {
  const Strings outputs = option_all(call, "output");
  Inference inference = {
      .inputs = option_all(call, "input"), .output_count = outputs.count, .check = option_text(call, "check")};
  bool ok = simulation_options(call, &inference.run) && model_options(call, &inference.compile) &&
            source_operands(call, 2, &inference.extra);
  for (size_t i = 0; ok && i < outputs.count; i++) ok = check_output_path(call, "output", outputs.items[i], ".npy");
  const Cluster *cluster = ok ? operand_cluster(call) : NULL;
  const Target *target = cluster ? target_prepare(call->arena, cluster, call->diag) : NULL;
  const InferenceResult *result = target ? infer(call->arena, target, &inference, call->diag) : NULL;
  if (!result) return false;
  for (size_t i = 0; i < result->compiled->layer_count; i++) {
    const LayerSummary *layer = &result->compiled->layers[i];
    if (*layer->why)
      fprintf(stderr, "Layer %d, %s, is on the cores: %s\n", layer->number, layer->operator_name, layer->why);
  }
  json_object_set_new(call->report, "placement", placement_as_json(result->compiled));
  show_program_run(call, result->run);
  if (result->outputs.array_count) show_figures(call, target, result);
  return finish(call, &inference, result);
}
