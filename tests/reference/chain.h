/* A chain of filters in double precision: clipped between filters as frames would be, but never rounded, and with
 * neighbouring colour changes worked out together, at each sample's own site. */
#pragma once

#include "geometry.h"

#define CHAIN_MAX_CHANGES 16

typedef struct ChainChange {
    PixelFunction *function; /* may be NULL */
    const void *context;
    enum AVColorSpace matrix; /* in which the result is clipped */
    double lowest[3], highest[3];
} ChainChange;

typedef struct Chain {
    AVFrame *like; /* has the format, size and tags so far */
    Planes planes; /* before `changes` */
    ChainChange changes[CHAIN_MAX_CHANGES];
    int change_count;
} Chain;

Chain chain_from(const AVFrame *frame);

/* A blank frame with the tags so far. */
AVFrame *chain_frame(const Chain *chain, const char *format, int width, int height);

/* `like` has the same sites as the picture so far. The context must last. */
void chain_change(Chain *chain, AVFrame *like, PixelFunction *function, const void *context);

/* As scale_cuvf would. */
void chain_convert(Chain *chain, AVFrame *like, const char *kernel);

/* Goes on with planes from geometry.h. */
void chain_move(Chain *chain, Planes moved);

const Planes *chain_planes(Chain *chain);

/* The root of the mean square difference, in steps of 8-bit video. */
double chain_error(Chain *chain, const AVFrame *actual);
