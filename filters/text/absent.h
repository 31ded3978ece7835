#pragma once

/* If the filter of this name was left out of the build for want of a library, logs why and what to do. */
void explain_absent_filter(const char *name);
