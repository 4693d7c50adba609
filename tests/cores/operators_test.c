// The cores' tasks against plain formulas: many small cases on the host, and a few larger ones on the RTL, which also
// check the methods' estimates.
#include "tests/cores/helpers/layers.h"
#include "tests/unit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  LayerKind kind;
  KernelOperation operation;
} TaskSubject;

static const TaskSubject subjects[] = {
    {.kind = LAYER_CONV},
    {.kind = LAYER_DEPTHWISE},
    {.kind = LAYER_MATMUL},
    {LAYER_POOL, OPERATION_MAX_POOL},
    {LAYER_POOL, OPERATION_AVERAGE_POOL},
    {LAYER_POOL, OPERATION_MEAN},
    {.kind = LAYER_TOTAL},
    {LAYER_ELEMENTWISE, OPERATION_ADD},
    {LAYER_ELEMENTWISE, OPERATION_SUBTRACT},
    {LAYER_ELEMENTWISE, OPERATION_MULTIPLY},
    {LAYER_ELEMENTWISE, OPERATION_SQUARED_DIFFERENCE},
    {LAYER_ELEMENTWISE, OPERATION_MINIMUM},
    {LAYER_ELEMENTWISE, OPERATION_MAXIMUM},
    {LAYER_ELEMENTWISE, OPERATION_RESCALE},
    {.kind = LAYER_LOOKUP},
    {.kind = LAYER_REQUANTIZE},
    {.kind = LAYER_PRELU},
    {.kind = LAYER_SOFTMAX},
    {.kind = LAYER_STANDARDIZE},
    {.kind = LAYER_QUANTIZE},
    {.kind = LAYER_DEQUANTIZE},
    {LAYER_ARG_MAX, OPERATION_MAXIMUM},
    {LAYER_ARG_MAX, OPERATION_MINIMUM},
    {.kind = LAYER_RESIZE},
};

static const TaskSubject int16_subjects[] = {
    {LAYER_ELEMENTWISE, OPERATION_ADD},
    {LAYER_ELEMENTWISE, OPERATION_SUBTRACT},
    {LAYER_ELEMENTWISE, OPERATION_MULTIPLY},
    {LAYER_ELEMENTWISE, OPERATION_MINIMUM},
    {LAYER_ELEMENTWISE, OPERATION_MAXIMUM},
    {LAYER_ELEMENTWISE, OPERATION_RESCALE},
    {.kind = LAYER_SPLIT_BYTES},
    {.kind = LAYER_JOIN_DIGITS},
};

// A softmax of no rows reads none of its other members, and changes nothing.
static void add_warm_up(TaskCases *cases) {
  TaskCase *test = ARENA_PUSH(cases->arena, cases->items, cases->count);
  *test = (TaskCase){.routine.function = "weft_core_softmax", .bytes = 8};
  task_fill(cases->arena, &cases->random, test);
  task_expect(cases->arena, test);
  routine_set(cases->arena, &test->routine, "rows", number_value(0));
}

static TaskCases draw_cases(Arena *arena, int count, int size) {
  TaskCases cases = {.arena = arena, .random = {(uint64_t)size}};
  add_warm_up(&cases);
  for (size_t i = 0; i < COUNT_OF(subjects); i++)
    for (int j = 0; j < count; j++)
      add_patch_case(&cases, draw_sample(arena, &cases.random, subjects[i].kind, subjects[i].operation, size),
                     size > 1);
  for (int j = 0; j < count; j++) {
    add_stream_case(&cases, true);
    add_stream_case(&cases, false);
    add_pack_case(&cases);
  }
  for (const TaskSubject *each = int16_subjects; each < int16_subjects + COUNT_OF(int16_subjects); each++)
    for (int j = 0; j < count; j++)
      add_patch_case(&cases, draw_int16_sample(arena, &cases.random, each->kind, each->operation, size), size > 1);
  return cases;
}

static void tasks_are_exact(void **state) {
  const TaskCases cases = draw_cases(*state, 400, 1);
  tasks_run_on_host(&cases);
}

// The margin is for the misses of a task's first call. CASES sets how many there are of each kind, for recalibrating.
static void estimates_are_near_the_rtl(void **state) {
  const char *count = getenv("CASES");
  const TaskCases cases = draw_cases(*state, count ? (int)strtol(count, NULL, 10) : 2, 3);
  tasks_run_on_rtl(&cases);
  int strays = 0;
  for (const TaskCase *test = cases.items; test < cases.items + cases.count; test++) {
    const int64_t estimate = test->routine.cycles;
    const bool is_stray = estimate && llabs(estimate - test->cycles) > test->cycles / 10 + 150;
    printf("%" PRId64 " cycles, %s %" PRId64 ": %s\n", test->cycles, is_stray ? "misjudged" : "estimated", estimate,
           task_describe(*state, test));
    strays += is_stray;
  }
  assert_int_equal(strays, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(tasks_are_exact), cmocka_unit_test(estimates_are_near_the_rtl)};
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}
