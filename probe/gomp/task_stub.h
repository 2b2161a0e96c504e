/* libgomp copies a task's data, aligns it and writes into it, so there is no room for a closure. Instead each
 * task function gets a stub of its own, which runs it as work even inside a wait. */
#pragma once

/* Returns what to run in place of `body`: that itself, once the stubs have run out. */
void *task_stub_for(void *body);
