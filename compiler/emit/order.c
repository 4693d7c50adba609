// A timeline is one core's launches on one engine, or its tasks and calls. Its jobs end in order, so at the end a
// core has to wait only for the last of each.
#include "compiler/emit/order.h"

enum { TIMELINES = (ENGINE_FIRST_ACCELERATOR + MAX_ACCELERATORS) * MAX_CORES };

// A ticket is worth a register for about this many jobs.
enum { NEAR_JOBS = 6 };

typedef struct {
  JobId of[TIMELINES];
} Latest;

static void forget(Latest *latest) {
  for (int i = 0; i < TIMELINES; i++) latest->of[i] = NO_JOB;
}

// A core's tasks and calls have its own number.
static int timeline_of(const Order *order, JobId id) {
  const Engine *engine = order->steps[id].engine;
  return (engine ? engine->number : 0) * MAX_CORES + order->program->jobs[id].core;
}

static void number_jobs(const Plan *plan, Order *order) {
  Latest previous;
  forget(&previous);
  for (JobId id = 0; id < (JobId)order->program->job_count; id++) {
    const Job *job = &order->program->jobs[id];
    Step *step = &order->steps[id];
    JobId *last = &order->last[job->core];
    step->position = *last == NO_JOB ? 0 : order->steps[*last].position + 1;
    *last = id;
    order->cores |= 1U << job->core;
    order->has_calls |= job->kind == JOB_CALL;
    if (job->kind == JOB_CALL)
      for (int timeline = job->core; timeline < TIMELINES; timeline += MAX_CORES) previous.of[timeline] = NO_JOB;
    if (job->kind != JOB_LAUNCH) continue;
    step->engine = engine_named(plan, job->engine);
    JobId *before = &previous.of[timeline_of(order, id)];
    step->first = *before == NO_JOB ? id : order->steps[*before].first;
    step->later = *before == NO_JOB ? 0 : order->steps[*before].later + 1;
    *before = id;
  }
}

static bool in_one_part(const Order *order, JobId a, JobId b) {
  const Job *jobs = order->program->jobs;
  return jobs[a].core == jobs[b].core && step_part(&order->steps[a]) == step_part(&order->steps[b]);
}

JobId ticket_source(const Order *order, JobId user, JobId launch) {
  const Step *steps = order->steps;
  const bool is_near = in_one_part(order, user, launch) && steps[user].position - steps[launch].position <= NEAR_JOBS;
  return is_near ? launch : steps[launch].first;
}

static void provide_for(Order *order, JobId user, JobId wait) {
  const JobId source = order->steps[wait].engine ? ticket_source(order, user, wait) : wait;
  Step *step = &order->steps[source];
  step->keeps_ticket = step->engine != NULL;
  step->shares_ticket |= step->engine && !in_one_part(order, user, source);
  if (order->program->jobs[source].core != order->program->jobs[user].core) step->announces = 1;
}

static void find_final_launches(Order *order) {
  const Program *program = order->program;
  Latest last;
  forget(&last);
  for (JobId id = 0; id < (JobId)program->job_count; id++) {
    const Job *job = &program->jobs[id];
    for (size_t i = 0; i < job->wait_count; i++) {
      JobId *awaited = &last.of[timeline_of(order, job->waits[i])];
      if (*awaited == job->waits[i]) *awaited = NO_JOB;
    }
    last.of[timeline_of(order, id)] = id;
  }
  for (int timeline = MAX_CORES; timeline < TIMELINES; timeline++) {
    if (last.of[timeline] == NO_JOB) continue;
    order->steps[last.of[timeline]].is_final = true;
    provide_for(order, order->last[timeline % MAX_CORES], last.of[timeline]);
  }
}

static void count_announcements(Order *order) {
  uint32_t progress[MAX_CORES] = {0};
  for (size_t i = 0; i < order->program->job_count; i++) {
    const int core = order->program->jobs[i].core;
    if (!order->steps[i].announces) continue;
    order->steps[i].announces = ++progress[core];
    order->announcers |= 1U << core;
  }
}

Order order_jobs(Arena *arena, const Plan *plan, const Program *program) {
  Order order = {program, ARENA_ARRAY(arena, Step, program->job_count), .cores = program->job_count == 0};
  for (int core = 0; core < MAX_CORES; core++) order.last[core] = NO_JOB;
  number_jobs(plan, &order);
  for (JobId id = 0; id < (JobId)program->job_count; id++)
    for (size_t i = 0; i < program->jobs[id].wait_count; i++) provide_for(&order, id, program->jobs[id].waits[i]);
  find_final_launches(&order);
  count_announcements(&order);
  return order;
}
