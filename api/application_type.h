/* From an application's description of a filter to an entry in the registry. */
#pragma once

#include "cuvf.h"

/* As cuvf_filter_register(), but it does not start the trial graph. `origin` begins any message. */
int application_type_add(const CuvfFilterType *type, const char *origin);
