! Extrae's option bits, for fixed and free form. As in Extrae, the last
! two differ from those of C.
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
