! The second thread waits in the region's barrier while the first is in culprit.
subroutine culprit(total)
  double precision :: total
  integer :: i
  do i = 1, 60000000
    total = total + sqrt(total + i)
  end do
end subroutine

program teams
  use omp_lib
  double precision :: total = 0
  !$omp parallel num_threads(2)
  !$omp barrier
  if (omp_get_thread_num() == 0) call culprit(total)
  !$omp end parallel
  print *, total > 0
end program
