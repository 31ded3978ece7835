#include "cuda.h"

#include <dlfcn.h>
#include <pthread.h>

Cuda cuda;
static bool loaded;

static void load(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    loaded = library;
#define RESOLVE(name, suffix, parameters) loaded = loaded && (*(void **)&cuda.name = dlsym(library, #name #suffix));
    ENCODER_CUDA_CALLS(RESOLVE)
}

bool cuda_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return loaded;
}
