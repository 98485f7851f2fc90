! The part of clsort.h that sorts host arrays, declared for Fortran. Each field is described there.
! A descriptor's first field must be set to its c_sizeof.
module clsort_c
  use, intrinsic :: iso_c_binding
  implicit none

  integer(c_int), parameter :: clsort_ok = 0, clsort_invalid_argument = 1, clsort_no_device = 2, &
                               clsort_out_of_memory = 3, clsort_build_failed = 4, &
                               clsort_device_error = 5
  integer(c_int), parameter :: clsort_bytes = 14
  integer(c_int32_t), parameter :: clsort_descending = 1, clsort_one_based = 32
  integer(c_int), parameter :: clsort_sort_operation = 0, clsort_argsort_operation = 1

  type, bind(c) :: clsort_context_options
    integer(c_size_t) :: size = 0
    type(c_ptr) :: device = c_null_ptr, queue = c_null_ptr, cache_dir = c_null_ptr
    type(c_ptr) :: shape = c_null_ptr, tuning = c_null_ptr
    integer(c_int64_t) :: memory_limit = 0
    integer(c_int32_t) :: max_cores = 0
    integer(c_int) :: log_level = 0
    type(c_funptr) :: log = c_null_funptr
    type(c_ptr) :: log_data = c_null_ptr
  end type

  type, bind(c) :: clsort_key
    integer(c_int) :: type = 0
    integer(c_int32_t) :: flags = 0
    integer(c_size_t) :: offset = 0, length = 0, array = 0
  end type

  type, bind(c) :: clsort_request
    integer(c_size_t) :: size = 0
    integer(c_int) :: operation = clsort_sort_operation
    integer(c_int32_t) :: flags = 0
    type(c_ptr) :: keys = c_null_ptr
    integer(c_size_t) :: key_count = 0
    type(c_ptr) :: item_sizes = c_null_ptr
    integer(c_size_t) :: array_count = 0
    integer(c_int32_t) :: bits_begin = 0, bits_end = 0
    integer(c_int64_t) :: segment_size = 0
    integer(c_size_t) :: offset_size = 0, index_size = 0
    integer(c_int64_t) :: key_limit = 0
    integer(c_int) :: algorithm = 0
    integer(c_int64_t) :: max_count = 0, max_segments = 0
  end type

  type, bind(c) :: clsort_host_array
    type(c_ptr) :: source = c_null_ptr, destination = c_null_ptr
  end type

  type, bind(c) :: clsort_host_data
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: count = 0
    type(c_ptr) :: arrays = c_null_ptr, offsets = c_null_ptr
    integer(c_int64_t) :: segment_count = 0
    type(c_ptr) :: indices = c_null_ptr, inverse = c_null_ptr, starts = c_null_ptr
    type(c_ptr) :: queries = c_null_ptr
    integer(c_int64_t) :: query_count = 0
  end type

  interface
    type(c_ptr) function clsort_error_message() bind(c)
      import
    end function

    integer(c_int) function clsort_context_create(options, context) bind(c)
      import
      type(clsort_context_options), intent(in) :: options
      type(c_ptr), intent(inout) :: context
    end function

    subroutine clsort_context_destroy(context) bind(c)
      import
      type(c_ptr), value :: context
    end subroutine

    integer(c_int) function clsort_run(context, request, data) bind(c)
      import
      type(c_ptr), value :: context
      type(clsort_request), intent(in) :: request
      type(clsort_host_data), intent(in) :: data
    end function
  end interface
end module
