! Fortran's own names for the locks, and its work-sharing of arrays.
program fortran
  use omp_lib
  implicit none
  integer(omp_lock_kind) :: lock
  integer(omp_nest_lock_kind) :: nest_lock
  integer :: cells(100), total, i

  call omp_init_lock(lock)
  call omp_init_nest_lock(nest_lock)
  total = 0
  !$omp parallel num_threads(2)
  !$omp workshare
  cells = 2
  !$omp end workshare
  !$omp do schedule(dynamic)
  do i = 1, 100
    call omp_set_lock(lock)
    total = total + cells(i)
    call omp_unset_lock(lock)
    call omp_set_nest_lock(nest_lock)
    if (omp_test_nest_lock(nest_lock) /= 2) error stop
    call omp_unset_nest_lock(nest_lock)
    call omp_unset_nest_lock(nest_lock)
  end do
  !$omp end parallel

  ! The trace shows these two as held at the end.
  call omp_set_nest_lock(nest_lock)
  print *, total, omp_test_lock(lock), omp_test_lock(lock)
end program
