// The tile stage: cuts each layer to fit the scratchpad that the resident tensors leave, and lists the jobs in an
// order in which they could run one at a time. If their buffers then cannot all be placed, the layers at fault get a
// smaller budget, and it starts over.
#include "compiler/backend/allocate.h"
#include "compiler/backend/checks.h"
#include "compiler/backend/tile/tiler.h"
#include "compiler/backend/tile/whole.h"
#include "support/bits.h"

#include <inttypes.h>

enum { MOST_ROUNDS = 24 };

static void measure_free_space(Tiler *tiler) {
  const Floor floor = machine_floor(tiler->machine);
  for (size_t i = 0; i < tiler->network->layer_count; i++)
    tiler->allowances[i] = (Allowance){.free = floor.bytes, .percent = 100};
  for (size_t id = 0; id < tiler->network->tensor_count; id++) {
    const Tensor *tensor = &tiler->network->tensors[id];
    const Life *life = &tiler->lives[id];
    if (tensor->storage.home != HOME_SCRATCHPAD || life->last == NO_LAYER) continue;
    const int64_t free =
        floor.start + floor.bytes - round_up(tensor->storage.address + stored_bytes(tensor), floor.granule);
    for (int i = life->first; i <= life->last; i++) tiler->allowances[i].free = min_of(tiler->allowances[i].free, free);
  }
}

void tiler_add_homes(Tiler *tiler, const Layer *layer, size_t input_count) {
  for (size_t i = 0; i < input_count + layer->outputs.count; i++) {
    const TensorId id = i < input_count ? layer->inputs.items[i] : layer->outputs.items[i - input_count];
    if (id == NO_TENSOR) continue;
    const Life *life = life_of(tiler->lives, id);
    const Tensor *root = &tiler->network->tensors[life->root];
    Buffer home = {root->name, life->space, tensor_bytes(root), element_bytes(root->type),
                   life->port, root->data,  NO_ADDRESS};
    if (root->storage.home != HOME_MAIN) home.bytes = stored_bytes(root);
    if (root->storage.home == HOME_SCRATCHPAD) home.space = SPACE_SCRATCHPAD, home.address = root->storage.address;
    if (tiler->homes[life->root] == NO_BUFFER)
      tiler->homes[life->root] = program_add_buffer(tiler->round, tiler->program, home);
    tiler->homes[id] = tiler->homes[life->root];
  }
}

static bool add_whole(Tiler *tiler, size_t index) {
  Layer *layer = &tiler->network->layers[index];
  const Site site = {tiler->round, tiler->machine, tiler->program, index};
  tiler_add_homes(tiler, layer, layer->inputs.count);
  if (layer->kind == LAYER_MOVE) {
    if (move_add(&site, tiler->homes, budget_of(tiler, index))) return true;
    layer->placement.engines = (Strings){0};
    strings_add(tiler->arena, &layer->placement.engines, ON_DMA);
    return true;
  }
  const char *refusal = call_add(&site, tiler->homes, budget_of(tiler, index));
  return !refusal || diag_error(tiler->diag, STATUS_BAD_INPUT, "layer %d (%s): %s: %s; pin the layer to the cores",
                                layer->number, layer->operator_name, layer->call.function, refusal);
}

static bool add_layers(Tiler *tiler) {
  const Network *network = tiler->network;
  if (tiler->round) arena_destroy(tiler->round);
  tiler->round = arena_create();
  tiler->program = ARENA_NEW(tiler->round, Program);
  tiler->program->network = tiler->network;
  tiler->roster = (Roster){0};
  tiler->must_repeat = false;
  for (size_t i = 0; i < network->tensor_count; i++) tiler->homes[i] = NO_BUFFER;
  for (size_t i = 0; i < network->layer_count; i++) {
    const Layer *layer = &network->layers[i];
    if (has_patches(layer))
      i = tiler_add_group(tiler, i);
    else if (layer->kind != LAYER_RESHAPE && !add_whole(tiler, i))
      return false;
    if (tiler->program->job_count > MOST_JOBS)
      return diag_error(
          tiler->diag, STATUS_BAD_INPUT,
          "by layer %d (%s) the network needs more than %d jobs; use a larger scratchpad.size_kib, or a smaller batch",
          layer->number, layer->operator_name, MOST_JOBS);
  }
  return true;
}

static Program *tile_in_rounds(Tiler *tiler) {
  const Network *network = tiler->network;
  const Layer *crowded = NULL;
  for (int round = 0; round < MOST_ROUNDS; round++) {
    if (!add_layers(tiler)) return NULL;
    if (tiler->must_repeat) continue;
    const bool *is_crowded = crowded_layers(tiler->round, tiler->machine, tiler->program);
    if (!is_crowded) return tiler->program;
    for (size_t i = 0; i < network->layer_count; i++)
      if (is_crowded[i])
        tiler->allowances[i].percent = tiler->allowances[i].percent * 3 / 4, crowded = &network->layers[i];
  }
  diag_error(tiler->diag, STATUS_BAD_INPUT,
             "layer %d (%s) does not fit the %" PRId64 " bytes of scratchpad that the network has; give it more",
             crowded ? crowded->number : 0, crowded ? crowded->operator_name : "", machine_floor(tiler->machine).bytes);
  return NULL;
}

Program *tile_layers(Arena *arena, const Machine *machine, Network *network, Diag *diag) {
  if (!check_placements(arena, machine, network, diag) || !check_storage(arena, machine, network, diag)) return NULL;
  Tiler tiler = {
      .arena = arena, .machine = machine, .network = network, .lives = tensor_lives(arena, network), .diag = diag};
  tiler.allowances = ARENA_ARRAY(arena, Allowance, network->layer_count);
  tiler.homes = ARENA_ARRAY(arena, BufferId, network->tensor_count);
  measure_free_space(&tiler);
  Program *program = tile_in_rounds(&tiler);
  arena_adopt(arena, tiler.round);
  return program;
}
