#include "byte_order_mark.h"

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
