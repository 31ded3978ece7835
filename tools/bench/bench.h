#pragma once

#include <stdbool.h>

#include <libavutil/pixfmt.h>

typedef enum Floor {
    FLOOR_COPY,     /* a copy kernel that moves the case's input and output */
    FLOOR_UPLOAD,   /* a bare copy of the input from pinned memory; the input is software frames */
    FLOOR_DOWNLOAD, /* a bare copy of the input to pinned memory */
} Floor;

typedef struct Case {
    const char *name;
    const char *format;  /* of the 4K input; p010 is tagged as PQ */
    const char *filters; /* ours */
    const char *peer;    /* stock filters that do the same or less, or NULL */
    double must_floor;   /* at most this many times the floor, or 0 */
    double must_peer;    /* at least this many times as fast as the peer, or 0 */
    Floor floor;
} Case;

/* Ends with a case that has no name. */
extern const Case cases[];

typedef struct Setup {
    const char *ffmpeg;
    const char *launcher;
    const char *clip; /* or NULL for a test pattern */
    int width, height;
    double seconds; /* of each timed ffmpeg run */
} Setup;

/* All times are microseconds a frame, and NaN where they could not be taken. */
typedef struct GpuTimes {
    double gpu, host, floor;
    double memory_frames; /* GPU memory beyond the output frames held, in output frames */
} GpuTimes;

GpuTimes time_on_gpu(const Setup *setup, const Case *measured);

/* Through ffmpeg, on frames that stay on the GPU. */
double time_in_ffmpeg(const Setup *setup, const Case *measured, const char *filters);

/* Through ffmpeg, from NVDEC. */
double time_from_decoder(const Setup *setup, const char *filters);

/* Seconds until ffmpeg has made one frame and exited, with the driver's JIT cache off. */
double time_first_frame(const Setup *setup, const Case *measured, const char *filters);

/* Fills `data` with `frames` raw frames of the source. Returns false on failure. */
bool read_source(const Setup *setup, const Case *measured, void *data, size_t size, int frames);

double seconds_now(void);
