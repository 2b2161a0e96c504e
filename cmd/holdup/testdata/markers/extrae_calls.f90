subroutine by_address() bind(c)
end subroutine

subroutine solve()
  use extrae_module
  call extrae_user_function(1)
  call extrae_nevent(2, [1000, 7], [2_8, 5_8])
  call extrae_user_function(0)
end subroutine

subroutine without_module()
  external by_name
  call ompitrace_function_from_address(60000019, by_name)
  call ompitrace_event(60000019, 0_8)
end subroutine

subroutine by_name()
end subroutine

program calls
  use iso_c_binding
  use extrae_module
  implicit none
  interface
    subroutine by_address() bind(c)
    end subroutine
  end interface
  character(len=5), target :: first = 'read' // c_null_char, second = 'step' // c_null_char
  integer :: state, major, minor, revision

  call extrae_init()
  call extrae_is_initialized(state)
  call extrae_version(major, minor, revision)
  print '(i0, 1x, i0, 1x, i0)', state, major, EXTRAE_ENABLE_ALL_OPTIONS
  call extrae_define_event_type(1000, 'Phase' // c_null_char, 2, [1_8, 2_8], [c_loc(first), c_loc(second)])
  call extrae_event(1000, 1_8)
  call solve()
  call extrae_function_from_address(60000019, c_funloc(by_address))
  call extrae_function_from_address(60000019, c_null_ptr)
  call without_module()
  call extrae_fini()
end program
