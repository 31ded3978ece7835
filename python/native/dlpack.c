/* Hands blocks out as DLPack tensors. The structs have the layouts of DLPack 1.0. */
#include <stdlib.h>
#include <string.h>

#include "native.h"

#define DIMENSIONS 4

typedef struct Managed {
    DlTensor tensor;
    void *context;
    void (*deleter)(struct Managed *self);
} Managed;

typedef struct Versioned {
    uint32_t major, minor;
    void *context;
    void (*deleter)(struct Versioned *self);
    uint64_t flags;
    DlTensor tensor;
} Versioned;

typedef struct Export {
    Managed managed;
    Versioned versioned;
    Block *block;
    int64_t shape[DIMENSIONS], strides[DIMENSIONS];
} Export;

static int (*capsule_is_valid)(void *capsule, const char *name);
static void *(*capsule_pointer)(void *capsule, const char *name);

static void free_export(Export *export)
{
    cuvf_python_block_free(&export->block);
    free(export);
}

static void delete_managed(Managed *self)
{
    free_export(self->context);
}

static void delete_versioned(Versioned *self)
{
    free_export(self->context);
}

void *cuvf_python_export(Block *block, const DlTensor *tensor, bool versioned)
{
    Export *export = malloc(sizeof(*export));
    if (!export)
        return NULL;
    DlTensor copy = *tensor;
    copy.shape = memcpy(export->shape, tensor->shape, sizeof(export->shape));
    copy.strides = memcpy(export->strides, tensor->strides, sizeof(export->strides));
    export->block = block_share(block);
    export->managed = (Managed){copy, export, delete_managed};
    export->versioned = (Versioned){1, 0, export, delete_versioned, 0, copy};
    return versioned ? (void *)&export->versioned : &export->managed;
}

/* A consumer renames the capsule that it takes over. */
void cuvf_python_capsule_destroy(void *capsule)
{
    if (capsule_is_valid(capsule, "dltensor"))
        delete_managed(capsule_pointer(capsule, "dltensor"));
    else if (capsule_is_valid(capsule, "dltensor_versioned"))
        delete_versioned(capsule_pointer(capsule, "dltensor_versioned"));
}

void cuvf_python_capsule_calls(int (*is_valid)(void *, const char *), void *(*pointer)(void *, const char *))
{
    capsule_is_valid = is_valid;
    capsule_pointer = pointer;
}
