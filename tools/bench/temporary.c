#include "temporary.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <libavutil/avassert.h>

#define MAX_FILES 8

static char paths[MAX_FILES][PATH_MAX];
static int count;

__attribute__((destructor)) static void remove_files(void)
{
    for (int i = 0; i < count; i++)
        unlink(paths[i]);
}

const char *temporary_file(const char *extension, const char *text)
{
    av_assert0(count < MAX_FILES);
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : "/tmp";
    char *path = paths[count];
    snprintf(path, PATH_MAX, "%s/cuvf-bench-XXXXXX%s", folder, extension);
    const int file = mkstemps(path, (int)strlen(extension));
    count += file >= 0;
    if (file < 0 || dprintf(file, "%s", text) < 0 || close(file)) {
        fprintf(stderr, "Cannot write a file in %s: %s. Set TMPDIR to another folder.\n", folder, strerror(errno));
        return "/nonexistent";
    }
    return path;
}
