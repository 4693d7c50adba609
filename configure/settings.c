// The path is walked through the JSON and the format's tables side by side. The tables say what to make where the file
// gives nothing, and whether the value is text.
#include "configure/settings.h"

#include "configure/json_file.h"
#include "support/suggest.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  Node node;
  Field field;    // what the node holds
  json_t *parent; // where it hangs, under `key` or at `index`
  const char *key;
  size_t index;
} Cursor;

static bool refuse(Reader *reader, const char *setting, const char *message) {
  reader->mistakes++;
  return diag_error(reader->diag, STATUS_BAD_INPUT, "--set %s: %s", setting, message);
}

Strings setting_steps(Arena *arena, const char *setting) {
  Text path = text_begin(arena);
  for (const char *c = setting; *c != '='; c++)
    if (*c != ']') text_add_bytes(&path, *c == '[' ? "." : c, 1);
  return string_split(arena, path.data, '.');
}

// Takes over `value`.
static void replace(Cursor *cursor, json_t *value) {
  if (cursor->key)
    json_object_set_new_nocheck(cursor->parent, cursor->key, value);
  else
    json_array_set_new(cursor->parent, cursor->index, value);
  cursor->node.value = value;
}

static bool enter_list(Cursor *cursor, const char *step, const char *setting) {
  Node list = cursor->node;
  Arena *arena = list.reader->arena;
  Strings names = {0};
  for (size_t i = 0; i < json_array_size(list.value); i++) {
    const char *name = json_string_value(json_object_get(json_array_get(list.value, i), "name"));
    if (name) strings_add(arena, &names, name);
    if (!(name && string_equal(name, step)) && !string_equal(arena_format(arena, "%zu", i), step)) continue;
    *cursor = (Cursor){node_item(list, i), {.type = FIELD_OBJECT, .format = cursor->field.format}, list.value, NULL, i};
    return true;
  }
  return refuse(
      list.reader, setting,
      arena_format(arena, "none of the %s is named \"%s\"; %s", list.path, step, suggest(arena, step, names)));
}

static bool enter_object(Cursor *cursor, const char *step, const char *setting) {
  Reader *reader = cursor->node.reader;
  if (!cursor->node.value) replace(cursor, json_object());
  if (!json_is_object(cursor->node.value)) return false; // the reader says what is wrong with the file
  const Format *format = cursor->field.format;
  Field field = {.type = format ? FIELD_OBJECT : FIELD_INTEGER, .format = format};
  if (cursor->field.type == FIELD_OBJECT) {
    const Field *known = format_field(format, step);
    if (!known)
      return refuse(
          reader, setting,
          arena_format(reader->arena, "unknown key \"%s\"; %s", step, format_suggest(reader->arena, format, step)));
    field = *known;
  }
  *cursor = (Cursor){node_child(cursor->node, step), field, cursor->node.value, step, 0};
  return true;
}

static bool enter(Cursor *cursor, const char *step, const char *setting) {
  Reader *reader = cursor->node.reader;
  FieldType type = cursor->field.type;
  if (type == FIELD_LIST) return enter_list(cursor, step, setting);
  if (type == FIELD_OBJECT || type == FIELD_MAP || type == FIELD_VALUES) return enter_object(cursor, step, setting);
  return refuse(reader, setting,
                arena_format(reader->arena, "\"%s\" has no keys of its own; end the path there", cursor->key));
}

static bool is_text(FieldType type) { return type == FIELD_TEXT || type == FIELD_NAME || type == FIELD_PREFIX; }

// What opens as a list or an object was meant as JSON.
static bool check_syntax(Reader *reader, const char *setting, const char *text) {
  Diag quiet = {.arena = reader->arena};
  if ((*text != '[' && *text != '{') || json_file_parse(reader->arena, "value", text, strlen(text), &quiet))
    return true;
  return refuse(reader, setting, quiet.errors.items[0]);
}

// A shell takes the quotes off a string, so text needs none. What is not JSON is left for the reader to refuse.
static json_t *parse_value(const char *text, FieldType type) {
  json_t *value =
      is_text(type) && *text != '"' ? NULL : json_loads(text, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, NULL);
  return value ? json_with_whole_numbers(value) : json_from_text(text);
}

static void apply(Node top, const Format *format, const char *setting) {
  Reader *reader = top.reader;
  const char *equals = strchr(setting, '=');
  if (!equals || equals == setting) {
    refuse(reader, setting, "give a path and a value, as in scratchpad.banks=16");
    return;
  }
  Strings steps = setting_steps(reader->arena, setting);
  Cursor cursor = {.node = top, .field = {.type = FIELD_OBJECT, .format = format}};
  for (size_t i = 0; i < steps.count; i++)
    if (!enter(&cursor, steps.items[i], setting)) return;
  if (!is_text(cursor.field.type) && !check_syntax(reader, setting, equals + 1)) return;
  replace(&cursor, parse_value(equals + 1, cursor.field.type));
  *ARENA_PUSH(reader->arena, reader->settings, reader->setting_count) = (Setting){cursor.node.path, setting};
}

void settings_apply(Node top, const Format *format, Strings settings) {
  for (size_t i = 0; i < settings.count; i++) apply(top, format, settings.items[i]);
}
