/* Pairings: the rules for which frames of a filter's inputs make a turn, and when. */
#pragma once

#include "input.h"

enum { EOF_ACTION_REPEAT, EOF_ACTION_END_ALL, EOF_ACTION_PASS };

typedef struct Timeline {
    int eof_action, shortest, repeat_last, nearest; /* the options of a pairing by time */
    int64_t offset, length;                         /* those of pairing_in_sequence, in microseconds */

    bool is_over;
    int64_t end; /* of the output; a filter may set it. With AV_NOPTS_VALUE it is that of the input. */

    int64_t first_count; /* frames taken from the first input */
    AVRational clock;    /* by time: fine enough for every input */
    int last_dry;        /* by time: the input that ran dry last */
    bool first_was_shown;
    /* In sequence; these are in the first input's time base, and AV_NOPTS_VALUE until known. */
    int64_t start, second_shift, last_of_first;
    bool first_is_over;
} Timeline;

/* A pairing's answer. The sets have a bit for each input. */
typedef struct Cue {
    uint64_t used;    /* their current frames make the next turn; empty if none is due */
    uint64_t spent;   /* no later turn needs that frame */
    uint64_t missing; /* these hold the next turn up */
    int64_t pts, duration, number;
} Cue;

typedef struct Pairing {
    /* May change the output's time base and frame rate, which are the first input's. */
    void (*configure)(GpuFilter *gpu, LinkInfo *output);
    /* Fills in the cue, or sets `is_over`. */
    int (*next)(GpuFilter *gpu, Cue *cue);
} Pairing;

/* The n-th frame of each input, until one ends. */
extern const Pairing pairing_by_count;

/* By time, as in overlay and psnr: a turn for each frame of the first input. The others are NULL before they have
 * begun, after they have ended, and while enable= is false. */
extern const Pairing pairing_to_first;

/* By time, as in hstack: a turn for each frame of any input, once all have begun. It takes only `shortest`. */
extern const Pairing pairing_to_all;

/* As in xfade: the first input, then both from `offset` on for `length`, then the second. */
extern const Pairing pairing_in_sequence;

/* In a turn of both: from 1 at the first, to 0. */
float sequence_remaining(const Turn *turn);

/* When a frame with this timestamp and duration ends, on a link with this time base and rate. */
int64_t end_of_frame(int64_t pts, int64_t duration, AVRational time_base, AVRational frame_rate);

/* Entries of an option table. pairing_to_first needs all of SYNC_OPTIONS, in whatever order the twin has them. */
#define SYNC_OPTION(kind, name_, field, value, high, help_, ...)                                                     \
    {                                                                                                                \
        .name = (name_), .help = (help_), .offset = offsetof(GpuFilter, timeline.field), .type = AV_OPT_TYPE_##kind, \
        .default_val.i64 = (value), .max = (high), .flags = OPTION_FLAGS, __VA_ARGS__                                \
    }
#define SYNC_EOF_ACTION_OPTION                                                                                      \
    SYNC_OPTION(INT, "eof_action", eof_action, EOF_ACTION_REPEAT, EOF_ACTION_PASS, "what to do when an input ends", \
                .unit = "eof_action"),                                                                              \
        CHOICE("eof_action", "repeat", EOF_ACTION_REPEAT), CHOICE("eof_action", "endall", EOF_ACTION_END_ALL),      \
        CHOICE("eof_action", "pass", EOF_ACTION_PASS)
#define SYNC_SHORTEST_OPTION SYNC_OPTION(BOOL, "shortest", shortest, 0, 1, "end with the shortest input")
#define SYNC_REPEATLAST_OPTION \
    SYNC_OPTION(BOOL, "repeatlast", repeat_last, 1, 1, "keep using the last frame of an input that has ended")
#define SYNC_MODE_OPTION                                                                            \
    SYNC_OPTION(INT, "ts_sync_mode", nearest, 0, 1, "which frame goes with one of the first input", \
                .unit = "ts_sync_mode"),                                                            \
        CHOICE("ts_sync_mode", "default", 0), CHOICE("ts_sync_mode", "nearest", 1)
#define SYNC_OPTIONS SYNC_EOF_ACTION_OPTION, SYNC_SHORTEST_OPTION, SYNC_REPEATLAST_OPTION, SYNC_MODE_OPTION
