/* The detail filters' kernels all take a list of jobs. A job covers one plane in tiles, with a block for each. */
#pragma once

#include "kernels/lib/samples.h"

#define DETAIL_THREADS 256
#define DETAIL_MAX_JOBS 4
/* Addresses and pitches are multiples of this, so a run of samples may be read and written past a row's end. */
#define DETAIL_ALIGNMENT 32

#define COPY_TILE_BYTES 512
#define COPY_TILE_ROWS 32

/* A separable convolution. `blur` does both directions in one tile; `blur_wide` does one, at any radius. */
#define BLUR_COLUMNS 512      /* samples that a block's threads span */
#define BLUR_HELD_COLUMNS 508 /* a tile and its margins, of which two fit a Turing multiprocessor */
#define BLUR_ROWS 16
#define BLUR_RUN 16         /* tiles are a multiple of this wide */
#define BLUR_MAX_MARGIN 128 /* samples across, or twice the rows down */
#define BLUR_RADIUS_STEP 4
#define BLUR_LEAST_RADIUS 2
#define BLUR_WEIGHT_LEAD 3 /* floats before the first weight, which align the rest */
#define BLUR_WEIGHT_SCALE 0x1p60F

typedef struct BlurAxis {
    int32_t radius;
    int32_t weights; /* in the table */
} BlurAxis;

typedef struct BlurSettings {
    BlurAxis across, down;
    int32_t mirrors;
    float sharpening; /* the result is source + sharpening * (source - blurred), so -1 blurs */
} BlurSettings;

/* For the kernels that build on columns.cuh. */
#define COLUMNS_TILE_SAMPLES 32
#define COLUMNS_SEGMENTS (DETAIL_THREADS * 4 / COLUMNS_TILE_SAMPLES)
#define COLUMNS_BATCH 8           /* rows that a thread reads or writes together */
#define RAW_SAMPLE_SCALE 0x1p-149 /* see raw_sample() */

#define BOXES_MAX_POWER 3

typedef struct BoxesSettings {
    int32_t power, size;
    int32_t reach; /* of all the boxes together */
    /* A tile opens with the sum of the row above it, and `power` - 1 differences of that. The table has their weights,
     * times BLUR_WEIGHT_SCALE, for so many rows: by tile, then by batch, then by the order of the difference. */
    int32_t openings, opening_rows;
    float gain; /* from a sum to a code */
} BoxesSettings;

/* The first of those rows. */
#define BOXES_OPENING_TOP(boxes, top) \
    ((top) > (boxes).reach + (boxes).power ? (top) - (boxes).reach - (boxes).power : 0)

#define SPLINE_ORDER 4
#define SPLINE_KNOTS_EACH 8 /* that a thread convolves, and has room for in shared memory */
#define SPLINE_MAX_CELL_SHIFT 8
#define SPLINE_MAX_RADIUS 95
/* The cells that a tile may have, beside those within reach of it. */
#define SPLINE_TILE_CELLS(radius) (COLUMNS_SEGMENTS * SPLINE_KNOTS_EACH - 2 * ((radius) + SPLINE_ORDER - 1))

typedef struct SplineSettings {
    int32_t cell_shift; /* log2 of the rows from knot to knot */
    int32_t basis;      /* in the table: for each row of a cell, its knots' weights times BLUR_WEIGHT_SCALE */
    int32_t radius;     /* in knots; odd */
    int32_t taps;       /* in the table, with five zeros after them */
    int32_t mirrors;
} SplineSettings;

#define CAS_TILE_SAMPLES 256
#define CAS_TILE_ROWS 48

typedef struct CasSettings {
    float softness; /* by how much the centre's weight exceeds that of its four neighbours together, at the least */
} CasSettings;

#define DEBAND_TILE_SAMPLES 128
#define DEBAND_TILE_ROWS(bytes) ((bytes) == 1 ? 64 : 48) /* with the default reach, these fit shared memory */
#define DEBAND_PATTERN_SIDE 64

typedef struct DebandSettings {
    int32_t pattern; /* in the table: for each sample, the distances across and down as two 16-bit numbers */
    int32_t reach;   /* the largest of those */
    int32_t by_average;
    int32_t coupled_count; /* components that must all pass, or 0 */
    int32_t thresholds[4]; /* one for each of those, or the job's own */
} DebandSettings;

#define NLMEANS_COLUMNS 128 /* pixels: the tile and a patch's margins */
#define NLMEANS_ROWS 32
#define NLMEANS_RUN 16

typedef struct NlmeansSettings {
    int32_t patch_radius, search_radius;
    float falloff; /* a weight is 2 ^ -(sum of (falloff * difference of stored samples) ^ 2) */
} NlmeansSettings;

#define ATADENOISE_TILE_SAMPLES 256
#define ATADENOISE_TILE_ROWS 8

typedef struct AtadenoiseSettings {
    int32_t radius, serial;
    float step_limit, total_limit; /* the least differences of stored samples that fail */
    float falloff;                 /* a frame's weight is 2 ^ (falloff * (distance + 1) ^ 2) */
} AtadenoiseSettings;

/* For the kernels that build on strips.cuh. */
#define STRIP_TILE_SAMPLES 128
#define STRIP_TILE_ROWS 32

/* A code is CONVOLUTION_UNIT * (sum * gain + bias), clamped and rounded down. */
#define CONVOLUTION_UNIT 65536.0F
typedef struct ConvolutionScale {
    float gain, bias;
} ConvolutionScale;

#define CONVOLUTION_3X3_TILE_SAMPLES 256
#define CONVOLUTION_3X3_TILE_ROWS 64

typedef struct Convolution3x3Settings {
    ConvolutionScale scale;
    int32_t repeats_edge; /* see Convolution */
    uint32_t rows[3];     /* of weights, a byte each */
} Convolution3x3Settings;

#define CONVOLUTION_MAX_WEIGHTS 49
#define CONVOLUTION_STROKE_ROWS 7
/* Samples in a row of shared memory: with four channels, the margins of the longest row or the largest square. */
#define CONVOLUTION_PITCH(stroke_rows) (STRIP_TILE_SAMPLES + ((stroke_rows) == 1 ? 192 : 32))
#define CONVOLUTION_WEIGHT_SCALE 0x1p100F /* of weights that are floats */

/* Part of a column of the matrix. */
typedef struct ConvolutionStroke {
    int32_t offset; /* in shared memory, from the matrix's top left */
    union {
        float scaled;
        int32_t whole; /* for `convolution_wide` */
    } weights[CONVOLUTION_STROKE_ROWS];
} ConvolutionStroke;
KERNEL_SIZE(ConvolutionStroke, 32)

typedef struct ConvolutionSettings {
    ConvolutionScale scale;
    int32_t repeats_edge;
    int32_t reach_across, reach_down; /* in samples */
    int32_t strokes;                  /* in the table */
    int32_t stroke_count, stroke_rows;
} ConvolutionSettings;

#define SMARTBLUR_MAX_REACH 7
#define SMARTBLUR_WEIGHT_SCALE 0x1p100F
#define SMARTBLUR_ROW_SCALE 0x1p-49F /* what the pass across multiplies stored samples by */

typedef struct SmartblurSettings {
    int32_t reach;   /* in pixels */
    int32_t weights; /* in the table: a float for each distance up to SMARTBLUR_MAX_REACH */
    float ceiling;   /* on the results of the pass across */
    float threshold; /* in levels */
} SmartblurSettings;

typedef union DetailSettings {
    SmartblurSettings smartblur;
    BlurSettings blur;
    BoxesSettings boxes;
    SplineSettings spline;
    ConvolutionSettings convolution;
    Convolution3x3Settings convolution_3x3;
    CasSettings cas;
    DebandSettings deband;
    NlmeansSettings nlmeans;
    AtadenoiseSettings atadenoise;
} DetailSettings;
KERNEL_SIZE(DetailSettings, 32)

typedef struct DetailJob {
    SampleGrid source, target; /* of pixels */
    SampleGrid others;         /* where the channels that the job does not make come from */
    uint32_t other_bytes[2];   /* those channels, as a mask over eight bytes */
    int32_t width, rows;
    int32_t channel_shift; /* log2 of the samples in a pixel */
    int32_t copies;        /* the job only copies the plane */
    int32_t tile_samples, tile_rows;
    int32_t first_block_row, block_columns;
    DetailSettings settings;
    int32_t first_column; /* of blocks, where a plane is split over launches; only nlmeans reads it */
    int32_t unused;
} DetailJob;
KERNEL_SIZE(DetailJob, 128)
KERNEL_OFFSET(DetailJob, settings, 88)

typedef struct DetailParams {
    DetailJob jobs[DETAIL_MAX_JOBS];
    SampleGrid components[4]; /* the whole source */
    DeviceAddress table;
    Quantiser quantiser;
    uint32_t mask; /* the bits of a 32-bit word that belong to samples */
    float unit;    /* 1 over the highest stored sample */
} DetailParams;
KERNEL_SIZE(DetailParams, 608)
KERNEL_OFFSET(DetailParams, table, 576)

#define WINDOW_MAX_RADIUS 64

/* The frames around the source, which are laid out as it is. */
typedef struct FrameWindow {
    int64_t offsets[2 * WINDOW_MAX_RADIUS]; /* from the source: one before, one after, two before and so on */
} FrameWindow;

typedef struct TemporalParams {
    DetailParams detail;
    FrameWindow window;
} TemporalParams;
KERNEL_OFFSET(TemporalParams, window, 608)
