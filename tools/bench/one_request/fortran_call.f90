! The call that main.cpp times. The keys' kind is NumPy's letter for it.
integer(c_int) function bench_fortran_call(handle, kind, item_size, count, keys, descending, &
                                           start_count, starts, order) result(stat) bind(c)
  use, intrinsic :: iso_c_binding
  use clsort
  implicit none
  type(c_ptr), value :: handle, keys, order
  character(c_char), value :: kind
  integer(c_size_t), value :: item_size, count, start_count
  logical(c_bool), value :: descending
  integer(c_int64_t), intent(in) :: starts(start_count)
  integer(c_int8_t), pointer, contiguous :: int8s(:)
  integer(c_int16_t), pointer, contiguous :: int16s(:)
  integer(c_int32_t), pointer, contiguous :: int32s(:)
  real(c_float), pointer, contiguous :: floats(:)
  real(c_double), pointer, contiguous :: doubles(:)
  character(32), pointer, contiguous :: strings(:)

  stat = clsort_invalid_argument
  if (kind == "i" .and. item_size == 1) then
    call c_f_pointer(keys, int8s, [count])
    call sort_these(int8s)
  else if (kind == "i" .and. item_size == 2) then
    call c_f_pointer(keys, int16s, [count])
    call sort_these(int16s)
  else if (kind == "i" .and. item_size == 4) then
    call c_f_pointer(keys, int32s, [count])
    call sort_these(int32s)
  else if (kind == "f" .and. item_size == 4) then
    call c_f_pointer(keys, floats, [count])
    call sort_these(floats)
  else if (kind == "f" .and. item_size == 8) then
    call c_f_pointer(keys, doubles, [count])
    call sort_these(doubles)
  else if (kind == "S" .and. item_size == len(strings)) then
    call c_f_pointer(keys, strings, [count])
    call sort_these(strings)
  end if

contains

  subroutine sort_these(typed)
    type(*), intent(inout), contiguous, target :: typed(:)
    integer(c_int64_t), pointer, contiguous :: indices(:)

    if (c_associated(order)) then
      call c_f_pointer(order, indices, [count])
      call argsort(clsort_context(handle), typed, indices, stat=stat)
    else if (start_count > 0) then
      call sort(clsort_context(handle), typed, segments=starts, stat=stat)
    else
      call sort(clsort_context(handle), typed, descending=logical(descending), stat=stat)
    end if
  end subroutine
end function
