// Each core's jobs as straight-line C. It is always cold and every instruction costs a cycle, so it tracks what the
// engines' registers and the task's struct hold, and writes only what differs.
#include "compiler/emit/parts.h"

#include "compiler/backend/holdings.h"
#include "generator/escape.h"

#include <inttypes.h>
#include <string.h>

// One core's code as it is written.
typedef struct {
  const Emitter *emitter;
  int core;
  PortNames ports;
  Holdings registers[ENGINE_FIRST_ACCELERATOR + MAX_ACCELERATORS];
  const Engine *selected;
  uint32_t progress_seen[MAX_CORES];
  bool has_unfenced_stores; // to main memory
  size_t layer;
  // These last for one part.
  Text out;
  const char *task; // the function whose struct the variable `task` holds
  Holdings members;
  Strings tasks;
  bool *has_ticket; // by job: a variable holds it
  JobId *fetched;   // the jobs of which that is so
  size_t fetched_count;
} Writer;

static void line(Writer *writer, const char *format, ...) PRINTF_LIKE(2);
static void line(Writer *writer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_format(&writer->out, "  %s\n", arena_vformat(writer->emitter->arena, format, arguments));
  va_end(arguments);
}

static bool changes(const Writer *writer, Holdings *holdings, const Setting *setting) {
  return holdings_change(writer->emitter->arena, writer->emitter->program, holdings, setting);
}

static void await_announcement(Writer *writer, JobId id) {
  const int core = writer->emitter->program->jobs[id].core;
  const uint32_t step = writer->emitter->order.steps[id].announces;
  if (core == writer->core || step <= writer->progress_seen[core]) return;
  writer->progress_seen[core] = step;
  line(writer, "weft_await_progress(&shared->progress%d, %" PRIu32 ");", core, step);
}

static void note_ticket(Writer *writer, JobId id) {
  writer->has_ticket[id] = true;
  *ARENA_PUSH(writer->emitter->arena, writer->fetched, writer->fetched_count) = id;
}

// May first write the statements that fetch what it needs.
static const char *ticket_text(Writer *writer, JobId user, JobId launch) {
  const Emitter *emitter = writer->emitter;
  const JobId source = ticket_source(&emitter->order, user, launch);
  if (!writer->has_ticket[source]) {
    await_announcement(writer, source);
    line(writer, "const weft_ticket_t job%d = %s;", source, emitter->shared.tickets[source]);
    note_ticket(writer, source);
  }
  if (source == launch) return arena_format(emitter->arena, "job%d", source);
  return arena_format(emitter->arena, "weft_ticket_later(job%d, %d, %" PRIu32 ")", source,
                      emitter->program->jobs[launch].core, emitter->order.steps[launch].later);
}

static void write_waits(Writer *writer, JobId id) {
  const Step *steps = writer->emitter->order.steps;
  const Job *job = &writer->emitter->program->jobs[id];
  for (size_t i = 0; i < job->wait_count; i++)
    if (steps[job->waits[i]].engine)
      line(writer, "%s(%s);", steps[id].engine ? "weft_after" : "weft_await", ticket_text(writer, id, job->waits[i]));
  for (size_t i = 0; i < job->wait_count; i++)
    if (!steps[job->waits[i]].engine) await_announcement(writer, job->waits[i]);
}

static void write_launch(Writer *writer, JobId id) {
  Arena *arena = writer->emitter->arena;
  const Job *job = &writer->emitter->program->jobs[id];
  const Step *step = &writer->emitter->order.steps[id];
  const Engine *engine = step->engine;
  if (engine != writer->selected) line(writer, "weft_select(WEFT_ENGINE_%s);", string_upper(arena, engine->name));
  writer->selected = engine;
  const char *prefix = engine->accelerator ? string_upper(arena, engine->accelerator->package->module) : "WEFT_DMA";
  for (const Setting *setting = job->settings; setting < job->settings + job->setting_count; setting++)
    if (changes(writer, &writer->registers[engine->number], setting))
      line(writer, "weft_csr_write(%s_%s, %s);", prefix, string_upper(arena, setting->name),
           value_text(writer->emitter, &writer->ports, setting->value));
  write_waits(writer, id);
  if (!step->keeps_ticket) {
    line(writer, "weft_launch();");
    return;
  }
  line(writer, "const weft_ticket_t job%d = weft_launch();", id);
  note_ticket(writer, id);
}

// Its member of the union `task`.
static const char *task_member(const char *function) {
  const char *const prefix = "weft_core_";
  return string_starts_with(function, prefix) ? function + strlen(prefix) : function;
}

static void write_task(Writer *writer, JobId id) {
  const Job *job = &writer->emitter->program->jobs[id];
  if (!writer->task || !string_equal(writer->task, job->function)) writer->members = (Holdings){0};
  writer->task = job->function;
  if (!strings_contain(writer->tasks, job->function)) {
    strings_add(writer->emitter->arena, &writer->tasks, job->function);
    // A softmax ends a network, and is short enough for its misses to matter.
    if (job->wait_count && string_equal(job->function, "weft_core_softmax"))
      line(writer, "weft_core_rehearse_softmax();");
  }
  for (const Setting *setting = job->settings; setting < job->settings + job->setting_count; setting++)
    if (changes(writer, &writer->members, setting))
      line(writer, "task.%s.%s = %s;", task_member(job->function), setting->name,
           value_text(writer->emitter, &writer->ports, setting->value));
  write_waits(writer, id);
  line(writer, "weft_task_begin();");
  line(writer, "%s(&task.%s);", job->function, task_member(job->function));
  line(writer, "weft_task_end();");
}

// What is called may drive any engine of this core.
static void write_call(Writer *writer, JobId id) {
  write_waits(writer, id);
  line(writer, "weft_task_begin();");
  emit_call(writer->emitter, &writer->ports, &writer->emitter->program->jobs[id], &writer->out);
  line(writer, "weft_task_end();");
  memset(writer->registers, 0, sizeof writer->registers);
  writer->selected = NULL;
}

static bool stores_to_main_memory(const Program *program, const Job *job) {
  for (const Use *use = job->uses; job->kind != JOB_LAUNCH && use < job->uses + job->use_count; use++)
    if (use->kind != USE_READ && program->buffers[use->start.buffer].space != SPACE_SCRATCHPAD) return true;
  return false;
}

static void fence(Writer *writer) {
  if (writer->has_unfenced_stores) line(writer, "weft_fence();");
  writer->has_unfenced_stores = false;
}

static void write_news(Writer *writer, JobId id) {
  const Emitter *emitter = writer->emitter;
  const Step *step = &emitter->order.steps[id];
  writer->has_unfenced_stores |=
      emitter->shared.is_far[id] || stores_to_main_memory(emitter->program, &emitter->program->jobs[id]);
  if (step->shares_ticket) line(writer, "%s = job%d;", emitter->shared.tickets[id], id);
  if (!step->announces) return;
  if (!step->engine || emitter->shared.is_far[id]) fence(writer);
  line(writer, "weft_announce(&shared->progress%d, %" PRIu32 ");", writer->core, step->announces);
}

static void share_ports(Writer *writer, Strings shared, Strings parameters) {
  for (size_t i = 0; i < shared.count; i++) line(writer, "%s = (uintptr_t)%s;", shared.items[i], parameters.items[i]);
}

// A barrier is also a fence.
static void meet(Writer *writer) {
  if (writer->emitter->order.cores == 1U << writer->core)
    fence(writer);
  else
    line(writer, "weft_barrier(CORES);");
}

static bool is_lowest_core(const Writer *writer) { return writer->core == __builtin_ctz(writer->emitter->order.cores); }

// The allocator is told that the scratchpad is taken only if there is code that could ask it.
static void write_start(Writer *writer) {
  const Order *order = &writer->emitter->order;
  line(writer, "if (scratchpad_is_taken()) return false;");
  if (order->announcers >> writer->core & 1) line(writer, "shared->progress%d = 0;", writer->core);
  meet(writer);
  if (!order->has_calls) return;
  if (is_lowest_core(writer)) {
    line(writer, "shared->scratchpad_free = weft_shared.scratchpad_free;");
    line(writer, "weft_shared.scratchpad_free = WEFT_SCRATCHPAD_BASE + WEFT_SCRATCHPAD_BYTES;");
  }
  meet(writer);
}

static void write_job(Writer *writer, JobId id) {
  const Emitter *emitter = writer->emitter;
  const Job *job = &emitter->program->jobs[id];
  text_add(&writer->out, "\n");
  if (job->layer != writer->layer) {
    text_add(&writer->out, "  // ");
    escape_for(".c")(&writer->out,
                     layer_title(emitter->arena, emitter->network, &emitter->network->layers[job->layer]));
    text_add(&writer->out, "\n");
  }
  writer->layer = job->layer;
  if (emitter->order.steps[id].engine)
    write_launch(writer, id);
  else
    (job->kind == JOB_TASK ? write_task : write_call)(writer, id);
  write_news(writer, id);
}

static void write_end(Writer *writer) {
  const Order *order = &writer->emitter->order;
  text_add(&writer->out, "\n");
  for (JobId id = 0; id < (JobId)order->program->job_count; id++)
    if (order->steps[id].is_final && order->program->jobs[id].core == writer->core)
      line(writer, "weft_await(%s);", ticket_text(writer, order->last[writer->core], id));
  meet(writer);
  if (!order->has_calls) return;
  if (is_lowest_core(writer)) line(writer, "weft_shared.scratchpad_free = shared->scratchpad_free;");
  meet(writer);
}

// The first part has the addresses as parameters. Every core that leaves them for its later parts stores the same.
static void leave_ports(Writer *writer) {
  const SharedWords *shared = &writer->emitter->shared;
  text_add(&writer->out, "\n");
  share_ports(writer, shared->inputs, writer->ports.inputs);
  share_ports(writer, shared->outputs, writer->ports.outputs);
  writer->ports = (PortNames){shared->inputs, shared->outputs};
}

// The struct's scope ends before the call of the next part, which can then be a jump.
static void add_statements(const Writer *writer, const char *statements, Text *out) {
  if (!writer->tasks.count) {
    text_add(out, statements);
    return;
  }
  text_add(out, "  {\n    union {\n");
  for (size_t i = 0; i < writer->tasks.count; i++)
    text_format(out, "      %s_t %s;\n", writer->tasks.items[i], task_member(writer->tasks.items[i]));
  text_add(out, "    } task;\n");
  for (const char *at = statements; *at; at += strcspn(at, "\n") + 1)
    text_format(out, "%s%.*s\n", *at == '\n' ? "" : "  ", (int)strcspn(at, "\n"), at);
  text_add(out, "  }\n");
}

// Writes the statements of the part that starts at job `*next`, or after it. False if that was the core's last part.
static bool write_part(Writer *writer, size_t part, JobId *next, Text *out) {
  const Order *order = &writer->emitter->order;
  const JobId last = order->last[writer->core];
  writer->out = text_begin(writer->emitter->arena);
  writer->task = NULL;
  writer->tasks = (Strings){0};
  writer->layer = SIZE_MAX;
  while (writer->fetched_count) writer->has_ticket[writer->fetched[--writer->fetched_count]] = false;
  if (part == 0) write_start(writer);
  for (; *next <= last; ++*next) {
    if (order->program->jobs[*next].core != writer->core) continue;
    if (step_part(&order->steps[*next]) != part) break;
    write_job(writer, *next);
  }
  const bool goes_on = *next <= last;
  if (!goes_on) write_end(writer);
  if (goes_on && part == 0) leave_ports(writer);
  add_statements(writer, writer->out.data + (part > 0), out);
  if (goes_on)
    text_format(out, "  return core%d_part%zu();\n}\n", writer->core, part + 1);
  else
    text_add(out, "  return true;\n}\n");
  return goes_on;
}

static void write_core(const Emitter *emitter, int core, const char *parameters, Text *declarations, Text *functions) {
  Writer writer = {emitter, core, port_parameters(emitter->arena, emitter->network),
                   .has_ticket = ARENA_ARRAY(emitter->arena, bool, emitter->program->job_count)};
  text_format(functions, "\nWEFT_IN_SEQUENCE bool %s_core%d(%s) {\n", emitter->emission->name, core, parameters);
  JobId next = 0;
  for (size_t part = 0; write_part(&writer, part, &next, functions);) {
    text_format(declarations, "static bool core%d_part%zu(void);\n", core, ++part);
    text_format(functions, "\nstatic WEFT_IN_SEQUENCE bool core%d_part%zu(void) {\n", core, part);
  }
}

const char *emit_code(const Emitter *emitter, const char *parameters) {
  Text declarations = text_begin(emitter->arena), functions = text_begin(emitter->arena);
  for (int core = 0; core < MAX_CORES; core++)
    if (emitter->order.cores >> core & 1) write_core(emitter, core, parameters, &declarations, &functions);
  return arena_format(emitter->arena, "%s%s%s", declarations.length ? "\n" : "", declarations.data, functions.data);
}
