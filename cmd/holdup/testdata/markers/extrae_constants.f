c     Extrae's constants, from its include file and in fixed form.
      program constants
      implicit none
      include 'extraef_user_events.h'
      print '(9(i0, :, 1x))', EXTRAE_NOT_INITIALIZED,
     &  EXTRAE_INITIALIZED_EXTRAE_INIT, EXTRAE_INITIALIZED_MPI_INIT,
     &  EXTRAE_INITIALIZED_SHMEM_INIT, MPITRACE_DISABLE_ALL_OPTIONS,
     &  MPITRACE_UF_HWC_OPTION, MPITRACE_SAMPLING_OPTION,
     &  MPITRACE_ENABLE_ALL_OPTIONS, EXTRAE_ENABLE_ALL_OPTIONS
      end
