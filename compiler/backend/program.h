// A network cut into jobs over buffers: what the tile stage makes, and allocate and schedule complete.
#pragma once

#include "compiler/network/network.h"

// An index into the program's buffers, or its jobs.
typedef int BufferId;
typedef int JobId;
enum { NO_BUFFER = -1, NO_JOB = -1 };

typedef enum {
  SPACE_SCRATCHPAD,
  // The rest are in main memory.
  SPACE_SPILL,     // one static array for the tensors that do not fit the scratchpad
  SPACE_CONSTANTS, // one array of constants
  SPACE_INPUT,     // the caller's
  SPACE_OUTPUT,
} Space;

enum { NO_ADDRESS = -1 };

typedef struct {
  const char *name; // any text, for people
  Space space;
  int64_t bytes, align;
  int port;         // which of the network's inputs or outputs it is
  const void *data; // of a constant
  int64_t address;  // allocate: from the start of its space, which is aligned to SPACE_ALIGN; else NO_ADDRESS
} Buffer;

// For the spill and constant arrays. The caller's buffers need only be aligned to their elements.
enum { SPACE_ALIGN = 128 };

// A number, or the address that many bytes into a buffer.
typedef struct {
  BufferId buffer;
  int64_t number;
} Value;

// A register of an engine, or a member of a task's struct.
typedef struct {
  const char *name;
  Value value;
} Setting;

// A job reads or writes `planes` of `rows` of `bytes`. An update is a write that must follow earlier writes.
typedef enum { USE_READ, USE_WRITE, USE_UPDATE } UseKind;

typedef struct {
  UseKind kind;
  Value start;
  int64_t bytes;
  int64_t rows, row_stride; // strides are not negative
  int64_t planes, plane_stride;
} Use;

typedef enum {
  // The core writes `settings` to the engine's registers and launches. A register that is not among them may hold
  // anything, but each stream has at least its count0.
  JOB_LAUNCH,
  // The core calls `void FUNCTION(const FUNCTION_t *)` of <weft/operators.h>, with `settings` as the members.
  JOB_TASK,
  // The core makes the layer's call and, for a custom kernel, awaits the ticket that it returns. `settings` are the
  // address of each input and then each output (0 for one left out), "scratch", and "rows": 0 for whole tensors,
  // otherwise how many rows each operand that is not a constant has in this call.
  JOB_CALL,
} JobKind;

typedef struct {
  JobKind kind;
  size_t layer;       // an index into the network's layers
  const char *engine; // as the plan names it, for a launch or a custom kernel; otherwise NULL
  int core;           // that launches or runs it
  const char *function;
  Setting *settings;
  size_t setting_count;
  Use *uses;
  size_t use_count;
  int64_t macs;   // the layer's own, which leaves out what fills up a tile
  int64_t cycles; // an estimate, without the time to start and drain
  // schedule: the earlier jobs that must be done first, but for its core's own tasks and calls, and for the jobs that
  // its core has waited for itself: those that a task or a call waits for, and any task or call.
  JobId *waits;
  size_t wait_count;
  int64_t start; // schedule: an estimate, in cycles
} Job;

typedef struct {
  Network *network;
  Buffer *buffers;
  size_t buffer_count;
  // In an order in which they could run one at a time. Once scheduled, each core issues its own in this order, and the
  // network is done when all jobs are.
  Job *jobs;
  size_t job_count;
  int64_t estimated_cycles; // schedule
} Program;

static inline Value number_value(int64_t number) { return (Value){NO_BUFFER, number}; }

static inline Value value_plus(Value value, int64_t bytes) { return (Value){value.buffer, value.number + bytes}; }

// Where a buffer starts in its space. An input or an output is a space of its own.
static inline int64_t buffer_offset(const Buffer *buffer) {
  return buffer->address == NO_ADDRESS ? 0 : buffer->address;
}

BufferId program_add_buffer(Arena *arena, Program *program, Buffer buffer);
// Earlier jobs may move.
Job *program_add_job(Arena *arena, Program *program, Job job);

void job_set(Arena *arena, Job *job, const char *name, Value value);
void job_set_number(Arena *arena, Job *job, const char *name, int64_t number);
void job_use(Arena *arena, Job *job, Use use);
Use use_of_bytes(UseKind kind, Value start, int64_t bytes);
// From its first byte to just past its last.
int64_t use_span(const Use *use);
