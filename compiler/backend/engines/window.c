// Pooling and means on a `window` kernel. A tile's rows are output pixels or, for a single pixel, blocks of channels.
#include "compiler/backend/engines/launch.h"
#include "compiler/backend/engines/stand_in.h"
#include "support/bits.h"

static bool rows_take_channels(const Work *work, const Patch *patch) {
  return box_pixels(&patch->output.box) == 1 && view_size(&patch->output, AXIS_C) % work->kernel->tile.n == 0;
}

static int64_t tiles_of(const Work *work, const Patch *patch) {
  const Tile tile = work->kernel->tile;
  const int64_t blocks = ceil_div(view_size(&patch->output, AXIS_C), tile.n);
  if (rows_take_channels(work, patch)) return ceil_div(blocks, tile.m);
  return ceil_div(box_pixels(&patch->output.box), tile.m) * blocks;
}

static int64_t cycles(const Work *work, const Patch *patch) {
  return tiles_cycles(work, tiles_of(work, patch), ceil_div(window_taps(work->layer->window), work->kernel->tile.k));
}

// Only an average has to know which taps are real. The others can take padding, and what fills the last step, as taps.
static void ask_for_windows(const Work *work, const Walk *in, int64_t *attributes) {
  const Kernel *kernel = work->kernel;
  const bool counts = work->operation == OPERATION_AVERAGE_POOL;
  const int64_t filled = round_up(window_taps(work->layer->window), kernel->tile.k);
  const bool fills = !counts && bounds_hold(kernel_bounds(kernel, work->operation, ATTRIBUTE_TAPS), filled);
  attributes[ATTRIBUTE_TAPS] = fills ? filled : window_taps(work->layer->window);
  attributes[ATTRIBUTE_PADDED] = (in->x.bytes || in->y.bytes) && (counts || kernel->operands[ROLE_A]->padding);
  attributes[ATTRIBUTE_A_ZERO_POINT] = work->layer->a_zero_point;
}

static const char *lower(Arena *arena, Program *program, const Work *work, const Patch *patch, Job *job) {
  const Tile tile = work->kernel->tile;
  const int64_t channels = view_size(&patch->output, AXIS_C);
  if (layer_output(work->network, work->layer)->type == ELEMENT_INT32) return "the kernel gives no sums";
  Launch launch = launch_begin(work);
  Walk *in = &launch.walks[ROLE_A], *out = &launch.walks[ROLE_RESULT];
  *in = windows_walk(work, patch, tile.n, 0);
  *out = output_walk(work, patch, tile.n);
  walk_window(in, work, patch, false);
  if (rows_take_channels(work, patch)) {
    *out = walk_begin(out->base, tile.m, tile.n);
    walk_grid(in, 1, 0, channels / tile.n, tile.n);
    walk_grid(out, 1, 0, channels / tile.n, tile.n);
  } else {
    walk_run(in, channels, ALONG_NEITHER);
    in->may_overread = true;
  }
  ask_for_windows(work, in, launch.request.attributes);
  launch.request.attributes[ATTRIBUTE_TILES] = tiles_of(work, patch);
  in->pad = kernel_window_pad(&launch.request);
  const char *refusal = taps_in_steps(arena, program, work, in, job);
  return refusal ? refusal : launch_finish(arena, program, work, &launch, job);
}

const Method window_method = {.cycles = cycles, .lower = lower};
