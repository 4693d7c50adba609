// What a cluster's host registers say when a run has stopped.
#pragma once

#include "generator/plan.h"
#include "sim/harness/exchange.h"

typedef struct {
  uint32_t pc, cause, tval, sleeping;
  uint32_t csr, csr_value; // the access that it is stalled on; `csr` is 0 for none
  uint32_t selected;
} CoreState;

// One core's jobs on one engine, as tickets.
typedef struct {
  uint32_t issued, done, awaited;
} TimelineState;

typedef struct {
  uint32_t stalls;
  bool stalled;
  bool unfinished; // with the oldest running job
} StreamState;

typedef struct {
  uint32_t busy, waiting, jobs, running;
  uint32_t fault, fault_source, fault_ticket;
  TimelineState timelines[MAX_CORES];
  StreamState *streams;
} EngineState;

typedef struct {
  uint32_t low, high;
} WideCounter;

typedef struct {
  WideCounter total_cycles, region_cycles;
  uint32_t halted_cores;
  CoreState cores[MAX_CORES];
  EngineState *engines; // in the plan's order
} ClusterState;

// Lists the registers for the simulator to read.
void state_request(Arena *arena, const Plan *plan, Exchange *exchange);
const ClusterState *state_collect(Arena *arena, const Plan *plan, Exchange *exchange);
