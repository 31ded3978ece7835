/* A stock filter that works on software pictures, and all that can be said against its move without a GPU. */
#pragma once

#include "flow.h"
#include "plugin/twin.h"

typedef struct Candidate {
    Node *node;
    const Twin *twin; /* or NULL */
    Swap swap;
    AVFilterContext *replacement;
} Candidate;

/* `twin` is the one that claims the node's filter, or NULL. */
bool is_candidate(const Node *node, const Twin *twin);

/* Fills in the swap, and gives it a reason if the filter has to stay. */
int candidate_examine(Candidate *candidate, LinkOperations *operations);

/* Whether nothing has been said against it so far. */
bool candidate_moves(const Candidate *candidate);

bool candidate_only_uploads(const Candidate *candidate);

/* Of one that has a twin: whether that puts out software frames. */
bool candidate_downloads(const Candidate *candidate);
