program fortran_test
  use, intrinsic :: iso_fortran_env
  use clsort
  implicit none

  integer, parameter :: n = 3000
  type :: particle
    real(real64) :: mass
    integer :: cell, id
  end type

  type(clsort_context) :: context
  integer :: values(n)  ! from -100 to 100, so with many ties
  integer :: rising(n), falling(n), identity(n), i

  identity = [(i, i=1, n)]
  values = modulo(identity**2*7 + identity*13, 201) - 100
  rising = stable_order(values)
  falling = stable_order(-values)
  if (command_argument_count() > 0) call sort(context, values)

  call context%create()
  call sorts_every_type_of_key()
  call argsort_counts_from_one_and_keeps_ties()
  call payloads_of_any_type_and_rank_follow()
  call sixteen_payloads_follow()
  call sections_are_sorted_and_their_gaps_untouched()
  call segments_count_from_one()
  call empty_arrays_succeed()
  call wrong_arguments_are_named_and_change_nothing()
  call context%destroy()

contains

  subroutine expect(holds, promise)
    logical, intent(in) :: holds
    character(*), intent(in) :: promise
    if (.not. holds) error stop "broken: "//promise
  end subroutine

  function stable_order(keys) result(order)
    integer, intent(in) :: keys(:)
    integer :: order(size(keys)), at
    do at = 1, size(keys)
      order(count(keys < keys(at)) + count(keys(:at) == keys(at))) = at
    end do
  end function

  subroutine sorts_every_type_of_key()
    integer(int8) :: i8(n)
    integer(int16) :: i16(n)
    integer(int32) :: i32(n)
    integer(int64) :: i64(n)
    real(real32) :: r32(n)
    real(real64) :: r64(n)
    character(5) :: words(4)

    i8 = int(values, int8); i16 = int(values, int16); i32 = values; i64 = values
    r32 = real(values); r64 = values
    words = [character(5) :: "pear", "apple", "fig", "app"]
    call sort(context, i8)
    call sort(context, i16)
    call sort(context, i32)
    call sort(context, i64, descending=.true.)
    call sort(context, r32)
    call sort(context, r64, descending=.false.)
    call sort(context, words)
    call expect(all(i8 == values(rising)), "int8 keys")
    call expect(all(i16 == values(rising)), "int16 keys")
    call expect(all(i32 == values(rising)), "int32 keys")
    call expect(all(i64 == values(falling)), "int64 keys, descending")
    call expect(all(nint(r32) == values(rising)), "real32 keys")
    call expect(all(nint(r64) == values(rising)), "real64 keys")
    call expect(all(words == [character(5) :: "app", "apple", "fig", "pear"]), "character keys")
  end subroutine

  subroutine argsort_counts_from_one_and_keeps_ties()
    integer(int32) :: narrow(n)
    integer(int64) :: wide(n)

    call argsort(context, values, narrow)
    call argsort(context, real(values), wide, descending=.true.)
    call expect(all(narrow == rising), "argsort into int32")
    call expect(all(wide == falling), "argsort of an expression into int64, descending")
  end subroutine

  subroutine payloads_of_any_type_and_rank_follow()
    integer :: keys(n)
    real(real64), allocatable :: positions(:, :)
    complex :: phases(n)
    type(particle) :: particles(n)

    keys = values
    positions = reshape([(i, i=1, 3*n)], [3, n])
    phases = cmplx(identity, -identity)
    particles%id = identity
    call sort_by_key(context, keys, positions, phases, particles)
    call expect(all(keys == values(rising)), "keys with payloads")
    call expect(all(nint(positions(2, :)) == 3*rising - 1), "a payload of rank 2")
    call expect(all(nint(aimag(phases)) == -rising), "a complex payload")
    call expect(all(particles%id == rising), "a payload of derived type")
  end subroutine

  subroutine sixteen_payloads_follow()
    integer :: keys(n), t(n, 16)

    keys = values
    t = spread(identity, 2, 16)
    call sort_by_key(context, keys, t(:, 1), t(:, 2), t(:, 3), t(:, 4), t(:, 5), t(:, 6), t(:, 7), &
                     t(:, 8), t(:, 9), t(:, 10), t(:, 11), t(:, 12), t(:, 13), t(:, 14), t(:, 15), &
                     t(:, 16))
    call expect(all(t == spread(rising, 2, 16)), "sixteen payloads")
  end subroutine

  subroutine sort_dummies(keys, first, second)
    integer, intent(inout) :: keys(:), first(:)
    ! Without contiguous, gfortran 12 would try to pack it even when it is absent.
    integer, intent(inout), optional, contiguous :: second(:)
    call sort_by_key(context, keys, first, second)
  end subroutine

  subroutine sections_are_sorted_and_their_gaps_untouched()
    integer, target :: table(4, n)
    integer :: order(n)
    type(particle), target :: particles(n)
    integer, pointer :: keys(:), ids(:)

    table = spread(identity, 1, 4)
    table(1, :) = values
    call sort_by_key(context, table(1, :), table(2, :), table(4, :))
    call expect(all(table(1, :) == values(rising)), "a row as keys")
    call expect(all(table(2, :) == rising .and. table(4, :) == rising), "rows as payloads")
    call expect(all(table(3, :) == identity), "the row between them")

    table = spread(identity, 1, 4)
    table(1, :) = values
    call sort_dummies(table(1, :), table(2, :), table(4, :))
    call expect(all(table(2, :) == rising .and. table(4, :) == rising), "dummy arguments")
    table(1, :) = values
    call sort_dummies(table(1, :), table(3, :))
    call expect(all(table(3, :) == rising), "an absent dummy argument")

    table(1, :) = values
    call argsort(context, table(1, :), table(2, n:1:-1))
    call expect(all(table(2, n:1:-1) == rising), "argsort of a row into a reversed row")

    particles%cell = values
    particles%id = identity
    call argsort(context, particles%cell, order)
    call expect(all(order == rising), "argsort of a component")
    call sort_by_key(context, particles%cell, particles%id)
    call expect(all(particles%cell == values(rising) .and. particles%id == rising), "components")

    particles%cell = values
    particles%id = identity
    keys => particles%cell
    ids => particles%id
    call sort_by_key(context, keys, ids)
    call expect(all(particles%cell == values(rising) .and. particles%id == rising), "pointers")
  end subroutine

  subroutine segments_count_from_one()
    integer :: keys(8), order(8)
    integer(int64) :: wide(8)

    keys = [9, 5, 4, 3, 8, 7, 1, 0]
    call argsort(context, keys, order, segments=[2, 5, 5, 7])
    call argsort(context, keys, wide, segments=[2, 5, 5, 7])
    call expect(all(order == [1, 4, 3, 2, 6, 5, 7, 8] .and. wide == order), "argsort of segments")
    call sort(context, keys, segments=[2_int64, 5_int64, 9_int64])
    call expect(all(keys == [9, 3, 4, 5, 0, 1, 7, 8]), "sort of segments")
  end subroutine

  subroutine empty_arrays_succeed()
    integer :: keys(0), order(0)
    real :: positions(3, 0)

    call sort_by_key(context, keys, positions, stat=i)
    call expect(i == clsort_ok, "sort of nothing")
    call argsort(context, keys, order, stat=i)
    call expect(i == clsort_ok, "argsort of nothing")
  end subroutine

  subroutine wrong_arguments_are_named_and_change_nothing()
    type(clsort_context) :: other
    integer :: keys(n), short(n - 1), stat
    logical :: flags(2)
    character(200) :: message

    keys = values
    call sort_by_key(context, keys, identity, short, stat=stat, errmsg=message)
    call expect(stat == clsort_invalid_argument .and. index(message, "payload 2: 2999") == 1, message)
    call argsort(context, keys, short, stat=stat, errmsg=message)
    call expect(stat == clsort_invalid_argument .and. index(message, "order") == 1, message)
    call sort(context, flags, stat=stat, errmsg=message)
    call expect(stat == clsort_invalid_argument .and. index(message, "keys") == 1, message)
    call sort(context, keys, segments=[0, 5], stat=stat, errmsg=message)
    call expect(stat == clsort_invalid_argument .and. index(message, "segments") == 1, message)
    call sort(context, keys, segments=[1, 9, 5], stat=stat, errmsg=message)
    call expect(stat == clsort_invalid_argument .and. index(message, "offsets") > 0, message)
    call expect(all(keys == values), "keys after refusals")
    call other%create(device="no such device", stat=stat, errmsg=message)
    call expect(stat /= clsort_ok .and. index(message, "no such device") > 0, message)
  end subroutine
end program
