// Reports segment offsets that go backwards or lie past the count, before anything follows them.
// Parameters: INDEX_BITS, GROUP_SIZE, TILE_SIZE.
#include "spread.cl"

KERNEL check_offsets(EXTENT_PARAMETERS) {
  BEGIN_KERNEL();
  if (!call.offset_size) return;
  global const uchar* offsets = OPEN(uchar, offsets);
  const Index count = clamped_count(OPEN(uchar, device_count), status, call);
  FOR_EACH(i, 0, call.segment_count, TILE_SIZE) {
    if (read_number(offsets, call.offset_size, i) > read_number(offsets, call.offset_size, i + 1)) {
      atomic_xchg(&status->backward_offsets, call.serial);
    }
  }
  if (get_global_id(0) == 0 && read_number(offsets, call.offset_size, call.segment_count) > count) {
    status->offset_clamped = 1;
  }
}
