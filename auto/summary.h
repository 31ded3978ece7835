#pragma once

#include "candidate.h"

/* Logs the line that says what has moved, and why the rest has not. Scripts read it. */
void summary_log(const Candidate *candidates, int count);
