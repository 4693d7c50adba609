// The modules that are synthesized on their own.
#pragma once

#include "generator/plan.h"
#include "synth/design.h"

// Marks the design's blocks, and warns of large arrays in a datapath, which become flip-flops.
void choose_blocks(Arena *arena, const Plan *plan, const Design *design, Diag *diag);
