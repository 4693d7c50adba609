// Arithmetic on numbers that have no scale, as layers. What follows from constants is worked out at once, and what
// follows from one or two tensors of bytes becomes a table. Inputs broadcast, and may have any rank.
#pragma once

#include "compiler/layers/builder.h"

// A scalar constant.
TensorId add_number(Builder *builder, ElementType type, double number);

// The inputs have one type, which the operation takes. `b` is NO_TENSOR for an operation with one input.
TensorId computed(Builder *builder, PlainOperation operation, TensorId a, TensorId b);
// The same, but a function such as exp gives the same bits on the cores as on the host.
TensorId precisely(Builder *builder, PlainOperation operation, TensorId a, TensorId b);
TensorId with_number(Builder *builder, PlainOperation operation, TensorId a, double b);
// A bound that is infinite is left out. What is not a number stays so.
TensorId limited(Builder *builder, TensorId x, double least, double most);
// condition ? a : b, for any type.
TensorId selected(Builder *builder, TensorId condition, TensorId a, TensorId b);
// Between any two of bool, float32 and the signed integers or uint8, as TFLite's CAST.
TensorId converted(Builder *builder, TensorId x, ElementType type);
// From int32 to int32 or int16, as far as that reaches.
TensorId rescaled_integers(Builder *builder, TensorId x, Scale scale, ElementType type);
// Over the axes whose bits are set, which keep size 1.
TensorId folded(Builder *builder, PlainOperation operation, TensorId x, unsigned axes);

// False once the large tables have taken all room.
bool can_tabulate(Builder *builder, const Tabulation *tabulation);
// Room for its values, all 0.
double *new_values(Arena *arena, const Tabulation *tabulation);
int64_t value_count(const Tabulation *tabulation);
// The tensor that the tabulation stands for. The type has 1 byte, or with one byte as its source 4. From int16 it is
// int16.
TensorId tabulated(Builder *builder, Tabulation tabulation, ElementType type, Shape shape);
// Says that the tensor is that function too.
void note_tabulation(Builder *builder, TensorId id, Tabulation tabulation);
// Says that the tensor has the numbers of `source`, which is int16, if that is large enough to be worth a table.
void note_int16_source(Builder *builder, TensorId id, TensorId source);
// For floats that are a function of one tensor of bytes: int8 in the same order, and in `by_rank` the 256 floats that
// they stand for, from -128 up. NO_TENSOR for any other, or if one is not a number.
TensorId ranked(Builder *builder, TensorId x, float *by_rank);
