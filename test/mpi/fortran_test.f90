! Every rank makes all ranks' keys, and finds its part of their stable order by counting.
program fortran_test
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use mpi
  use clsort_mpi
  implicit none
  type(clsort_mpi_context) :: context
  integer :: rank, ranks, ierror

  call mpi_init(ierror)
  call mpi_comm_rank(mpi_comm_world, rank, ierror)
  call mpi_comm_size(mpi_comm_world, ranks, ierror)
  call a_context_must_be_created
  call context%create(mpi_comm_world)
  call payloads_follow_keys_to_the_ranks_that_want_them
  call context%release_memory()
  call ranks_keep_their_counts_by_default
  call one_ranks_error_reaches_all
  call the_local_context_sorts_one_ranks_keys
  call context%destroy()
  call mpi_finalize(ierror)

contains

  subroutine check(holds, promise)
    logical, intent(in) :: holds
    character(*), intent(in) :: promise

    if (.not. holds) error stop "failed: "//promise
  end subroutine

  ! Rank r gives 100r items, and wants 100(ranks - 1 - r).
  subroutine payloads_follow_keys_to_the_ranks_that_want_them
    integer :: all_keys(50*ranks*(ranks - 1)), order(size(all_keys))
    integer, dimension(100*ranks) :: keys, serials
    real(real64) :: vectors(3, 100*ranks)
    integer :: i, given, wanted, first

    all_keys = [(mod(37*i, 11) - 5, i=1, size(all_keys))]
    do i = 1, size(all_keys)
      order(count(all_keys > all_keys(i)) + count(all_keys(:i) == all_keys(i))) = i
    end do
    given = 100*rank
    wanted = 100*(ranks - 1 - rank)
    serials = [(50*rank*(rank - 1) + i, i=1, size(serials))]
    keys = 99
    keys(:given) = all_keys(serials(:given))
    vectors = spread(serials, 1, 3)

    call sort_by_key(context, keys, serials, vectors, count=given, wanted=int(wanted, int64), &
                     descending=.true.)
    first = sum([(100*(ranks - 1 - i), i=0, rank - 1)])
    call check(all(serials(:wanted) == order(first + 1:first + wanted)), "the order is stable")
    call check(all(keys(:wanted) == all_keys(serials(:wanted))), "keys stay with their payloads")
    call check(all(nint(vectors(3, :wanted)) == serials(:wanted)), "columns move whole")
    call check(all(keys(max(given, wanted) + 1:) == 99), "the rest is untouched")
  end subroutine

  subroutine ranks_keep_their_counts_by_default
    real(real64) :: keys(20)
    integer :: i

    keys = 0.5
    keys(::2) = [(ranks*i + rank, i=9, 0, -1)]
    call sort(context, keys(::2))
    call check(all(nint(keys(::2)) == [(10*rank + i, i=0, 9)]), "a section is sorted")
  end subroutine

  subroutine one_ranks_error_reaches_all
    integer :: keys(3), stat
    character(200) :: message, expected

    keys = [3, 2, 1]
    call sort(context, keys, wanted=merge(4, 3, rank == ranks - 1), stat=stat, errmsg=message)
    write (expected, "(a, i0, a)") "rank ", ranks - 1, ": wanted: must lie between 0 and size(keys)"
    call check(stat == clsort_invalid_argument .and. message == expected, "wanted must fit")
    call sort(context, keys, descending=rank == 0, stat=stat, errmsg=message)
    call check(stat == clsort_invalid_argument .and. index(message, "differs") > 0, &
               "directions must agree")
    call check(all(keys == [3, 2, 1]), "the input is intact")
  end subroutine

  subroutine a_context_must_be_created
    integer :: keys(1), stat
    character(200) :: message

    keys = 0
    call sort(context, keys, stat=stat, errmsg=message)
    call check(stat == clsort_invalid_argument .and. index(message, "create") > 0, &
               "a context that was not created is refused")
  end subroutine

  subroutine the_local_context_sorts_one_ranks_keys
    integer :: keys(3)

    keys = [3, 1, 2] - rank
    call sort(context%local, keys)
    call check(all(keys == [1, 2, 3] - rank), "a local sort stays on its rank")
  end subroutine
end program
