// Why a core halted. The cluster refuses a CSR access as an illegal instruction, so the instruction says what was
// wrong.
#include "sim/explain.h"

enum { CAUSE_ILLEGAL = 2, CAUSE_STORE_FAULT = 7, CAUSE_STACK_OVERFLOW = 24 };
enum { OPCODE_MASK = 0x7f, OPCODE_SYSTEM = 0x73, CSR_FUNCTION_MASK = 0x3000, CSR_SHIFT = 20 };

typedef struct {
  const char *name;
  bool has_address; // in tval
} TrapCause;

static const TrapCause causes[] = {
    [0] = {"jump to a misaligned address", true},
    [1] = {"instruction access fault, outside main memory", true},
    [3] = {"breakpoint (ebreak)", false},
    [4] = {"misaligned load", true},
    [5] = {"load access fault, outside the scratchpad and main memory", true},
    [6] = {"misaligned store", true},
    [CAUSE_STORE_FAULT] = {"store access fault, outside the scratchpad and main memory", true},
    [11] = {"environment call (ecall) with no handler", false},
    [25] = {"interrupt with no handler", false},
};

static const char *bad_ticket(const Scene *scene, uint32_t ticket) {
  int number = ticket_engine_number(ticket);
  const Engine *engine = plan_engine(scene->target->plan, number);
  if (ticket_engine(scene, ticket))
    return arena_format(scene->arena, "%s is not its own job on the selected engine", describe_job(scene, ticket));
  if (!engine) return arena_format(scene->arena, "0x%08x is not a ticket: there is no engine %d", ticket, number);
  return arena_format(scene->arena, "0x%08x is not a ticket: core %d does not own %s", ticket, ticket_core(ticket),
                      engine->name);
}

static const char *refused_in_window(const Scene *scene, int core, int csr, bool writes) {
  const CoreState *state = &scene->state->cores[core];
  const Engine *engine = plan_engine(scene->target->plan, (int)state->selected);
  Arena *arena = scene->arena;
  if (!engine) return arena_format(arena, "it used an engine's register (CSR 0x%x) with no engine selected", csr);
  if (!engine_is_owned_by(engine, core))
    return arena_format(arena, "it does not own %s, which belongs to %s", engine->name,
                        owners_text(scene->arena, engine->owners));
  if (writes && (csr == CSR_AFTER || csr == CSR_RESULT_OF)) return bad_ticket(scene, state->csr_value);
  const EngineRegister *refused = engine_register_at(engine, csr);
  if (!refused)
    return arena_format(arena, "%s has no register to %s at CSR 0x%x", engine->name, writes ? "write" : "read", csr);
  if (writes) return arena_format(arena, "%s's register %s is read-only", engine->name, refused->name);
  return arena_format(arena, "it read %s's %s for a job that is not done, or whose results later jobs have replaced",
                      engine->name, refused->name);
}

// The number of the CSR that the instruction accesses, or -1.
static int csr_in(uint32_t instruction) {
  bool accesses = (instruction & OPCODE_MASK) == OPCODE_SYSTEM && (instruction & CSR_FUNCTION_MASK);
  return accesses ? (int)(instruction >> CSR_SHIFT) : -1;
}

// csrrs and csrrc only read when their source is zero.
static bool writes_csr(uint32_t instruction) { return !(instruction >> 13 & 1) || (instruction >> 15 & 0x1f); }

static const char *illegal_instruction(const Scene *scene, int core) {
  const CoreState *state = &scene->state->cores[core];
  int csr = csr_in(state->tval);
  bool writes = writes_csr(state->tval);
  if (csr >= CSR_WINDOW && csr < CSR_WINDOW + WINDOW_SIZE) return refused_in_window(scene, core, csr, writes);
  if (writes && (csr == CSR_AWAIT || csr == CSR_QUERY)) return bad_ticket(scene, state->csr_value);
  if (writes && csr == CSR_SELECT)
    return arena_format(scene->arena, "it selected engine %u, and the cluster has 1 to %zu", state->csr_value,
                        scene->target->plan->engine_count);
  if (csr < 0) return arena_format(scene->arena, "illegal instruction 0x%08x", state->tval);
  return arena_format(scene->arena, "illegal instruction 0x%08x: it cannot %s CSR 0x%x", state->tval,
                      writes ? "write" : "read", csr);
}

static const char *reason(const Scene *scene, int core) {
  const CoreState *state = &scene->state->cores[core];
  if (state->cause == CAUSE_ILLEGAL) return illegal_instruction(scene, core);
  if (state->cause == CAUSE_STACK_OVERFLOW)
    return arena_format(scene->arena, "stack overflow, to 0x%08x; raise cores.stack_kib, which is %d", state->tval,
                        scene->target->cluster->cores.stack_kib);
  const TrapCause *cause = state->cause < COUNT_OF(causes) ? &causes[state->cause] : NULL;
  if (!cause || !cause->name) return "an unknown cause";
  return cause->has_address ? arena_format(scene->arena, "%s: address 0x%08x", cause->name, state->tval) : cause->name;
}

RunEnd explain_trap(const Scene *scene, int core) {
  const CoreState *state = &scene->state->cores[core];
  if (state->cause == CAUSE_ILLEGAL && csr_in(state->tval) == CSR_CLUSTER_ID) {
    text_format(scene->report, "%s was built for another cluster (id 0x%08x); build it again for %s (id 0x%08x)",
                scene->program->name, state->csr_value, scene->target->cluster->name, scene->target->plan->id);
    return RUN_WRONG_CLUSTER;
  }
  text_format(scene->report, "core %d trapped at %s: %s (cause %u)", core, describe_place(scene, state->pc),
              reason(scene, core), state->cause);
  return RUN_TRAPPED;
}
