! Stable sorting of Fortran arrays on any OpenCL device. docs/fortran.md is the manual.
module clsort
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: int32, int64
  use clsort_c
  use clsort_support
  implicit none
  private
  public :: clsort_context, sort, sort_by_key, argsort
  public :: clsort_ok, clsort_invalid_argument, clsort_no_device, clsort_out_of_memory, &
            clsort_build_failed, clsort_device_error

  ! A device and its compiled programs. Threads may share one.
  type :: clsort_context
    type(c_ptr) :: handle = c_null_ptr  ! the clsort_context* of clsort.h
  contains
    procedure :: create, destroy
  end type

  ! Arrays are of assumed type, so one procedure serves all types of key and payload.
  interface sort
    module procedure sort_any
  end interface

  interface sort_by_key
    module procedure sort_by_any_key
  end interface

  interface argsort
    module procedure argsort_int32, argsort_int64
  end interface

contains

  subroutine create(self, device, memory_limit, max_cores, stat, errmsg)
    class(clsort_context), intent(inout) :: self
    character(*), intent(in), optional :: device
    integer(int64), intent(in), optional :: memory_limit
    integer, intent(in), optional :: max_cores
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(settings), target :: given

    call self%destroy()
    call given%set(device, memory_limit, max_cores)
    call conclude(clsort_context_create(given%options, self%handle), stat, errmsg)
  end subroutine

  subroutine destroy(self)
    class(clsort_context), intent(inout) :: self

    call clsort_context_destroy(self%handle)
    self%handle = c_null_ptr
  end subroutine

  subroutine sort_any(context, keys, descending, segments, stat, errmsg)
    type(clsort_context), intent(in) :: context
    type(*), intent(inout), contiguous, target :: keys(:)
    logical, intent(in), optional :: descending
    class(*), intent(in), optional :: segments(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(job) :: work

    call work%set_keys(keys, descending)
    if (present(segments)) call work%set_segments(segments)
    call finish(work, context, stat, errmsg)
  end subroutine

  subroutine sort_by_any_key(context, keys, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, &
                             descending, segments, stat, errmsg)
    type(clsort_context), intent(in) :: context
    type(*), intent(inout), contiguous, target :: keys(:), a(..)
    type(*), intent(inout), contiguous, target, optional, dimension(..) :: &
      b, c, d, e, f, g, h, i, j, k, l, m, n, o, p
    logical, intent(in), optional :: descending
    class(*), intent(in), optional :: segments(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(job) :: work

    call work%set_keys(keys, descending)
    call work%add_payloads(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
    if (present(segments)) call work%set_segments(segments)
    call finish(work, context, stat, errmsg)
  end subroutine

  subroutine argsort_int32(context, keys, order, descending, segments, stat, errmsg)
    type(clsort_context), intent(in) :: context
    type(*), intent(in), contiguous, target :: keys(:)
    integer(int32), intent(out), contiguous, target :: order(:)
    logical, intent(in), optional :: descending
    class(*), intent(in), optional :: segments(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(job) :: work
    integer(int64), allocatable :: unmoved(:)

    call prepare_argsort(work, keys, order, descending)
    if (size(keys, kind=int64) > huge(order)) work%refusal = "order: so many keys need int64"
    if (present(segments)) then
      call work%set_segments(segments)
      call work%list_outside_segments(unmoved)
      order(unmoved) = int(unmoved, int32)
    end if
    call finish(work, context, stat, errmsg)
  end subroutine

  subroutine argsort_int64(context, keys, order, descending, segments, stat, errmsg)
    type(clsort_context), intent(in) :: context
    type(*), intent(in), contiguous, target :: keys(:)
    integer(int64), intent(out), contiguous, target :: order(:)
    logical, intent(in), optional :: descending
    class(*), intent(in), optional :: segments(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(job) :: work
    integer(int64), allocatable :: unmoved(:)

    call prepare_argsort(work, keys, order, descending)
    if (present(segments)) then
      call work%set_segments(segments)
      call work%list_outside_segments(unmoved)
      order(unmoved) = unmoved
    end if
    call finish(work, context, stat, errmsg)
  end subroutine

  subroutine prepare_argsort(work, keys, order, descending)
    type(job), intent(inout) :: work
    type(*), target :: keys(:), order(:)
    logical, intent(in), optional :: descending

    call work%set_keys(keys, descending)
    call work%check_length("order", size(order, kind=int64))
    work%arrays(1)%destination = c_null_ptr
    work%request%operation = clsort_argsort_operation
    work%request%flags = clsort_one_based
    work%request%index_size = element_size(order)
    if (size(order, kind=int64) > 0) work%data%indices = c_loc(order)
  end subroutine

  subroutine finish(work, context, stat, errmsg)
    type(job), intent(inout) :: work
    type(clsort_context), intent(in) :: context
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int) :: status

    status = work%run(context%handle)
    call conclude(status, stat, errmsg, work%refusal)  ! absent where it is not allocated
  end subroutine
end module
