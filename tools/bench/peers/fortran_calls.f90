! The calls that fortran.cpp times.
module fortran_calls
  use, intrinsic :: iso_c_binding
  use clsort
  implicit none

contains

  integer(c_int) function bench_sort_f32(handle, count, keys) result(stat) bind(c)
    type(c_ptr), value :: handle
    integer(c_size_t), value :: count
    real(c_float), intent(inout) :: keys(count)

    call sort(clsort_context(handle), keys, stat=stat)
  end function

  integer(c_int) function bench_sort_f64_pairs(handle, count, keys, payloads) result(stat) bind(c)
    type(c_ptr), value :: handle
    integer(c_size_t), value :: count
    real(c_double), intent(inout) :: keys(count)
    integer(c_int32_t), intent(inout) :: payloads(count)

    call sort_by_key(clsort_context(handle), keys, payloads, stat=stat)
  end function
end module
