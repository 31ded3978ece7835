/* Whether code from a user's files may run. The launcher shares this. */
#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define NO_USER_CODE_VARIABLE "CUVF_NO_USER_KERNELS"
#define LOAD_VARIABLE "CUVF_LOAD" /* libraries of filters, joined by colons */

static inline bool user_code_is_forbidden(void)
{
    const char *setting = getenv(NO_USER_CODE_VARIABLE);
    return setting && *setting && strcmp(setting, "0") != 0;
}
