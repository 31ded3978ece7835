#include "tree.h"

#include <libavutil/common.h>
#include <libavutil/error.h>
#include <libavutil/mem.h>

bool runs_backwards(const Node *first, const Node *second)
{
    return second->spares > first->spares && !(first->writes | second->writes);
}

static int spares_for(const Node *node, const Node *const arguments[3])
{
    if (node->kind >= NODE_NUMBER && node->kind <= NODE_LOAD)
        return -1;
    if (node->kind == NODE_KEEP)
        return FFMAX(arguments[0]->spares, 0) + 1;
    if (node->kind >= CODE_COUNT)
        return FFMAX(FFMAX3(arguments[0]->spares, arguments[1]->spares, arguments[2]->spares), 0);
    const bool backwards = runs_backwards(arguments[0], arguments[1]);
    return FFMAX(arguments[backwards]->spares, arguments[!backwards]->spares + 1);
}

static void summarise(Node *node, const Node *nodes)
{
    const Node *const arguments[] = {&nodes[node->arguments[0]], &nodes[node->arguments[1]],
                                     &nodes[node->arguments[2]]};
    node->writes = node->touches = node->kind == NODE_STORE ? REGISTER_BIT(node->index) : 0;
    node->spares = spares_for(node, arguments);
    node->steps = node->spares < 0 ? 0 : 3;
    for (int i = 0; i < 3 && node->spares >= 0; i++) {
        node->writes |= arguments[i]->writes;
        node->touches |= arguments[i]->touches;
        node->depth = FFMAX(node->depth, arguments[i]->depth + 1);
        node->steps += arguments[i]->steps;
    }
    if (node->kind == NODE_KEEP)
        node->writes &= ~REGISTER_BIT(node->index);
    /* Where paths part and meet, known registers are put in their slots. */
    if (node->kind == NODE_IF || node->kind == NODE_LOOP)
        node->steps += 2 + 3 * av_popcount64(node->writes);
}

int tree_add(Formula *formula, Node node)
{
    if (formula->node_count == formula->capacity) {
        const int capacity = FFMAX(2 * formula->capacity, 32);
        Node *nodes = av_realloc_array(formula->nodes, capacity, sizeof(*nodes));
        if (!nodes)
            return AVERROR(ENOMEM);
        formula->nodes = nodes;
        formula->capacity = capacity;
    }
    const Node *first = &formula->nodes[node.arguments[0]];
    const Node *second = &formula->nodes[node.arguments[1]];
    if (node.kind > CODE_READ_HERE && node.kind < CODE_READ && first->kind == NODE_NUMBER &&
        second->kind == NODE_NUMBER)
        node = (Node){NODE_NUMBER, .number = operation_value(node.kind, first->number, second->number),
                      .place = node.place};
    summarise(&node, formula->nodes);
    formula->nodes[formula->node_count] = node;
    return formula->node_count++;
}

/* `unsure` has the registers that some sample stores to, but this one need not have yet. */
static const Node *find_carried(const Node *nodes, const Node *node, uint64_t *unsure)
{
    if (node->spares < 0)
        return node->kind == NODE_LOAD && *unsure & REGISTER_BIT(node->index) ? node : NULL;
    const uint64_t at_first = *unsure;
    const Node *found = find_carried(nodes, &nodes[node->arguments[0]], unsure);
    /* Only one of the other two runs, if there is a choice. A loop's body may not run at all. */
    uint64_t paths[] = {*unsure, *unsure};
    for (int i = 0; !found && i < 2; i++)
        found = find_carried(nodes, &nodes[node->arguments[i + 1]], &paths[i]);
    *unsure = node->kind == NODE_IF || node->kind == NODE_LOOP ? paths[0] | paths[1] : paths[0];
    if (node->kind == NODE_STORE)
        *unsure &= ~REGISTER_BIT(node->index);
    if (node->kind == NODE_KEEP)
        *unsure |= at_first & REGISTER_BIT(node->index);
    return found;
}

const Node *carried_load(const Formula *formula)
{
    const Node *root = &formula->nodes[formula->root];
    return find_carried(formula->nodes, root, &(uint64_t){root->writes & USER_REGISTER_BITS});
}

void formula_free(Formula *formula)
{
    av_free(formula->nodes);
    *formula = (Formula){0};
}
