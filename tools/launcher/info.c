/* The program itself is started, and the loader describes it from inside, before its main() can run. */
#include "info.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "build_config.h"
#include "environment.h"
#include "loader/built_in.h"
#include "paths.h"
#include "shims.h"

/* Asks the dynamic linker for all that it would load. */
static bool starts_with_ffmpeg(const char *program)
{
    char path[PATH_MAX];
    Dl_info linker;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): its address is given as a number
    FILE *listing = realpath(program, path) && dladdr((void *)getauxval(AT_BASE), &linker)
                        ? fdopen(memfd_create("listing", MFD_CLOEXEC), "r")
                        : NULL;
    if (!listing)
        return false;
    /* It refuses a script or a static program in silence only if asked to verify. */
    if (!run_to_end((char *[]){(char *)linker.dli_fname, "--verify", path, NULL}, fileno(listing)))
        run_to_end((char *[]){(char *)linker.dli_fname, "--list", path, NULL}, fileno(listing));
    rewind(listing);
    bool found = false;
    for (char line[PATH_MAX]; fgets(line, sizeof(line), listing);)
        found |= strstr(line, "libavfilter") != NULL;
    fclose(listing);
    return found;
}

static int report_off(const char *problem)
{
    printf("cuvf: " CUVF_VERSION "\nfilters are off: %s\n", problem);
    return EXIT_FAILURE;
}

/* With whatever FFmpeg the system has, so that the GPUs are still described. */
static int describe_without_program(void)
{
    const char *problem = preload_loader();
    if (problem)
        return report_off(problem);
    setenv(DESCRIBE_VARIABLE, DESCRIBE_ANY, 1);
    return run_to_end((char *[]){"/proc/self/exe", NULL}, STDOUT_FILENO) ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int describe(char *program)
{
    const char *problem = preload_loader();
    if (problem)
        return report_off(problem);
    setenv(DESCRIBE_VARIABLE, "1", 1);
    return run_to_end((char *[]){program, "-version", NULL}, STDOUT_FILENO) ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int info_on(const char *name, bool may_fall_back)
{
    char path[PATH_MAX];
    if (!find_program(name, is_runnable, path)) {
        printf("program: %s was not found\n", name);
        describe_without_program();
        return EXIT_FAILURE;
    }
    switch (built_into(path)) {
    case CUVF_BUILT_IN:
        printf("program: %s, which has cuvf built in\n", path);
        return EXIT_SUCCESS;
    case FFMPEG_BUILT_IN:
        printf("program: " STATIC_FFMPEG_LINE "\n", path);
        describe_without_program();
        return EXIT_FAILURE;
    default:
        break;
    }
    if (is_shim(path) || starts_with_ffmpeg(path) || is_tool_name(basename(path))) {
        printf("program: %s\n", path);
        return describe(path);
    }
    printf("program: %s has no FFmpeg as it starts. Any that it loads or runs later is served.\n", path);
    return may_fall_back && find_program("ffmpeg", is_runnable, path) ? info_on(path, false)
                                                                      : describe_without_program();
}

int info(const char *name)
{
    return info_on(name, true);
}
