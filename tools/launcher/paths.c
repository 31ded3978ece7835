#include "paths.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "build_config.h"
#include "refusal.h"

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

bool find_own_file(const char *built, const char *installed, char *path)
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

bool is_file(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode);
}

bool is_runnable(const char *path)
{
    return is_file(path) && !access(path, X_OK);
}

bool find_program(const char *name, bool (*fits)(const char *path), char *path)
{
    snprintf(path, PATH_MAX, "%s", name);
    if (strchr(name, '/'))
        return fits(path);
    const char *folders = getenv("PATH");
    for (folders = folders ? folders : "/usr/bin:/bin";; folders++) {
        const int length = (int)strcspn(folders, ":");
        snprintf(path, PATH_MAX, "%.*s/%s", length ? length : 1, length ? folders : ".", name);
        if (fits(path))
            return true;
        folders += length;
        if (!*folders)
            return false;
    }
}

bool make_folders_for(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(path, 0777) && errno != EEXIST)
            return REFUSE("cannot make %s: %s.", path, strerror(errno));
        *slash = '/';
    }
    return true;
}
