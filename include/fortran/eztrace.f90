! EZTrace's calls for a Fortran program that is built without EZTrace: `holdup flags --eztrace --fortran`.

subroutine eztrace_start()
  use holdup, only: holdup_send_
  call holdup_send_(64)
end subroutine

subroutine eztrace_silent_start()
  use holdup, only: holdup_send_
  call holdup_send_(65)
end subroutine

subroutine eztrace_stop()
  use holdup, only: holdup_send_
  call holdup_send_(66)
end subroutine

subroutine eztrace_pause()
  use holdup, only: holdup_send_
  call holdup_send_(67)
end subroutine

subroutine eztrace_resume()
  use holdup, only: holdup_send_
  call holdup_send_(68)
end subroutine
