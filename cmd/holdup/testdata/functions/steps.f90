subroutine unseen()
end subroutine

subroutine seen()
end subroutine

program steps
  call unseen()
  call eztrace_start()
  call seen()
  call eztrace_stop()
  call unseen()
end program
