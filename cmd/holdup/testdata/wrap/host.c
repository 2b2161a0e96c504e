/* Loads each plugin privately, twice, and then does the same in a child with an empty environment. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int count, char **arguments) {
  for (int round = 0; round < 2; round++)
    for (int i = 1; i < count; i++) {
      void *plugin = dlopen(arguments[i], round ? RTLD_NOW : RTLD_LAZY);
      printf("%d\n", ((int (*)(void))dlsym(plugin, "plugin_run"))());
      dlclose(plugin);
    }
  fflush(stdout);
  if (strcmp(arguments[0], "child")) arguments[0] = "child", execve("/proc/self/exe", arguments, NULL);
}
