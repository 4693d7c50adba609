// A method computes one kind of op on one kind of hardware, a patch at a time. The tile stage chooses the patches,
// brings their operands into the scratchpad and orders the jobs; a method only says what a patch costs, and lowers it
// to routines.
#pragma once

#include "compiler/backend/graph/op.h"

// The blocks that a method may pack for a patch. The weights are a block of their own only if other layers share them.
typedef enum { PACKED_CONSTANTS, PACKED_WEIGHTS, PACKED_COUNT } Packed;

// A box of an op's loops, and where its operands are. Unless the method says otherwise, channels are consecutive and no
// stride is negative.
typedef struct {
  // Each input has all that the output depends on. One that is broadcast along an axis has size 1 there, and one whose
  // taps are all padding is empty.
  Subview *inputs, *output;   // in one list, as the op's
  Value packed[PACKED_COUNT]; // for the patch's ranges of AXIS_C and AXIS_K
  Value sums_in, sums_out;    // if it has only a part of AXIS_K; else NO_BUFFER
  bool keeps_table;           // the engine still has this layer's table
} Patch;

// The size of a block of constants, which starts at a multiple of `align` when it is in the scratchpad.
typedef struct {
  int64_t bytes, align;
} Block;

// Both see a patch's boxes and strides but no addresses, and must not depend on which pixels it has.
typedef struct {
  Block (*size)(const Op *op, const Patch *patch);
  void (*pack)(const Op *op, const Patch *patch, uint8_t *to); // `to` starts as zeros
} Packing;

// What a patch is lowered to. A Value's `buffer` counts the parameters: the patch's operands, packed blocks and sums,
// and then the temporaries that the method adds.
typedef struct {
  Buffer *parameters; // with the alignment that each one needs, and a temporary's size
  size_t parameter_count;
  Routine *routines; // in order
  size_t routine_count;
  bool ignores_banks; // the estimates need not count bank conflicts, which take a while to find
  bool changes_table; // its launches leave their engine with another table
} Lowering;

struct Method {
  Packing packings[PACKED_COUNT]; // NULL functions for a block that it never has
  // An estimate for operands in the scratchpad, from boxes and strides alone. It must be quick.
  int64_t (*cycles)(const Op *op, const Patch *patch);
  // Fills in the routine's function and settings, or gives the reason why it cannot. The routine has its uses already,
  // and is added after any that the method adds itself. NULL for the DMA, whose jobs are copies.
  const char *(*lower)(Arena *arena, Lowering *lowering, const Op *op, const Patch *patch, Routine *routine);

  // ---- The rest may be left out.

  // The pixel axes along which a patch may have several indices. By default those of an image.
  AxisSet (*spans)(const Op *op);
  // Patches waste nothing if their size along this loop is a multiple of the grain. AXIS_X stands for all pixels.
  int64_t (*grain)(const Op *op, Axis loop);
  // The bytes of a patch's partial sums, or 0 if it must have all of AXIS_K.
  int64_t (*sums_bytes)(const Op *op, const Patch *patch);
  // How many loads from main memory a task makes for each of its cycles, if its constants and these operands are there.
  double (*far_loads)(const Op *op, OperandSet in_main);
  // Operands whose strides it takes although their channels are not consecutive.
  OperandSet (*transposed_operands)(const Op *op);
  OperandSet unread_inputs; // they serve only the op's other methods, so they are not loaded and have no address
  bool takes_any_strides;
  bool follows_rings;     // its first input may run over a ring's end, if its kernel's stream has that option
  bool reads_its_outputs; // so a core should not write them straight to main memory
  const void *details;    // for functions that serve several methods
};

static inline AxisSet method_spans(const Op *op) { return op->method->spans ? op->method->spans(op) : ALONG_IMAGES; }

static inline Block packed_block(const Op *op, const Patch *patch, Packed packed) {
  const Packing *packing = &op->method->packings[packed];
  return packing->size ? packing->size(op, patch) : (Block){0, 1};
}

// For `spans`.
AxisSet spans_rows(const Op *op);
AxisSet spans_one_pixel(const Op *op);

// Whether it takes a patch with these sizes of the pixel axes. Along an axis that it does not span, it would compute
// only the first index.
bool method_takes_pixels(const Op *op, const int64_t sizes[AXIS_C]);
// Whether the method can read or write all operands with the strides that they have.
bool method_takes_strides(const Op *op);

// Returns the address of a new buffer in the scratchpad, which lasts for this patch.
Value lowering_temporary(Arena *arena, Lowering *lowering, const char *purpose, int64_t bytes, int64_t align);
void lowering_add(Arena *arena, Lowering *lowering, Routine routine);

// The op's window, with the padding that lies before the patch's first input. Padding is never negative.
Window patch_window(const Op *op, const Patch *patch);
// Output channels for each input channel, where each reads only one.
static inline int64_t depth_multiplier(const Op *op) { return output_size(op, AXIS_C) / input_size(op, 0, AXIS_C); }
