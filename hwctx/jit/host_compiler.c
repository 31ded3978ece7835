/* Under the emulator, a kernel file is built by the host's C++ compiler, in a temporary folder. */
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <libavutil/error.h>
#include <libavutil/log.h>

#include "compiler.h"
#include "embedded.h"

#define SOURCE "cuvf_source.cpp"
#define LIBRARY "cuvf_kernel.so"
#define MESSAGES "cuvf_messages.txt"

typedef struct Path {
    char text[PATH_MAX + NAME_MAX + 2];
} Path;

static Path path_in(const char *folder, const char *name)
{
    Path path;
    snprintf(path.text, sizeof(path.text), "%s/%s", folder, name);
    return path;
}

/* With `shown_as`, the compiler's messages name that file. */
static int write_file(const char *folder, const char *name, const char *text, const char *shown_as)
{
    FILE *file = fopen(path_in(folder, name).text, "we");
    if (!file)
        return AVERROR(errno);
    if (shown_as) {
        fputs("#line 1 \"", file);
        for (const char *c = shown_as; *c; c++)
            fprintf(file, "\\%03o", (unsigned char)*c);
        fputs("\"\n", file);
    }
    const bool written = fputs(text, file) >= 0;
    return fclose(file) || !written ? AVERROR(errno) : 0;
}

static int write_files(const char *folder, const EmbeddedFile *files)
{
    int status = 0;
    for (; status >= 0 && files->name; files++)
        status = write_file(folder, files->name, files->text, NULL);
    return status;
}

static void remove_folder(const char *folder)
{
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        unlinkat(dirfd(listing), entry->d_name, 0);
    if (listing)
        closedir(listing);
    rmdir(folder);
}

/* Returns 0 once it has run, however it ended. The plugin is kept out of it, and so is a sanitizer's runtime. */
static int run_compiler(const char *folder, const Source *source)
{
    const Path prelude = path_in(folder, emulator_headers[0].name);
    const Path input = path_in(folder, SOURCE);
    const Path output = path_in(folder, LIBRARY);
    const char *const arguments[] = {"env",
                                     "-u",
                                     "LD_PRELOAD",
                                     "c++",
                                     "-std=c++17",
                                     "-O1",
                                     "-fno-strict-aliasing",
                                     "-shared",
                                     "-fPIC",
                                     "-fvisibility=hidden",
                                     "-Wl,-Bsymbolic,-z,defs",
                                     "-I",
                                     folder,
                                     "-I",
                                     source->folder,
                                     "-include",
                                     prelude.text,
                                     input.text,
                                     "-o",
                                     output.text,
                                     NULL};

    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return AVERROR(error);
    pid_t child = 0;
    if (!(error = posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, path_in(folder, MESSAGES).text,
                                                   O_WRONLY | O_CREAT, 0600)) &&
        !(error = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO)))
        error = posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    /* An application that reaps its children leaves no exit status, so success is told by the output. */
    int outcome = 0;
    while (!error && waitpid(child, &outcome, 0) < 0 && errno == EINTR)
        continue;
    if (outcome)
        unlink(output.text);
    return AVERROR(error);
}

static int build(const char *folder, const Source *source, Bytes *image, Bytes *messages)
{
    int status = write_files(folder, kernel_headers);
    if (status < 0 || (status = write_files(folder, emulator_headers)) < 0 ||
        (status = write_file(folder, SOURCE, source->text, source->path)) < 0 ||
        (status = run_compiler(folder, source)) < 0 ||
        (status = bytes_read(messages, path_in(folder, MESSAGES).text)) < 0)
        return status;
    status = bytes_read(image, path_in(folder, LIBRARY).text);
    return status == AVERROR(ENOENT) ? 0 : status;
}

int compile_for_host(const Source *source, Bytes *image, void *log)
{
    const char *temporary = getenv("TMPDIR");
    char folder[PATH_MAX];
    snprintf(folder, sizeof(folder), "%s/cuvf-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    Bytes messages = {0};
    int status = mkdtemp(folder) ? 0 : AVERROR(errno);
    if (status >= 0) {
        status = build(folder, source, image, &messages);
        remove_folder(folder);
    }
    if (status >= 0)
        status = compiler_report(source, image->data, messages.data ? messages.data : "", log);
    else
        av_log(log, AV_LOG_ERROR, "Cannot build %s for the emulator in %s: %s. Check TMPDIR.\n", source->path, folder,
               av_err2str(status));
    bytes_free(&messages);
    return status;
}
