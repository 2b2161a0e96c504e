! holdup's own API, for Fortran. Compile this file with the program: `holdup flags --fortran` prints its path.
! The calls are those of holdup.h, which explains them. A name loses its trailing blanks. An object is any
! scalar variable or array element, of which only the address is used.
module holdup
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: holdup_traced, holdup_enter, holdup_leave, holdup_mark, holdup_counter, holdup_name_thread
  public :: holdup_pause, holdup_resume, holdup_wait_begin, holdup_wait_end, holdup_release
  public :: holdup_lock_wait, holdup_lock_acquired, holdup_lock_release, holdup_give_up
  public :: holdup_send_ ! only for eztrace.f90

  interface holdup_counter
    module procedure counter_real32, counter_real64, counter_int32, counter_int64
  end interface

  interface
    integer(c_long) function sysconf(name) bind(c)
      import
      integer(c_int), value :: name
    end function
  end interface

  abstract interface
    subroutine entry_point(request, subject, size, value) bind(c)
      import
      integer(c_int), value :: request
      type(c_ptr), value :: subject
      integer(c_size_t), value :: size
      real(c_double), value :: value
    end subroutine
  end interface

  ! holdup answers a name that libc does not know with the address of its entry.
  integer(c_int), parameter :: question = int(z'686f6c64', c_int)
  integer(c_long), parameter :: unasked = 0, untraced = -1
  integer(c_long), volatile, save :: way = unasked

contains

  recursive logical function holdup_traced()
    if (way == unasked) way = sysconf(question)
    holdup_traced = way /= untraced
  end function

  recursive subroutine send(request, subject, size, value)
    integer, intent(in) :: request, size
    type(c_ptr), intent(in) :: subject
    real(c_double), intent(in) :: value
    procedure(entry_point), pointer :: holdups_entry
    if (.not. holdup_traced()) return
    call c_f_procpointer(transfer(way, c_null_funptr), holdups_entry)
    call holdups_entry(int(request, c_int), subject, int(size, c_size_t), value)
  end subroutine

  recursive subroutine holdup_send_(request)
    integer, intent(in) :: request
    call send(request, c_null_ptr, 0, 0.0_c_double)
  end subroutine

  recursive subroutine send_name(request, name, value)
    integer, intent(in) :: request
    character(*), intent(in), target :: name
    real(c_double), intent(in) :: value
    call send(request, c_loc(name), len_trim(name), value)
  end subroutine

  recursive subroutine holdup_enter(name)
    character(*), intent(in) :: name
    if (way /= untraced) call send_name(1, name, 0.0_c_double)
  end subroutine

  recursive subroutine holdup_mark(name)
    character(*), intent(in) :: name
    if (way /= untraced) call send_name(3, name, 0.0_c_double)
  end subroutine

  recursive subroutine holdup_name_thread(name)
    character(*), intent(in) :: name
    if (way /= untraced) call send_name(5, name, 0.0_c_double)
  end subroutine

  recursive subroutine counter_real32(name, value)
    character(*), intent(in) :: name
    real(c_float), intent(in) :: value
    if (way /= untraced) call send_name(4, name, real(value, c_double))
  end subroutine

  recursive subroutine counter_real64(name, value)
    character(*), intent(in) :: name
    real(c_double), intent(in) :: value
    if (way /= untraced) call send_name(4, name, real(value, c_double))
  end subroutine

  recursive subroutine counter_int32(name, value)
    character(*), intent(in) :: name
    integer(c_int32_t), intent(in) :: value
    if (way /= untraced) call send_name(4, name, real(value, c_double))
  end subroutine

  recursive subroutine counter_int64(name, value)
    character(*), intent(in) :: name
    integer(c_int64_t), intent(in) :: value
    if (way /= untraced) call send_name(4, name, real(value, c_double))
  end subroutine

  recursive subroutine holdup_leave()
    if (way /= untraced) call holdup_send_(2)
  end subroutine

  recursive subroutine holdup_pause()
    if (way /= untraced) call holdup_send_(6)
  end subroutine

  recursive subroutine holdup_resume()
    if (way /= untraced) call holdup_send_(7)
  end subroutine

  recursive subroutine holdup_wait_begin(object)
    type(*), target :: object
    if (way /= untraced) call send(8, c_loc(object), 0, 0.0_c_double)
  end subroutine

  recursive subroutine holdup_wait_end(object)
    type(*), target :: object
    if (way /= untraced) call send(9, c_loc(object), 0, 0.0_c_double)
  end subroutine

  recursive subroutine holdup_release(object)
    type(*), target :: object
    if (way /= untraced) call send(10, c_loc(object), 0, 0.0_c_double)
  end subroutine

  recursive subroutine holdup_lock_wait(object)
    type(*), target :: object
    if (way /= untraced) call send(11, c_loc(object), 0, 0.0_c_double)
  end subroutine

  recursive subroutine holdup_lock_acquired(object)
    type(*), target :: object
    if (way /= untraced) call send(12, c_loc(object), 0, 0.0_c_double)
  end subroutine

  recursive subroutine holdup_lock_release(object)
    type(*), target :: object
    if (way /= untraced) call send(13, c_loc(object), 0, 0.0_c_double)
  end subroutine

  recursive subroutine holdup_give_up(object)
    type(*), target :: object
    if (way /= untraced) call send(14, c_loc(object), 0, 0.0_c_double)
  end subroutine
end module
