#pragma once

#include <stdbool.h>

#include <libavutil/frame.h>

#define ROTATION 16      /* frames that take turns, so that they do not sit in the L2 cache */
#define GRAPH_BYTES 4096 /* room for the text of a graph */

struct Setup;

typedef enum Floor {
    FLOOR_COPY,     /* a copy kernel that moves the case's input and output */
    FLOOR_UPLOAD,   /* a bare copy of the input from pinned memory; the input is software frames */
    FLOOR_DOWNLOAD, /* a bare copy of the input to pinned memory */
} Floor;

typedef struct Case {
    const char *name;
    const char *format;  /* of the input; p010 is tagged as PQ */
    const char *filters; /* a graph with one input and one output */
    const char *peer;    /* stock CUDA filters that do the same or less, or NULL */
    double must_floor;   /* at most this many times the floor, or 0 */
    double must_peer;    /* at least this many times as fast as `peer`, or else as the closest other one; or 0 */

    const char *source;      /* stock filters that the input goes through first, or NULL */
    const char *cpu_twin;    /* timed on software frames, or NULL */
    const char *vulkan_peer; /* timed on Vulkan frames, or NULL */
    /* Times something that is not a graph, in microseconds, with the context current: a peer or our own call. */
    double (*time_peer)(const struct Setup *setup);
    double (*time_ours)(const struct Setup *setup);
    const char *timed_peer; /* what time_peer times, where it is not NPP */

    /* The floor's traffic in input frames' worth of bytes, where that is not one input and one output. */
    double frames_read, frames_written;
    double must_microseconds; /* at most this time, or 0 */
    double must_host;         /* at most this many microseconds of the host's time, or 0 */
    double must_twin;         /* at least this many times as fast as `cpu_twin`, or 0 */
    double must_growth;       /* at most this many times as long as the case before it, or 0 */
    Floor floor;
    int width, height;               /* of the input, where it is fixed */
    int columns, rows;               /* the input is one cell of the benchmark's size, divided so */
    bool writable;                   /* each frame is given away, to be worked on in place */
    int (*decorate)(AVFrame *frame); /* gives each input frame side data, or other memory */
    /* Fills in the graphs that depend on the input's size or on a file, before the case is run or listed. */
    void (*write_graphs)(const struct Setup *setup);
} Case;

/* What the cases of several families say. */
#define HD .width = 1920, .height = 1080
#define LUMA (2.0 / 3) /* its share of a 4:2:0 frame */
/* The reference runs eight frames late, so that neither picture is still in the L2 cache. */
#define SCORED(filter) "split[a][b];[b]setpts=PTS+8[late];[a][late]" filter

/* Adds cases to the benchmark, in the order of the files. The file's name is their family. */
#define BENCH_CASES(...)                                               \
    __attribute__((constructor)) static void register_cases(void)      \
    {                                                                  \
        static const Case listed[] = {__VA_ARGS__};                    \
        add_cases(__FILE__, listed, sizeof(listed) / sizeof(*listed)); \
    }
void add_cases(const char *file, const Case *added, size_t count);

typedef struct Setup {
    const char *ffmpeg;
    const char *launcher;
    const char *clip; /* or NULL for a test pattern */
    int width, height;
    double seconds; /* of each timed ffmpeg run */
    bool without_twins;
} Setup;

/* All times are microseconds a frame, and NaN where they could not be taken. */
typedef struct GpuTimes {
    double gpu, host, floor, peer;
    double memory_frames; /* GPU memory beyond the output frames held, in output frames */
    double memory_bytes;  /* the same in bytes */
    double first_frame;   /* from the graph's text to its first finished frame, on a GPU that is in use already */
} GpuTimes;

GpuTimes time_on_gpu(const Setup *setup, const Case *measured);

typedef enum Frames { CUDA_FRAMES, SOFTWARE_FRAMES, VULKAN_FRAMES } Frames;

/* Through ffmpeg, on a loop of frames that are already where the filters want them. */
double time_in_ffmpeg(const Setup *setup, const Case *measured, const char *filters, Frames frames);

/* Through ffmpeg, from NVDEC, with or without --auto. */
double time_from_decoder(const Setup *setup, const char *filters, bool automatic);

/* Seconds until ffmpeg has made one frame and exited, with the driver's JIT cache off. */
double time_first_frame(const Setup *setup, const Case *measured, const char *filters);

/* Fills `data` with `frames` raw frames of the source. Returns false on failure. */
bool read_source(const Setup *setup, const Case *measured, void *data, size_t size, int frames);

double seconds_now(void);
