#include "text_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/mem.h>

#include "list.h"
#include "video/byte_order_mark.h"

#define CHUNK_BYTES (64 << 10)

static size_t valid_length(const char *text)
{
    const uint8_t *start = (const uint8_t *)text, *end = start + strlen(text), *valid = start, *next = start;
    for (int32_t character; next < end && av_utf8_decode(&character, &next, end, 0) >= 0;)
        valid = next;
    return valid - start;
}

bool is_utf8(const char *text)
{
    return !text[valid_length(text)];
}

static bool decode_utf16(const uint8_t *next, const uint8_t *end, bool big_endian, char *text)
{
    while (end - next >= 2) {
        uint32_t character;
        uint8_t byte;
        GET_UTF16(character, end - next < 2 ? 0 : (next += 2, big_endian ? AV_RB16(next - 2) : AV_RL16(next - 2)),
                  return false;)
        if (!character)
            return false;
        PUT_UTF8(character, byte, *text++ = (char)byte;)
    }
    return next == end;
}

/* `text` has room for twice the bytes, and is zeroed. It gets all that comes before a mistake. */
static bool decode(const uint8_t *bytes, size_t size, char *text)
{
    const ByteOrderMark mark = byte_order_mark(bytes, size);
    if (mark.encoding != TEXT_BYTES)
        return decode_utf16(bytes + mark.length, bytes + size, mark.encoding == TEXT_UTF16_BIG, text);
    memcpy(text, bytes + mark.length, size - mark.length);
    const size_t length = valid_length(text);
    text[length] = '\0';
    return length == size - mark.length;
}

static int refuse_encoding(const Filter *filter, const char *path, const List *bytes, const char *before_mistake)
{
    if (is_unmarked_utf16(bytes->items, bytes->count))
        return FILTER_ERROR(filter, "'%s' is UTF-16 with no byte order mark: save it as UTF-8.", path);
    int line = 1;
    for (const char *next = before_mistake; *next; next++)
        line += *next == '\n' || (*next == '\r' && next[1] != '\n');
    return FILTER_ERROR(filter,
                        "Line %d of '%s' is not UTF-8, or has a zero byte: convert the file, with iconv for example.",
                        line, path);
}

/* Stops soon after the limit. */
static int read_chunks(FILE *file, size_t limit, List *bytes)
{
    for (size_t got = CHUNK_BYTES; got == CHUNK_BYTES && bytes->count <= limit; bytes->count -= CHUNK_BYTES - got) {
        void *chunk = list_add(bytes, CHUNK_BYTES, 1);
        if (!chunk)
            return AVERROR(ENOMEM);
        got = fread(chunk, 1, CHUNK_BYTES, file);
    }
    return ferror(file) ? AVERROR(errno) : 0;
}

static int read_bytes(const Filter *filter, const char *path, int limit_mib, List *bytes)
{
    const size_t limit = (size_t)limit_mib << 20;
    FILE *file = fopen(path, "rbe");
    const int status = file ? read_chunks(file, limit, bytes) : AVERROR(errno);
    if (file)
        fclose(file);
    if (status == AVERROR(ENOMEM))
        return AVERROR(ENOMEM);
    if (status < 0 || !bytes->items)
        return FILTER_ERROR(filter, "Cannot read the file '%s': %s.", path, av_err2str(status));
    if (bytes->count > limit)
        return FILTER_ERROR(filter, "The file '%s' is larger than the limit of %d MiB.", path, limit_mib);
    return 0;
}

static void drop_last(char *text, char character)
{
    const size_t length = strlen(text);
    if (length && text[length - 1] == character)
        text[length - 1] = '\0';
}

int read_text_file(const Filter *filter, const char *path, int limit_mib, char **text)
{
    List bytes = {0};
    char *decoded = NULL;
    int status = read_bytes(filter, path, limit_mib, &bytes);
    if (status >= 0 && !(decoded = av_mallocz(2 * bytes.count + 1)))
        status = AVERROR(ENOMEM);
    if (status >= 0 && !decode(bytes.items, bytes.count, decoded))
        status = refuse_encoding(filter, path, &bytes, decoded);
    if (status >= 0 && !filter->as_stock) {
        drop_last(decoded, '\n');
        drop_last(decoded, '\r');
    }
    if (status >= 0)
        FFSWAP(char *, *text, decoded);
    av_free(decoded);
    list_free(&bytes);
    return status;
}
