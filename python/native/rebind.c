/* PyAV may be imported first, and is then bound to libavfilter before anything can be put ahead of it. So its table of
 * imported functions is edited. */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <libavfilter/avfilter.h>

#include "native.h"
#include "plugin/interposed.h"

static void *our_function(const char *name)
{
#define NAMED(function) {#function, (void *)(function)},
    static const struct {
        const char *name;
        void *function;
    } ours[] = {GRAPH_CALLS(NAMED)};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(ours); i++) {
        if (!strcmp(name, ours[i].name))
            return ours[i].function;
    }
    return NULL;
}

static uintptr_t dynamic_value(const struct link_map *module, int tag)
{
    const Elf64_Dyn *entry = module->l_ld;
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* glibc has added the module's base, unless the section is read-only. */
static const void *dynamic_table(const struct link_map *module, int tag)
{
    const uintptr_t address = dynamic_value(module, tag);
    return (const void *)(address < module->l_addr ? module->l_addr + address : address);
}

static int is_read_only(struct dl_phdr_info *info, size_t size, void *page)
{
    (void)size;
    const uintptr_t mask = -(uintptr_t)getpagesize();
    for (const Elf64_Phdr *header = info->dlpi_phdr; header < info->dlpi_phdr + info->dlpi_phnum; header++) {
        const uintptr_t start = info->dlpi_addr + header->p_vaddr;
        if (header->p_type == PT_GNU_RELRO && (uintptr_t)page >= (start & mask) &&
            (uintptr_t)page < ((start + header->p_memsz) & mask))
            return true;
    }
    return false;
}

static int set_slot(void **slot, void *function)
{
    void *page = (void *)((uintptr_t)slot & -(uintptr_t)getpagesize());
    const bool is_guarded = dl_iterate_phdr(is_read_only, page);
    if (is_guarded && mprotect(page, getpagesize(), PROT_READ | PROT_WRITE))
        return AVERROR(errno);
    *slot = function;
    return is_guarded && mprotect(page, getpagesize(), PROT_READ) ? AVERROR(errno) : 0;
}

static int rebind_table(const struct link_map *module, int table_tag, int size_tag)
{
    const Elf64_Sym *symbols = dynamic_table(module, DT_SYMTAB);
    const char *names = dynamic_table(module, DT_STRTAB);
    const Elf64_Rela *table = dynamic_table(module, table_tag);
    int status = 0;
    for (size_t i = 0; status >= 0 && i < dynamic_value(module, size_tag) / sizeof(*table); i++) {
        void *function = our_function(names + symbols[ELF64_R_SYM(table[i].r_info)].st_name);
        if (function)
            status = set_slot((void **)(module->l_addr + table[i].r_offset), function);
    }
    return status;
}

int cuvf_python_rebind(const char *module)
{
    void *handle = dlopen(module, RTLD_LAZY | RTLD_NOLOAD);
    struct link_map *map;
    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &map))
        return AVERROR(ENOENT);
    const int status = rebind_table(map, DT_JMPREL, DT_PLTRELSZ);
    return status < 0 ? status : rebind_table(map, DT_RELA, DT_RELASZ);
}
