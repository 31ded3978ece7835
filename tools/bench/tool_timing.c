/* Times taken by running ffmpeg. */
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "bench.h"

#define MAX_WORDS 48
#define WARM_UP_SECONDS 0.3
#define SLOW_SECONDS 4 /* a filter that takes longer over the first turn of frames hides their decoding */

typedef struct Command {
    const char *words[MAX_WORDS];
    int count;
    char graph[GRAPH_BYTES];
    pid_t child;
    FILE *output;
} Command;

#define ADD(command, ...) add(command, (const char *const[]){__VA_ARGS__, NULL})

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void add(Command *command, const char *const *words)
{
    while (*words && command->count < MAX_WORDS - 1)
        command->words[command->count++] = *words++;
}

static void add_ffmpeg(Command *command, const Setup *setup)
{
    ADD(command, setup->launcher, setup->ffmpeg, "-nostdin", "-v", "error");
}

/* Adds the input, and starts the graph with what makes software frames of the case's format from it. */
static int add_source(Command *command, const Setup *setup, const Case *measured)
{
    if (setup->clip)
        ADD(command, "-i", setup->clip, "-an");
    else
        ADD(command, "-f", "lavfi", "-i", "testsrc2=1920x1080");
    return snprintf(command->graph, sizeof(command->graph), "scale=%d:%d,%s,format=%s%s", setup->width, setup->height,
                    measured->source ? measured->source : "null", measured->format,
                    strcmp(measured->format, "p010") ? "" : ",setparams=color_trc=smpte2084:color_primaries=bt2020");
}

static bool start(Command *command)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    const int failed =
        posix_spawnp(&command->child, command->words[0], &actions, NULL, (char **)command->words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (failed)
        close(ends[0]);
    return !failed && (command->output = fdopen(ends[0], "r"));
}

static bool finish(Command *command)
{
    int status;
    fclose(command->output);
    return waitpid(command->child, &status, 0) > 0 && status == 0;
}

bool read_source(const Setup *setup, const Case *measured, void *data, size_t size, int frames)
{
    Command command = {0};
    char count[16];
    snprintf(count, sizeof(count), "%d", frames);
    add_ffmpeg(&command, setup);
    ADD(&command, "-stream_loop", setup->clip ? "-1" : "0");
    add_source(&command, setup, measured);
    ADD(&command, "-vf", command.graph, "-frames:v", count, "-f", "rawvideo", "-");
    if (!start(&command))
        return false;
    const bool complete = fread(data, 1, size, command.output) == size;
    return finish(&command) && complete;
}

/* The slope of ffmpeg's progress reports once it is running, which leaves its start-up out. */
static double steady_time(Command *command, const Setup *setup)
{
    ADD(command, "-vf", command->graph, "-stats_period", "0.05", "-progress", "-", "-f", "null", "-");
    if (!start(command))
        return NAN;
    double began = 0;
    double running_since = 0;
    double first_time = 0;
    long first_frames = 0;
    double result = NAN;
    for (char line[256]; isnan(result) && fgets(line, sizeof(line), command->output);) {
        const long frames = strncmp(line, "frame=", 6) ? 0 : strtol(line + 6, NULL, 10);
        const double now = seconds_now();
        began = began > 0 || !frames ? began : now;
        if (!frames || (frames <= ROTATION && now - began < SLOW_SECONDS))
            continue;
        running_since = running_since > 0 ? running_since : now;
        if (!first_frames && now - running_since >= WARM_UP_SECONDS) {
            first_time = now;
            first_frames = frames;
        } else if (first_frames && now - first_time >= setup->seconds && frames > first_frames) {
            result = (now - first_time) * 1e6 / (double)(frames - first_frames);
        }
    }
    kill(command->child, SIGKILL);
    finish(command);
    return result;
}

static void add_looped_graph(Command *command, const Setup *setup, const Case *measured, const char *filters,
                             Frames frames)
{
    add_ffmpeg(command, setup);
    if (frames != SOFTWARE_FRAMES)
        ADD(command, "-init_hw_device", frames == CUDA_FRAMES ? "cuda=gpu" : "vulkan=gpu", "-filter_hw_device", "gpu");
    const bool uploaded = frames != SOFTWARE_FRAMES && measured->floor != FLOOR_UPLOAD;
    const int length = add_source(command, setup, measured);
    snprintf(command->graph + length, sizeof(command->graph) - length, "%s,loop=-1:%d,%s", uploaded ? ",hwupload" : "",
             ROTATION, filters);
}

double time_in_ffmpeg(const Setup *setup, const Case *measured, const char *filters, Frames frames)
{
    if (!filters || setup->seconds <= 0)
        return NAN;
    Command command = {0};
    add_looped_graph(&command, setup, measured, filters, frames);
    return steady_time(&command, setup);
}

double time_from_decoder(const Setup *setup, const char *filters, bool automatic)
{
    Command command = {0};
    ADD(&command, "env", automatic ? "CUVF_AUTO=1" : "CUVF_AUTO=0");
    add_ffmpeg(&command, setup);
    ADD(&command, "-hwaccel", "cuda", "-hwaccel_output_format", "cuda", "-i", setup->clip, "-an");
    snprintf(command.graph, sizeof(command.graph), "%s", filters);
    return steady_time(&command, setup);
}

double time_first_frame(const Setup *setup, const Case *measured, const char *filters)
{
    Command command = {0};
    ADD(&command, "env", "CUDA_CACHE_DISABLE=1");
    add_looped_graph(&command, setup, measured, filters, CUDA_FRAMES);
    ADD(&command, "-vf", command.graph, "-frames:v", "1", "-f", "null", "-");
    const double began = seconds_now();
    return start(&command) && finish(&command) ? seconds_now() - began : NAN;
}
