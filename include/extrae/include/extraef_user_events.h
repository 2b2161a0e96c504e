! Extrae's constants, for fixed and free form.
!
! The option bits. As in Extrae, the last two differ from those of C.
      integer(4), parameter :: EXTRAE_DISABLE_ALL_OPTIONS = 0
      integer(4), parameter :: EXTRAE_CALLER_OPTION = 1
      integer(4), parameter :: EXTRAE_HWC_OPTION = 2
      integer(4), parameter :: EXTRAE_MPI_HWC_OPTION = 4
      integer(4), parameter :: EXTRAE_MPI_OPTION = 8
      integer(4), parameter :: EXTRAE_OMP_OPTION = 16
      integer(4), parameter :: EXTRAE_OMP_HWC_OPTION = 32
      integer(4), parameter :: EXTRAE_UF_HWC_OPTION = 64
      integer(4), parameter :: EXTRAE_SAMPLING_OPTION = 128
      integer(4), parameter :: EXTRAE_ENABLE_ALL_OPTIONS = 255
! Their older names.
      integer(4), parameter :: MPITRACE_DISABLE_ALL_OPTIONS = 0
      integer(4), parameter :: MPITRACE_CALLER_OPTION = 1
      integer(4), parameter :: MPITRACE_HWC_OPTION = 2
      integer(4), parameter :: MPITRACE_MPI_HWC_OPTION = 4
      integer(4), parameter :: MPITRACE_MPI_OPTION = 8
      integer(4), parameter :: MPITRACE_OMP_OPTION = 16
      integer(4), parameter :: MPITRACE_OMP_HWC_OPTION = 32
      integer(4), parameter :: MPITRACE_UF_HWC_OPTION = 64
      integer(4), parameter :: MPITRACE_SAMPLING_OPTION = 128
      integer(4), parameter :: MPITRACE_ENABLE_ALL_OPTIONS = 255
! What extrae_is_initialized gives.
      integer(4), parameter :: EXTRAE_NOT_INITIALIZED = 0
      integer(4), parameter :: EXTRAE_INITIALIZED_EXTRAE_INIT = 1
      integer(4), parameter :: EXTRAE_INITIALIZED_MPI_INIT = 2
      integer(4), parameter :: EXTRAE_INITIALIZED_SHMEM_INIT = 3
