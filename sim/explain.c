// Picks the report for a stop, and words engines' faults and the names that all reports share.
#include "sim/explain.h"

#include "sim/firmware.h"

#include <inttypes.h>

const char *describe_place(const Scene *scene, uint32_t pc) {
  const char *source = firmware_source_place(scene->arena, scene->target, scene->program, pc);
  const Symbol *function = executable_function_at(scene->program, pc);
  if (!source && !function) return arena_format(scene->arena, "0x%08x", pc);
  return arena_format(scene->arena, "0x%08x in %s", pc, source ? source : function->name);
}

const Engine *ticket_engine(const Scene *scene, uint32_t ticket) {
  const Engine *engine = plan_engine(scene->target->plan, ticket_engine_number(ticket));
  return engine && engine_is_owned_by(engine, ticket_core(ticket)) ? engine : NULL;
}

const char *describe_job(const Scene *scene, uint32_t ticket) {
  const Engine *engine = ticket_engine(scene, ticket);
  if (!engine) return arena_format(scene->arena, "ticket 0x%08x", ticket);
  return arena_format(scene->arena, "%s job %u of core %d", engine->name, ticket_number(ticket), ticket_core(ticket));
}

static void explain_misfit(const Scene *scene, const Engine *engine, const EngineState *state) {
  const EngineRegister *refused = engine_register_at(engine, CSR_WINDOW + (int)(state->fault_source % WINDOW_SIZE));
  text_format(scene->report, "%s stopped: a value does not fit its register", engine->name);
  if (!refused) return;
  text_format(scene->report, " %s", refused->name);
  if (refused->stream) text_format(scene->report, " (stream %s)", refused->stream->name);
  int64_t span = (int64_t)1 << refused->bits, low = refused->kind == VALUE_SIGNED ? -span / 2 : 0;
  if (refused->kind == VALUE_POINTER)
    text_format(scene->report, ", which takes an address in the scratchpad, 0x%08x to 0x%08x", SCRATCHPAD_BASE,
                SCRATCHPAD_BASE + (uint32_t)scene->target->plan->scratchpad_bytes - 1);
  else
    text_format(scene->report, ", which takes %" PRId64 " to %" PRId64, low, low + span - 1);
  for (int core = 0; core < MAX_CORES; core++)
    if (engine->owners == 1U << core)
      text_format(scene->report, "; it was written for %s",
                  describe_job(scene, ticket_of(engine->number, core, state->timelines[core].issued + 1)));
}

static void explain_fault(const Scene *scene, const Engine *engine, const EngineState *state) {
  if (state->fault == FAULT_VALUE) {
    explain_misfit(scene, engine, state);
    return;
  }
  const Plan *plan = scene->target->plan;
  bool by_stream = state->fault_source < engine_stream_count(engine);
  const Stream *stream = by_stream ? &engine->accelerator->package->streams[state->fault_source] : NULL;
  text_format(scene->report, "%s stopped: %s%s ", describe_job(scene, state->fault_ticket), stream ? "stream " : "it",
              stream ? stream->name : "");
  if (state->fault == FAULT_OUTSIDE)
    text_format(scene->report, "leaves the scratchpad (0x%08x to 0x%08x); check its addresses, counts and strides",
                SCRATCHPAD_BASE, SCRATCHPAD_BASE + (uint32_t)plan->scratchpad_bytes - 1);
  else if (state->fault == FAULT_MISALIGNED)
    text_format(scene->report, "is misaligned; its base and strides must be multiples of %d bytes",
                stream ? stream->align : 1);
  else
    text_format(scene->report, "got an AXI error, or leaves main memory (0x%08x to 0x%08x)", MAIN_MEMORY_BASE,
                MAIN_MEMORY_BASE + (uint32_t)(plan->main_bytes - 1));
}

// Every core of a cluster may halt for one reason, so a wrong cluster is said once.
static RunEnd explain_interrupt(const Scene *scene) {
  const Plan *plan = scene->target->plan;
  RunEnd end = RUN_TRAPPED;
  for (int core = 0; core < plan->cluster->cores.count; core++) {
    if (!(scene->state->halted_cores >> core & 1)) continue;
    if (scene->report->length) text_add(scene->report, "\n");
    if (explain_trap(scene, core) == RUN_WRONG_CLUSTER) return RUN_WRONG_CLUSTER;
  }
  for (size_t i = 0; i < plan->engine_count; i++) {
    if (scene->state->engines[i].fault == FAULT_NONE) continue;
    if (scene->report->length) text_add(scene->report, "\n");
    explain_fault(scene, &plan->engines[i], &scene->state->engines[i]);
    end = RUN_ENGINE_FAULT;
  }
  return end;
}

RunEnd explain_stop(const Scene *scene, const Exchange *exchange) {
  const Request *request = &exchange->request;
  switch (exchange->reply.stop) {
  case STOP_INTERRUPT:
    return explain_interrupt(scene);
  case STOP_STILL:
    text_format(scene->report, "deadlock: nothing has moved for %" PRIu64 " cycles", request->deadlock_cycles);
    explain_waits(scene);
    return RUN_DEADLOCKED;
  case STOP_CYCLE_LIMIT:
    text_format(scene->report, "still running after %" PRIu64 " cycles; --max-cycles sets the limit",
                request->max_cycles);
    explain_waits(scene);
    return RUN_OUT_OF_CYCLES;
  case STOP_BUS_VIOLATION:
    text_format(scene->report, "the cluster broke a rule of AXI: %s", exchange->reply.message);
    return RUN_BUS_VIOLATION;
  case STOP_BAD_REQUEST:
    text_format(scene->report,
                "the program wrote %s to tohost, which is no exit (2 * code + 1), character, or call of write or exit",
                exchange->reply.message);
    return RUN_BAD_REQUEST;
  default:
    return RUN_EXITED;
  }
}
