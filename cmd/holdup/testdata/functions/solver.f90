module grid
contains
  subroutine relax()
    call smooth()
  end subroutine
end module

subroutine smooth()
end subroutine

program solver
  use grid
  call relax()
  call smooth()
end program
