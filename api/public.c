#include "public.h"

#include <string.h>

#include "cuvf.h"

/* Anything larger is an uninitialised field, not a later version. */
#define LARGEST_STRUCT 4096

int public_struct_read(void *to, size_t size, const void *from, size_t oldest_size, const char *name, const char *owner)
{
    const size_t given = from ? *(const size_t *)from : 0;
    if (!from || given < oldest_size || given > LARGEST_STRUCT)
        return PUBLIC_ERROR("%sSet %s.struct_size to sizeof(%s).", owner, name, name);
    for (size_t i = size; i < given; i++) {
        if (((const char *)from)[i])
            return PUBLIC_ERROR("%sThis %s sets fields that cuvf %s does not have. Update cuvf.", owner, name,
                                cuvf_version());
    }
    memset(to, 0, size);
    memcpy(to, from, given < size ? given : size);
    return 0;
}
