// How the cores keep a program's order: how each comes to know the tickets that its jobs wait for.
//
// A core's launches on an engine have consecutive tickets, until a call, which may launch anything. So the first ticket
// of such a run is all that anyone needs to know, and its core shares it. Cores wait for shared tickets and for each
// other's tasks by watching a count of progress.
#pragma once

#include "compiler/backend/machine.h"

// GCC's time grows faster than the size of a function, so a core's code is cut into parts.
enum { JOBS_A_PART = 48 };

typedef struct {
  const Engine *engine; // of a launch
  size_t position;      // among its core's jobs
  JobId first;          // of its run
  uint32_t later;       // launches since that one
  bool is_final;        // a launch that nothing waits for, so its core must before it ends
  bool keeps_ticket;    // in a variable
  bool shares_ticket;   // with later parts or other cores
  uint32_t announces;   // the progress that its core announces after it, or 0
} Step;

typedef struct {
  const Program *program;
  Step *steps;           // one for each job
  JobId last[MAX_CORES]; // each core's last job, or NO_JOB
  CoreMask announcers;   // the cores that announce any progress
  CoreMask cores;        // those with jobs, and never none
  bool has_calls;
} Order;

Order order_jobs(Arena *arena, const Plan *plan, const Program *program);

// The launch whose ticket `user` starts from, to name that of `launch`: that launch itself, or the first of its run.
JobId ticket_source(const Order *order, JobId user, JobId launch);

static inline size_t step_part(const Step *step) { return step->position / JOBS_A_PART; }
