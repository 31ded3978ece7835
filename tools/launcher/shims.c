#include "shims.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "capture.h"
#include "environment.h"
#include "loader/built_in.h"
#include "paths.h"
#include "refusal.h"

#define FIRST_LINES "#!/bin/sh\n# Written by cuvf make-shims.\n"

/* A wrapper that looks for ffmpeg on PATH, or a shim moved over its own program, would otherwise run for ever. */
static const char loop_guard[] = "case ${CUVF_SHIMS-} in *\"<$program>\"*)\n"
                                 "    printf 'cuvf: %s leads back to its own shim. Give cuvf make-shims the real "
                                 "program.\\n' \"$program\" >&2\n"
                                 "    exit 126\n"
                                 "esac\n"
                                 "export CUVF_SHIMS=\"${CUVF_SHIMS-}<$program>\"\n";

typedef struct Shim {
    char program[PATH_MAX], path[PATH_MAX];
} Shim;

bool is_shim(const char *path)
{
    char start[sizeof(FIRST_LINES)] = "";
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const bool matches = file >= 0 && read(file, start, sizeof(start) - 1) > 0 && !strcmp(start, FIRST_LINES);
    if (file >= 0)
        close(file);
    return matches;
}

static bool is_real_program(const char *path)
{
    return is_runnable(path) && !is_shim(path);
}

/* Links are followed, since the one on PATH may be pointed at the shim next. A program that goes by the name that it
 * is called under keeps its last link. */
static bool pin_program(const char *found, char *program)
{
    if (!realpath(found, program))
        return REFUSE("%s: %s.", found, strerror(errno));
    if (is_tool_name(basename(program)))
        return true;
    char folder[PATH_MAX];
    snprintf(program, PATH_MAX, "%.*s", (int)(basename(found) - found), found);
    return (realpath(program, folder) && snprintf(program, PATH_MAX, "%s/%s", folder, basename(found)) < PATH_MAX) ||
           REFUSE("%s: the path is too long.", found);
}

static bool find_ffmpeg(const char *name, char *found, char *program)
{
    if (strchr(name, '/') && is_shim(name))
        return REFUSE("%s is a shim already. Give the path of the real ffmpeg.", name);
    if (!find_program(name, is_real_program, found))
        return REFUSE("%s: no such program. Give the path of a shared FFmpeg's ffmpeg.", name);
    if (built_into(found) == FFMPEG_BUILT_IN)
        return REFUSE(STATIC_FFMPEG_LINE, found);
    return pin_program(found, program);
}

/* ffmpeg-7 goes with ffprobe-7. */
static bool find_ffprobe_beside(const char *ffmpeg, char *found)
{
    const char *name = basename(ffmpeg);
    const char *suffix = strncmp(name, "ffmpeg", strlen("ffmpeg")) ? "" : name + strlen("ffmpeg");
    char path[2 * PATH_MAX];
    snprintf(path, sizeof(path), "%.*sffprobe%s", (int)(name - ffmpeg), ffmpeg, suffix);
    return find_program(path, is_real_program, found);
}

static bool find_ffprobe(const char *ffmpeg, const char *ffmpeg_link, char *program)
{
    char found[PATH_MAX];
    if (find_ffprobe_beside(ffmpeg, found) || find_ffprobe_beside(ffmpeg_link, found) ||
        find_program("ffprobe", is_real_program, found))
        return pin_program(found, program);
    return REFUSE("there is no ffprobe beside %s or on PATH, so it gets no shim.", ffmpeg);
}

static bool choose_path(Shim *shim, const char *folder, const char *name)
{
    struct stat status;
    if (snprintf(shim->path, PATH_MAX, "%s/bin/%s", folder, name) >= PATH_MAX)
        return REFUSE("%s: the path is too long.", folder);
    if (!lstat(shim->path, &status) && !is_shim(shim->path))
        return REFUSE("%s exists and is not a shim. Choose another folder, or remove it.", shim->path);
    return true;
}

static void put_quoted(FILE *out, const char *text)
{
    fputc('\'', out);
    for (; *text; text++)
        *text == '\'' ? fputs("'\\''", out) : fputc(*text, out);
    fputc('\'', out);
}

static void put_script(FILE *out, const char *launcher, const Flags *flags, const char *program)
{
    fputs(FIRST_LINES "program=", out);
    put_quoted(out, program);
    fprintf(out, "\n%sexec ", loop_guard);
    put_quoted(out, launcher);
    for (int bit = 0; flag_names[bit]; bit++) {
        if (flags->bits & 1U << bit)
            fprintf(out, " %s", flag_names[bit]);
    }
    for (int i = 0; i < flags->library_count; i++) {
        char path[PATH_MAX];
        fputs(" --load ", out);
        put_quoted(out, realpath(flags->libraries[i], path) ? path : flags->libraries[i]);
    }
    fputs(" \"$program\" \"$@\"\n", out);
}

/* A server may be starting the old one just now, so it is replaced in one step. */
static bool write_shim(const Shim *shim, const Flags *flags)
{
    char launcher[PATH_MAX];
    char draft[PATH_MAX + 32];
    snprintf(draft, sizeof(draft), "%s.%d", shim->path, (int)getpid());
    FILE *out =
        realpath("/proc/self/exe", launcher) ? fdopen(open(draft, O_WRONLY | O_CREAT | O_EXCL, 0777), "w") : NULL;
    if (out)
        put_script(out, launcher, flags, shim->program);
    if (out && !fclose(out) && !rename(draft, shim->path))
        return printf("%s runs %s\n", shim->path, shim->program) > 0;
    fprintf(stderr, "cuvf: cannot write %s: %s.\n", shim->path, strerror(errno));
    if (out)
        unlink(draft);
    return false;
}

/* If this FFmpeg gets no filters, that is better seen now than in a server's log. */
static void try_shim(const Shim *shim)
{
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    const int status = run_to_end((char *[]){"/proc/self/exe", "info", (char *)shim->path, NULL}, nowhere, nowhere);
    close(nowhere);
    if (status)
        fprintf(stderr, "cuvf: %s will run without cuvf's filters. To see why, run cuvf info on it.\n", shim->path);
}

int make_shims(const Flags *flags, const char *folder, const char *ffmpeg)
{
    Shim tool;
    Shim probe;
    char link[PATH_MAX];
    for (int i = 0; i < flags->library_count; i++) {
        if (!find_library(flags->libraries[i], link))
            return EXIT_FAILURE;
    }
    if (!find_ffmpeg(ffmpeg, link, tool.program) || !choose_path(&tool, folder, "ffmpeg") ||
        !choose_path(&probe, folder, "ffprobe") || !make_folders_for(tool.path) || !write_shim(&tool, flags))
        return EXIT_FAILURE;
    if (find_ffprobe(tool.program, link, probe.program) && !write_shim(&probe, flags))
        return EXIT_FAILURE;
    try_shim(&tool);
    return EXIT_SUCCESS;
}
