! The bodies differ, or the optimiser would merge them.
module mesh
  implicit none
  integer, volatile :: sink
  interface
    integer function mark() bind(c)
    end function
  end interface
contains
  subroutine refine()
    sink = sink + mark() ! @refine
    !$omp parallel
    sink = sink + mark() ! @refine_body
    !$omp end parallel
  end subroutine
end module

subroutine legacy()
  use mesh
  sink = sink + mark() ! @legacy
  !$omp parallel
  sink = sink + mark() + 1 ! @legacy_body
  !$omp end parallel
end subroutine

program solver
  use mesh
  call refine()
  call legacy()
  call inner()
  !$omp parallel
  sink = sink + mark() + 2 ! @solver_body
  !$omp end parallel
contains
  subroutine inner()
    sink = sink + mark() ! @inner
  end subroutine
end program
