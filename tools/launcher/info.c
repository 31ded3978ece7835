/* The program itself is started, and the loader describes it from inside, before its main() can run. */
#include "info.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "build_config.h"
#include "capture.h"
#include "environment.h"
#include "loader/built_in.h"
#include "paths.h"
#include "shims.h"

/* Asks the dynamic linker for all that it would load. Where one is missing, its error names that. */
static bool ask_linker(const char *program, FILE *listing)
{
    char path[PATH_MAX];
    Dl_info linker;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): its address is given as a number
    if (!realpath(program, path) || !dladdr((void *)getauxval(AT_BASE), &linker))
        return false;
    /* It refuses a script or a static program in silence only if asked to verify. */
    return !run_to_end((char *[]){(char *)linker.dli_fname, "--verify", path, NULL}, fileno(listing),
                       fileno(listing)) &&
           run_to_end((char *[]){(char *)linker.dli_fname, "--list", path, NULL}, fileno(listing), fileno(listing)) >=
               0;
}

static FILE *new_listing(void)
{
    return fdopen(memfd_create("listing", MFD_CLOEXEC), "r");
}

static bool mentions(FILE *listing, const char *text)
{
    bool found = false;
    rewind(listing);
    for (char line[PATH_MAX]; fgets(line, sizeof(line), listing);)
        found |= strstr(line, text) != NULL;
    return found;
}

/* A program that was linked with libcuvf counts, since it may leave libavfilter for that to open. */
static bool starts_with_ffmpeg(const char *program)
{
    FILE *listing = new_listing();
    const bool found =
        listing && ask_linker(program, listing) && (mentions(listing, "libavfilter") || mentions(listing, "libcuvf"));
    if (listing)
        fclose(listing);
    return found;
}

static int report_off(const char *problem)
{
    printf("cuvf: " CUVF_VERSION "\nfilters are off: %s\n", problem);
    return EXIT_FAILURE;
}

/* `scope` is a value of DESCRIBE_VARIABLE. */
static int describe(char *program, const char *scope)
{
    const char *problem = preload_loader();
    FILE *answer = problem ? NULL : new_listing();
    if (!answer)
        return report_off(problem ? problem : strerror(errno));
    setenv(DESCRIBE_VARIABLE, scope, 1);
    const int status = run_to_end((char *[]){program, "-version", NULL}, fileno(answer), fileno(answer));
    const bool was_reached = mentions(answer, "cuvf: " CUVF_VERSION) || mentions(answer, "filters are off");
    const bool is_off = status || mentions(answer, "filters are off");
    rewind(answer);
    for (char line[PATH_MAX]; (was_reached || status) && fgets(line, sizeof(line), answer);)
        fputs(line, stdout);
    fclose(answer);
    if (was_reached)
        return is_off ? EXIT_FAILURE : EXIT_SUCCESS;
    if (status)
        return report_off("it failed as it started. If it runs without cuvf, install cuvf again.");
    printf("cuvf: " CUVF_VERSION "\nfilters are off: " STATIC_FFMPEG_LINE "\n", "what it runs drops LD_PRELOAD, or");
    return EXIT_FAILURE;
}

/* So that the GPUs are still described. */
static int describe_system(void)
{
    printf("For comparison, with the system's FFmpeg libraries:\n");
    return describe("/proc/self/exe", DESCRIBE_ANY);
}

/* Such a wrapper has to answer -version. A script like ffmpeg-batch.sh might do its work instead. */
static bool stands_for_tool(const char *name)
{
    return !strcmp(name, "ffmpeg") || !strcmp(name, "ffprobe");
}

int info(const char *name)
{
    char path[PATH_MAX];
    if (!find_program(name, is_runnable, path)) {
        printf("program: %s was not found\n", name);
        describe_system();
        return EXIT_FAILURE;
    }
    const BuiltIn built_in = built_into(path);
    if (built_in == CUVF_BUILT_IN)
        return printf("program: %s, which has cuvf built in\n", path) < 0;
    if (built_in == FFMPEG_BUILT_IN) {
        printf("program: " STATIC_FFMPEG_LINE "\n", path);
        describe_system();
        return EXIT_FAILURE;
    }
    const bool is_linked = starts_with_ffmpeg(path);
    if (is_linked || is_shim(path) || stands_for_tool(basename(path))) {
        printf("program: %s\n", path);
        return describe(path, is_linked ? DESCRIBE_ANY : "1");
    }
    printf("program: %s has no FFmpeg as it starts, and is not run. Ask about the ffmpeg that it uses, if any.\n",
           path);
    if (!find_program("ffmpeg", is_runnable, path))
        return describe_system();
    printf("For comparison, the ffmpeg on PATH:\n");
    return info(path);
}
