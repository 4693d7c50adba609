// What each core and engine waits for, a line each. Following the lines from one to the next leads to the cause.
#include "sim/explain.h"

static const char *job_and_its_state(const Scene *scene, uint32_t ticket) {
  const Engine *engine = ticket_engine(scene, ticket);
  const char *job = describe_job(scene, ticket);
  if (!engine) return job;
  const EngineState *state = &scene->state->engines[engine->number - 1];
  const TimelineState *timeline = &state->timelines[ticket_core(ticket)];
  if (!ticket_is_reached(timeline->issued, ticket))
    return arena_format(scene->arena, "%s, which was never launched (that core has launched %u there)", job,
                        ticket_number(timeline->issued));
  const char *stage = state->running == ticket ? "running" : "queued";
  return arena_format(scene->arena, "%s, which is %s", job, ticket_is_reached(timeline->done, ticket) ? "done" : stage);
}

static const char *absent_from_barrier(const Scene *scene, uint32_t mask) {
  Text text = text_begin(scene->arena);
  text_add(&text, "waits at a barrier");
  const char *joint = " for";
  for (int core = 0; core < scene->target->cluster->cores.count; core++) {
    const CoreState *other = &scene->state->cores[core];
    if (!(mask >> core & 1) || (other->csr == CSR_BARRIER && other->csr_value == mask)) continue;
    text_format(&text, "%s core %d", joint, core);
    joint = ",";
  }
  return text.data;
}

static const char *core_activity(const Scene *scene, const CoreState *core) {
  const Engine *selected = plan_engine(scene->target->plan, (int)core->selected);
  if (core->sleeping) return "sleeps until another core wakes it";
  if (core->csr == CSR_AWAIT)
    return arena_format(scene->arena, "waits for %s", job_and_its_state(scene, core->csr_value));
  if (core->csr == CSR_BARRIER) return absent_from_barrier(scene, core->csr_value);
  if (core->csr == CSR_LAUNCH && selected)
    return arena_format(scene->arena, "waits to launch on %s, whose queue of %d jobs is full", selected->name,
                        selected->queue_depth);
  if (core->csr == CSR_AFTER && selected)
    return arena_format(scene->arena, "waits to add a dependence on %s, whose list of %d is full (wait_depth)",
                        selected->name, selected->wait_depth);
  return "is running";
}

static const char *stream_activity(const Stream *stream, const StreamState *state) {
  if (stream->direction == STREAM_IN && !state->unfinished) return "has given all its beats";
  if (stream->direction == STREAM_IN)
    return state->stalled ? "waits for the scratchpad" : "waits for the datapath to take a beat";
  if (!state->unfinished) return state->stalled ? "has ended, but the datapath offers another beat" : "has ended";
  return state->stalled ? "waits for the scratchpad" : "waits for a beat from the datapath";
}

static void explain_streams(const Scene *scene, const Package *package, const EngineState *state) {
  bool all_ended = true;
  for (size_t i = 0; i < package->stream_count; i++) {
    text_format(scene->report, "\n    stream %s %s", package->streams[i].name,
                stream_activity(&package->streams[i], &state->streams[i]));
    all_ended = all_ended && !state->streams[i].unfinished;
  }
  if (all_ended) text_add(scene->report, "\n    the datapath has not taken the job, or has not said that it is done");
}

static void explain_engine(const Scene *scene, const Engine *engine, const EngineState *state) {
  if (state->running) text_format(scene->report, "\n  %s is running", describe_job(scene, state->running));
  if (state->running && engine->accelerator) explain_streams(scene, engine->accelerator->package, state);
  for (int core = 0; core < MAX_CORES; core++)
    if (state->timelines[core].awaited)
      text_format(scene->report, "\n  %s holds back a job of core %d for %s", engine->name, core,
                  job_and_its_state(scene, state->timelines[core].awaited));
}

void explain_waits(const Scene *scene) {
  const Plan *plan = scene->target->plan;
  for (int core = 0; core < plan->cluster->cores.count; core++) {
    const CoreState *state = &scene->state->cores[core];
    text_format(scene->report, "\n  core %d, at %s, %s", core, describe_place(scene, state->pc),
                core_activity(scene, state));
  }
  for (size_t i = 0; i < plan->engine_count; i++) explain_engine(scene, &plan->engines[i], &scene->state->engines[i]);
}
