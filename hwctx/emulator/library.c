/* Loads a shared library from memory, as the driver loads a cubin. */
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "emulator.h"

static int open_count;

bool library_any_is_open(void)
{
    return open_count;
}

bool library_is_image(const void *image)
{
    const ElfW(Ehdr) *header = image;
    return !strncmp(image, ELFMAG, SELFMAG) && header->e_type == ET_DYN && header->e_machine != EM_CUDA;
}

int library_open(Library *library, const void *image)
{
    /* Linkers put the section headers last. */
    const ElfW(Ehdr) *header = image;
    const size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    /* The loader knows libraries by their paths, so the file stays open to keep this one's from being used again. */
    *library = (Library){.file = memfd_create("cuvf-kernel", MFD_CLOEXEC)};
    if (library->file < 0)
        return DRIVER_OUT_OF_MEMORY;
    char path[32];
    snprintf(path, sizeof(path), "/proc/self/fd/%d", library->file);
    const bool written = write(library->file, image, size) == (ssize_t)size;
    if (written && (library->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL))) {
        open_count++;
        return DRIVER_OK;
    }
    close(library->file);
    return written ? complain(DRIVER_INVALID_IMAGE, "%s", dlerror()) : DRIVER_OUT_OF_MEMORY;
}

void *library_variable(const Library *library, const char *name, size_t *size)
{
    Dl_info info;
    const ElfW(Sym) *symbol = NULL;
    void *address = library->handle ? dlsym(library->handle, name) : NULL;
    if (!address || !dladdr1(address, &info, (void **)&symbol, RTLD_DL_SYMENT) || !symbol)
        return NULL;
    *size = symbol->st_size;
    return address;
}

void library_close(Library *library)
{
    if (!library->handle)
        return;
    open_count--;
    dlclose(library->handle);
    close(library->file);
}
