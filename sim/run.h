// Runs a program on a cluster's RTL.
#pragma once

#include "generator/labels.h"
#include "sim/executable.h"
#include "sim/harness/recording_format.h"
#include "sim/target.h"
#include "support/file.h"

typedef struct Profile Profile; // of sim/profile/profile.h

enum { DEFAULT_MAX_CYCLES = 100000000, DEFAULT_DEADLOCK_CYCLES = 50000 };

// Starts as {0}, which gives every default.
typedef struct {
  uint64_t seed;           // of the power-up values and the back-pressure
  bool back_pressure;      // main memory stalls each of its channels at random
  int64_t max_cycles;      // 0 for DEFAULT_MAX_CYCLES
  int64_t deadlock_cycles; // with no progress at all; 0 for DEFAULT_DEADLOCK_CYCLES
  const char *wave;        // a VCD file to write, or NULL
  bool show_console;       // print the program's output as it comes
  bool show_progress;
  const char *simulator;             // from simulator_build, to save looking it up for each of many runs; or NULL
  const RecordingRequest *recording; // needs a simulator from recording_simulator; or NULL
} RunOptions;

typedef enum {
  RUN_EXITED,        // by tohost, with any exit code
  RUN_TRAPPED,       // a core halted
  RUN_WRONG_CLUSTER, // the firmware was built for another one
  RUN_ENGINE_FAULT,
  RUN_DEADLOCKED,
  RUN_OUT_OF_CYCLES,
  RUN_BUS_VIOLATION, // the cluster broke a rule of AXI
  RUN_BAD_REQUEST,   // the program wrote something to tohost that the host does not serve
} RunEnd;

typedef struct {
  const char *name;
  uint64_t stalls;
} StreamCounters;

typedef struct {
  const char *name;
  uint64_t jobs;
  uint64_t busy;    // cycles with a job running
  uint64_t waiting; // cycles in which a dependence held a job back
  StreamCounters *streams;
  size_t stream_count;
} EngineCounters;

typedef struct {
  RunEnd end;
  const char *report; // unless the program exited: what happened and where, in one or more lines
  int exit_code;
  Bytes console;
  uint64_t cycles;
  uint64_t total_cycles;
  double sim_hz;           // cycles a second of processor time
  EngineCounters *engines; // the DMA's load and store, then the accelerators in file order
  size_t engine_count;
  const Profile *profile; // NULL for a netlist
  const uint8_t *memory;  // main memory as the run left it; see run_memory
  uint32_t memory_size;
} RunResult;

typedef struct {
  const Executable *program;
  const Blob *blobs; // written to main memory after the program's segments
  size_t blob_count;
  RunOptions options;
  const Labels *labels; // or NULL
} Run;

// Builds the simulator if the cache lacks it. NULL when nothing could be run; a run that ends badly has a result, and
// reports nothing to `diag`.
const RunResult *run_program(Arena *arena, const Target *target, const Run *run, Diag *diag);

// The final bytes at a main-memory address, or NULL if any of them lies outside it.
const void *run_memory(const RunResult *result, uint32_t address, size_t size);

// What went wrong, or NULL if `subject`, such as "the program", exited with 0.
const char *run_failure(Arena *arena, const RunResult *result, const char *subject);

// Such as "deadlock", for --json.
const char *run_end_name(RunEnd end);
