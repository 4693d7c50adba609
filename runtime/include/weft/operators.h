/* The tasks that a compiled network runs on the cores. Each is `void weft_core_X(const weft_core_X_t *)`, and computes
 * exactly what its kind of layer defines. Operands may lie in either memory, aligned to their elements, and
 * strides are in bytes. The functions are static, so a program compiles only those that it calls. */
#ifndef WEFT_OPERATORS_H
#define WEFT_OPERATORS_H

#include <weft/operators/channelwise.h>
#include <weft/operators/conv.h>
#include <weft/operators/detection.h>
#include <weft/operators/digits.h>
#include <weft/operators/indexed.h>
#include <weft/operators/int16.h>
#include <weft/operators/int16_sums.h>
#include <weft/operators/map.h>
#include <weft/operators/matmul.h>
#include <weft/operators/plain.h>
#include <weft/operators/recurrent.h>
#include <weft/operators/relative.h>
#include <weft/operators/resize.h>
#include <weft/operators/rows.h>
#include <weft/operators/standardize.h>
#include <weft/operators/steps.h>
#include <weft/operators/streamer.h>

#endif
