// Words for why a run stopped, in the names of the user's cluster and program.
#pragma once

#include "sim/run.h"
#include "sim/state.h"

typedef struct {
  Arena *arena;
  const Target *target;
  const Executable *program;
  const ClusterState *state;
  Text *report; // where the words go
} Scene;

RunEnd explain_stop(const Scene *scene, const Exchange *exchange);

// The parts of a report. Each adds whole lines, but for the last newline.
RunEnd explain_trap(const Scene *scene, int core);
void explain_waits(const Scene *scene);

// Such as "0x80000124 in main (demo.c:12)".
const char *describe_place(const Scene *scene, uint32_t pc);
// Such as "gemm job 3 of core 0".
const char *describe_job(const Scene *scene, uint32_t ticket);
// NULL for a ticket of no timeline.
const Engine *ticket_engine(const Scene *scene, uint32_t ticket);
