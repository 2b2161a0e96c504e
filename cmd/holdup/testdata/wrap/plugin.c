static int private_step(void) { return VALUE; }
int plugin_step(void) { return private_step(); }
int plugin_run(void) { return plugin_step() + plugin_step(); }
__attribute__((constructor)) static void start(void) { plugin_step(); }
