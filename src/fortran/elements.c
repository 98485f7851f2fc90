/* What Fortran cannot ask of an array of assumed type: the size and the type of its elements. */
#include <ISO_Fortran_binding.h>
#include <clsort/clsort.h>

size_t clsort_fortran_element_size(const CFI_cdesc_t* array) { return array->elem_len; }

/* 0 for what is no key. Not a switch, since some compilers give two of these types one code. */
int clsort_fortran_key_type(const CFI_cdesc_t* array) {
  if (array->type == CFI_type_int8_t) return CLSORT_INT8;
  if (array->type == CFI_type_int16_t) return CLSORT_INT16;
  if (array->type == CFI_type_int32_t) return CLSORT_INT32;
  if (array->type == CFI_type_int64_t) return CLSORT_INT64;
  if (array->type == CFI_type_float) return CLSORT_FLOAT32;
  if (array->type == CFI_type_double) return CLSORT_FLOAT64;
  if (array->type == CFI_type_char) return CLSORT_BYTES;
  return 0;
}
