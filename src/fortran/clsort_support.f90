! Turns Fortran arrays of any type into a request, and a status into stat and errmsg.
module clsort_support
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: int32, int64
  use clsort_c
  implicit none
  private
  public :: settings, job, element_size, key_type, conclude, from_c, max_payloads

  integer, parameter :: max_payloads = 16

  ! A context's options, and the text that they point to.
  type :: settings
    type(clsort_context_options) :: options
    character(:, c_char), allocatable :: device
  contains
    procedure :: set
  end type

  ! A call being put together. It points to the arrays, which must be contiguous and stay in place.
  type :: job
    type(clsort_request) :: request
    type(clsort_host_data) :: data
    type(clsort_key) :: key
    integer(c_size_t) :: item_sizes(1 + max_payloads) = 0
    type(clsort_host_array) :: arrays(1 + max_payloads)
    integer(int64), allocatable :: offsets(:)
    character(:), allocatable :: refusal  ! what is wrong with the arguments, if anything
  contains
    procedure :: set_keys, add_payloads, set_segments, list_outside_segments, check_length
    procedure :: complete, run
  end type

  interface
    integer(c_size_t) function element_size(array) bind(c, name="clsort_fortran_element_size")
      import
      type(*), intent(in) :: array(..)
    end function

    ! A clsort_type, or 0.
    integer(c_int) function key_type(array) bind(c, name="clsort_fortran_key_type")
      import
      type(*), intent(in) :: array(..)
    end function

    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  subroutine set(self, device, memory_limit, max_cores)
    class(settings), intent(inout), target :: self
    character(*), intent(in), optional :: device
    integer(int64), intent(in), optional :: memory_limit
    integer, intent(in), optional :: max_cores

    self%options%size = c_sizeof(self%options)
    if (present(device)) then
      self%device = trim(device)//c_null_char
      self%options%device = c_loc(self%device)
    end if
    if (present(memory_limit)) self%options%memory_limit = memory_limit
    if (present(max_cores)) self%options%max_cores = max_cores
  end subroutine

  subroutine set_keys(self, keys, descending)
    class(job), intent(inout) :: self
    type(*), intent(in), target :: keys(:)
    logical, intent(in), optional :: descending

    self%data%count = size(keys, kind=int64)
    self%key%type = key_type(keys)
    if (self%key%type == 0) self%refusal = "keys: must be integer, real32, real64 or character"
    if (self%key%type == clsort_bytes) self%key%length = element_size(keys)
    if (present(descending)) self%key%flags = merge(clsort_descending, 0, descending)
    call append(self, keys, element_size(keys))
  end subroutine

  subroutine add_payloads(self, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
    class(job), intent(inout) :: self
    type(*), intent(in), target, optional, dimension(..) :: &
      a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p

    if (present(a)) call add_payload(self, a)
    if (present(b)) call add_payload(self, b)
    if (present(c)) call add_payload(self, c)
    if (present(d)) call add_payload(self, d)
    if (present(e)) call add_payload(self, e)
    if (present(f)) call add_payload(self, f)
    if (present(g)) call add_payload(self, g)
    if (present(h)) call add_payload(self, h)
    if (present(i)) call add_payload(self, i)
    if (present(j)) call add_payload(self, j)
    if (present(k)) call add_payload(self, k)
    if (present(l)) call add_payload(self, l)
    if (present(m)) call add_payload(self, m)
    if (present(n)) call add_payload(self, n)
    if (present(o)) call add_payload(self, o)
    if (present(p)) call add_payload(self, p)
  end subroutine

  ! Its last dimension runs along the keys.
  subroutine add_payload(self, payload)
    type(job), intent(inout) :: self
    type(*), intent(in), target :: payload(..)
    integer(int64) :: extents(rank(payload))
    integer(c_size_t) :: item_size
    character(16) :: name

    write (name, "(a, i0)") "payload ", self%request%array_count
    if (rank(payload) == 0) then
      self%refusal = trim(name)//": must be an array; give descending and the like by keyword"
      return
    end if
    extents = shape(payload, kind=int64)
    call self%check_length(trim(name), extents(size(extents)))
    item_size = element_size(payload)*product(extents(:size(extents) - 1))
    if (item_size > 0) call append(self, payload, item_size)
  end subroutine

  subroutine append(self, array, item_size)
    type(job), intent(inout) :: self
    type(*), intent(in), target :: array(..)
    integer(c_size_t), intent(in) :: item_size

    self%request%array_count = self%request%array_count + 1
    associate (last => self%request%array_count)
      self%item_sizes(last) = item_size
      if (size(array, kind=int64) > 0) then
        self%arrays(last) = clsort_host_array(c_loc(array), c_loc(array))
      end if
    end associate
  end subroutine

  ! Segment i is items starts(i) to starts(i + 1) - 1.
  subroutine set_segments(self, starts)
    class(job), intent(inout) :: self
    class(*), intent(in) :: starts(:)

    select type (starts)
    type is (integer(int32))
      self%offsets = starts - 1_int64
    type is (integer(int64))
      self%offsets = starts - 1
    class default
      self%refusal = "segments: must be int32 or int64"
      return
    end select
    if (size(starts) == 0) self%refusal = "segments: n segments need n + 1 starts; none given"
    if (any(self%offsets < 0 .or. self%offsets > self%data%count)) then
      self%refusal = "segments: starts must lie between 1 and size(keys) + 1"
    end if
  end subroutine

  ! None if the job is refused.
  subroutine list_outside_segments(self, places)
    class(job), intent(in) :: self
    integer(int64), allocatable, intent(out) :: places(:)
    integer(int64) :: place

    allocate (places(0))
    if (allocated(self%refusal)) return
    associate (before => self%offsets(1), last => self%offsets(size(self%offsets, kind=int64)))
      places = [(place, place=1, before), (place, place=max(before, last) + 1, self%data%count)]
    end associate
  end subroutine

  subroutine check_length(self, name, length)
    class(job), intent(inout) :: self
    character(*), intent(in) :: name
    integer(int64), intent(in) :: length
    character(80) :: text

    if (length == self%data%count) return
    write (text, "(i0, a, i0, a)") length, " items, where there are ", self%data%count, " keys"
    self%refusal = name//": "//trim(text)
  end subroutine

  ! Points the request and the data at the job's lists. False if the job is refused.
  logical function complete(self, context)
    class(job), intent(inout), target :: self
    type(c_ptr), intent(in) :: context

    if (.not. c_associated(context)) self%refusal = "context: call its create first"
    complete = .not. allocated(self%refusal)
    self%request%size = c_sizeof(self%request)
    self%request%keys = c_loc(self%key)
    self%request%key_count = 1
    self%request%item_sizes = c_loc(self%item_sizes)
    self%data%size = c_sizeof(self%data)
    self%data%arrays = c_loc(self%arrays)
    if (allocated(self%offsets)) then
      self%data%offsets = c_loc(self%offsets)
      self%data%segment_count = size(self%offsets, kind=int64) - 1
    end if
  end function

  integer(c_int) function run(self, context) result(status)
    class(job), intent(inout), target :: self
    type(c_ptr), intent(in) :: context

    status = clsort_invalid_argument
    if (self%complete(context)) status = clsort_run(context, self%request, self%data)
  end function

  ! As allocate does: sets stat, and errmsg on failure; without stat, a failure stops the program.
  ! The message is the library's unless one is given.
  subroutine conclude(status, stat, errmsg, message)
    integer(c_int), intent(in) :: status
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(*), intent(in), optional :: message
    character(:), allocatable :: text

    if (present(stat)) stat = status
    if (status == clsort_ok) return
    if (present(message)) then
      text = message
    else
      text = from_c(clsort_error_message())
    end if
    if (present(errmsg)) errmsg = text
    if (.not. present(stat)) error stop "clsort: "//text
  end subroutine

  function from_c(pointer) result(text)
    type(c_ptr), intent(in) :: pointer
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)

    call c_f_pointer(pointer, letters, [strlen(pointer)])
    allocate (character(size(letters)) :: text)
    text = transfer(letters, text)
  end function
end module
