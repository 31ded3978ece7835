/* Stacks that a GPU thread can be parked on while it waits at a barrier. */
#pragma once

typedef struct Fiber Fiber;

/* `body` never returns; it switches away instead. A fiber lasts as long as the process. */
Fiber *fiber_create(void (*body)(void));

/* Stands for the stack of the host's thread, from which the first switch is made. */
extern Fiber *const host_fiber;

/* Parks the running fiber, `from`, until another switches back to it. */
void fiber_switch(Fiber *from, Fiber *to);

/* Switches away from a fiber that cannot go on, and forgets it. */
void fiber_abandon(Fiber *from, Fiber *to);
