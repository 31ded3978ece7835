#include "byte_order_mark.h"

#include <stdint.h>
#include <string.h>

ByteOrderMark byte_order_mark(const void *start, size_t size)
{
    static const char *const marks[] = {
        [TEXT_BYTES] = "\xef\xbb\xbf", [TEXT_UTF16_LITTLE] = "\xff\xfe", [TEXT_UTF16_BIG] = "\xfe\xff"};
    for (TextEncoding encoding = TEXT_BYTES; encoding <= TEXT_UTF16_BIG; encoding++) {
        const size_t length = strlen(marks[encoding]);
        if (size >= length && !memcmp(start, marks[encoding], length))
            return (ByteOrderMark){encoding, length};
    }
    return (ByteOrderMark){TEXT_BYTES, 0};
}

bool is_unmarked_utf16(const void *start, size_t size)
{
    const uint8_t *bytes = start;
    bool is_wide = size >= TEXT_START_BYTES;
    for (size_t i = 0; is_wide && i < TEXT_START_BYTES; i += 2) {
        const bool big_endian = !bytes[0];
        const uint8_t character = bytes[i + big_endian];
        is_wide = !bytes[i + !big_endian] &&
                  ((character >= ' ' && character <= '~') || (character >= '\t' && character <= '\r'));
    }
    return is_wide;
}
