#include "program.h"

#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define AVFILTER_PREFIX "libavfilter.so."
#define MAX_SEGMENTS 64
/* Strings that the graph parsers of libavfilter and cuvf cannot do without, so that no stripping removes them. */
#define AVFILTER_MARK "Parsed_%s_%"
#define CUVF_MARK "null@cuvf_placeholder_"

typedef struct Elf {
    int file;
    ElfW(Phdr) segments[MAX_SEGMENTS];
    int segment_count;
} Elf;

static bool is_runnable(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK);
}

static bool find_on_path(const char *name, char *path)
{
    snprintf(path, PATH_MAX, "%s", name);
    if (strchr(name, '/'))
        return is_runnable(path);
    const char *folders = getenv("PATH");
    for (folders = folders ? folders : "/usr/bin:/bin";; folders++) {
        const int length = (int)strcspn(folders, ":");
        snprintf(path, PATH_MAX, "%.*s/%s", length ? length : 1, length ? folders : ".", name);
        if (is_runnable(path))
            return true;
        folders += length;
        if (!*folders)
            return false;
    }
}

static bool read_at(const Elf *elf, void *data, size_t size, size_t offset)
{
    return pread(elf->file, data, size, (off_t)offset) == (ssize_t)size;
}

static void read_string(const Elf *elf, char *text, size_t size, size_t offset)
{
    const ssize_t length = pread(elf->file, text, size - 1, (off_t)offset);
    text[length > 0 ? length : 0] = '\0';
}

static bool read_segments(Elf *elf)
{
    ElfW(Ehdr) header;
    if (!read_at(elf, &header, sizeof(header), 0) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_phentsize != sizeof(*elf->segments) || header.e_phnum > MAX_SEGMENTS)
        return false;
    elf->segment_count = header.e_phnum;
    return read_at(elf, elf->segments, header.e_phnum * sizeof(*elf->segments), header.e_phoff);
}

static const ElfW(Phdr) * find_segment(const Elf *elf, unsigned type, const ElfW(Addr) * address)
{
    for (const ElfW(Phdr) *segment = elf->segments; segment < elf->segments + elf->segment_count; segment++) {
        if (segment->p_type == type && (!address || *address - segment->p_vaddr < segment->p_filesz))
            return segment;
    }
    return NULL;
}

static bool dynamic_entry(const Elf *elf, size_t index, ElfW(Dyn) * entry)
{
    const ElfW(Phdr) *dynamic = find_segment(elf, PT_DYNAMIC, NULL);
    return dynamic && (index + 1) * sizeof(*entry) <= dynamic->p_filesz &&
           read_at(elf, entry, sizeof(*entry), dynamic->p_offset + index * sizeof(*entry)) && entry->d_tag != DT_NULL;
}

static int major_in(const char *text)
{
    const char *name = strstr(text, AVFILTER_PREFIX);
    return name ? (int)strtol(name + strlen(AVFILTER_PREFIX), NULL, 10) : 0;
}

static int direct_major(const Elf *elf)
{
    ElfW(Dyn) entry;
    ElfW(Addr) strings = 0;
    for (size_t i = 0; dynamic_entry(elf, i, &entry); i++)
        strings = entry.d_tag == DT_STRTAB ? entry.d_un.d_ptr : strings;
    const ElfW(Phdr) *segment = find_segment(elf, PT_LOAD, &strings);

    int major = 0;
    for (size_t i = 0; segment && !major && dynamic_entry(elf, i, &entry); i++) {
        char name[64] = "";
        if (entry.d_tag == DT_NEEDED)
            read_string(elf, name, sizeof(name), segment->p_offset + strings - segment->p_vaddr + entry.d_un.d_val);
        major = major_in(name);
    }
    return major;
}

/* Asks the program's own loader for all that it would load, which takes far longer than reading its header. */
static int indirect_major(char *loader, char *path)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return 0;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    pid_t child;
    const bool started =
        !posix_spawn(&child, loader, &actions, NULL, (char *[]){loader, "--list", path, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    int major = 0;
    FILE *listing = fdopen(ends[0], "r");
    for (char line[PATH_MAX]; listing && fgets(line, sizeof(line), listing);)
        major = major ? major : major_in(line);
    if (listing)
        fclose(listing);
    if (started)
        waitpid(child, NULL, 0);
    return major;
}

static void find_built_in_libraries(const Elf *elf, Program *program)
{
    const off_t size = lseek(elf->file, 0, SEEK_END);
    void *contents = mmap(NULL, size, PROT_READ, MAP_PRIVATE, elf->file, 0);
    if (contents == MAP_FAILED)
        return;
    if (memmem(contents, size, AVFILTER_MARK, strlen(AVFILTER_MARK))) {
        program->is_static = true;
        program->has_cuvf = memmem(contents, size, CUVF_MARK, strlen(CUVF_MARK));
    }
    munmap(contents, size);
}

bool program_inspect(const char *name, Program *program)
{
    *program = (Program){0};
    if (!find_on_path(name, program->path))
        return false;
    Elf elf = {.file = open(program->path, O_RDONLY | O_CLOEXEC)};
    if (elf.file < 0)
        return true;
    if (read_segments(&elf)) {
        const ElfW(Phdr) *interpreter = find_segment(&elf, PT_INTERP, NULL);
        program->is_static = !interpreter;
        if (interpreter && !(program->avfilter_major = direct_major(&elf))) {
            char loader[PATH_MAX];
            read_string(&elf, loader, sizeof(loader), interpreter->p_offset);
            program->avfilter_major = indirect_major(loader, program->path);
        }
        if (!program->avfilter_major)
            find_built_in_libraries(&elf, program);
    }
    close(elf.file);
    return true;
}
