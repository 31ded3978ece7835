/* Only in the static library, where the linker's --wrap gives FFmpeg's own functions these names. */
#include <string.h>

#include "stock.h"

#define DECLARE_REAL(name) void real_##name(void) __asm__("__real_" #name);
INTERPOSED_CALLS(DECLARE_REAL)

void *wrapped_function(const char *name)
{
#define REAL_FUNCTION(name) {#name, real_##name},
    static const struct {
        const char *name;
        void *function;
    } functions[] = {
        {"avfilter_version", avfilter_version}, {"avutil_version", avutil_version}, INTERPOSED_CALLS(REAL_FUNCTION)};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(functions); i++) {
        if (!strcmp(functions[i].name, name))
            return functions[i].function;
    }
    return NULL;
}
