/* NVRTC, which is loaded only when something has to be compiled, and then stays. The launcher shares this, so it needs
 * neither FFmpeg nor the driver. */
#pragma once

#include <stddef.h>

#include "source.h"

#define NVRTC_KNOWN_SIZE 512

typedef enum NvrtcOutcome { NVRTC_COMPILED, NVRTC_REFUSED, NVRTC_ABSENT, NVRTC_FAILED } NvrtcOutcome;

typedef struct NvrtcOutput {
    char *messages; /* set if it compiled or refused */
    char *image;    /* a cubin, or PTX for a GPU that NVRTC does not know; a zero byte follows it */
    size_t image_size;
    char *ptx;                    /* beside the image, if NVRTC gives it */
    char known[NVRTC_KNOWN_SIZE]; /* as "sm_75, sm_80", or empty if no NVRTC was found */
    int architecture;             /* that it compiled for */
} NvrtcOutput;

/* `capability` is the GPU's major * 10 + minor, and `newest_major` that of the newest CUDA to take NVRTC from. The
 * output has to be freed after any outcome. */
NvrtcOutcome nvrtc_compile(const Source *source, int capability, int newest_major, NvrtcOutput *output);

/* The path in CUVF_NVRTC, or NULL. */
const char *nvrtc_chosen_path(void);

void nvrtc_output_free(NvrtcOutput *output);
