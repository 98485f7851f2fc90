! Stable sorting of Fortran arrays across MPI ranks. docs/mpi.md is the manual.
! It also gives all of the module clsort, whose sort and sort_by_key it extends.
module clsort_mpi
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: int32, int64
  use clsort
  use clsort_mpi_c
  use clsort_support
  implicit none
  private
  public :: clsort_mpi_context, clsort_context, sort, sort_by_key, argsort
  public :: clsort_ok, clsort_invalid_argument, clsort_no_device, clsort_out_of_memory, &
            clsort_build_failed, clsort_device_error

  type :: clsort_mpi_context
    type(c_ptr) :: handle = c_null_ptr  ! the clsort_mpi_context* of clsort_mpi.h
    type(clsort_context) :: local       ! for this rank's own sorts; destroyed with the rest
  contains
    procedure :: create, destroy, release_memory
  end type

  interface sort
    module procedure sort_across_ranks
  end interface

  interface sort_by_key
    module procedure sort_by_key_across_ranks
  end interface

contains

  subroutine create(self, comm, device, memory_limit, max_cores, stat, errmsg)
    class(clsort_mpi_context), intent(inout) :: self
    integer, intent(in) :: comm  ! with mpi_f08, a communicator's mpi_val
    character(*), intent(in), optional :: device
    integer(int64), intent(in), optional :: memory_limit
    integer, intent(in), optional :: max_cores
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(settings), target :: given
    integer(c_int) :: status

    call self%destroy()
    call given%set(device, memory_limit, max_cores)
    status = clsort_mpi_context_create_f(int(comm, c_int), given%options, self%handle)
    self%local%handle = clsort_mpi_context_local(self%handle)
    call conclude(status, stat, errmsg, from_c(clsort_mpi_error_message()))
  end subroutine

  subroutine destroy(self)
    class(clsort_mpi_context), intent(inout) :: self

    call clsort_mpi_context_destroy(self%handle)
    self%handle = c_null_ptr
    self%local%handle = c_null_ptr
  end subroutine

  subroutine release_memory(self)
    class(clsort_mpi_context), intent(in) :: self

    call clsort_mpi_context_release_memory(self%handle)
  end subroutine

  subroutine sort_across_ranks(context, keys, count, wanted, descending, stat, errmsg)
    type(clsort_mpi_context), intent(in) :: context
    type(*), intent(inout), contiguous, target :: keys(:)
    class(*), intent(in), optional :: count, wanted
    logical, intent(in), optional :: descending
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(job), target :: work

    call work%set_keys(keys, descending)
    call finish(work, context, count, wanted, stat, errmsg)
  end subroutine

  subroutine sort_by_key_across_ranks(context, keys, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, &
                                      p, count, wanted, descending, stat, errmsg)
    type(clsort_mpi_context), intent(in) :: context
    type(*), intent(inout), contiguous, target :: keys(:), a(..)
    type(*), intent(inout), contiguous, target, optional, dimension(..) :: &
      b, c, d, e, f, g, h, i, j, k, l, m, n, o, p
    class(*), intent(in), optional :: count, wanted
    logical, intent(in), optional :: descending
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(job), target :: work

    call work%set_keys(keys, descending)
    call work%add_payloads(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
    call finish(work, context, count, wanted, stat, errmsg)
  end subroutine

  ! Replaces items by the number, if one is given, which must fit in the arrays.
  subroutine read_count(work, name, number, items)
    type(job), intent(inout) :: work
    character(*), intent(in) :: name
    class(*), intent(in), optional :: number
    integer(int64), intent(inout) :: items

    if (.not. present(number)) return
    select type (number)
    type is (integer(int32))
      items = number
    type is (integer(int64))
      items = number
    class default
      work%refusal = name//": must be int32 or int64"
    end select
    if (items < 0 .or. items > work%data%count) then
      work%refusal = name//": must lie between 0 and size(keys)"
    end if
  end subroutine

  subroutine finish(work, context, count, wanted, stat, errmsg)
    type(job), intent(inout), target :: work
    type(clsort_mpi_context), intent(in) :: context
    class(*), intent(in), optional :: count, wanted
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(clsort_mpi_data) :: data
    integer(int64), target :: items_wanted
    integer(c_int) :: status

    data%count = work%data%count
    call read_count(work, "count", count, data%count)
    items_wanted = data%count
    call read_count(work, "wanted", wanted, items_wanted)
    if (work%complete(context%handle)) then
      data%size = c_sizeof(data)
      data%arrays = work%data%arrays
      data%wanted = c_loc(items_wanted)
      status = clsort_mpi_sort(context%handle, work%request, data)
    else if (c_associated(context%handle)) then
      status = clsort_mpi_decline(context%handle, clsort_invalid_argument, work%refusal//c_null_char)
    else
      call conclude(clsort_invalid_argument, stat, errmsg, work%refusal)
      return
    end if
    call conclude(status, stat, errmsg, from_c(clsort_mpi_error_message()))
  end subroutine
end module
