! clsort_mpi.h, declared for Fortran. Each field is described there.
module clsort_mpi_c
  use, intrinsic :: iso_c_binding
  use clsort_c
  implicit none

  type, bind(c) :: clsort_mpi_data
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: count = 0
    type(c_ptr) :: arrays = c_null_ptr, wanted = c_null_ptr, report = c_null_ptr
  end type

  interface
    type(c_ptr) function clsort_mpi_error_message() bind(c)
      import
    end function

    integer(c_int) function clsort_mpi_context_create_f(comm, options, context) bind(c)
      import
      integer(c_int), value :: comm
      type(clsort_context_options), intent(in) :: options
      type(c_ptr), intent(inout) :: context
    end function

    subroutine clsort_mpi_context_destroy(context) bind(c)
      import
      type(c_ptr), value :: context
    end subroutine

    subroutine clsort_mpi_context_release_memory(context) bind(c)
      import
      type(c_ptr), value :: context
    end subroutine

    type(c_ptr) function clsort_mpi_context_local(context) bind(c)
      import
      type(c_ptr), value :: context
    end function

    integer(c_int) function clsort_mpi_sort(context, request, data) bind(c)
      import
      type(c_ptr), value :: context
      type(clsort_request), intent(in) :: request
      type(clsort_mpi_data), intent(in) :: data
    end function

    integer(c_int) function clsort_mpi_decline(context, status, reason) bind(c)
      import
      type(c_ptr), value :: context
      integer(c_int), value :: status
      character(kind=c_char), intent(in) :: reason(*)
    end function
  end interface
end module
