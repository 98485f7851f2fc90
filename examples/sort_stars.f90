! Sorts stars by their distance from the centre. Positions and ids follow.
program sort_stars
  use, intrinsic :: iso_fortran_env, only: real64
  use clsort
  implicit none
  integer, parameter :: n = 1000
  real(real64) :: position(3, n), radius(n)
  integer :: id(n), order(n), i
  type(clsort_context) :: context

  call random_number(position)
  radius = norm2(position - 0.5_real64, dim=1)
  id = [(i, i=1, n)]

  call context%create()
  call argsort(context, radius, order)  ! only finds the order
  call sort_by_key(context, radius, position, id)
  call context%destroy()

  print "(a, i0, a, 3f6.3)", "The innermost is star ", id(1), " at", position(:, 1)
  if (any(radius(2:) < radius(:n - 1)) .or. any(id /= order)) error stop "out of order"
end program
