// An arena is a list of things to release. Each allocation is its own heap block, so sanitizers see overruns.
#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHORT_TEXT = 256 };

typedef struct Owned {
  struct Owned *older;
  void (*release)(void *);
  void *object;
  max_align_t memory[]; // of an allocation, which has no `release`
} Owned;

struct Arena {
  Owned *newest;
};

// Room for a header and then `count` items.
static void *allocate(size_t header, size_t count, size_t size) {
  bool fits = !size || count <= (SIZE_MAX - header) / size;
  void *memory = fits ? calloc(1, header + count * size) : NULL;
  if (!memory) {
    fputs("weft: out of memory\n", stderr);
    abort();
  }
  return memory;
}

Arena *arena_create(void) { return allocate(sizeof(Arena), 0, 0); }

void arena_destroy(Arena *arena) {
  while (arena->newest) {
    Owned *owned = arena->newest;
    arena->newest = owned->older;
    if (owned->release) owned->release(owned->object);
    free(owned);
  }
  free(arena);
}

static Owned *own(Arena *arena, size_t count, size_t size) {
  Owned *owned = allocate(sizeof(Owned), count, size);
  owned->older = arena->newest;
  return arena->newest = owned;
}

void arena_defer(Arena *arena, void (*release)(void *), void *object) {
  Owned *owned = own(arena, 0, 0);
  owned->release = release;
  owned->object = object;
}

static void destroy_child(void *child) { arena_destroy(child); }

void arena_adopt(Arena *arena, Arena *child) { arena_defer(arena, destroy_child, child); }

void *arena_alloc(Arena *arena, size_t count, size_t size) { return own(arena, count ? count : 1, size)->memory; }

// The capacity is never stored: it is the power of two at or above the count.
void *arena_make_room(Arena *arena, void *items, size_t count, size_t size) {
  if (count == 0) return arena_alloc(arena, 1, size);
  if (count & (count - 1)) return items;
  return memcpy(arena_alloc(arena, 2 * count, size), items, count * size);
}

char *arena_copy(Arena *arena, const void *bytes, size_t size) {
  return memcpy(arena_alloc(arena, size + 1, 1), bytes, size);
}

// Most text is short, and is then formatted only once.
char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
  char first[SHORT_TEXT];
  va_list measured;
  va_copy(measured, arguments);
  size_t length = (size_t)vsnprintf(first, sizeof first, format, measured);
  va_end(measured);
  if (length < sizeof first) return arena_copy(arena, first, length);
  char *text = arena_alloc(arena, length + 1, 1);
  vsnprintf(text, length + 1, format, arguments);
  return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = arena_vformat(arena, format, arguments);
  va_end(arguments);
  return text;
}
