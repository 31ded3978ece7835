#include "environment.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "build_config.h"
#include "engine/user/permission.h"
#include "paths.h"
#include "refusal.h"

const char *const flag_names[] = {"--auto", "--nvdec", "--emulate", "--stats", NULL};

/* Launchers nest, as when a script calls a shim, and the lists should not grow with that. */
static bool is_listed(const char *list, const char *item)
{
    for (const char *at = list; (at = strstr(at, item)); at++) {
        if ((at == list || at[-1] == ':') && (!at[strlen(item)] || at[strlen(item)] == ':'))
            return true;
    }
    return false;
}

static void add_to_list(const char *variable, const char *item, bool in_front)
{
    const char *old = getenv(variable);
    char *joined;
    if (!old || !*old) {
        setenv(variable, item, 1);
    } else if (!is_listed(old, item) && asprintf(&joined, "%s:%s", in_front ? item : old, in_front ? old : item) >= 0) {
        setenv(variable, joined, 1);
        free(joined);
    }
}

/* LD_PRELOAD has no way to quote a space, but the search path takes one. Neither takes a colon, or the
 * dynamic linker's own variables. */
static const char *preload(char *path)
{
    static char problem[PATH_MAX + 128];
    const char *separator = strpbrk(path, strchr(path, ' ') ? ":;" : ":");
    static const char *const tokens[] = {"$ORIGIN", "$LIB", "$PLATFORM", "${"};
    for (size_t i = 0; !separator && i < sizeof(tokens) / sizeof(*tokens); i++)
        separator = strstr(path, tokens[i]);
    if (separator) {
        snprintf(problem, sizeof(problem),
                 "%s has a '%c' in its path, which LD_PRELOAD cannot hold. Move cuvf to a folder without one.", path,
                 *separator);
        return problem;
    }
    if (CUVF_SANITIZER_RUNTIME[0])
        add_to_list("LD_PRELOAD", CUVF_SANITIZER_RUNTIME, true);
    if (strchr(path, ' ')) {
        char *name = strrchr(path, '/');
        *name = '\0';
        add_to_list("LD_LIBRARY_PATH", path, true);
        path = name + 1;
    }
    add_to_list("LD_PRELOAD", path, false);
    return NULL;
}

const char *preload_loader(void)
{
    char path[PATH_MAX];
    if (find_own_file(LOADER_FILE, LOADER_FILE, path))
        return preload(path);
    return LOADER_FILE " is not beside the launcher or in its library folder. Install cuvf again.";
}

/* If its path cannot be preloaded, nor can the loader's, and that is reported. */
static bool preload_emulator(void)
{
    char path[PATH_MAX];
    if (!find_own_file("hwctx/emulator/libcuda.so.1", "cuvf/emulator/libcuda.so.1", path)) {
        fprintf(stderr, "cuvf: the emulator is not installed. Install cuvf again.\n");
        return false;
    }
    setenv("CUVF_AUTO_ALWAYS", "1", 0);
    /* It goes last, so that a libnvidia-encode of the user's own is found first. */
    if (!preload(path) && find_own_file("hwctx/emulator/nvenc", "cuvf/emulator/nvenc", path))
        add_to_list("LD_LIBRARY_PATH", path, false);
    return true;
}

bool find_library(const char *name, char *path)
{
    if (user_code_is_forbidden())
        return REFUSE("cannot load %s: --load is turned off here by " NO_USER_CODE_VARIABLE ".", name);
    if (!realpath(name, path) || access(path, R_OK))
        return REFUSE("cannot load %s: %s.", name, strerror(errno));
    if (!is_file(path))
        return REFUSE("cannot load %s: it is not a regular file.", name);
    return !strchr(path, ':') || REFUSE("cannot load %s: move it to a path without a ':'.", path);
}

bool apply_flags(const Flags *flags)
{
    for (int i = 0; i < flags->library_count; i++) {
        char path[PATH_MAX];
        if (!find_library(flags->libraries[i], path))
            return false;
        add_to_list(LOAD_VARIABLE, path, false);
    }
    if (flags->bits & (FLAG_AUTO | FLAG_NVDEC))
        setenv("CUVF_AUTO", "1", 1);
    if (flags->bits & FLAG_NVDEC)
        setenv("CUVF_NVDEC", "1", 1);
    if (flags->bits & FLAG_STATS)
        setenv("CUVF_STATS", "1", 1);
    return !(flags->bits & FLAG_EMULATE) || preload_emulator();
}
