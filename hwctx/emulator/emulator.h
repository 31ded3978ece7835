/* State that the emulator's files share. One lock guards all of it, and is held while kernels run. */
#pragma once

#include <sys/queue.h>

#include "control.h"
#include "hwctx/driver_api.h"
#include "kernels/lib/emulated_thread.h"

#define EXPORT __attribute__((visibility("default")))
#define EMULATOR_PROTOTYPE(name, suffix, parameters) EXPORT int name##suffix parameters;
DRIVER_CALLS(EMULATOR_PROTOTYPE)
DRIVER_OPTIONAL_CALLS(EMULATOR_PROTOTYPE)

#define MAX_DEVICES 8
#define TEXTURE_ALIGNMENT 512
#define POISON 0xA5

typedef struct Settings {
    long devices;
    long memory;    /* MiB on each device */
    long pinned;    /* MiB in all */
    long driver;    /* as cuDriverGetVersion gives it */
    long start;     /* milliseconds that cuInit takes */
    long registers; /* that each thread of a user's kernel is said to need */
} Settings;
extern Settings settings;

typedef enum Kind { CONTEXT, STREAM, EVENT, MODULE, DEVICE_MEMORY, PINNED_MEMORY } Kind;

typedef struct Context Context;
typedef struct Stream Stream;

/* The head of everything that the driver hands out. */
typedef struct Object {
    LIST_ENTRY(Object) others;
    Kind kind;
    Context *context;
} Object;
extern LIST_HEAD(Objects, Object) objects;

/* Each comparison in a search, and each visit in a walk. Tests hold it to the size of a graph. */
extern long steps;

/* What kernels allocate from. Copies do not know its addresses. */
typedef struct Heap {
    size_t limit, used;
    bool in_use; /* which fixes the limit */
    struct HeapBlock *blocks;
} Heap;

struct Context {
    Object object;
    int device;
    int fault; /* sticky, as on hardware */
    Stream *legacy;
    LIST_HEAD(, Stream) blocking_streams;
    Heap heap;
};

typedef struct Allocation {
    Object object;
    uint8_t *data;
    size_t size;
    bool borrowed; /* a module's variable, or the program's own memory */
} Allocation;

/* calls.c: the frame around every driver call. */
typedef enum Needs {
    NEEDS_NOTHING,
    NEEDS_CONTEXT,
    FREES, /* needs a context too, but does its work even when it fails */
    ALWAYS_WORKS,
} Needs;

int call_begin(const char *name, Needs needs, int *deferred);
int call_end(int status, int deferred);

/* Evaluates `body` under the lock, unless the call is refused or chosen to fail. */
#define RETURN_CALL(needs, body)                                \
    int deferred = DRIVER_OK;                                   \
    const int refusal = call_begin(__func__, needs, &deferred); \
    return call_end(refusal ? refusal : (body), deferred)

/* Reports a misuse on stderr and returns `status`. */
__attribute__((format(printf, 2, 3))) int complain(int status, const char *format, ...);

/* Whether a call was made to fail, after which a missing context is no longer the caller's mistake. */
bool failure_injected(void);
bool was_launched_last(const char *kernel);

/* objects.c */
void *object_create(Kind kind, size_t size, Context *context);
bool object_is_live(Kind kind, const void *handle);
void *object_find(Kind kind, const void *handle); /* complains of one that is not live */
void object_destroy(Object *object);
int object_release(Kind kind, const void *handle);

/* context.c */
Context *current_context(void);

/* memory.c */
Allocation *allocation_create(Kind kind, Context *context, uint8_t *data, size_t size, bool borrowed);
Allocation *allocation_at(uint64_t address, size_t size);
void allocation_dispose(Allocation *allocation);
size_t bytes_pinned(void);

/* heap.c */
#define DEFAULT_HEAP_BYTES ((size_t)8 << 20)
void *heap_allocate(Heap *heap, size_t size);
bool heap_release(Heap *heap, void *memory); /* false if it is not from the heap */
void heap_clear(Heap *heap);

/* isolated.c */
uint8_t *isolated_allocate(size_t size);
bool isolated_release(const uint8_t *data); /* false if it is not from there */
size_t isolated_find_overrun(void);         /* the size of one that was written past since the last call, or 0 */

/* library.c: a user's kernels, compiled for the host as a shared library. */
typedef struct Library {
    void *handle;
    int file;
} Library;
bool library_is_image(const void *image);
int library_open(Library *library, const void *image);
void *library_variable(const Library *library, const char *name, size_t *size);
void library_close(Library *library);
bool library_any_is_open(void);

/* stream.c */
typedef void Work(void *data);
Stream *stream_create(Context *context, bool blocking, int priority);
void stream_dispose(Stream *stream);
int stream_resolve(CUstream handle, Stream **stream);
void stream_enqueue(Stream *stream, Work *work, void *data); /* frees `data` after the work */
int stream_finish(Stream *stream);
void finish_everything(void);

/* grid.c */
typedef struct Launch {
    Context *context;
    const EmulatedKernel *kernel;
    char name[128];
    int grid_x, grid_y, grid_z, block_x, block_y;
    bool unchecked; /* a user's kernel, which uses plain pointers */
    _Alignas(16) uint8_t params[];
} Launch;
void run_grid(void *queued);

/* The emulator cannot go on without memory. */
void *must_allocate(size_t size);
void must_insert(void *item, void **tree, int (*compare)(const void *, const void *)); /* as tsearch() */
