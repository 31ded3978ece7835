/* Making one pass of two. docs/fusion.md has the rules. */
#pragma once

#include "pass.h"

/* Makes `second`, which reads the output of `first`, do the work of both. Gives false and changes nothing where one
 * pass would mean something else, or be slower. */
bool pass_merge(const Pass *first, Pass *second);
