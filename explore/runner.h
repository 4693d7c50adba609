// Gets outcomes: from the store where it has them, and otherwise by having tasks run and storing their answers.
#pragma once

#include "explore/search.h"
#include "explore/store.h"

typedef struct {
  const char *folder;
  int64_t jobs; // the most tasks at once; 0 for one measurement here, and for any number on Slurm
  bool on_slurm;
} RunnerOptions;

// Of the tasks of one kind.
typedef struct {
  size_t planned;      // the most that the search will ask for
  size_t done, reused; // those so far, and those of them that came from the store
  double seconds;      // that the others took
} Progress;

typedef struct {
  Arena *arena;
  const Sweep *sweep;
  RunnerOptions options;
  const char *work; // the absolute folder of the tasks' files
  const char *weft; // the program that runs them
  Store *store;     // NULL in a dry run that finds none
  json_t *tools, *inputs;
  Progress progress[TASK_KINDS];
  double last_message;
} Runner;

// Takes the folder for this process alone. A dry run writes nothing. NULL after a failure.
Runner *runner_open(Arena *arena, const Space *space, RunnerOptions options, bool is_dry, Diag *diag);
Evaluator runner_evaluator(Runner *runner);
// The planned tasks that the store lacks. A guided search may not come back to the stored points, so for it this is the
// least.
size_t runner_count_missing(const Runner *runner, TaskKind kind, PointList points);

// The rest is for those that run tasks: local.c and slurm.c.

typedef struct {
  const SweepPoint *point;
  const char *key;
  const Outcome **outcome; // where it goes; that is NULL until the task is done
  int attempts;
} Errand;

typedef struct {
  Runner *runner;
  TaskKind kind;
  Errand *errands;
  size_t count, done;
} Errands;

// How many tasks of a kind may run at once.
size_t runner_width(const Runner *runner, TaskKind kind);
// One of an errand's files, by its ending.
const char *errand_path(Arena *arena, const Runner *runner, const Errand *errand, const char *ending);
bool errand_write_task(const Errands *all, const Errand *errand, Diag *diag);
// Stores the task's answer if there is one. False only when the sweep cannot go on.
bool errand_collect(Errands *all, Errand *errand, Diag *diag);
// Ends an errand whose task gave no answer.
bool errand_abandon(Errands *all, Errand *errand, const char *reason, Diag *diag);

// Each gives every errand an outcome.
bool run_locally(Errands *all, Diag *diag);
bool run_on_slurm(Errands *all, Diag *diag);
