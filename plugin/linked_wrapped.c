/* The linkage of the static library, where the linker's --wrap gives FFmpeg's own functions other names. */
#include <string.h>

#include "stock.h"

#define DECLARE_REAL(name) void real_##name(void) __asm__("__real_" #name);
INTERPOSED_CALLS(DECLARE_REAL)

void *stock_function(const char *name)
{
#define REAL_FUNCTION(name) {#name, real_##name},
    static const struct {
        const char *name;
        void *function;
    } functions[] = {INTERPOSED_CALLS(REAL_FUNCTION)};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(functions); i++) {
        if (!strcmp(functions[i].name, name))
            return functions[i].function;
    }
    return NULL;
}

const char *module_problem(Module module)
{
    (void)module;
    return NULL;
}

__attribute__((constructor)) static void start(void)
{
    library_start();
}
