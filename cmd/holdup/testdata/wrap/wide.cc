// Arguments past the usual limit. With -DLIBRARY it is also a plug-in for host.c.
#include <cstdio>

struct Matrix {
  long cells[300];
};
long corner(const int &scale, Matrix matrix);

#ifdef LIBRARY
long corner(const int &scale, Matrix matrix) { return scale * matrix.cells[299]; }
extern "C" int plugin_run() { return 1; }
#else
int main() {
  Matrix matrix{};
  matrix.cells[299] = 21;
  printf("%ld\n", corner(2, matrix));
}
#endif
