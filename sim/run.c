// Loads main memory, has the simulator run, and turns its reply and the cluster's registers into a result.
#include "sim/run.h"

#include "sim/explain.h"
#include "sim/profile/profile.h"
#include "sim/simulator.h"
#include "support/bits.h"
#include "support/path.h"

#include <errno.h>
#include <string.h>

static bool in_main_memory(uint32_t memory_size, uint32_t address, size_t size) {
  uint32_t offset = address - MAIN_MEMORY_BASE;
  return address >= MAIN_MEMORY_BASE && offset <= memory_size && size <= memory_size - offset;
}

static bool load(Exchange *exchange, const char *name, Segment segment, Diag *diag) {
  uint32_t size = exchange->request.memory_bytes, address = segment.contents.address;
  if (!in_main_memory(size, address, segment.memory_size))
    return diag_error(diag, STATUS_BAD_INPUT,
                      "%s has %u bytes at 0x%08x, which is not within main memory (0x%08x to 0x%08x); link it there, "
                      "or raise main_memory.size_mib",
                      name, segment.memory_size, address, MAIN_MEMORY_BASE, MAIN_MEMORY_BASE + (size - 1));
  if (segment.contents.size)
    memcpy(exchange->memory + (address - MAIN_MEMORY_BASE), segment.contents.bytes, segment.contents.size);
  return true;
}

// Main memory starts as zeros, and a segment with no contents, such as a stack in the scratchpad, needs no loading.
static bool load_all(Exchange *exchange, const Run *run, Diag *diag) {
  const Executable *program = run->program;
  for (const Segment *segment = program->segments; segment < program->segments + program->segment_count; segment++) {
    bool only_reserves = !segment->contents.size && segment->contents.address < MAIN_MEMORY_BASE;
    if (!only_reserves && !load(exchange, program->name, *segment, diag)) return false;
  }
  for (size_t i = 0; i < run->blob_count; i++)
    if (!load(exchange, "the program's data", (Segment){run->blobs[i], run->blobs[i].size}, diag)) return false;
  if (program->entry == MAIN_MEMORY_BASE) return true;
  return diag_error(diag, STATUS_BAD_INPUT, "%s has its entry point at 0x%08x, but the cores start at 0x%08x",
                    program->name, program->entry, MAIN_MEMORY_BASE);
}

static uint32_t mailbox(const Executable *program, const Request *request, const char *name) {
  const Symbol *symbol = executable_symbol(program, name);
  return symbol && in_main_memory(request->memory_bytes, symbol->address, sizeof(uint64_t)) ? symbol->address : 0;
}

static bool find_mailboxes(const Executable *program, Request *request, Diag *diag) {
  request->mailboxes = (Mailboxes){mailbox(program, request, "tohost"), mailbox(program, request, "fromhost"),
                                   mailbox(program, request, "weft_console")};
  return request->mailboxes.tohost ||
         diag_error(diag, STATUS_BAD_INPUT,
                    "%s has no symbol `tohost` in main memory, so it cannot exit; define one, and do not strip it",
                    program->name);
}

// Verilator would go on without a word if it could not open the file.
static bool request_wave(Arena *arena, const char *path, Request *request, Diag *diag) {
  if (!folder_make(path_parent(arena, path), diag)) return false;
  FILE *file = fopen(path, "ab");
  if (!file) return diag_error(diag, STATUS_BAD_INPUT, "%s: cannot write: %s", path, strerror(errno));
  fclose(file);
  snprintf(request->wave, sizeof request->wave, "%s", path_absolute(arena, path));
  return true;
}

static Request request_for(const Plan *plan, const RunOptions *options) {
  int64_t deadlock_cycles = options->deadlock_cycles ? options->deadlock_cycles : DEFAULT_DEADLOCK_CYCLES;
  return (Request){.memory_bytes = (uint32_t)plan->main_bytes,
                   .core_count = (uint32_t)plan->cluster->cores.count,
                   .engine_count = (uint32_t)plan->engine_count,
                   .latency = (uint32_t)plan->cluster->main_memory.latency,
                   .back_pressure = options->back_pressure,
                   .seed = options->seed,
                   .max_cycles = (uint64_t)(options->max_cycles ? options->max_cycles : DEFAULT_MAX_CYCLES),
                   .deadlock_cycles = (uint64_t)deadlock_cycles,
                   .show_console = options->show_console,
                   .show_progress = options->show_progress};
}

static EngineCounters counters_of(Arena *arena, const Engine *engine, const EngineState *state) {
  size_t count = engine_stream_count(engine);
  StreamCounters *streams = ARENA_ARRAY(arena, StreamCounters, count);
  for (size_t i = 0; i < count; i++)
    streams[i] = (StreamCounters){engine->accelerator->package->streams[i].name, state->streams[i].stalls};
  return (EngineCounters){engine->name, state->jobs, state->busy, state->waiting, streams, count};
}

static int64_t value_of(WideCounter counter) { return (int64_t)counter.high << 32 | counter.low; }

static RunResult *collect(Arena *arena, const Target *target, const Run *run, Exchange *exchange) {
  const Plan *plan = target->plan;
  const Reply *reply = &exchange->reply;
  const ClusterState *state = state_collect(arena, plan, exchange);
  int64_t total_cycles = value_of(state->total_cycles) - (int64_t)reply->overrun;
  RunResult *result = ARENA_NEW(arena, RunResult);
  *result = (RunResult){.exit_code = reply->exit_code,
                        .console = {exchange->console, reply->console_length},
                        .cycles = (uint64_t)min_of(value_of(state->region_cycles), total_cycles),
                        .total_cycles = (uint64_t)total_cycles,
                        .sim_hz = reply->seconds > 0 ? (double)reply->cycles / reply->seconds : 0,
                        .engines = ARENA_ARRAY(arena, EngineCounters, plan->engine_count),
                        .engine_count = plan->engine_count,
                        .memory = exchange->memory,
                        .memory_size = exchange->request.memory_bytes};
  for (size_t i = 0; i < plan->engine_count; i++)
    result->engines[i] = counters_of(arena, &plan->engines[i], &state->engines[i]);
  Text report = text_begin(arena);
  result->end = explain_stop(&(Scene){arena, target, run->program, state, &report}, exchange);
  result->report = report.data;
  return result;
}

static bool simulate(Arena *arena, const Target *target, const RunOptions *options, const SharedBlock *block,
                     Diag *diag) {
  const char *simulator =
      options->simulator ? options->simulator : simulator_build(arena, target, options->wave != NULL, diag);
  return simulator && simulator_run(arena, simulator, block, diag);
}

const RunResult *run_program(Arena *arena, const Target *target, const Run *run, Diag *diag) {
  const SharedBlock *block = shared_block_create(arena, (uint32_t)target->plan->main_bytes, diag);
  if (!block) return NULL;
  Exchange *exchange = block->exchange;
  exchange->request = request_for(target->plan, &run->options);
  if (run->options.recording) exchange->request.recording = *run->options.recording;
  state_request(arena, target->plan, exchange);
  Labels *unlabeled = ARENA_NEW(arena, Labels);
  unlabeled->title = path_name(arena, run->program->name);
  const Labels *labels =
      profile_request(arena, target->plan, run->labels ? run->labels : unlabeled, &exchange->observer, diag);
  bool ran = load_all(exchange, run, diag) && find_mailboxes(run->program, &exchange->request, diag) &&
             (!run->options.wave || request_wave(arena, run->options.wave, &exchange->request, diag)) &&
             simulate(arena, target, &run->options, block, diag);
  if (!ran) return NULL;
  RunResult *result = collect(arena, target, run, exchange);
  result->profile = profile_collect(arena, target->plan, labels, &exchange->findings, (int64_t)result->cycles);
  return result;
}

const void *run_memory(const RunResult *result, uint32_t address, size_t size) {
  return in_main_memory(result->memory_size, address, size) ? result->memory + (address - MAIN_MEMORY_BASE) : NULL;
}

const char *run_end_name(RunEnd end) {
  static const char *const names[] = {
      [RUN_EXITED] = "exit",
      [RUN_TRAPPED] = "trap",
      [RUN_WRONG_CLUSTER] = "wrong_cluster",
      [RUN_ENGINE_FAULT] = "engine_fault",
      [RUN_DEADLOCKED] = "deadlock",
      [RUN_OUT_OF_CYCLES] = "max_cycles",
      [RUN_BUS_VIOLATION] = "bus_violation",
      [RUN_BAD_REQUEST] = "bad_request",
  };
  return names[end];
}

const char *run_failure(Arena *arena, const RunResult *result, const char *subject) {
  if (result->end != RUN_EXITED) return result->report;
  return result->exit_code ? arena_format(arena, "%s exited with %d", subject, result->exit_code) : NULL;
}
