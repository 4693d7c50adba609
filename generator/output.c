// The folder keeps a record of each set that Weft wrote. The files that differ are staged in full, and only then
// swapped for the old ones by renames, which are undone if one fails. The others keep their times, so a user's make has
// nothing to redo for them.
#include "generator/output.h"

#include "support/path.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define RECORD ".weft-files"
#define RECORD_HEADING "# Weft wrote these files, and replaces them when it generates into this folder again."
#define STAGING ".weft-staging"

typedef struct {
  const char *from, *to;
} Move;

typedef struct {
  Arena *arena;
  Diag *diag;
  const char *folder;
  const char *record; // its name in the folder
  const char *staging;
  Bytes old_record;
  Strings recorded;
  Strings kept, changed; // the new set's files that stand there already, and its others
  Move *moves;           // made so far
  size_t move_count;
} Swap;

void output_add(Arena *arena, Output *output, const char *path, Bytes content) {
  *ARENA_PUSH(arena, output->files, output->count) = (OutputFile){path, content};
}

void output_add_text(Arena *arena, Output *output, const char *path, const char *text) {
  output_add(arena, output, path, (Bytes){text, strlen(text)});
}

const OutputFile *output_find(const Output *output, const char *path) {
  for (size_t i = 0; i < output->count; i++)
    if (string_equal(output->files[i].path, path)) return &output->files[i];
  return NULL;
}

static const char *in_folder(const Swap *swap, const char *path) { return path_join(swap->arena, swap->folder, path); }

static const char *in_staging(const Swap *swap, const char *side, const char *path) {
  return arena_format(swap->arena, "%s/%s/%s", swap->staging, side, path);
}

// The kind of what stands at a path, a link being a link even when it leads nowhere; 0 for nothing.
static mode_t kind_at(const char *path) {
  struct stat status;
  return lstat(path, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

static bool stays_inside(Arena *arena, const char *path) {
  Strings steps = string_split(arena, path, '/');
  return !strings_contain(steps, "") && !strings_contain(steps, ".") && !strings_contain(steps, "..");
}

static bool read_record(Swap *swap) {
  const char *path = in_folder(swap, swap->record);
  if (!kind_at(path)) return true;
  swap->old_record = file_read(swap->arena, path, swap->diag);
  if (!swap->old_record.data) return false;
  Strings lines = string_split(swap->arena, swap->old_record.data, '\n');
  bool sound = string_starts_with(lines.items[0], RECORD_HEADING);
  for (size_t i = 1; sound && i < lines.count; i++) {
    const char *line = arena_copy(swap->arena, lines.items[i], strcspn(lines.items[i], "\r"));
    if (!*line) continue;
    sound = stays_inside(swap->arena, line);
    strings_add(swap->arena, &swap->recorded, line);
  }
  return sound || diag_error(swap->diag, STATUS_BAD_INPUT,
                             "%s: this is not a record that Weft wrote; generate into an empty folder", path);
}

static Bytes record_of(Arena *arena, const Output *output) {
  Strings paths = {0};
  for (size_t i = 0; i < output->count; i++) strings_add(arena, &paths, output->files[i].path);
  strings_sort(&paths);
  const char *text = arena_format(arena, RECORD_HEADING "\n%s\n", strings_join(arena, paths, "\n"));
  return (Bytes){text, strlen(text)};
}

// What stands where a new file or one of its folders must go, and is not Weft's to remove.
static const char *obstacle_to(const Swap *swap, const char *path) {
  mode_t kind = kind_at(in_folder(swap, path));
  if (kind) return kind != S_IFDIR && strings_contain(swap->recorded, path) ? NULL : path;
  while (!string_equal(path = path_parent(swap->arena, path), "."))
    if (kind_at(in_folder(swap, path)) && !path_is_folder(in_folder(swap, path))) return path;
  return NULL;
}

static bool check_inputs(const Swap *swap, Strings inputs) {
  const char *inside = arena_format(swap->arena, "%s/", path_absolute(swap->arena, swap->folder));
  for (size_t i = 0; i < inputs.count; i++) {
    const char *path = path_absolute(swap->arena, inputs.items[i]);
    if (string_starts_with(path, inside) && strings_contain(swap->recorded, path + strlen(inside)))
      return diag_error(swap->diag, STATUS_BAD_INPUT,
                        "%s: this command reads the file and would replace it; copy it, or choose another folder",
                        inputs.items[i]);
  }
  return true;
}

static bool check_room(const Swap *swap, const Output *output) {
  if (!check_inputs(swap, output->inputs)) return false;
  Strings obstacles = {0};
  for (size_t i = 0; i < output->count; i++) {
    const char *obstacle = obstacle_to(swap, output->files[i].path);
    if (obstacle && !strings_contain(obstacles, obstacle)) strings_add(swap->arena, &obstacles, obstacle);
  }
  if (!obstacles.count) return true;
  const char *others = obstacles.count > 1 ? arena_format(swap->arena, " (nor %zu more)", obstacles.count - 1) : "";
  return diag_error(swap->diag, STATUS_BAD_INPUT,
                    "%s: this command did not write this%s, and will not overwrite it; move it, or choose another "
                    "folder",
                    in_folder(swap, obstacles.items[0]), others);
}

static bool is_in_place(const Swap *swap, const OutputFile *file) {
  const char *path = in_folder(swap, file->path);
  if (kind_at(path) != S_IFREG) return false;
  Arena *scratch = arena_create();
  Bytes found = file_read_limited(scratch, path, file->content.size, &(Diag){.arena = scratch});
  bool is_same = found.data && found.size == file->content.size && !memcmp(found.data, file->content.data, found.size);
  arena_destroy(scratch);
  return is_same;
}

static bool stage_file(Swap *swap, const OutputFile *file) {
  bool is_kept = is_in_place(swap, file);
  strings_add(swap->arena, is_kept ? &swap->kept : &swap->changed, file->path);
  return is_kept || file_create(in_staging(swap, "new", file->path), file->content, swap->diag);
}

// The record comes first, and so is the first to be moved in.
static bool stage(Swap *swap, const Output *output) {
  bool ok = stage_file(swap, &(OutputFile){swap->record, record_of(swap->arena, output)});
  for (size_t i = 0; ok && i < output->count; i++) ok = stage_file(swap, &output->files[i]);
  return ok;
}

static bool move(Swap *swap, const char *from, const char *to) {
  if (!folder_make(path_parent(swap->arena, to), swap->diag)) return false;
  if (rename(from, to) != 0)
    return diag_error(swap->diag, STATUS_BAD_INPUT, "%s: cannot replace: %s",
                      string_starts_with(from, swap->staging) ? to : from, strerror(errno));
  *ARENA_PUSH(swap->arena, swap->moves, swap->move_count) = (Move){from, to};
  return true;
}

static bool move_out(Swap *swap, const char *path) {
  if (strings_contain(swap->kept, path)) return true;
  mode_t kind = kind_at(in_folder(swap, path));
  return !kind || kind == S_IFDIR || move(swap, in_folder(swap, path), in_staging(swap, "old", path));
}

// A folder that is new moves in whole, with the files that are still to come.
static bool move_in(Swap *swap, const char *path) {
  if (!kind_at(in_staging(swap, "new", path))) return true;
  for (const char *parent;
       !string_equal(parent = path_parent(swap->arena, path), ".") && !kind_at(in_folder(swap, parent));)
    path = parent;
  return move(swap, in_staging(swap, "new", path), in_folder(swap, path));
}

// The new record is renamed over the old one, so the folder never lacks one. A copy serves to undo that.
static bool copy_record_out(Swap *swap) {
  if (!swap->old_record.data || strings_contain(swap->kept, swap->record)) return true;
  const Move copy = {in_folder(swap, swap->record), in_staging(swap, "old", swap->record)};
  if (!file_create(copy.to, swap->old_record, swap->diag)) return false;
  *ARENA_PUSH(swap->arena, swap->moves, swap->move_count) = copy;
  return true;
}

// In this order, even a process that is killed leaves no mix of two sets, and no file that the record lacks.
static bool exchange(Swap *swap) {
  if (!copy_record_out(swap)) return false;
  for (size_t i = 0; i < swap->recorded.count; i++)
    if (!move_out(swap, swap->recorded.items[i])) return false;
  for (size_t i = 0; i < swap->changed.count; i++)
    if (!move_in(swap, swap->changed.items[i])) return false;
  return true;
}

static void remove_empty_parents(const Swap *swap, const char *path) {
  while (!string_equal(path = path_parent(swap->arena, path), ".") && rmdir(in_folder(swap, path)) == 0) continue;
}

static bool commit(Swap *swap) {
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  bool done = exchange(swap);
  if (done) {
    for (size_t i = 0; i < swap->recorded.count; i++)
      if (!strings_contain(swap->kept, swap->recorded.items[i])) remove_empty_parents(swap, swap->recorded.items[i]);
  } else {
    for (size_t i = swap->move_count; i-- > 0;) file_rename(swap->moves[i].to, swap->moves[i].from, swap->diag);
  }
  tree_remove(swap->staging);
  sigprocmask(SIG_SETMASK, &before, NULL);
  return done;
}

static bool replace_set(Swap *swap, const Output *output) {
  if (!read_record(swap) || !check_room(swap, output)) return false;
  tree_remove(swap->staging);
  if (access(swap->folder, W_OK) != 0)
    return diag_error(swap->diag, STATUS_BAD_INPUT, "%s: cannot write in the folder: %s", swap->folder,
                      strerror(errno));
  if (stage(swap, output)) return commit(swap);
  tree_remove(swap->staging);
  return false;
}

static Swap swap_for(Arena *arena, const Output *output, const char *folder, Diag *diag) {
  return (Swap){.arena = arena,
                .diag = diag,
                .folder = folder,
                .record = output->set ? arena_format(arena, RECORD "-%s", output->set) : RECORD,
                .staging = path_join(arena, folder, STAGING)};
}

bool output_has_room(Arena *arena, const Output *output, const char *folder, Diag *diag) {
  Swap swap = swap_for(arena, output, folder, diag);
  return read_record(&swap) && check_room(&swap, output);
}

bool output_write(Arena *arena, const Output *output, const char *folder, Diag *diag) {
  bool is_new = !kind_at(folder);
  for (size_t i = 0; i < output->count; i++)
    if (strpbrk(output->files[i].path, "\r\n"))
      return diag_error(diag, STATUS_BAD_INPUT, "%s: a file's name may not hold a line break", output->files[i].path);
  if (!folder_make(folder, diag)) return false;
  int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (lock < 0) return diag_error(diag, STATUS_BAD_INPUT, "%s: cannot open: %s", folder, strerror(errno));
  // Two commands that share a folder take turns. A file system with no locks still serves one.
  flock(lock, LOCK_EX);
  Swap swap = swap_for(arena, output, folder, diag);
  bool done = replace_set(&swap, output);
  if (!done && is_new) rmdir(folder);
  close(lock);
  return done;
}
