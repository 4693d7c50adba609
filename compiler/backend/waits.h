#pragma once

#include "compiler/backend/machine.h"

// Leaves each job only the waits that nothing earlier implies. The jobs must be in the order in which they are issued,
// and each engine must have one core that launches on it.
void drop_implied_waits(Arena *arena, const Machine *machine, Program *program);
