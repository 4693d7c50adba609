// Random programs of copies, by the DMA, by tasks and by calls on both cores, must leave what the same copies leave
// when the host makes them one at a time. Every job waits for all that it conflicts with, and for nothing else.
// With an odd seed the implied waits are then dropped, as the schedule stage does.
#include "compiler/backend/waits.h"
#include "compiler/emit/emit.h"
#include "sim/firmware.h"
#include "sim/program_io.h"
#include "support/locations.h"
#include "support/path.h"
#include "support/random.h"
#include "support/temporary.h"
#include "tests/unit.h"

#include <string.h>

enum { ROW = 48, ROWS = 6, BYTES = ROWS * ROW, DMA_CORE = 1, SPACES = SPACE_OUTPUT + 1 };

// Each space is one buffer, whose id is the space's number.
typedef struct {
  Arena *arena;
  Random random;
  Program program;
  uint8_t memory[SPACES][BYTES];
} Trial;

static Value any_row(Trial *trial, Space space) {
  return (Value){space, ROW * random_between(&trial->random, 0, ROWS - 1)};
}

static bool conflicts(const Job *a, const Job *b) {
  for (const Use *x = a->uses; x < a->uses + a->use_count; x++)
    for (const Use *y = b->uses; y < b->uses + b->use_count; y++)
      if (x->start.buffer == y->start.buffer && x->start.number == y->start.number &&
          (x->kind != USE_READ || y->kind != USE_READ))
        return true;
  return false;
}

static void add_copy(Trial *trial, Job job, Value to, Value from) {
  job_use(trial->arena, &job, use_of_bytes(USE_READ, from, ROW));
  job_use(trial->arena, &job, use_of_bytes(USE_WRITE, to, ROW));
  for (JobId id = 0; id < (JobId)trial->program.job_count; id++)
    if (conflicts(&job, &trial->program.jobs[id])) *ARENA_PUSH(trial->arena, job.waits, job.wait_count) = id;
  program_add_job(trial->arena, &trial->program, job);
  memcpy(&trial->memory[to.buffer][to.number], &trial->memory[from.buffer][from.number], ROW);
}

static void set_all(Trial *trial, Job *job, const char *names, int64_t number) {
  const Strings list = string_split(trial->arena, names, ' ');
  for (size_t i = 0; i < list.count; i++) job_set_number(trial->arena, job, list.items[i], number);
}

static void add_transfer(Trial *trial, Value to, Value from) {
  const bool loads = to.buffer == SPACE_SCRATCHPAD;
  Job job = {JOB_LAUNCH, .engine = loads ? "dma_load" : "dma_store", .core = DMA_CORE};
  job_set(trial->arena, &job, "main_address", loads ? from : to);
  job_set(trial->arena, &job, "local_address", loads ? to : from);
  set_all(trial, &job, "bytes", ROW);
  set_all(trial, &job, "rows planes", 1);
  if (loads) set_all(trial, &job, "fill", 0);
  add_copy(trial, job, to, from);
}

static void add_task(Trial *trial, int core, Value to, Value from) {
  Job job = {JOB_TASK, .core = core, .function = "weft_core_gather"};
  job_set(trial->arena, &job, "packed", to);
  job_set(trial->arena, &job, "base", from);
  set_all(trial, &job, "lane_bytes", ROW);
  set_all(trial, &job, "lanes count0 count1 count2 count3 count4 count5 points", 1);
  set_all(trial, &job,
          "stride0 stride1 stride2 stride3 stride4 stride5 point_stride line_points line_stride edge_loop edge_bytes "
          "x_start x_bytes x_loops y_start y_bytes y_loops pad broadcast",
          0);
  add_copy(trial, job, to, from);
}

static void add_call(Trial *trial, int core, Value to, Value from) {
  Job job = {JOB_CALL, .core = core};
  job_set(trial->arena, &job, "input", from);
  job_set(trial->arena, &job, "output", to);
  job_set(trial->arena, &job, "scratch", (Value){SPACE_SCRATCHPAD, BYTES});
  job_set_number(trial->arena, &job, "rows", 1);
  add_copy(trial, job, to, from);
}

static void add_random_job(Trial *trial, unsigned call_percent) {
  static const Space written[] = {SPACE_SCRATCHPAD, SPACE_SCRATCHPAD, SPACE_SPILL, SPACE_OUTPUT};
  const Space space =
      random_chance(&trial->random, 50) ? SPACE_SCRATCHPAD : random_between(&trial->random, 0, SPACES - 1);
  const Value from = any_row(trial, space);
  const Value to = any_row(trial, written[random_between(&trial->random, 0, COUNT_OF(written) - 1)]);
  const int core = (int)random_between(&trial->random, 0, 1);
  if (from.buffer == to.buffer && from.number == to.number) return;
  if ((from.buffer == SPACE_SCRATCHPAD) != (to.buffer == SPACE_SCRATCHPAD) && random_chance(&trial->random, 85))
    add_transfer(trial, to, from);
  else
    (random_chance(&trial->random, call_percent) ? add_call : add_task)(trial, core, to, from);
}

static Network *network_of_one_call(Arena *arena) {
  Network *network = ARENA_NEW(arena, Network);
  const Tensor tensor = {"rows", ELEMENT_UINT8, .shape = {2, {ROWS, ROW}}};
  const TensorId input = network_add_tensor(arena, network, tensor),
                 output = network_add_tensor(arena, network, tensor);
  network->inputs = TENSOR_IDS(arena, input);
  network->outputs = TENSOR_IDS(arena, output);
  network_add_layer(arena, network,
                    (Layer){LAYER_CALL, .operator_name = "COPY", network->inputs, network->outputs,
                            .call = {.kind = CALL_FUNCTION, .function = "copy_row"}});
  return network;
}

// The first jobs give every row a value.
static void draw_program(Trial *trial, const Machine *machine, int jobs, unsigned call_percent) {
  trial->program.network = network_of_one_call(trial->arena);
  random_fill(&trial->random, trial->memory, sizeof trial->memory);
  for (Space space = 0; space <= SPACE_OUTPUT; space++)
    program_add_buffer(trial->arena, &trial->program,
                       (Buffer){"all", space, BYTES + 1, .data = arena_copy(trial->arena, trial->memory[space], BYTES),
                                .address = space == SPACE_SCRATCHPAD ? machine_room(machine).start : 0});
  for (int at = 0; at < BYTES; at += ROW) {
    add_transfer(trial, (Value){SPACE_SCRATCHPAD, at}, (Value){SPACE_INPUT, at});
    add_transfer(trial, (Value){SPACE_SPILL, at}, (Value){SPACE_SCRATCHPAD, at});
    add_task(trial, 0, (Value){SPACE_OUTPUT, at}, (Value){SPACE_CONSTANTS, at});
  }
  for (int i = 0; i < jobs; i++) add_random_job(trial, call_percent);
}

static const Executable *build(Arena *arena, const Target *target, const Output *output, Diag *diag) {
  const char *folder = temporary_folder(arena, diag);
  assert_true(output_write(arena, output, folder, diag));
  Firmware firmware = {0};
  STRINGS_ADD(arena, &firmware.sources, path_join(arena, folder, "net_main.c"), path_join(arena, folder, "net.c"),
              path_join(arena, folder, "net_constants.s"), data_path(arena, "tests/emit/firmware/copy.c", diag));
  return firmware_build(arena, target, &firmware, diag);
}

// Runs the program twice, and returns its C.
static const char *run_trial(Arena *arena, uint64_t seed, int jobs, unsigned call_percent) {
  Diag diag = {.arena = arena, .stream = stderr};
  const Cluster *cluster = cluster_read(arena, data_path(arena, "examples/reference.json", &diag), (Strings){0}, &diag);
  const Target *target = target_prepare(arena, cluster, &diag);
  assert_non_null(target);
  const Machine machine = {.plan = target->plan};
  Trial trial = {.arena = arena, .random = {seed}};
  draw_program(&trial, &machine, jobs, call_percent);
  if (seed % 2) drop_implied_waits(arena, &machine, &trial.program);
  Output output = {0};
  assert_true(emit_program(arena, &(Emission){&machine, &trial.program, "net"}, &output, &diag));
  Run run = {build(arena, target, &output, &diag), .options = {seed, .back_pressure = true, .max_cycles = 1000000}};
  assert_non_null(run.program);
  assert_int_equal(diag.warnings.count, 0);
  char twice[2][BYTES];
  for (int i = 0; i < 2; i++) memcpy(twice[i], trial.memory[SPACE_INPUT], BYTES);
  assert_true(program_io_prepare(arena, target, &(NpyArray){.bytes = {(char *)twice, sizeof twice}}, &run, &diag));
  const RunResult *result = run_program(arena, target, &run, &diag);
  assert_non_null(result);
  if (result->end != RUN_EXITED) fail_msg("%s", result->report);
  assert_int_equal(result->exit_code, 0);
  const NpyArray *found = program_io_output(arena, run.program, result, &diag);
  for (int i = 0; i < 2; i++) assert_memory_equal(found->bytes.data + i * BYTES, trial.memory[SPACE_OUTPUT], BYTES);
  return output_find(&output, "net.c")->content.data;
}

static void jobs_keep_their_order_across_cores_and_parts(void **state) {
  for (uint64_t seed = 1; seed <= 2; seed++) {
    const char *code = run_trial(*state, seed, 120, 10);
    assert_non_null(strstr(code, "core1_part1"));
    assert_non_null(strstr(code, "weft_await_progress"));
  }
}

static void tickets_beyond_the_shared_words_go_to_main_memory(void **state) {
  assert_non_null(strstr(run_trial(*state, 3, 900, 100), "overflow.job"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(jobs_keep_their_order_across_cores_and_parts),
      cmocka_unit_test(tickets_beyond_the_shared_words_go_to_main_memory),
  };
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}
