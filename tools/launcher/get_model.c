/* A model stays in memory until it has been checked, so a download that fails or is interrupted leaves nothing. */
#include "get_model.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "capture.h"
#include "engine/quality/known_models.h"
#include "paths.h"
#include "refusal.h"

#define LARGEST_MODEL (1 << 20)

static void list_names(FILE *out)
{
    for (const KnownModel *model = known_models; model->name; model++)
        fprintf(out, "%s\n", model->name);
}

/* The XDG rules count a relative path as none. */
static bool choose_path(const KnownModel *model, char *path)
{
    const char *data = getenv("XDG_DATA_HOME");
    const bool has_data = data && data[0] == '/';
    const char *top = has_data ? data : getenv("HOME");
    if (!top || !top[0])
        return REFUSE("there is no folder for %s. Set HOME or XDG_DATA_HOME.", model->name);
    const char *below = has_data ? "" : "/.local/share";
    return snprintf(path, PATH_MAX, "%s%s/cuvf/models/%s.json", top, below, model->name) < PATH_MAX ||
           REFUSE("%s: the path is too long.", top);
}

static bool download(const KnownModel *model, Capture *file)
{
    const char *mirror = getenv("CUVF_MODEL_MIRROR");
    const char *address = mirror && mirror[0] ? mirror : model_address;
    const char *slash = address[strlen(address) - 1] == '/' ? "" : "/";
    char url[PATH_MAX];
    if (snprintf(url, sizeof(url), "%s%s%s%s.json", address, slash, model->folder, model->name) >= PATH_MAX)
        return REFUSE("%s is too long.", "CUVF_MODEL_MIRROR");

    /* -q ignores a .curlrc, which could change what is printed. -y gives up on a transfer that has stalled. */
    char *curl[] = {"curl", "-q", "-fsSL", "--globoff", "--connect-timeout", "30", "-y", "30", "--url", url, NULL};
    if (!capture(curl, NULL, file))
        return REFUSE("cannot download %s: %s.", url, file->problem);
    char line[128] = "";
    Capture sum = {line, sizeof(line)};
    if (!capture((char *[]){"sha256sum", NULL}, file, &sum))
        return REFUSE("cannot check %s: %s.", url, sum.problem);
    return !strncmp(line, model->sha256, strlen(model->sha256)) ||
           REFUSE("%s has the wrong checksum, so it was not saved. Try again, or name another source in "
                  "CUVF_MODEL_MIRROR.",
                  url);
}

/* A job may be reading the old one just now, so it is replaced in one step. */
static bool save(const Capture *file, char *path)
{
    char draft[PATH_MAX + 32];
    snprintf(draft, sizeof(draft), "%s.%d", path, (int)getpid());
    if (!make_folders_for(path))
        return false;
    FILE *out = fopen(draft, "we");
    const bool is_written =
        out && fwrite(file->bytes, 1, file->size, out) == file->size && !fflush(out) && !fsync(fileno(out));
    if (out && !fclose(out) && is_written && !rename(draft, path))
        return true;
    fprintf(stderr, "cuvf: cannot write %s: %s.\n", path, strerror(errno));
    unlink(draft);
    return false;
}

static bool save_uninterrupted(const Capture *file, char *path)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    const bool is_saved = save(file, path);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return is_saved;
}

int get_model(const char *name)
{
    if (!name) {
        list_names(stdout);
        return EXIT_SUCCESS;
    }
    const KnownModel *model = known_models;
    while (model->name && strcmp(model->name, name) != 0)
        model++;
    if (!model->name) {
        fprintf(stderr, "cuvf: there is no model called '%s'. These are the names:\n", name);
        list_names(stderr);
        return EXIT_USAGE;
    }

    static char bytes[LARGEST_MODEL + 1];
    Capture file = {bytes, sizeof(bytes)};
    char path[PATH_MAX];
    if (!choose_path(model, path) || !download(model, &file) || !save_uninterrupted(&file, path))
        return EXIT_FAILURE;
    puts(path);
    return EXIT_SUCCESS;
}
