/* The linkage of a program that holds cuvf's code and is linked with the shared FFmpeg that it was built for. */
#include <dlfcn.h>
#include <stddef.h>

#include "linkage.h"

void *stock_function(const char *name)
{
    /* RTLD_NEXT goes by the return address, which a tail call would change. */
    void *volatile function = dlsym(RTLD_NEXT, name);
    return function;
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
