/* Colour steps on their way to a kernel: their tables on the GPU, and the fewest operations that do them. */
#pragma once

#include "colour_steps.h"
#include "hwctx/memory.h"
#include "image.h"

typedef struct StoredTable {
    ColourTable recipe;
    GpuBuffer buffer;
} StoredTable;

/* Kept from frame to frame. Starts zeroed. */
typedef struct ColourProgram {
    const ColourSteps *steps;                /* borrowed */
    DeviceAddress addresses[PASS_MAX_STEPS]; /* of the steps' tables */
    StoredTable tables[PASS_MAX_STEPS];
} ColourProgram;

/* Uploads only the tables that it does not hold. The steps must last while the program is used. Needs the context to
 * be current. */
int colour_program_update(ColourProgram *program, GpuStream *stream, const ColourSteps *steps);
void colour_program_free(ColourProgram *program, GpuStream *stream);

/* Fills in the operations and `zero`, `enter`, `leave` and what concerns alpha. */
void colour_program_link(const ColourProgram *program, const Image *in, const Image *out, ColourParams *params);
