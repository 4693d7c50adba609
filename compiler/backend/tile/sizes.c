#include "compiler/backend/tile/sizes.h"

#include "support/bits.h"

enum {
  MOST_SIZES = 96,
  FEW_ROWS = 4, // so that even a plain list cuts them along their length
};

typedef struct {
  int64_t items[MOST_SIZES];
  size_t count;
} Sizes;

static void add_size(Sizes *sizes, int64_t size) {
  for (size_t i = 0; i < sizes->count; i++)
    if (sizes->items[i] == size) return;
  if (sizes->count < MOST_SIZES) sizes->items[sizes->count++] = size;
}

// Sizes that cut `extent` into nearly equal parts, whose number grows by `growth` percent, as multiples of `grain`.
static void add_sizes(Sizes *sizes, int64_t extent, int64_t grain, int64_t growth) {
  for (int64_t parts = 1; parts <= ceil_div(extent, grain); parts += max_of(parts * growth / 100, 1))
    add_size(sizes, min_of(round_up(ceil_div(extent, parts), grain), extent));
  add_size(sizes, min_of(grain, extent));
}

static void add_fractions(Sizes *sizes, int64_t extent, int64_t grain) {
  for (int64_t size = min_of(grain, extent) / 2; size > 0; size /= 2) add_size(sizes, size);
}

// Hardware without tiles still moves whole words best.
int64_t loop_grain(const Op *op, Axis loop) {
  return op->method->grain ? op->method->grain(op, loop) : loop == AXIS_C ? WORD_BYTES : 1;
}

static bool may_cut_depth(const Op *op) {
  if (!op->method->sums_bytes) return false;
  Subview views[op->operand_count];
  const Tiling whole = tiling_of(op, coarsest_cut(op), 0);
  const Patch patch = tiling_patch(&whole, (PatchIndex){{0}}, views);
  return op->method->sums_bytes(op, &patch) > 0;
}

static Sizes sizes_along(const Op *op, Axis loop, bool is_thorough) {
  const int64_t extent = loop_extent(op, loop);
  if (loop < AXIS_C && !has_axis(method_spans(op), loop)) return (Sizes){{1}, 1};
  if (has_axis(op->uncut, loop) || (loop == AXIS_K && !(is_thorough && may_cut_depth(op)))) return (Sizes){{extent}, 1};
  const int64_t grain =
      loop == AXIS_Y ? steps_to_multiple(loop_extent(op, AXIS_X), loop_grain(op, AXIS_X)) : loop_grain(op, loop);
  const int64_t growth = is_thorough ? 100 : loop == AXIS_C ? 50 : 34;
  Sizes sizes = {0};
  add_sizes(&sizes, extent, grain, growth);
  if (loop == AXIS_Y) add_sizes(&sizes, extent, 1, growth);
  if (loop != AXIS_Y && is_thorough && !(op->packed_for && loop >= AXIS_C)) add_fractions(&sizes, extent, grain);
  return sizes;
}

typedef struct {
  Arena *arena;
  Sizes channels, depths;
  Cuts cuts;
} CutList;

static void add_cuts(CutList *list, Cut cut) {
  for (size_t c = 0; c < list->channels.count; c++)
    for (size_t k = 0; k < list->depths.count; k++) {
      cut.sizes[AXIS_C] = list->channels.items[c], cut.sizes[AXIS_K] = list->depths.items[k];
      *ARENA_PUSH(list->arena, list->cuts.items, list->cuts.count) = cut;
    }
}

Cuts candidate_cuts(Arena *arena, const Op *op, const Cut *strip, bool is_thorough) {
  CutList list = {arena, sizes_along(op, AXIS_C, is_thorough), sizes_along(op, AXIS_K, is_thorough), {0}};
  if (strip) {
    // A strip is the group's choice, and may have more pixels than this member's method takes at once.
    if (method_takes_pixels(op, strip->sizes)) add_cuts(&list, *strip);
    return list.cuts;
  }
  const Sizes rows = sizes_along(op, AXIS_Y, is_thorough), columns = sizes_along(op, AXIS_X, is_thorough);
  const int64_t grain = loop_grain(op, AXIS_X);
  for (size_t y = 0; y < rows.count; y++)
    for (size_t x = 0; x < columns.count; x++) {
      const bool is_worth = is_thorough ? rows.items[y] <= 2 * max_of(columns.items[x], grain)
                                        : rows.items[y] == 1 && rows.items[0] <= FEW_ROWS;
      if (x == 0 || is_worth) add_cuts(&list, (Cut){.sizes = {1, rows.items[y], columns.items[x]}});
    }
  return list.cuts;
}

Cuts narrow_cuts(Arena *arena, const Op *op) {
  CutList list = {arena, .depths = {{loop_extent(op, AXIS_K)}, 1}};
  if (!has_axis(op->uncut, AXIS_C)) add_fractions(&list.channels, loop_extent(op, AXIS_C), loop_grain(op, AXIS_C));
  add_cuts(&list, coarsest_cut(op));
  return list.cuts;
}

Cut coarsest_cut(const Op *op) {
  Cut cut = {.order = ORDER_CHANNELS};
  for (Axis loop = AXIS_N; loop <= AXIS_K; loop++)
    cut.sizes[loop] = loop >= AXIS_C || has_axis(method_spans(op), loop) ? loop_extent(op, loop) : 1;
  const Axis outer = cut.sizes[AXIS_Y] > 1 ? AXIS_Y : AXIS_X;
  if (!has_axis(op->uncut, outer)) cut.sizes[outer] = ceil_div(cut.sizes[outer], (int64_t)op->member_count);
  return cut;
}

Cut finest_cut(const Op *op) {
  Cut cut = {.sizes = {1, 1, 1, 1, loop_extent(op, AXIS_K)}, .order = ORDER_CHANNELS};
  for (Axis loop = AXIS_X; loop <= AXIS_C; loop++)
    cut.sizes[loop] =
        has_axis(op->uncut, loop) ? loop_extent(op, loop) : min_of(loop_grain(op, loop), loop_extent(op, loop));
  return cut;
}
