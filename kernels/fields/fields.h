/* The kernels for interlaced video. All work on whole codes, since their results must equal the twins' exactly. */
#pragma once

#include "kernels/lib/samples.h"

#define FIELD_THREADS_X 32
#define FIELD_THREADS_Y 4
#define FIELD_MAX_PICTURES 5

/* One plane, or one component, of several pictures that have one format and are aligned for vectors. */
typedef struct FieldPlane {
    SampleGrid of[FIELD_MAX_PICTURES];
    int32_t width, rows;      /* of the first picture, in steps of its grid */
    int32_t shift_x, shift_y; /* its subsampling */
    int32_t last_rows;        /* of the last picture */
    int32_t first_block_row;  /* planes follow each other down the grid */
} FieldPlane;
KERNEL_SIZE(FieldPlane, 104)

typedef struct FieldPlanes {
    FieldPlane at[4];
    int32_t bytes, shift, depth;
    uint32_t highest_code;
} FieldPlanes;
KERNEL_SIZE(FieldPlanes, 432)

/* yadif and bwdif. The pictures are the frames before, at and after the moment, and then an output for each field.
 * A thread copies one vector of a kept row, and makes up the one next to it. */
enum { BEFORE, NOW, AFTER, FIRST_TARGET };

typedef struct ShownField {
    int32_t missing_rows; /* 0 for the even ones, 1 for the odd */
    int32_t is_second;    /* of its frame's two, in time */
    int32_t is_alone;     /* bwdif: no field came before, or none follows */
} ShownField;

typedef struct DeinterlaceParams {
    FieldPlanes planes;
    ShownField fields[2];
    int32_t field_shift;   /* log2 of how many */
    int32_t skips_check;   /* yadif's `nospatial` */
    int32_t edge_rows;     /* bwdif turns back this many rows from an edge */
    int32_t edges_in_time; /* bwdif uses the other frames at the edges of a field that is alone */
} DeinterlaceParams;
KERNEL_SIZE(DeinterlaceParams, 472)

/* weave. Output row y is row y * step + offset of picture y % 2; past an edge, the nearest of the same field. */
#define WEAVE_ROWS 4
enum Lowpass { LOWPASS_OFF, LOWPASS_LINEAR, LOWPASS_COMPLEX };

typedef struct WeaveParams {
    FieldPlanes planes;
    int32_t step, offset;
    int32_t lowpass;
    int32_t unused;
} WeaveParams;
KERNEL_SIZE(WeaveParams, 448)

/* The rest measure. They add to a Tally in GPU memory, which a grid of cells may follow. */
enum FieldSum {
    /* field_sums: how far rows are from the mean of their neighbours in the present frame. */
    STRAY_IF_BOTTOM_FIRST, /* even rows of the frame before and odd rows of the frame after */
    STRAY_IF_TOP_FIRST,    /* the other way round */
    STRAY_WITHIN_FRAME,
    BOTTOM_CHANGE, /* since the frame before */
    TOP_CHANGE,
    FIELD_SUM_COUNT
};

/* field_fit: how badly each of two candidate fields fits, where they differ a little, much, and much in one field. */
enum Misfit { MISFIT_ANYWHERE, MISFIT_IN_MOTION, MISFIT_IN_THIN_MOTION, MISFIT_COUNT };

typedef struct Tally {
    uint64_t sums[2 * MISFIT_COUNT]; /* by FieldSum, or by candidate and Misfit */
    uint64_t difference;             /* cell_differences: over all cells */
    uint64_t peak;                   /* cell_peak: the largest sum of two by two cells */
} Tally;
KERNEL_SIZE(Tally, 64)

#define SUMS_ROWS 8 /* down a thread, in each of these kernels */
#define DIFFERENCE_ROWS 4
#define COMBING_ROWS 8
#define PEAK_ROWS 8
#define FIT_ROWS 8   /* of one field */
#define FIT_MARGIN 4 /* the threads at each end of a warp that only supply their neighbours */

typedef struct TallyParams {
    FieldPlanes planes;
    DeviceAddress tally;
    int32_t cell_shift_x, cell_shift_y; /* log2 of a cell's pixels */
    int32_t cells_across, cells_down;   /* 0 if there are none */
    int32_t field;                      /* field_fit: 1 if the candidates are odd rows */
    int32_t band_top, band_bottom;      /* field_fit: rows that are left out */
    int32_t threshold;                  /* combing */
} TallyParams;
KERNEL_SIZE(TallyParams, 472)
