#include "compiler/backend/engines/stand_in.h"

#include "compiler/backend/cores/cores.h"
#include "support/bits.h"

// Estimates, in cycles.
enum { TASK_CYCLES = 300, LANE_CYCLES = 60, LANE_BYTE_CYCLES = 3, COLUMN_CYCLES = 90, PACKED_BYTE_CYCLES = 7 };

static Value new_buffer(Arena *arena, Program *program, const Work *work, int64_t bytes) {
  const char *name = arena_format(arena, "beats of layer %d", work->layer->number);
  const Buffer buffer = {name, SPACE_SCRATCHPAD, bytes, WORD_BYTES, .address = NO_ADDRESS};
  return (Value){program_add_buffer(arena, program, buffer), 0};
}

// A task that reads what the job reads of one buffer, and writes the new one, which the job then reads.
static Job task_before(Arena *arena, const Program *program, const char *function, BufferId source, Value packed,
                       Job *job) {
  const int64_t bytes = program->buffers[packed.buffer].bytes;
  Job task = {.kind = JOB_TASK, .layer = job->layer, .core = job->core, .function = function};
  for (size_t i = 0; i < job->use_count; i++)
    if (job->uses[i].start.buffer == source) job_use(arena, &task, job->uses[i]);
  job_use(arena, &task, use_of_bytes(USE_WRITE, packed, bytes));
  job_use(arena, job, use_of_bytes(USE_READ, packed, bytes));
  return task;
}

static void set_walk(Arena *arena, const Walk *wanted, Value packed, Job *task) {
  const Walk walk = walk_simplified(*wanted);
  const Stream every_option = {.loops = WALK_LOOPS, .grid = true, .edge = true, .padding = true, .broadcast = true};
  const StreamRegisters registers = stream_registers(arena, &(Package){0}, &every_option);
  job_set(arena, task, "packed", packed);
  SET_MEMBERS(arena, task, {"lanes", walk.lanes}, {"lane_bytes", walk.lane_bytes});
  for (const StreamRegister *reg = registers.items; reg < registers.items + registers.count; reg++)
    if (reg->role < STREAM_STALLS) job_set(arena, task, reg->name, walk_register(&walk, *reg).value);
  task->cycles = TASK_CYCLES + walk_beats(&walk) * walk.lanes * (LANE_CYCLES + LANE_BYTE_CYCLES * walk.lane_bytes);
}

static int64_t walk_bytes(const Walk *walk) { return walk_beats(walk) * walk->lanes * walk->lane_bytes; }

static void gather_before(Arena *arena, Program *program, const Walk *wanted, Value packed, Job *job) {
  Job task = task_before(arena, program, "weft_core_gather", wanted->base.buffer, packed, job);
  set_walk(arena, wanted, packed, &task);
  program_add_job(arena, program, task);
}

// An average may count the live bytes of its mask, and all gathered bytes are live.
static const char *gather_refusal(Arena *arena, const Work *work, const Stream *stream, const Walk *wanted) {
  if (work->operation != OPERATION_AVERAGE_POOL || !stream->mask || !(wanted->x.bytes || wanted->y.bytes)) return NULL;
  return arena_format(arena, "stream \"%s\" cannot walk the padded windows of an average", stream->name);
}

// The walk that spaces out the lanes of a new array, which holds the wanted beats with no gaps.
static Walk spacing_walk(Arena *arena, Program *program, const Work *work, const Stream *stream, const Walk *wanted) {
  Walk walk = walk_begin(new_buffer(arena, program, work, walk_bytes(wanted)), 1, lane_pitch(stream));
  walk.edge_loop = WALK_LOOPS, walk.edge_bytes = stream->lane_bytes;
  walk_loop(&walk, walk_bytes(wanted) / stream->lane_bytes, stream->lane_bytes, ALONG_NEITHER);
  return walk;
}

const char *stand_in(Arena *arena, Program *program, const Work *work, const Stream *stream, const Walk *wanted,
                     Job *job, Walk *fitted) {
  const char *refusal = gather_refusal(arena, work, stream, wanted);
  if (refusal) return refusal;
  Stream spaced = *stream;
  spaced.lane_bytes = (int)lane_pitch(stream);
  const int64_t bytes = walk_bytes(wanted) / stream->lane_bytes * spaced.lane_bytes;
  const Value packed = new_buffer(arena, program, work, bytes);
  program->buffers[packed.buffer].align = max_of(program->buffers[packed.buffer].align, stream->align);
  *fitted = walk_of_array(&spaced, packed, bytes, 1);
  fitted->lane_bytes = stream->lane_bytes;
  if (!walk_fit(work->machine->plan, stream, fitted))
    return arena_format(arena, "stream \"%s\" cannot take a patch's beats from one array", stream->name);
  if (stream->direction == STREAM_OUT) return NULL;
  Walk last = *wanted;
  if (spaced.lane_bytes > stream->lane_bytes) {
    last = spacing_walk(arena, program, work, stream, wanted);
    gather_before(arena, program, wanted, last.base, job);
  }
  gather_before(arena, program, &last, packed, job);
  return NULL;
}

const char *taps_in_steps(Arena *arena, Program *program, const Work *work, Walk *walk, Job *job) {
  const Tile tile = work->kernel->tile;
  const int64_t taps = window_taps(work->layer->window), tap_bytes = (int64_t)tile.m * tile.n;
  if (tile.k == 1 || (tile.m == 1 && taps % tile.k == 0)) return NULL;
  const char *refusal = gather_refusal(arena, work, work->kernel->operands[ROLE_A], walk);
  if (refusal) return refusal;
  Walk steps = walk_begin(new_buffer(arena, program, work, walk_bytes(walk)), 1, tile.n);
  gather_before(arena, program, walk, steps.base, job);
  walk_loop(&steps, tile.k, tap_bytes, ALONG_Y);
  walk_loop(&steps, tile.m, tile.n, ALONG_NEITHER);
  walk_loop(&steps, ceil_div(taps, tile.k), tile.k * tap_bytes, ALONG_Y);
  walk_loop(&steps, walk_beats(walk) / taps, taps * tap_bytes, ALONG_NEITHER);
  steps.y.bytes = taps % tile.k ? taps * tap_bytes : 0;
  steps.pad = walk->pad;
  *walk = steps;
  return NULL;
}

// A task that writes what the job did, from the beats that the job now writes.
static Job scatter_task(Arena *arena, const Program *program, const Walk *wanted, Value beats, Job *job) {
  const int64_t bytes = program->buffers[beats.buffer].bytes;
  Job task = {.kind = JOB_TASK, .layer = job->layer, .core = job->core, .function = "weft_core_scatter"};
  job_use(arena, &task, use_of_bytes(USE_READ, beats, bytes));
  for (Use *use = job->uses; use < job->uses + job->use_count; use++) {
    if (use->kind == USE_READ) continue;
    job_use(arena, &task, *use);
    *use = use_of_bytes(USE_WRITE, beats, bytes);
  }
  set_walk(arena, wanted, beats, &task);
  return task;
}

void scatter_after(Arena *arena, Program *program, const Work *work, const Stream *stream, const Walk *wanted,
                   Value beats, Job *job) {
  const bool is_spaced = lane_pitch(stream) > stream->lane_bytes;
  const Walk first = is_spaced ? spacing_walk(arena, program, work, stream, wanted) : *wanted;
  const Job last = scatter_task(arena, program, wanted, is_spaced ? first.base : beats, job);
  const Job closing_up = is_spaced ? scatter_task(arena, program, &first, beats, job) : (Job){0};
  program_add_job(arena, program, *job);
  if (is_spaced) program_add_job(arena, program, closing_up);
  *job = last;
}

int64_t pack_b_cycles(const Patch *patch, int64_t passes) {
  const View *b = &patch->inputs[1];
  return TASK_CYCLES + view_size(b, AXIS_X) * COLUMN_CYCLES + box_elements(&b->box) * (PACKED_BYTE_CYCLES + passes - 1);
}

Value pack_b_before(Arena *arena, Program *program, const Work *work, const Patch *patch, const PackedB *packed,
                    Job *job) {
  const View *b = &patch->inputs[1];
  const Kernel *kernel = work->kernel;
  const Value weights = new_buffer(arena, program, work, packed->bytes);
  Job task = task_before(arena, program, "weft_core_pack_b", b->base.buffer, weights, job);
  job_set(arena, &task, "b", b->base);
  job_set(arena, &task, "packed", weights);
  job_set(arena, &task, "bias", value_plus(weights, packed->biases));
  SET_MEMBERS(arena, &task, {"columns", view_size(b, AXIS_X)}, {"depth", view_size(b, AXIS_C)},
              {"b_stride", b->strides[AXIS_X]}, {"n", kernel->tile.n}, {"k", kernel->tile.k},
              {"steps_per_beat", kernel->steps_per_beat}, {"passes", packed->passes},
              {"constant", -work->layer->b_zero_point / max_of(packed->passes - 1, 1)},
              {"a_zero_point", packed->a_zero_point});
  task.cycles = pack_b_cycles(patch, packed->passes);
  program_add_job(arena, program, task);
  return weights;
}
