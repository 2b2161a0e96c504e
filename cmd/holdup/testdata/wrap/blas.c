#include <cblas.h>
#include <stdio.h>

int main(void) {
  double a[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, c[9] = {0};
  for (int i = 0; i < 50; i++) {
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, 3, 3, 3, 0.5, a, 3, a, 3, 0.25, c, 3);
    if (i % 3) cblas_daxpy(9, cblas_ddot(9, a, 1, c, 1) / 1e6, a, 1, c, 1);
  }
  printf("%a\n", c[8]);
}
