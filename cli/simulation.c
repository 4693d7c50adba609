// A result is shown twice: as a table for people, and as keys for --json.
#include "cli/simulation.h"

#include "profiler/run_page.h"
#include "profiler/tables.h"
#include "support/bits.h"
#include "support/path.h"

#include <inttypes.h>
#include <string.h>

// Shorter, and the slowest main memory would pass for a deadlock.
enum { LEAST_DEADLOCK_CYCLES = 2048 };

bool check_wave(const Invocation *call) {
  const char *path = option_text(call, "wave");
  if (!path || string_ends_with(path, ".vcd")) return true;
  if (*path && !string_ends_with(path, ".fst") && !path_is_file(path)) return true;
  return diag_error(call->diag, STATUS_BAD_INPUT,
                    "--wave: \"%s\": waves are written as VCD; use a name that ends in .vcd", path);
}

typedef struct {
  const char *option;
  const char *ending;
  const char *(*make)(Arena *arena, const Profile *profile); // NULL for the page, which may fail
} ProfileFile;

static const ProfileFile profile_files[] = {
    {"jobs", ".txt", job_table},
    {"trace", ".json", run_trace},
    {"report", ".html", NULL},
};

bool check_output_path(const Invocation *call, const char *option, const char *path, const char *ending) {
  if (!*path || path_is_folder(path) || (path_is_file(path) && !string_ends_with(path, ending)))
    return diag_error(call->diag, STATUS_BAD_INPUT, "--%s: \"%s\" cannot be replaced; name a %s file", option, path,
                      ending);
  return folder_make(path_parent(call->arena, path), call->diag);
}

static void check_profile_file(const Invocation *call, const ProfileFile *file) {
  const char *path = option_text(call, file->option);
  if (path) check_output_path(call, file->option, path, file->ending);
}

// A cluster file and a manifest end in .json too.
static void check_trace(const Invocation *call, const char *path) {
  if (!path || !string_ends_with(path, ".json") || !path_is_file(path)) return;
  const Bytes old = file_read(call->arena, path, call->diag);
  if (old.size && !string_starts_with(old.data, TRACE_OPENING))
    diag_error(call->diag, STATUS_BAD_INPUT, "--trace: \"%s\" is no trace, and cannot be replaced; name another file",
               path);
}

static bool is_file_option(const Option *option) {
  static const char *const names[] = {"input", "output", "wave", "report", "trace", "jobs"};
  return strings_contain((Strings){(const char **)names, COUNT_OF(names)}, option->name);
}

// Only inputs may share a file, whatever the paths that lead to it.
static bool check_files_differ(const Invocation *call) {
  const char **files = ARENA_ARRAY(call->arena, const char *, call->given_count);
  for (size_t i = 0; i < call->given_count; i++) {
    const GivenOption *given = &call->given[i];
    if (!is_file_option(given->option) || (path_exists(given->value) && !path_is_file(given->value))) continue;
    files[i] = path_absolute(call->arena, given->value);
    for (size_t j = 0; j < i; j++) {
      const char *other = call->given[j].option->name;
      const bool are_inputs = string_equal(other, "input") && string_equal(given->option->name, "input");
      if (files[j] && string_equal(files[j], files[i]) && !are_inputs)
        return diag_error(call->diag, STATUS_BAD_INPUT, "--%s: \"%s\" is given twice, also to --%s; name another file",
                          given->option->name, given->value, other);
    }
  }
  return true;
}

bool simulation_options(const Invocation *call, RunOptions *options) {
  int64_t seed = 0;
  *options = (RunOptions){.back_pressure = option_text(call, "back-pressure") != NULL,
                          .wave = option_text(call, "wave"),
                          .show_console = true,
                          .show_progress = true};
  option_number(call, "max-cycles", 1, INT64_MAX, &options->max_cycles);
  option_number(call, "deadlock-cycles", LEAST_DEADLOCK_CYCLES, INT64_MAX, &options->deadlock_cycles);
  option_number(call, "seed", 0, INT64_MAX, &seed);
  options->seed = (uint64_t)seed;
  for (size_t i = 0; i < COUNT_OF(profile_files); i++) check_profile_file(call, &profile_files[i]);
  check_trace(call, option_text(call, "trace"));
  return check_wave(call) && call->diag->status == STATUS_OK && check_files_differ(call);
}

static void print_engines(const RunResult *result, FILE *stream) {
  int width = (int)strlen("engine");
  uint64_t jobs = 0;
  for (size_t i = 0; i < result->engine_count; i++) {
    width = (int)max_of(width, (int64_t)strlen(result->engines[i].name));
    jobs += result->engines[i].jobs;
  }
  if (!jobs) return;
  fprintf(stream, "%-*s %8s %10s %10s  stalled on\n", width, "engine", "jobs", "busy", "waiting");
  for (const EngineCounters *engine = result->engines; engine < result->engines + result->engine_count; engine++) {
    fprintf(stream, "%-*s %8" PRIu64 " %10" PRIu64 " %10" PRIu64, width, engine->name, engine->jobs, engine->busy,
            engine->waiting);
    for (size_t i = 0; i < engine->stream_count; i++)
      if (engine->streams[i].stalls)
        fprintf(stream, "  %s %" PRIu64, engine->streams[i].name, engine->streams[i].stalls);
    fputc('\n', stream);
  }
}

static json_t *engines_as_json(const RunResult *result) {
  json_t *engines = json_object();
  for (const EngineCounters *engine = result->engines; engine < result->engines + result->engine_count; engine++) {
    json_t *stalls = json_object();
    for (size_t i = 0; i < engine->stream_count; i++)
      json_object_set_new(stalls, engine->streams[i].name, json_integer((json_int_t)engine->streams[i].stalls));
    json_object_set_new(engines, engine->name,
                        json_pack("{sI sI sI so}", "jobs", (json_int_t)engine->jobs, "busy", (json_int_t)engine->busy,
                                  "waiting", (json_int_t)engine->waiting, "stalls", stalls));
  }
  return engines;
}

static void show_profile(const Invocation *call, const Profile *profile, FILE *stream) {
  if (profile->total.jobs) fputs(layer_table(call->arena, profile), stream);
  json_object_set_new(call->report, "layers", layers_as_json(profile));
  for (const ProfileFile *file = profile_files; file < profile_files + COUNT_OF(profile_files); file++) {
    const char *path = option_text(call, file->option);
    if (!path) continue;
    const char *text = file->make ? file->make(call->arena, profile) : run_page(call->arena, profile, call->diag);
    if (text) file_write_text(path, text, call->diag);
    if (file->make && profile->is_cut_short)
      diag_warning(call->diag,
                   "%s has at most the first %d jobs, and as many changes of what a core does; mark a shorter region "
                   "to see later ones",
                   path, MAX_JOB_RECORDS);
  }
}

void simulation_show(const Invocation *call, const RunResult *result, FILE *stream) {
  fprintf(stream, "%" PRIu64 " cycles (%" PRIu64 " from reset), simulated at %.0f kHz\n", result->cycles,
          result->total_cycles, result->sim_hz / 1000);
  print_engines(result, stream);
  json_object_update_new(call->report,
                         json_pack("{ss sI sI sI so}", "end", run_end_name(result->end), "cycles",
                                   (json_int_t)result->cycles, "total_cycles", (json_int_t)result->total_cycles,
                                   "sim_hz", (json_int_t)result->sim_hz, "engines", engines_as_json(result)));
  if (result->profile) show_profile(call, result->profile, stream);
}

void show_program_run(const Invocation *call, const RunResult *result) {
  Bytes console = result->console;
  if (console.size && console.data[console.size - 1] != '\n') fputc('\n', stderr);
  json_object_set_new(call->report, "exit_code",
                      result->end == RUN_EXITED ? json_integer(result->exit_code) : json_null());
  json_object_set_new(call->report, "stdout", json_from_bytes(console.data, console.size));
  simulation_show(call, result, stderr);
}
