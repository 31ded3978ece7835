#include "filter_libraries.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <libavutil/avutil.h>

#include "application_type.h"
#include "engine/user/permission.h"
#include "public.h"

#define REFUSE(path, format, ...) PUBLIC_ERROR("Cannot load %s: " format ".", path, ##__VA_ARGS__)

/* The dynamic linker would wait on a pipe, and crash on a file that was cut short. Section headers come last. */
static bool is_whole_library(const char *path)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat about;
    ElfW(Ehdr) header;
    const bool is_whole = file >= 0 && !fstat(file, &about) && S_ISREG(about.st_mode) &&
                          read(file, &header, sizeof(header)) == sizeof(header) &&
                          !memcmp(header.e_ident, ELFMAG, SELFMAG) &&
                          header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize <= (uint64_t)about.st_size;
    if (file >= 0)
        close(file);
    return is_whole;
}

/* The library is never closed, as its filters last as long as the process. */
static int load(const char *name)
{
    char path[PATH_MAX];
    if (user_code_is_forbidden())
        return REFUSE(name, "filter libraries are turned off here by " NO_USER_CODE_VARIABLE);
    if (!realpath(name, path) || access(path, R_OK))
        return REFUSE(name, "%s", av_err2str(AVERROR(errno)));
    if (!is_whole_library(path))
        return REFUSE(name, "it is not a whole shared library. Build it with -shared -fPIC");
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        return REFUSE(name, "%s", dlerror());
    const CuvfFilterLibrary *listed = dlsym(handle, "cuvf_filter_library");
    if (!listed) {
        dlerror();
        return REFUSE(name, "it lists no filters. Name them with CUVF_FILTER_LIBRARY()");
    }
    CuvfFilterLibrary library;
    char origin[PATH_MAX + 8];
    snprintf(origin, sizeof(origin), "%s: ", name);
    int status = PUBLIC_STRUCT_READ_FOR(origin, &library, listed, CuvfFilterLibrary, types);
    /* AVFrame and AVOption change between majors. */
    if (status >= 0 && library.avutil_major != LIBAVUTIL_VERSION_MAJOR)
        return REFUSE(name,
                      "it was built for libavutil %d, and this FFmpeg has %d. Build it with this FFmpeg's headers",
                      library.avutil_major, LIBAVUTIL_VERSION_MAJOR);
    for (size_t i = 0; status >= 0 && library.types[i]; i++)
        status = application_type_add(library.types[i], origin);
    return status;
}

void filter_libraries_load(void)
{
    for (const char *rest = secure_getenv(LOAD_VARIABLE); rest && *(rest += strspn(rest, ":"));) {
        const size_t length = strcspn(rest, ":");
        char name[PATH_MAX + 1];
        snprintf(name, sizeof(name), "%.*s", (int)length, rest);
        load(name);
        rest += length;
    }
}
