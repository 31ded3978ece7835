/* cuvf: runs an FFmpeg program with the plugin preloaded. */
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "build_config.h"
#include "program.h"

#define OLDEST_MAJOR 8
#define NEWEST_MAJOR 12
enum { EXIT_USAGE = 2, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

static const char usage[] = "usage: cuvf [--auto] [--nvdec] [--emulate] [--stats] PROGRAM [ARGUMENTS...]\n"
                            "       cuvf [--emulate] info [PROGRAM]\n"
                            "\n"
                            "Runs ffmpeg, or any program linked with libavfilter, with cuvf's filters added.\n"
                            "\n"
                            "  --auto     move stock filters that have a cuvf twin to the GPU\n"
                            "  --nvdec    the same, and ffmpeg decodes on the GPU too\n"
                            "  --emulate  run kernels on the CPU: slow, but needs no GPU\n"
                            "  --stats    print each filter's GPU time when the job ends\n"
                            "  --version  print the version\n"
                            "  info       describe this build, FFmpeg and the GPUs, for a bug report\n";

/* The library folder as seen from the program folder, so that an installation can be moved. */
static void relative_library_folder(char *path, size_t size)
{
    const char *programs = CUVF_BINDIR "/";
    const char *libraries = CUVF_LIBDIR "/";
    size_t shared = 0;
    for (size_t i = 0; programs[i] && programs[i] == libraries[i]; i++)
        shared = programs[i] == '/' ? i + 1 : shared;
    size_t length = 0;
    for (const char *rest = programs + shared; *rest; rest++)
        length += *rest == '/' ? snprintf(path + length, size - length, "../") : 0;
    snprintf(path + length, size - length, "%s", libraries + shared);
}

/* Finds one of our files, by its place in a build folder or else in an installation's library folder. */
static bool find_own_file(const char *built, const char *installed, char *path)
{
    char folder[PATH_MAX];
    char libraries[256];
    char candidate[2 * PATH_MAX];
    if (!realpath("/proc/self/exe", folder))
        return false;
    *strrchr(folder, '/') = '\0';
    snprintf(candidate, sizeof(candidate), "%s/%s", folder, built);
    if (realpath(candidate, path))
        return true;
    relative_library_folder(libraries, sizeof(libraries));
    snprintf(candidate, sizeof(candidate), "%s/%s%s", folder, libraries, installed);
    return realpath(candidate, path);
}

static bool find_plugin(int major, char *path)
{
    char name[32];
    snprintf(name, sizeof(name), "libcuvf.so.%d", major);
    return find_own_file(name, name, path);
}

static bool find_newest_plugin(char *path)
{
    for (int major = NEWEST_MAJOR; major >= OLDEST_MAJOR; major--) {
        if (find_plugin(major, path))
            return true;
    }
    return false;
}

/* A script, or a program that loads FFmpeg later, most likely uses the same one as the ffmpeg command. */
static bool choose_plugin(const Program *program, char *path)
{
    Program ffmpeg;
    if (program->avfilter_major)
        return find_plugin(program->avfilter_major, path);
    return !program->is_static && ((program_inspect("ffmpeg", &ffmpeg) && find_plugin(ffmpeg.avfilter_major, path)) ||
                                   find_newest_plugin(path));
}

static void explain_no_plugin(FILE *out, const Program *program)
{
    if (program->is_static)
        fprintf(out,
                "%s is linked statically, so nothing can be loaded into it. Use a dynamically linked FFmpeg, or link "
                "this one with the static libcuvf: see STATIC PROGRAMS in man cuvf.\n",
                program->path);
    else if (program->avfilter_major)
        fprintf(out,
                "%s runs libavfilter %d, and there is no libcuvf.so.%d. Build cuvf with PKG_CONFIG_PATH set to that "
                "FFmpeg's lib/pkgconfig.\n",
                program->path, program->avfilter_major, program->avfilter_major);
    else
        fprintf(out, "libcuvf is not beside the launcher or in its library folder. Install cuvf again.\n");
}

static void add_to_list(const char *variable, const char *item, bool in_front)
{
    const char *old = getenv(variable);
    char *joined;
    if (!old || !*old) {
        setenv(variable, item, 1);
    } else if (asprintf(&joined, "%s:%s", in_front ? item : old, in_front ? old : item) >= 0) {
        setenv(variable, joined, 1);
        free(joined);
    }
}

/* LD_PRELOAD has no way to quote a space, but the search path takes one. */
static void preload(char *path)
{
    if (strchr(path, ' ')) {
        char *name = strrchr(path, '/');
        *name = '\0';
        add_to_list("LD_LIBRARY_PATH", path, true);
        path = name + 1;
    }
    add_to_list("LD_PRELOAD", path, false);
}

static int run(char **command, char *emulator)
{
    Program program;
    if (!program_inspect(command[0], &program)) {
        fprintf(stderr, "cuvf: %s: no such program. Install it, or give its path.\n", command[0]);
        return EXIT_NOT_FOUND;
    }
    char plugin[PATH_MAX];
    if (CUVF_SANITIZER_RUNTIME[0])
        add_to_list("LD_PRELOAD", CUVF_SANITIZER_RUNTIME, true);
    if (choose_plugin(&program, plugin)) {
        preload(plugin);
    } else if (!program.has_cuvf) {
        fprintf(stderr, "cuvf: filters are off: ");
        explain_no_plugin(stderr, &program);
    }
    if (emulator)
        preload(emulator);
    /* It goes last, so that a libnvidia-encode of the user's own is found first. */
    char encoder[PATH_MAX];
    if (emulator && find_own_file("hwctx/emulator/nvenc", "cuvf/emulator/nvenc", encoder))
        add_to_list("LD_LIBRARY_PATH", encoder, false);
    execvp(command[0], command);
    fprintf(stderr, "cuvf: cannot run %s: %s\n", program.path, strerror(errno));
    return EXIT_CANNOT_RUN;
}

static int info(const char *name, const char *emulator)
{
    Program program;
    char plugin[PATH_MAX];
    const bool found = program_inspect(name, &program);
    const bool fits = found && choose_plugin(&program, plugin);
    printf("program: ");
    if (fits)
        printf("%s, which gets %s\n", program.path, plugin);
    else if (program.has_cuvf)
        printf("%s, which has cuvf built in\n", program.path);
    else if (found)
        explain_no_plugin(stdout, &program);
    else
        printf("%s was not found\n", name);
    if (program.has_cuvf)
        return EXIT_SUCCESS;
    if (!fits && !find_newest_plugin(plugin))
        return EXIT_FAILURE;

    void *library = emulator && !dlopen(emulator, RTLD_NOW) ? NULL : dlopen(plugin, RTLD_NOW);
    void (*print_info)(FILE * out);
    if (!library || !(*(void **)&print_info = dlsym(library, "cuvf_print_info"))) {
        printf("plugin: cannot be loaded: %s\n", dlerror());
        return EXIT_FAILURE;
    }
    print_info(stdout);
    return fits ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    char emulator_path[PATH_MAX];
    char *emulator = NULL;
    int next = 1;
    for (; next < argc && argv[next][0] == '-'; next++) {
        const char *option = argv[next];
        if (!strcmp(option, "--help") || !strcmp(option, "-h"))
            return fputs(usage, stdout) < 0;
        if (!strcmp(option, "--version"))
            return puts("cuvf " CUVF_VERSION) < 0;
        if (!strcmp(option, "--auto")) {
            setenv("CUVF_AUTO", "1", 1);
        } else if (!strcmp(option, "--nvdec")) {
            setenv("CUVF_AUTO", "1", 1);
            setenv("CUVF_NVDEC", "1", 1);
        } else if (!strcmp(option, "--stats")) {
            setenv("CUVF_STATS", "1", 1);
        } else if (strcmp(option, "--emulate") != 0) {
            fprintf(stderr, "cuvf: unknown option %s. The program comes before its own options; see cuvf --help.\n",
                    option);
            return EXIT_USAGE;
        } else if (find_own_file("hwctx/emulator/libcuda.so.1", "cuvf/emulator/libcuda.so.1", emulator_path)) {
            emulator = emulator_path;
            setenv("CUVF_AUTO_ALWAYS", "1", 0);
        } else {
            fprintf(stderr, "cuvf: the emulator is not installed. Install cuvf again.\n");
            return EXIT_FAILURE;
        }
    }
    if (next == argc) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    if (!strcmp(argv[next], "info"))
        return info(next + 1 < argc ? argv[next + 1] : "ffmpeg", emulator);
    return run(argv + next, emulator);
}
