#include "text_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/mem.h>

#include "video/byte_order_mark.h"

#define MAX_FILE_BYTES (1 << 20)

bool is_utf8(const char *text)
{
    const uint8_t *next = (const uint8_t *)text, *end = next + strlen(text);
    int32_t character;
    while (next < end) {
        if (av_utf8_decode(&character, &next, end, 0) < 0)
            return false;
    }
    return true;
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

/* `text` has room for twice the bytes, and is zeroed. */
static bool decode(const char *bytes, size_t size, char *text)
{
    const ByteOrderMark mark = byte_order_mark(bytes, size);
    const uint8_t *start = (const uint8_t *)bytes;
    if (mark.encoding != TEXT_BYTES)
        return decode_utf16(start + mark.length, start + size, mark.encoding == TEXT_UTF16_BIG, text);
    memcpy(text, bytes + mark.length, size - mark.length);
    return strlen(bytes) == size && is_utf8(text);
}

static int read_bytes(const Filter *filter, const char *path, char *bytes, size_t *size)
{
    FILE *file = fopen(path, "rbe");
    *size = file ? fread(bytes, 1, MAX_FILE_BYTES + 1, file) : 0;
    const int status = !file || ferror(file) ? AVERROR(errno) : 0;
    if (file)
        fclose(file);
    if (status < 0)
        return FILTER_ERROR(filter, "Cannot read the text file '%s': %s.", path, av_err2str(status));
    if (*size > MAX_FILE_BYTES)
        return FILTER_ERROR(filter, "The text file '%s' is larger than the limit of 1 MiB.", path);
    bytes[*size] = '\0';
    return 0;
}

static void drop_last(char *text, char character)
{
    const size_t length = strlen(text);
    if (length && text[length - 1] == character)
        text[length - 1] = '\0';
}

int read_text_file(const Filter *filter, const char *path, char **text)
{
    char *bytes = av_malloc(MAX_FILE_BYTES + 1), *decoded = NULL;
    size_t size = 0;
    int status = bytes ? read_bytes(filter, path, bytes, &size) : AVERROR(ENOMEM);
    if (status >= 0 && !(decoded = av_mallocz(2 * size + 1)))
        status = AVERROR(ENOMEM);
    if (status >= 0 && !decode(bytes, size, decoded))
        status = FILTER_ERROR(filter, "The text file '%s' is not UTF-8: convert it, with iconv for example.", path);
    if (status >= 0 && !filter->as_stock) {
        drop_last(decoded, '\n');
        drop_last(decoded, '\r');
    }
    if (status >= 0)
        FFSWAP(char *, *text, decoded);
    av_free(decoded);
    av_free(bytes);
    return status;
}
