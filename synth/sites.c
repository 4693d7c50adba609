#include "synth/sites.h"

#include <assert.h>

// The templates name these instances, so each exists.
static Site child_named(Arena *arena, Site site, const char *name) {
  const Module *parent = site.module;
  size_t i = 0;
  while (i + 1 < parent->instance_count && !string_equal(parent->instances[i].name, name)) i++;
  assert(string_equal(parent->instances[i].name, name));
  return (Site){parent->instances[i].module, arena_format(arena, "%s%s.", site.path, name)};
}

Site core_of(Arena *arena, Site top, int core) {
  return child_named(arena, top, arena_format(arena, "gen_core[%d].i_core", core));
}

Site crossbar_of(Arena *arena, Site top) { return child_named(arena, top, "i_scratchpad"); }

Site site_of(Arena *arena, Site top, const Engine *engine) {
  return child_named(arena, top, arena_format(arena, "i_%s_engine", engine->name));
}

Site datapath_of(Arena *arena, Site site, const Engine *engine) {
  return child_named(arena, site, engine->accelerator ? "i_datapath" : "i_dma");
}

Site streamer_of(Arena *arena, Site site, const Engine *engine, size_t index) {
  return child_named(arena, site,
                     arena_format(arena, "i_stream_%s", engine->accelerator->package->streams[index].name));
}
