#include "built_in.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Strings that the graph parsers of libavfilter and cuvf cannot do without, so that no stripping removes them. */
#define AVFILTER_MARK "Parsed_%s_%"
#define CUVF_MARK "null@cuvf_placeholder_"

static BuiltIn find_marks(const char *contents, size_t size)
{
#define HAS(text) memmem(contents, size, text, strlen(text))
    if (HAS("libavfilter.so") || !HAS(AVFILTER_MARK))
        return NOTHING_BUILT_IN;
    return HAS(CUVF_MARK) ? CUVF_BUILT_IN : FFMPEG_BUILT_IN;
}

BuiltIn built_into(const char *program)
{
    const int file = open(program, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NOTHING_BUILT_IN;
    char magic[SELFMAG];
    const bool is_binary = read(file, magic, SELFMAG) == SELFMAG && !memcmp(magic, ELFMAG, SELFMAG);
    const off_t size = lseek(file, 0, SEEK_END);
    void *contents = is_binary ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    close(file);
    if (!contents || contents == MAP_FAILED)
        return NOTHING_BUILT_IN;
    const BuiltIn found = find_marks(contents, size);
    munmap(contents, size);
    return found;
}

bool is_tool_name(const char *name)
{
    return !strncmp(name, "ffmpeg", 6) || !strncmp(name, "ffprobe", 7) || !strncmp(name, "ffplay", 6);
}
