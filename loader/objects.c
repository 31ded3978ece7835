#include "objects.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

/* Before glibc 2.34 these are in libdl, which a process that never calls FFmpeg should not have to load. */
#pragma weak dladdr1
#pragma weak dlclose
#pragma weak dlerror
#pragma weak dlinfo
#pragma weak dlopen
#pragma weak dlsym
#pragma weak dlvsym
__attribute__((weak)) void *open_without_libdl(const char *file, int mode) __asm__("__libc_dlopen_mode");

void objects_prepare(void)
{
    if (open_without_libdl)
        open_without_libdl("libdl.so.2", RTLD_LAZY | RTLD_GLOBAL);
}

Object object_at(const void *address)
{
    Dl_info info;
    void *object = NULL;
    return address && dladdr1(address, &info, &object, RTLD_DL_LINKMAP) ? object : NULL;
}

Object loader_object(void)
{
    static const char inside = 0;
    return object_at(&inside);
}

bool is_program(Object object)
{
    return object && !object->l_prev;
}

bool is_cuvf(Object object)
{
    return object && (object == loader_object() || !strncmp(basename(object->l_name), "libcuvf.", strlen("libcuvf.")));
}

typedef struct Search {
    Object first, second, found;
} Search;

static int find_either(struct dl_phdr_info *info, size_t size, void *opaque)
{
    (void)size;
    Search *search = opaque;
    if (info->dlpi_name == search->first->l_name)
        search->found = search->first;
    if (info->dlpi_name == search->second->l_name)
        search->found = search->second;
    return search->found != NULL;
}

bool loaded_before(Object earlier, Object later)
{
    Search search = {earlier, later};
    return earlier && later && dl_iterate_phdr(find_either, &search) && search.found != later;
}

static const char *last_at_start;

static int note_last(struct dl_phdr_info *info, size_t size, void *opaque)
{
    (void)size;
    bool *loader_seen = opaque;
    for (int i = 0; i < info->dlpi_phnum; i++)
        *loader_seen |=
            (uintptr_t)&last_at_start - info->dlpi_addr - info->dlpi_phdr[i].p_vaddr < info->dlpi_phdr[i].p_memsz;
    /* Only what came with the program can stand before the dynamic linker. */
    const bool came_later = info->dlpi_addr == getauxval(AT_BASE) && !*loader_seen;
    last_at_start = came_later ? NULL : info->dlpi_name;
    return came_later;
}

void objects_note_start(void)
{
    dl_iterate_phdr(note_last, &(bool){false});
}

bool came_with_program(Object object)
{
    return last_at_start && loaded_before(object, &(struct link_map){.l_name = (char *)last_at_start});
}

/* The program must not find an error of ours in dlerror(). */
static void *leaving_no_error(void *result)
{
    dlerror();
    return result;
}

void *object_scope(Object object)
{
    return object ? leaving_no_error(dlopen(is_program(object) ? NULL : object->l_name, RTLD_LAZY | RTLD_NOLOAD))
                  : NULL;
}

void *symbol_in(void *scope, const char *name, const char *version)
{
    return leaving_no_error(version ? dlvsym(scope, name, version) : dlsym(scope, name));
}

static void *symbol_then_close(void *scope, const char *name, const char *version)
{
    if (!scope)
        return NULL;
    void *symbol = symbol_in(scope, name, version);
    dlclose(scope);
    return is_cuvf(object_at(symbol)) ? NULL : symbol;
}

void *symbol_below(Object object, const char *name, const char *version)
{
    return symbol_then_close(object_scope(object), name, version);
}

typedef struct Naming {
    int skip;
    char path[PATH_MAX];
} Naming;

static int copy_name(struct dl_phdr_info *info, size_t size, void *opaque)
{
    (void)size;
    Naming *naming = opaque;
    return !naming->skip-- && snprintf(naming->path, sizeof(naming->path), "%s", info->dlpi_name) >= 0;
}

/* Nothing may be opened while the list is being walked, so it is walked once for each object. */
void *symbol_anywhere(const char *name, const char *version)
{
    void *symbol = NULL;
    Naming naming;
    for (int index = 1; !symbol && (naming.skip = index, dl_iterate_phdr(copy_name, &naming)); index++)
        symbol = symbol_then_close(leaving_no_error(dlopen(naming.path, RTLD_LAZY | RTLD_NOLOAD)), name, version);
    return symbol;
}

void *open_beside(Object neighbour, const char *file)
{
    char path[PATH_MAX];
    const char *name = neighbour ? neighbour->l_name : "";
    snprintf(path, sizeof(path), "%.*s%s", (int)(basename(name) - name), name, file);
    void *scope = dlopen(path, RTLD_LAZY);
    return leaving_no_error(scope ? scope : dlopen(file, RTLD_LAZY));
}

void *open_now(const char *path, const char **reason)
{
    void *scope = dlopen(path, RTLD_NOW);
    *reason = dlerror();
    return scope;
}

/* The origin was noted at the start, so a relative name survives a change of the working folder. */
bool find_loader_folder(char *folder)
{
    char origin[PATH_MAX];
    char path[2 * PATH_MAX];
    void *self = object_scope(loader_object());
    if (!self || dlinfo(self, RTLD_DI_ORIGIN, origin))
        return false;
    snprintf(path, sizeof(path), "%s/%s", origin, basename(loader_object()->l_name));
    if (!realpath(path, folder))
        return false;
    *strrchr(folder, '/') = '\0';
    return true;
}
