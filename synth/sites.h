// Where the parts of a plan stand in its elaborated design.
#pragma once

#include "generator/plan.h"
#include "synth/design.h"

// One instance of a module.
typedef struct {
  Module *module;
  const char *path; // with a final dot, unless it is the top module
} Site;

Site core_of(Arena *arena, Site top, int core);
Site crossbar_of(Arena *arena, Site top);
Site site_of(Arena *arena, Site top, const Engine *engine);
// `site` is the engine's.
Site datapath_of(Arena *arena, Site site, const Engine *engine);
Site streamer_of(Arena *arena, Site site, const Engine *engine, size_t index);
