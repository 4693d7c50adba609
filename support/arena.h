// Memory that is freed by phase: allocate freely, then drop the whole arena in one call.
// Allocations are zeroed and never NULL; running out of memory aborts.
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct Arena Arena;

Arena *arena_create(void);
void arena_destroy(Arena *arena);

// Calls `release(object)` when the arena is destroyed, newest first.
void arena_defer(Arena *arena, void (*release)(void *), void *object);
// Destroys `child` along with `arena`.
void arena_adopt(Arena *arena, Arena *child);

void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))

// Appends a zeroed item to an array that began as NULL and only ever grew this way, and points to the item.
// Earlier items may move.
#define ARENA_PUSH(arena, items, count)                                                                                \
  ((items) = arena_make_room(arena, items, count, sizeof(__typeof__(*(items)))), &(items)[(count)++])
void *arena_make_room(Arena *arena, void *items, size_t count, size_t size) __attribute__((returns_nonnull));

// Copies `size` bytes and adds a NUL.
char *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_vformat(Arena *arena, const char *format, va_list arguments);
