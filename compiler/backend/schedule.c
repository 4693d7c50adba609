// The schedule stage: plays the jobs against a model of the cluster to find the order in which each core should issue
// them, and then gives each job the fewest waits that cover its dependences.
//
// The result is one order of all jobs in which each follows those that it waits for, so it cannot deadlock however
// wrong the model is.
#include "compiler/backend/dependences.h"
#include "compiler/backend/timing.h"
#include "compiler/backend/waits.h"

typedef struct {
  JobId heads[MAX_TRACKS];
  JobId *followers; // on the same track
  JobId *places;    // in the new order, or NO_JOB
} Queues;

// Lists all of each job's dependences as its waits.
static Queues queues_of(Arena *arena, const Machine *machine, const Dependences *dependences, Program *program) {
  Queues queues = {.followers = ARENA_ARRAY(arena, JobId, program->job_count),
                   .places = ARENA_ARRAY(arena, JobId, program->job_count)};
  for (int track = 0; track < MAX_TRACKS; track++) queues.heads[track] = NO_JOB;
  for (JobId id = (JobId)program->job_count - 1; id >= 0; id--) {
    Job *job = &program->jobs[id];
    JobId *latest = dependences_of(dependences, id);
    queues.followers[id] = queues.heads[dependences->tracks[id]];
    queues.heads[dependences->tracks[id]] = id;
    queues.places[id] = NO_JOB;
    if (machine->choices.sequential && id > 0) latest[dependences->tracks[id - 1]] = id - 1;
    job->waits = NULL, job->wait_count = 0;
    for (int track = 0; track < dependences->track_count; track++)
      if (latest[track] != NO_JOB) *ARENA_PUSH(arena, job->waits, job->wait_count) = latest[track];
  }
  return queues;
}

static bool is_ready(const Program *program, const Queues *queues, JobId id) {
  for (size_t i = 0; id != NO_JOB && i < program->jobs[id].wait_count; i++)
    if (queues->places[program->jobs[id].waits[i]] == NO_JOB) return false;
  return id != NO_JOB;
}

// The job that is due first. But it does not take an engine that an earlier job wants before it is half done.
static JobId next_job(const Program *program, const Dependences *dependences, const Queues *queues,
                      const Timing *timing) {
  int64_t dues[MAX_TRACKS], soonest = INT64_MAX;
  JobId first = NO_JOB;
  for (int track = 0; track < dependences->track_count; track++) {
    const JobId id = queues->heads[track];
    dues[track] = is_ready(program, queues, id) ? timing_due(timing, id) : INT64_MAX;
    if (dues[track] < soonest || (dues[track] == soonest && id < first)) soonest = dues[track], first = id;
  }
  JobId next = first;
  for (int track = 0; track < dependences->track_count; track++) {
    const JobId id = queues->heads[track];
    if (dues[track] <= soonest + program->jobs[first].cycles / 2 && id < next &&
        timing_timeline(timing, id) == timing_timeline(timing, first))
      next = id;
  }
  return next;
}

static void order_jobs(Arena *arena, const Machine *machine, Program *program) {
  const Dependences dependences = find_dependences(arena, machine, program);
  Queues queues = queues_of(arena, machine, &dependences, program);
  Timing *timing = timing_begin(arena, machine, program);
  Job *ordered = ARENA_ARRAY(arena, Job, program->job_count);
  for (JobId place = 0; place < (JobId)program->job_count; place++) {
    const JobId id = next_job(program, &dependences, &queues, timing);
    queues.heads[dependences.tracks[id]] = queues.followers[id];
    queues.places[id] = place;
    ordered[place] = program->jobs[id];
    ordered[place].start = timing_issue(timing, id);
  }
  for (Job *job = ordered; job < ordered + program->job_count; job++)
    for (size_t i = 0; i < job->wait_count; i++) job->waits[i] = queues.places[job->waits[i]];
  program->estimated_cycles = timing_end(timing);
  program->jobs = ordered;
}

bool schedule_jobs(Arena *arena, const Machine *machine, Program *program, Diag *diag) {
  for (const Buffer *buffer = program->buffers; buffer < program->buffers + program->buffer_count; buffer++)
    if (buffer->address == NO_ADDRESS)
      return diag_error(diag, STATUS_BAD_INPUT, "buffer \"%s\" has no address; allocate first", buffer->name);
  order_jobs(arena, machine, program);
  drop_implied_waits(arena, machine, program);
  return true;
}
