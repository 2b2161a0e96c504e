! Extrae's API, for programs that holdup traces. It holds no code, so there is no object to link.
module extrae_module
  implicit none
  include 'extraef_user_events.h'

  interface
    subroutine extrae_init()
    end subroutine
    subroutine extrae_fini()
    end subroutine
    subroutine extrae_flush()
    end subroutine
    subroutine extrae_shutdown()
    end subroutine
    subroutine extrae_restart()
    end subroutine
    subroutine extrae_counters()
    end subroutine
    subroutine extrae_next_hwc_set()
    end subroutine
    subroutine extrae_previous_hwc_set()
    end subroutine
    subroutine extrae_network_counters()
    end subroutine
    subroutine extrae_notify_new_pthread()
    end subroutine
    subroutine extrae_is_initialized(state)
      integer(4), intent(out) :: state
    end subroutine
    subroutine extrae_get_version(major, minor, revision)
      integer(4), intent(out) :: major, minor, revision
    end subroutine
    subroutine extrae_event(type, value)
      integer(4), intent(in) :: type
      integer(8), intent(in) :: value
    end subroutine
    subroutine extrae_eventandcounters(type, value)
      integer(4), intent(in) :: type
      integer(8), intent(in) :: value
    end subroutine
    subroutine extrae_nevent(count, types, values)
      integer(4), intent(in) :: count, types(*)
      integer(8), intent(in) :: values(*)
    end subroutine
    subroutine extrae_neventandcounters(count, types, values)
      integer(4), intent(in) :: count, types(*)
      integer(8), intent(in) :: values(*)
    end subroutine
    subroutine extrae_user_function(enter)
      integer(4), intent(in) :: enter
    end subroutine
    subroutine extrae_user_function_at_level(enter, level)
      integer(4), intent(in) :: enter, level
    end subroutine
    subroutine extrae_tracing_mode(burst_threshold)
      integer(8), intent(in) :: burst_threshold
    end subroutine
    subroutine extrae_set_options(options)
      integer(4), intent(in) :: options
    end subroutine
    subroutine extrae_set_tracing_tasks(from, to)
      integer(4), intent(in) :: from, to
    end subroutine
    subroutine extrae_change_num_threads(count)
      integer(4), intent(in) :: count
    end subroutine
    subroutine extrae_set_num_tentative_threads(count)
      integer(4), intent(in) :: count
    end subroutine

    ! Each text ends with c_null_char, and `labels` holds their c_loc.
    subroutine extrae_define_event_type(type, label, count, values, labels)
      use iso_c_binding, only: c_ptr
      integer(4), intent(in) :: type, count
      character, intent(in) :: label(*)
      integer(8), intent(in) :: values(*)
      type(c_ptr), intent(in) :: labels(*)
    end subroutine
  end interface

  interface extrae_version
    procedure extrae_get_version
  end interface

  ! One function, which each sort of argument reaches by another of its names.
  interface extrae_function_from_address
    subroutine extrae_function_from_address(type, address)
      use iso_c_binding, only: c_ptr
      integer(4), intent(in) :: type
      type(c_ptr), intent(in) :: address
    end subroutine
    subroutine seqtrace_function_from_address(type, address)
      use iso_c_binding, only: c_funptr
      integer(4), intent(in) :: type
      type(c_funptr), intent(in) :: address
    end subroutine
    subroutine omptrace_function_from_address(type, address)
      integer(4), intent(in) :: type
      integer(8), intent(in) :: address
    end subroutine
  end interface
end module
