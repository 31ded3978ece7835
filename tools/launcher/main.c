/* cuvf: runs a program with the loader preloaded. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "build_config.h"
#include "check_kernel.h"
#include "environment.h"
#include "get_model.h"
#include "info.h"
#include "loader/built_in.h"
#include "paths.h"
#include "refusal.h"
#include "shims.h"

static const char usage[] = "usage: cuvf [OPTIONS] PROGRAM [ARGUMENTS...]\n"
                            "       cuvf make-shims [OPTIONS] DIR [FFMPEG]\n"
                            "       cuvf get-model [NAME]\n"
                            "       cuvf check-kernel FILE.cu [sm_NN]\n"
                            "       cuvf [OPTIONS] info [PROGRAM]\n"
                            "\n"
                            "Runs ffmpeg, or any program or script that uses FFmpeg, with cuvf's filters added.\n"
                            "\n"
                            "  --auto        move stock filters that have a cuvf twin to the GPU\n"
                            "  --nvdec       the same, and ffmpeg decodes on the GPU too\n"
                            "  --emulate     run kernels on the CPU: slow, but needs no GPU\n"
                            "  --stats       print each filter's GPU time when the job ends\n"
                            "  --load FILE   add the filters of a shared library of your own\n"
                            "  --version     print the version\n"
                            "  make-shims    write DIR/bin/ffmpeg and ffprobe, for applications that only take a path\n"
                            "  get-model     download a VMAF model from its maker, or list the names\n"
                            "  check-kernel  compile a file for kernel_cuvf with NVRTC, which needs no GPU\n"
                            "  info          describe this build, FFmpeg and the GPUs, for a bug report\n";

static int wrong_usage(void)
{
    fputs(usage, stderr);
    return EXIT_USAGE;
}

static void note_library(Flags *flags, const char *name)
{
    if (!name || flags->library_count == MAX_LIBRARIES) {
        fprintf(stderr, "cuvf: --load takes the path of a library, up to %d times.\n", MAX_LIBRARIES);
        exit(EXIT_USAGE);
    }
    flags->libraries[flags->library_count++] = name;
}

/* Returns the first word that is not a flag. */
static char **read_flags(char **words, Flags *flags)
{
    for (; *words && **words == '-'; words++) {
        if (!strcmp(*words, "--"))
            return words + 1;
        if (!strcmp(*words, "--help") || !strcmp(*words, "-h"))
            exit(fputs(usage, stdout) < 0);
        if (!strcmp(*words, "--version"))
            exit(puts("cuvf " CUVF_VERSION) < 0);
        if (!strcmp(*words, "--load")) {
            note_library(flags, *++words);
            continue;
        }
        int bit = 0;
        while (flag_names[bit] && strcmp(*words, flag_names[bit]) != 0)
            bit++;
        if (!flag_names[bit]) {
            fprintf(stderr, "cuvf: unknown option %s. The program comes before its own options; see cuvf --help.\n",
                    *words);
            exit(EXIT_USAGE);
        }
        flags->bits |= 1U << bit;
    }
    return words;
}

/* Another program with FFmpeg built in may still start one that can be served. */
static void prepare_for(const char *program)
{
    const BuiltIn built_in = built_into(program);
    if (built_in == FFMPEG_BUILT_IN)
        fprintf(stderr, "cuvf: filters are off: " STATIC_FFMPEG_LINE "\n", program);
    if (built_in == CUVF_BUILT_IN || (built_in == FFMPEG_BUILT_IN && is_tool_name(basename(program))))
        return;
    const char *problem = preload_loader();
    if (problem)
        fprintf(stderr, "cuvf: filters are off: %s\n", problem);
}

static int run(char **command)
{
    char path[PATH_MAX];
    if (find_program(command[0], is_runnable, path)) {
        prepare_for(path);
    } else if (strchr(command[0], '/') ? access(command[0], F_OK) : !find_program(command[0], is_file, path)) {
        fprintf(stderr, "cuvf: %s: no such program. Install it, or give its path.\n", command[0]);
        return EXIT_NOT_FOUND;
    }
    execvp(command[0], command);
    fprintf(stderr, "cuvf: cannot run %s: %s\n", command[0], strerror(errno));
    return EXIT_CANNOT_RUN;
}

static int read_shim_command(char **words, Flags *flags)
{
    const char *places[] = {NULL, "ffmpeg"};
    for (size_t count = 0; *(words = read_flags(words, flags)); count++) {
        if (count == sizeof(places) / sizeof(*places) || !**words)
            return wrong_usage();
        places[count] = *words++;
    }
    return places[0] ? make_shims(flags, places[0], places[1]) : wrong_usage();
}

int main(int argc, char **argv)
{
    Flags flags = {0};
    char **words = read_flags(argv + (argc > 0), &flags);
    if (!*words)
        return wrong_usage();
    if (!strcmp(*words, "make-shims"))
        return read_shim_command(words + 1, &flags);
    if (!strcmp(*words, "get-model")) {
        words = read_flags(words + 1, &flags);
        return words[0] && words[1] ? wrong_usage() : get_model(words[0]);
    }
    if (!strcmp(*words, "check-kernel")) {
        words = read_flags(words + 1, &flags);
        return !words[0] || (words[1] && words[2]) ? wrong_usage() : check_kernel(words[0], words[1]);
    }
    const bool is_info = !strcmp(*words, "info");
    if (is_info)
        words = read_flags(words + 1, &flags);
    if (!apply_flags(&flags))
        return EXIT_FAILURE;
    return is_info ? info(*words ? *words : "ffmpeg") : run(words);
}
