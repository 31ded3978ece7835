/* One line for each entry of an option table. The file defines STATE as its state's type first.
 *
 * The order matters: values without a name go to the options in turn, as they do for the twin.
 */
#pragma once

#include <float.h>
#include <limits.h>
#include <math.h>

#include <libavutil/opt.h>

#define OPTION_FLAGS (AV_OPT_FLAG_VIDEO_PARAM | AV_OPT_FLAG_FILTERING_PARAM)
/* Add this to an entry to let a command change it. */
#define RUNTIME .flags = OPTION_FLAGS | AV_OPT_FLAG_RUNTIME_PARAM

#define OPTION(kind, name_, field, help_, ...)                                                          \
    {                                                                                                   \
        .name = (name_), .help = (help_), .offset = offsetof(STATE, field), .type = AV_OPT_TYPE_##kind, \
        .flags = OPTION_FLAGS, __VA_ARGS__                                                              \
    }

#define OPTION_INT(name, field, value, low, high, help, ...) \
    OPTION(INT, name, field, help, .default_val.i64 = (value), .min = (low), .max = (high), __VA_ARGS__)
#define OPTION_DOUBLE(name, field, value, low, high, help, ...) \
    OPTION(DOUBLE, name, field, help, .default_val.dbl = (value), .min = (low), .max = (high), __VA_ARGS__)
#define OPTION_BOOL(name, field, value, help, ...) \
    OPTION(BOOL, name, field, help, .default_val.i64 = (value), .max = 1, __VA_ARGS__)
#define OPTION_STRING(name, field, value, help, ...) \
    OPTION(STRING, name, field, help, .default_val.str = (value), __VA_ARGS__)
#define OPTION_FORMAT(name, field, value, help) \
    OPTION(PIXEL_FMT, name, field, help, .default_val.i64 = (value), .min = -1, .max = INT_MAX)

/* An int that takes the CHOICEs of its `group`. */
#define OPTION_CHOICE(name, field, group, value, low, high, help, ...) \
    OPTION_INT(name, field, value, low, high, help, .unit = (group), __VA_ARGS__)
#define CHOICE(group, name_, value)                                                                                    \
    {                                                                                                                  \
        .name = (name_), .type = AV_OPT_TYPE_CONST, .default_val.i64 = (value), .flags = OPTION_FLAGS, .unit = (group) \
    }

#define MATRIX_CHOICES(group)                                                                           \
    CHOICE(group, "bt709", AVCOL_SPC_BT709), CHOICE(group, "bt601", AVCOL_SPC_BT470BG),                 \
        CHOICE(group, "bt470", AVCOL_SPC_BT470BG), CHOICE(group, "bt470bg", AVCOL_SPC_BT470BG),         \
        CHOICE(group, "smpte170m", AVCOL_SPC_SMPTE170M), CHOICE(group, "fcc", AVCOL_SPC_FCC),           \
        CHOICE(group, "smpte240m", AVCOL_SPC_SMPTE240M), CHOICE(group, "bt2020", AVCOL_SPC_BT2020_NCL), \
        CHOICE(group, "bt2020nc", AVCOL_SPC_BT2020_NCL)

#define RANGE_CHOICES(group)                                                            \
    CHOICE(group, "tv", AVCOL_RANGE_MPEG), CHOICE(group, "limited", AVCOL_RANGE_MPEG),  \
        CHOICE(group, "mpeg", AVCOL_RANGE_MPEG), CHOICE(group, "pc", AVCOL_RANGE_JPEG), \
        CHOICE(group, "full", AVCOL_RANGE_JPEG), CHOICE(group, "jpeg", AVCOL_RANGE_JPEG)

#define DITHER_OPTION(field)                                                                                          \
    OPTION_CHOICE("dither", field, "dither", 1, 0, 1, "dither where precision is lost"), CHOICE("dither", "none", 0), \
        CHOICE("dither", "ordered", 1)

#define ASYNC_DEPTH_OPTION                                                                                     \
    {                                                                                                          \
        .name = "async_depth", .help = "frames in flight", .offset = offsetof(GpuFilter, depth),               \
        .type = AV_OPT_TYPE_INT, .default_val.i64 = 1, .min = 1, .max = MAX_ASYNC_DEPTH, .flags = OPTION_FLAGS \
    }

/* Ends every table. The state starts with a GpuFilter. */
#define COMMON_OPTIONS                                  \
    {.name = "priority",                                \
     .help = "CUDA stream priority; lower runs sooner", \
     .offset = offsetof(GpuFilter, priority),           \
     .type = AV_OPT_TYPE_INT,                           \
     .min = -100,                                       \
     .max = 100,                                        \
     .flags = OPTION_FLAGS},                            \
    {                                                   \
        0                                               \
    }
