/* Prints its environment, a variable a line. */
#include <stdio.h>

int main(int count, char **arguments, char **environment) {
  (void)count, (void)arguments;
  while (*environment) puts(*environment++);
}
