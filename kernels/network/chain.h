/* A chain of 3x3 convolutions that keep the size. A block walks down a strip of columns. Each warp holds a slice of
 * one layer's weights in registers, and hands rows to the next layer through shared memory. */
#pragma once

#include "layers.h"

#define CHAIN_MAX_LINKS 6
#define CHAIN_COLUMNS 64
#define CHAIN_MOVERS 4 /* further warps, which fetch and write */
#define CHAIN_STRIP_COLUMNS(links) (CHAIN_COLUMNS + 2 - 2 * (links))

typedef struct ChainShape {
    int32_t groups; /* the most in any of its maps, but for the output of a chain of one */
    int32_t slices; /* warps for each layer */
    int32_t links;  /* the most layers */
    int32_t warps;  /* that a multiprocessor's registers hold */
} ChainShape;

/* X(name, the fields above). meson.build lists the names too. */
#define CHAIN_SHAPES(X)      \
    X(chain_16, 2, 2, 6, 16) \
    X(chain_24, 3, 3, 5, 20) \
    X(chain_32, 4, 4, 3, 16) \
    X(chain_48, 6, 6, 1, 12) \
    X(chain_64, 8, 8, 1, 12)

typedef struct ChainLink {
    DeviceAddress weights;
    DeviceAddress biases, slopes; /* floats; a slope of 1 is no activation */
    int32_t in_groups, out_groups;
    int32_t silu; /* in place of the slopes */
    int32_t unused;
} ChainLink;
KERNEL_SIZE(ChainLink, 40)

/* The strips count as one long one, of which each block takes `rows`. The grid's y counts further output groups. */
typedef struct ChainParams {
    Ending ending;
    MapView in;
    int32_t width, height; /* of the whole maps */
    int32_t rows, strips;
    int32_t link_count;
    /* Two endings are common, and would take longer than the convolution if they were read step by step. */
    int16_t only_adds; /* value + map */
    int16_t gate_step; /* SPAN's (value + map) * (sigmoid(value) - constants): the step with the constants, or 0 */
    ChainLink links[CHAIN_MAX_LINKS];
} ChainParams;
KERNEL_SIZE(ChainParams, 416)
