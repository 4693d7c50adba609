// weft generate: writes a cluster's RTL, headers, runtime and manual into a folder.
#include "generator/generate.h"
#include "cli/command.h"
#include "support/path.h"

static bool run(Invocation *call) {
  const char *folder = option_required(call, "output");
  const Cluster *cluster = folder ? operand_cluster(call) : NULL;
  const Plan *plan = cluster ? plan_cluster(call->arena, cluster) : NULL;
  const Generated *generated = plan ? generate_cluster(call->arena, plan, call->diag) : NULL;
  if (!generated) return false;
  // The folder's own cluster.json may be the input, as long as what replaces it means the same.
  Output output = generated->output;
  if (option_text(call, "set")) output.inputs = call->operands;
  if (!output_write(call->arena, &output, folder, call->diag)) return false;

  printf("Wrote %zu files. The top module is %s, and %s is its manual.\n", generated->output.count, generated->top,
         path_join(call->arena, folder, "docs/README.md"));
  json_object_set_new(call->report, "top", json_string(generated->top));
  json_object_set_new(call->report, "files", json_integer((json_int_t)generated->output.count));
  return true;
}

const Command generate_command = {
    .name = "generate",
    .usage = "CLUSTER -o DIR",
    .summary = "write the cluster's RTL, headers, runtime and manual",
    .min_operands = 1,
    .max_operands = 1,
    .takes_settings = true,
    .options =
        (const Option[]){{"output", 'o', "DIR", "the folder to write; only Weft's own files in it are replaced"}, {0}},
    .run = run,
};
