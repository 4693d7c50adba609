// The text may have been edited, so everything that a later stage would index with or print as C is checked here. What
// a job makes its engine do is not: the hardware reports a job that leaves the scratchpad.
#include "compiler/backend/machine.h"
#include "compiler/ir/fields.h"
#include "compiler/ir/network_ir.h"
#include "compiler/ir/program_ir.h"
#include "configure/names.h"
#include "support/bits.h"
#include "support/suggest.h"

#include <inttypes.h>
#include <string.h>

#define MAX_ESTIMATE (INT64_C(1) << 42)
enum { MAX_ALIGN = 1 << 20 };

typedef struct {
  Ir *ir;       // whose arena lasts for one operation
  Arena *arena; // of the program
  const Machine *machine;
  bool allocated;
  Program *program;
  AddressMap ids; // of the buffer or job that each value stands for
  // Of the job at hand.
  BufferId *buffers;
  size_t buffer_count;
} Reader;

static const char *kept(const Reader *reader, const char *text) {
  return text ? arena_copy(reader->arena, text, strlen(text)) : NULL;
}

static void read_address(const Reader *reader, Fields *fields, Buffer *buffer) {
  const bool is_port = buffer->space == SPACE_INPUT || buffer->space == SPACE_OUTPUT;
  const Room room = buffer->space == SPACE_SCRATCHPAD ? machine_room(reader->machine) : (Room){0, MAX_TENSOR_BYTES};
  buffer->address = NO_ADDRESS;
  if (has_field(fields, "address") || (reader->allocated && !is_port))
    buffer->address =
        field_integer(fields, "address", room.start, is_port ? 0 : room.start + room.bytes - buffer->bytes);
}

static void read_buffer(Reader *reader, Fields *fields) {
  const Network *network = reader->program->network;
  Buffer buffer = {.name = kept(reader, field_string_or(fields, "name", "")),
                   .space = field_choice(fields, "space", space_names, COUNT_OF(space_names)),
                   .bytes = field_integer(fields, "bytes", 0, MAX_TENSOR_BYTES),
                   .align = field_integer_or(fields, "align", 1, MAX_ALIGN, 1)};
  if (!is_power_of_two(buffer.align)) fields_error(fields, "align must be a power of two");
  read_address(reader, fields, &buffer);
  if (buffer.space == SPACE_INPUT || buffer.space == SPACE_OUTPUT) {
    const TensorIds ports = buffer.space == SPACE_INPUT ? network->inputs : network->outputs;
    buffer.port = (int)field_integer(fields, "port", 0, (int64_t)ports.count - 1);
  }
  if (buffer.space == SPACE_CONSTANTS && buffer.bytes) {
    Ir lasting = *reader->ir;
    lasting.arena = reader->arena;
    Tensor tensor;
    buffer.data = dense_elements(&lasting, field(fields, "data"), &tensor);
    if (!buffer.data || tensor_bytes(&tensor) != buffer.bytes)
      fields_error(fields, "data must be dense<...> : tensor<%" PRId64 "xi8>", buffer.bytes);
  }
  program_add_buffer(reader->arena, reader->program, buffer);
}

// The numbers of an `array<i64: operand, ...>`, with the operand turned into its buffer. Returns their count, or 0.
static size_t read_numbers(const Reader *reader, MlirAttribute array, int64_t *numbers, size_t most) {
  const size_t count = mlirAttributeIsADenseI64Array(array) ? (size_t)mlirDenseArrayGetNumElements(array) : 0;
  if (count < 2 || count > most) return 0;
  for (size_t i = 0; i < count; i++) {
    numbers[i] = mlirDenseI64ArrayGetElement(array, (intptr_t)i);
    if (numbers[i] < -MAX_TENSOR_BYTES || numbers[i] > MAX_TENSOR_BYTES) return 0;
  }
  if (numbers[0] < 0 || numbers[0] >= (int64_t)reader->buffer_count) return 0;
  numbers[0] = reader->buffers[numbers[0]];
  return count;
}

static Value read_value(const Reader *reader, const Fields *fields, const char *name, MlirAttribute attribute) {
  int64_t numbers[2];
  if (read_numbers(reader, attribute, numbers, COUNT_OF(numbers))) return (Value){(BufferId)numbers[0], numbers[1]};
  if (mlirAttributeIsAInteger(attribute) &&
      mlirTypeEqual(mlirAttributeGetType(attribute), mlirIntegerTypeGet(reader->ir->context, 64))) {
    const int64_t number = mlirIntegerAttrGetValueInt(attribute);
    if (number >= INT32_MIN && number <= UINT32_MAX) return number_value(number);
  }
  fields_error(fields, "%s must be a number that fits 32 bits, or array<i64: operand, offset> for one of its buffers",
               name);
  return number_value(0);
}

static bool stays_inside(const Program *program, const Use *use) {
  return use->start.number >= 0 && use->bytes >= 0 && use->rows > 0 && use->planes > 0 && use->row_stride >= 0 &&
         use->plane_stride >= 0 && use->start.number + use_span(use) <= program->buffers[use->start.buffer].bytes;
}

static Use read_use(const Reader *reader, const Fields *job, MlirAttribute attribute) {
  Fields fields = dictionary_fields(job, "uses", attribute);
  for (UseKind kind = USE_READ; kind <= USE_UPDATE && fields.count == 1; kind++) {
    if (!has_field(&fields, use_names[kind])) continue;
    int64_t n[] = {0, 0, 0, 1, 0, 1, 0};
    if (read_numbers(reader, field(&fields, use_names[kind]), n, COUNT_OF(n)) % 2 == 0) break;
    const Use use = {kind, {(BufferId)n[0], n[1]}, n[2], n[3], n[4], n[5], n[6]};
    if (!stays_inside(reader->program, &use))
      fields_error(&fields, "%s leaves the buffer \"%s\"", ir_attribute_text(reader->ir, attribute),
                   reader->program->buffers[use.start.buffer].name);
    return use;
  }
  fields_error(&fields, "each is {read, write or update = array<i64: operand, offset, bytes>}, where rows and their "
                        "stride, then planes and theirs, may follow");
  return (Use){0};
}

static bool is_identifier(const char *text) { return *text && !text[identifier_length(text)]; }

// Such as "window.height" or "strides[2]".
static bool is_member(const char *text) {
  for (size_t length; (length = identifier_length(text)); text++) {
    for (text += length; *text == '['; text += length + 2) {
      length = strspn(text + 1, "0123456789");
      if (!length || text[length + 1] != ']') return false;
    }
    if (*text != '.') return !*text;
  }
  return false;
}

// Returns a copy of the name that lasts.
static const char *check_setting(const Reader *reader, const Fields *fields, const Engine *engine, const char *name) {
  if (!engine) {
    if (!is_member(name)) fields_error(fields, "\"%s\" is not the name of a member of a struct", name);
    return kept(reader, name);
  }
  const EngineRegister *found = engine_register(engine, name);
  if (found && !found->read_only) return found->name;
  Strings names = {0};
  for (size_t i = 0; i < engine->register_count; i++)
    if (!engine->registers[i].read_only) strings_add(reader->ir->arena, &names, engine->registers[i].name);
  fields_error(fields, "%s has no register \"%s\" to write; %s", engine->name, name,
               suggest(reader->ir->arena, name, names));
  return "";
}

static void read_settings(const Reader *reader, Fields *job_fields, const Engine *engine, Job *job) {
  const Fields fields = nested_fields(job_fields, "set");
  for (size_t i = 0; i < fields.count; i++) {
    const char *name = ir_copy_string(reader->ir, mlirIdentifierStr(fields.items[i].name));
    job_set(reader->arena, job, check_setting(reader, &fields, engine, name),
            read_value(reader, &fields, name, fields.items[i].attribute));
  }
}

static void read_arguments(const Reader *reader, Fields *fields, const Layer *layer, Job *job) {
  const AttributeList list = field_list(fields, "arguments");
  const size_t operands = layer->inputs.count + layer->outputs.count;
  if (list.count != operands + 2) {
    fields_error(fields, "arguments needs the layer's %zu inputs and outputs, then scratch and rows", operands);
    return;
  }
  for (size_t i = 0; i < list.count; i++) {
    const char *name = i < operands ? "operand" : i == operands ? "scratch" : "rows";
    job_set(reader->arena, job, name, read_value(reader, fields, name, list.items[i]));
  }
}

static const Engine *read_engine(const Reader *reader, Fields *fields, Job *job) {
  const Plan *plan = reader->machine->plan;
  const char **names = ARENA_ARRAY(reader->ir->arena, const char *, plan->engine_count);
  for (size_t i = 0; i < plan->engine_count; i++) names[i] = plan->engines[i].name;
  const Engine *engine = &plan->engines[field_choice(fields, "engine", names, plan->engine_count)];
  if (!engine_is_owned_by(engine, job->core)) fields_error(fields, "core %d does not own %s", job->core, engine->name);
  job->engine = engine->name;
  return engine;
}

static void read_work(const Reader *reader, Fields *fields, Job *job) {
  const Layer *layer = &reader->program->network->layers[job->layer];
  job->function = kept(reader, field_string_or(fields, "function", NULL));
  if (job->kind == JOB_LAUNCH) {
    read_settings(reader, fields, read_engine(reader, fields, job), job);
  } else if (job->kind == JOB_TASK) {
    if (!job->function || !is_identifier(job->function)) fields_error(fields, "function must name a C function");
    read_settings(reader, fields, NULL, job);
  } else if (layer->kind != LAYER_CALL) {
    fields_error(fields, "layer %zu is not a weft.call", job->layer);
  } else {
    if (layer->call.kind == CALL_KERNEL && !read_engine(reader, fields, job)->accelerator)
      fields_error(fields, "a custom kernel's engine must be an accelerator");
    read_arguments(reader, fields, layer, job);
  }
}

// The verifier has seen to it that operands are defined earlier, and that buffers stand before tokens.
static void read_operands(Reader *reader, MlirOperation op, Fields *fields, Job *job) {
  const intptr_t count = mlirOperationGetNumOperands(op);
  reader->buffer_count = (size_t)mlirDenseI32ArrayGetElement(field(fields, OPERAND_COUNTS), 0);
  reader->buffers = ARENA_ARRAY(reader->ir->arena, BufferId, (size_t)count);
  for (intptr_t i = 0; i < count; i++) {
    const int id = address_map_get(&reader->ids, mlirOperationGetOperand(op, i).ptr);
    if (id < 0) fields_error(fields, "operand %d comes from no earlier buffer or job", (int)i);
    if ((size_t)i < reader->buffer_count)
      reader->buffers[i] = id;
    else
      *ARENA_PUSH(reader->arena, job->waits, job->wait_count) = id;
  }
}

static void read_job(Reader *reader, MlirOperation op, Fields *fields, JobKind kind) {
  Job job = {.kind = kind,
             .layer = (size_t)field_integer(fields, "layer", 0, (int64_t)reader->program->network->layer_count - 1),
             .core = (int)field_integer(fields, "core", 0, reader->machine->plan->cluster->cores.count - 1),
             .macs = field_integer_or(fields, "macs", 0, MAX_ESTIMATE, 0),
             .cycles = field_integer(fields, "cycles", 0, MAX_ESTIMATE),
             .start = field_integer_or(fields, "start", 0, MAX_ESTIMATE, 0)};
  read_operands(reader, op, fields, &job);
  if (ir_failed(reader->ir)) return;
  const AttributeList uses = field_list(fields, "uses");
  for (size_t i = 0; i < uses.count; i++) job_use(reader->arena, &job, read_use(reader, fields, uses.items[i]));
  read_work(reader, fields, &job);
  program_add_job(reader->arena, reader->program, job);
}

static void read_op(Reader *reader, MlirOperation op) {
  Fields fields = op_fields(reader->ir, op);
  JobKind kind = JOB_LAUNCH;
  while (kind < JOB_CALL && !op_is(op, job_op_names[kind])) kind++;
  const bool is_job = op_is(op, job_op_names[kind]);
  if (!is_job && !op_is(op, "weft.reserve")) {
    fields_error(&fields, "a program holds only weft.reserve, weft.launch, weft.task and weft.invoke");
    return;
  }
  const size_t id = is_job ? reader->program->job_count : reader->program->buffer_count;
  is_job ? read_job(reader, op, &fields, kind) : read_buffer(reader, &fields);
  address_map_set(reader->arena, &reader->ids, mlirOperationGetResult(op, 0).ptr, (int)id);
  fields_done(&fields);
}

Program *program_from_ir(Ir *ir, MlirModule module, const Machine *machine, bool allocated) {
  const MlirOperation function = program_function(module);
  if (mlirOperationIsNull(function) || mlirBlockIsNull(op_body(function))) {
    ir_error(ir, mlirOperationGetLocation(mlirModuleGetOperation(module)), "there is no func.func @program");
    return NULL;
  }
  Ir brief = *ir;
  Reader reader = {&brief, ir->arena, machine, allocated, .program = ARENA_NEW(ir->arena, Program)};
  reader.program->network = network_from_ir(ir, module);
  Fields fields = op_fields(ir, function);
  reader.program->estimated_cycles = field_integer_or(&fields, "weft.estimated_cycles", 0, MAX_ESTIMATE, 0);
  FOR_EACH_OP(op, op_body(function)) {
    if (ir_failed(ir) || op_is(op, "func.return")) break;
    brief.arena = arena_create();
    read_op(&reader, op);
    arena_destroy(brief.arena);
  }
  return ir_failed(ir) ? NULL : reader.program;
}
