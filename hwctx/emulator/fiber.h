/* Stacks that a GPU thread can be parked on while it waits at a barrier. */
#pragma once

typedef struct Fiber Fiber;

/* `body` never returns; it yields instead. A fiber lasts as long as the process. */
Fiber *fiber_create(void (*body)(void));

/* Runs the fiber until it yields. */
void fiber_resume(Fiber *fiber);
void fiber_yield(Fiber *fiber);

/* Forgets a fiber that cannot go on. */
void fiber_abandon(Fiber *fiber);
