! The same calls through each of the three bindings.
#define BODY \
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error); total = rank + 1; \
  call MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, reversed, error); \
  call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, reversed, error); \
  call MPI_Irecv(got, 1, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, reversed, requests(1), error); \
  call MPI_Ssend(total, 1, MPI_INTEGER, rank, 7, reversed, error); \
  call MPI_Waitall(1, requests, MPI_STATUSES_IGNORE, error); \
  call MPI_Comm_free(reversed, error); \
  if (got(1) /= 3 .or. error /= 0) error stop 1

subroutine by_header
  implicit none
  include 'mpif.h'
  integer :: rank, error, reversed, requests(1), total(1)
  integer, volatile :: got(1)
  BODY
end subroutine

subroutine by_module
  use mpi
  implicit none
  integer :: rank, error, reversed, requests(1), total(1)
  integer, volatile :: got(1)
  BODY
end subroutine

subroutine by_f08
  use mpi_f08
  implicit none
  integer :: rank, error, total(1)
  integer, volatile :: got(1)
  type(MPI_Comm) :: reversed
  type(MPI_Request) :: requests(1)
  BODY
end subroutine

program bindings
  use mpi_f08
  call MPI_Init()
  call by_header
  call by_module
  call by_f08
  call MPI_Finalize()
end program
