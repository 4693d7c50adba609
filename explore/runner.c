// Only a success is reused, or a limit that was passed and still stands. Any other failure may have come from a full
// disk or a killed tool, so the next run tries that point again.
#include "explore/runner.h"

#include "explore/identity.h"
#include "explore/progress.h"
#include "explore/supervise.h"
#include "explore/task.h"
#include "support/bits.h"
#include "support/file.h"
#include "support/parallel.h"
#include "support/path.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// The lock lasts as long as the process.
static bool take_folder(const Runner *runner, Diag *diag) {
  if (!folder_make(runner->work, diag)) return false;
  const char *path = path_join(runner->arena, runner->work, "lock");
  const int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
  if (lock < 0) return diag_error(diag, STATUS_BAD_INPUT, "%s: cannot write: %s", path, strerror(errno));
  if (flock(lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return true;
  close(lock);
  return diag_error(diag, STATUS_BAD_INPUT, "%s: another sweep is running here; wait for it, or choose another folder",
                    runner->options.folder);
}

Runner *runner_open(Arena *arena, const Space *space, RunnerOptions options, bool is_dry, Diag *diag) {
  const Sweep *sweep = space->sweep;
  const char *folder = path_absolute(arena, options.folder), *database = path_join(arena, folder, "results.db");
  Runner *runner = ARENA_NEW(arena, Runner);
  *runner = (Runner){.arena = arena,
                     .sweep = sweep,
                     .options = options,
                     .work = path_join(arena, folder, ".weft-tasks"),
                     .weft = path_absolute(arena, "/proc/self/exe"),
                     .tools = identify_tools(arena, sweep, diag)};
  const int64_t points = (int64_t)space_distinct(arena, space).count;
  const bool is_guided = sweep->search == SEARCH_GUIDED;
  runner->progress[TASK_ESTIMATE].planned = (size_t)(is_guided ? min_of(points, sweep->estimate) : 0);
  runner->progress[TASK_MEASURE].planned = (size_t)(is_guided ? min_of(points, sweep->measure) : points);
  runner->inputs = runner->tools ? identify_inputs(arena, sweep, diag) : NULL;
  if (!runner->inputs || (!is_dry && !take_folder(runner, diag))) return NULL;
  if (is_dry && (!*options.folder || !path_is_file(database))) return runner;
  runner->store = store_open(arena, database, diag);
  return runner->store ? runner : NULL;
}

// Estimates stay on this machine, however many tasks Slurm may run, and each keeps only one processor busy.
size_t runner_width(const Runner *runner, TaskKind kind) {
  const int64_t jobs = runner->options.jobs, processors = (int64_t)processor_count();
  if (kind == TASK_ESTIMATE) return (size_t)(jobs ? min_of(jobs, processors) : processors);
  const int64_t width = jobs ? jobs : runner->options.on_slurm ? MAX_POINTS : 1;
  return (size_t)(runner->sweep->search == SEARCH_GUIDED ? min_of(width, runner->sweep->at_once) : width);
}

static const Outcome *lasting_outcome(const Runner *runner, const char *text) {
  const Outcome *outcome = text ? outcome_from_text(runner->arena, text, runner->sweep->workload_count) : NULL;
  if (!outcome || !outcome_problem(outcome)) return outcome;
  return outcome->limit && string_equal(outcome->limit, limits_text(runner->arena, runner->sweep->limits)) ? outcome
                                                                                                           : NULL;
}

static const char *key_of(const Runner *runner, TaskKind kind, const SweepPoint *point) {
  return task_key(runner->arena, runner->tools, runner->inputs, kind, point->key);
}

static const Outcome *stored_outcome(const Runner *runner, const char *key) {
  return runner->store ? lasting_outcome(runner, store_get(runner->arena, runner->store, key)) : NULL;
}

const char *errand_path(Arena *arena, const Runner *runner, const Errand *errand, const char *ending) {
  return arena_format(arena, "%s/%s%s", runner->work, errand->key, ending);
}

bool errand_write_task(const Errands *all, const Errand *errand, Diag *diag) {
  const Runner *runner = all->runner;
  Arena *scratch = arena_create();
  const Task task = {runner->sweep->path, errand->point->index, all->kind, runner->tools, errand->key};
  unlink(errand_path(scratch, runner, errand, LOG_ENDING));
  const bool ok = task_write(scratch, errand_path(scratch, runner, errand, ""), &task, diag);
  arena_destroy(scratch);
  return ok;
}

// The answer goes only once it is stored, so a kill between the two loses nothing.
static bool keep(const Errands *all, const Errand *errand, const Outcome *outcome, Diag *diag) {
  const Runner *runner = all->runner;
  Arena *scratch = arena_create();
  const StoreRow row = {errand->key,
                        all->kind,
                        point_in_words(scratch, runner->sweep, errand->point->index),
                        json_to_line(scratch, runner->tools),
                        json_to_line(scratch, runner->inputs),
                        outcome_to_text(scratch, outcome)};
  const bool ok = store_put(runner->store, row, diag);
  if (ok) {
    unlink(errand_path(scratch, runner, errand, TASK_ENDING));
    unlink(errand_path(scratch, runner, errand, ANSWER_ENDING));
    if (!outcome_problem(outcome) || all->kind == TASK_ESTIMATE)
      unlink(errand_path(scratch, runner, errand, LOG_ENDING));
    *errand->outcome = outcome;
  }
  arena_destroy(scratch);
  return ok;
}

static bool finish(Errands *all, Errand *errand, const Outcome *outcome, Diag *diag) {
  if (!keep(all, errand, outcome, diag)) return false;
  all->done++;
  all->runner->progress[all->kind].done++;
  all->runner->progress[all->kind].seconds += outcome->seconds;
  if (outcome->status == STATUS_MISSING_TOOL) return diag_error(diag, STATUS_MISSING_TOOL, "%s", outcome->problem);
  show_progress(all, errand, diag);
  return true;
}

// NULL when there is none.
static const char *answer_left(Arena *arena, const Runner *runner, const Errand *errand) {
  return file_read(arena, errand_path(arena, runner, errand, ANSWER_ENDING), &(Diag){.arena = arena}).data;
}

bool errand_collect(Errands *all, Errand *errand, Diag *diag) {
  const Runner *runner = all->runner;
  Arena *scratch = arena_create();
  const char *text = *errand->outcome ? NULL : answer_left(scratch, runner, errand);
  const Outcome *outcome = text ? outcome_from_text(runner->arena, text, runner->sweep->workload_count) : NULL;
  arena_destroy(scratch);
  return !outcome || finish(all, errand, outcome, diag);
}

bool errand_abandon(Errands *all, Errand *errand, const char *reason, Diag *diag) {
  Outcome *outcome = outcome_new(all->runner->arena, all->runner->sweep->workload_count);
  outcome->problem = reason;
  outcome->status = STATUS_FAILED;
  return finish(all, errand, outcome, diag);
}

// An answer may have come while no sweep was there to store it.
static bool recover(const Errands *all, const Errand *errand, Diag *diag) {
  Runner *runner = all->runner;
  *errand->outcome = stored_outcome(runner, errand->key);
  if (*errand->outcome) return true;
  const Outcome *left = lasting_outcome(runner, answer_left(runner->arena, runner, errand));
  if (!left) unlink(errand_path(runner->arena, runner, errand, ANSWER_ENDING));
  return !left || keep(all, errand, left, diag);
}

static bool evaluate(void *context, TaskKind kind, PointList points, const Outcome **outcomes, Diag *diag) {
  Runner *runner = context;
  Errands all = {.runner = runner, .kind = kind};
  for (size_t i = 0; i < points.count; i++) {
    const Errand errand = {
        .point = points.items[i], .key = key_of(runner, kind, points.items[i]), .outcome = &outcomes[i]};
    if (!recover(&all, &errand, diag)) return false;
    if (!outcomes[i]) *ARENA_PUSH(runner->arena, all.errands, all.count) = errand;
  }
  runner->progress[kind].reused += points.count - all.count;
  runner->progress[kind].done += points.count - all.count;
  if (!all.count) return true;
  if (kind == TASK_ESTIMATE) return run_locally(&all, diag);
  diag_progress(diag, "measuring %zu point%s", all.count, all.count > 1 ? "s" : "");
  return (runner->options.on_slurm ? run_on_slurm : run_locally)(&all, diag);
}

Evaluator runner_evaluator(Runner *runner) { return (Evaluator){evaluate, runner}; }

size_t runner_count_missing(const Runner *runner, TaskKind kind, PointList points) {
  size_t missing = runner->progress[kind].planned;
  for (size_t i = 0; i < points.count && missing && runner->store; i++)
    missing -= stored_outcome(runner, key_of(runner, kind, points.items[i])) != NULL;
  return missing;
}
