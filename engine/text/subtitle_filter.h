/* The base of the filters that draw with libass. They differ in how they read their file. */
#pragma once

#include "engine/options.h"
#include "subtitle_drawing.h"
#include "subtitle_log.h"

#define MAX_STYLE_OVERRIDES 64

/* The head of the filter's state. */
typedef struct SubtitleFilter {
    GpuFilter gpu;
    char *path, *fonts_folder;
    int covers_alpha, shaping;
    char *overrides[MAX_STYLE_OVERRIDES + 1]; /* as FIELD=VALUE; init may set them */

    SubtitleLog log;
    ASS_Library *library;
    SubtitleScene scene;
    bool is_ass; /* ASS or SSA, and not a format that FFmpeg converts */
    SubtitleDrawing drawing;
} SubtitleFilter;

typedef struct SubtitleReader {
    /* Makes the scene's track from `path` and `library`, and sets `is_ass`. */
    int (*read)(SubtitleFilter *subtitles);
} SubtitleReader;

/* For a STATE whose head is called `subtitles`. */
#define SUBTITLE_FILE_OPTIONS(help)                                                                        \
    OPTION_STRING("filename", subtitles.path, NULL, help), OPTION_STRING("f", subtitles.path, NULL, help), \
        OPTION(IMAGE_SIZE, "original_size", subtitles.scene.original_size,                                 \
               "size of the video that the subtitles were made for"),                                      \
        OPTION_STRING("fontsdir", subtitles.fonts_folder, NULL, "a folder with more fonts"),               \
        OPTION_BOOL("alpha", subtitles.covers_alpha, 0, "draw on the alpha channel too")
#define SUBTITLE_SHAPING_OPTION                                                              \
    OPTION_CHOICE("shaping", subtitles.shaping, "shaping", -1, -1, 1, "the shaping engine"), \
        CHOICE("shaping", "auto", -1), CHOICE("shaping", "simple", ASS_SHAPING_SIMPLE),      \
        CHOICE("shaping", "complex", ASS_SHAPING_COMPLEX)

/* Starts a GpuFilterType. Its `init` has to call subtitle_filter_init(), and an `uninit` of its own the base's. */
#define SUBTITLE_FILTER(name, description, options, reader)                              \
    GPU_FILTER(name, description, options, FILTER_TIMELINE),                             \
        .needs = OUTPUT_LIKE_INPUT, .base = &(reader), .uninit = subtitle_filter_uninit, \
        .configure = subtitle_filter_configure, .process = subtitle_filter_process

/* `example` is a file's name, for the message if none was given. */
int subtitle_filter_init(SubtitleFilter *s, const char *example);
void subtitle_filter_uninit(Filter *filter);
int subtitle_filter_configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output);
int subtitle_filter_process(Filter *filter, Turn *turn);
