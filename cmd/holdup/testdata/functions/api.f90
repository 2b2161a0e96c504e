program api
  use holdup
  character(20) :: name = 'padded'
  integer, volatile :: flag, lock
  call holdup_name_thread('solver')
  call holdup_enter(name)
  call holdup_mark('')
  call holdup_counter('steps', 3)
  call holdup_counter('residual', 0.5d0)
  call holdup_pause()
  call holdup_mark('unseen')
  call holdup_resume()
  call holdup_wait_begin(flag)
  call holdup_release(flag)
  call holdup_wait_end(flag)
  call holdup_lock_wait(lock)
  call holdup_give_up(lock)
  call holdup_lock_wait(lock)
  call holdup_lock_acquired(lock)
  call holdup_lock_release(lock)
  call holdup_leave()
  print '(l1)', holdup_traced()
end program
