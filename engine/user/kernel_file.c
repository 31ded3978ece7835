#include "kernel_file.h"

#include <elf.h>
#include <limits.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/mem.h>

#include "hwctx/jit/cache.h"
#include "video/byte_order_mark.h"

#define FATBIN_MAGIC 0xBA55ED50
#define FATBIN_HEADER_BYTES 16

static bool holds(const Bytes *bytes, uint64_t offset, uint64_t size)
{
    return offset <= bytes->size && size <= bytes->size - offset;
}

/* The driver is told no size, and would read past the end of a file that was cut short. */
static bool is_whole_cubin(const Bytes *bytes)
{
    Elf64_Ehdr header;
    if (!holds(bytes, 0, sizeof(header)))
        return false;
    memcpy(&header, bytes->data, sizeof(header));
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_machine != EM_CUDA ||
        !holds(bytes, header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr)) ||
        !holds(bytes, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr)))
        return false;
    for (int i = 0; i < header.e_shnum; i++) {
        Elf64_Shdr section;
        memcpy(&section, bytes->data + header.e_shoff + i * sizeof(section), sizeof(section));
        if (section.sh_type == SHT_PROGBITS && !holds(bytes, section.sh_offset, section.sh_size))
            return false;
    }
    return true;
}

static bool is_whole_fatbin(const Bytes *bytes)
{
    return holds(bytes, 0, FATBIN_HEADER_BYTES) && AV_RL32(bytes->data) == FATBIN_MAGIC &&
           holds(bytes, AV_RL16(bytes->data + 6), AV_RL64(bytes->data + 8));
}

static bool is_text(const Bytes *bytes)
{
    return strlen(bytes->data) == bytes->size;
}

static bool is_ptx(const Bytes *bytes)
{
    return strstr(bytes->data, ".version") && strstr(bytes->data, ".target");
}

static const struct {
    const char *extension, *description;
    bool (*is_valid)(const Bytes *bytes);
} kinds[] = {[FILE_SOURCE] = {".cu", "text", is_text},
             [FILE_PTX] = {".ptx", "PTX", is_ptx},
             [FILE_CUBIN] = {".cubin", "a whole cubin", is_whole_cubin},
             [FILE_FATBIN] = {".fatbin", "a whole fat binary", is_whole_fatbin}};

int kernel_file_read(KernelFile *file, const Filter *filter, const char *path)
{
    const char *extension = strrchr(path, '.');
    size_t kind = 0;
    while (kind < FF_ARRAY_ELEMS(kinds) && (!extension || av_strcasecmp(extension, kinds[kind].extension)))
        kind++;
    if (kind == FF_ARRAY_ELEMS(kinds))
        return FILTER_ERROR(filter, "The name %s must end in .cu, .ptx, .cubin or .fatbin.", path);
    file->path = path;
    file->kind = (FileKind)kind;

    const int status = bytes_read(&file->contents, path);
    if (status < 0) {
        av_log(filter->log, AV_LOG_ERROR, "Cannot read %s: %s.\n", path,
               status == AVERROR(ESPIPE) ? "it is not a regular file" : av_err2str(status));
        return status;
    }
    Bytes *bytes = &file->contents;
    const ByteOrderMark mark = byte_order_mark(bytes->data, bytes->size);
    if (mark.encoding != TEXT_BYTES || is_unmarked_utf16(bytes->data, bytes->size))
        return FILTER_ERROR(filter, "%s is UTF-16: save it as UTF-8.", path);
    /* A compiler takes UTF-8's mark only at the very start of its input, where our own lines go. */
    memset(bytes->data, ' ', mark.length);
    if (!kinds[kind].is_valid(bytes))
        return FILTER_ERROR(filter, "%s is not %s: it is damaged, or has the wrong name.", path,
                            kinds[kind].description);
    return 0;
}

static int compile(const Source *source, GpuTarget target, const CacheKey *key, Bytes *image, void *log)
{
    int status =
        target.emulated ? compile_for_host(source, image, log) : compile_with_nvrtc(source, target, image, log);
    /* A header that was edited meanwhile would leave the wrong image under this key. */
    CacheKey after;
    if (status < 0 || (status = cache_key(&after, source, target)) < 0)
        return status;
    return memcmp(after.digest, key->digest, DIGEST_BYTES) ? 0 : cache_store(key, image, log);
}

static int find_or_compile(const Source *source, GpuTarget target, Bytes *image, void *log)
{
    CacheKey key;
    int status = cache_key(&key, source, target);
    if (status < 0 || (status = cache_find(&key, image)) < 0)
        return status;
    av_log(log, AV_LOG_VERBOSE, image->data ? "Found %s in the cache.\n" : "Compiling %s.\n", source->path);
    return image->data ? 0 : compile(source, target, &key, image, log);
}

int kernel_file_compile(KernelFile *file, const Filter *filter, GpuTarget target, const char *addition)
{
    if (file->kind != FILE_SOURCE)
        return target.emulated ? FILTER_ERROR(filter, "The emulator cannot run %s: give it the .cu file.", file->path)
                               : 0;
    char folder[PATH_MAX];
    av_strlcpy(folder, file->path, sizeof(folder));
    const char *parent = av_dirname(folder);
    char *text = av_asprintf(SOURCE_WITH_ADDITION, file->contents.data, addition);
    if (!text)
        return AVERROR(ENOMEM);
    bytes_free(&file->compiled);
    const int status =
        find_or_compile(&(Source){file->path, *parent ? parent : "/", text}, target, &file->compiled, filter->log);
    av_free(text);
    return status;
}

void kernel_file_free(KernelFile *file)
{
    bytes_free(&file->contents);
    bytes_free(&file->compiled);
}
