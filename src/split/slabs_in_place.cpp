#include "split/slabs_in_place.hpp"

#include <algorithm>
#include <utility>

#include "rounding.hpp"
#include "split/slabs.hpp"

namespace clsort::split {

SlabsInPlace::Piece SlabsInPlace::Piece::take_front(std::uint64_t most) {
  const Piece front{slab, origin, place, std::min(count, most)};
  origin += front.count;
  place += front.count;
  count -= front.count;
  return front;
}

SlabsInPlace::SlabsInPlace(const Order& order, Arrays arrays,
                           std::span<const std::size_t> item_sizes, std::uint64_t count,
                           std::uint64_t run_size, std::uint64_t capacity) {
  std::vector<const std::byte*> shifted(arrays.size());
  const auto items_at = [&](std::uint64_t place) {
    for (std::size_t a = 0; a < arrays.size(); ++a) shifted[a] = arrays[a] + place * item_sizes[a];
    return Arrays(shifted);
  };
  const std::uint64_t stride = stride_for(capacity, divide_up(count, run_size));
  std::vector<RunSamples> runs;
  for (std::uint64_t begin = 0; begin < count; begin += run_size) {
    runs.emplace_back(stride).append(order, items_at(begin), std::min(run_size, count - begin));
  }

  SlabCutter cutter(order, runs, capacity);
  for (std::uint64_t slab = 0; cutter.next(); ++slab) {
    for (std::size_t run = 0; run < runs.size(); ++run) {
      const std::uint64_t place = run * run_size + cutter.reach(run).begin;
      const std::uint64_t kept = cutter.cut(run, items_at(place));
      add({slab, place, place, kept});
    }
  }
}

void SlabsInPlace::add(const Piece& piece) {
  if (piece.count == 0) return;
  by_place_.emplace(piece.place, piece);
  in_order_.emplace(std::pair(piece.slab, piece.origin), piece.place);
}

SlabsInPlace::Piece SlabsInPlace::remove(std::uint64_t place) {
  const Piece piece = by_place_.extract(place).mapped();
  in_order_.erase({piece.slab, piece.origin});
  return piece;
}

std::optional<Slab> SlabsInPlace::next() {
  if (in_order_.empty()) return std::nullopt;
  Slab slab;
  std::vector<Piece> holes;
  places_.begin = places_.end;
  const auto first_slab = [&] { return in_order_.begin()->first.first; };
  for (const std::uint64_t own = first_slab(); !in_order_.empty() && first_slab() == own;) {
    const Piece& piece = holes.emplace_back(remove(in_order_.begin()->second));
    slab.pieces.push_back({piece.place, places_.size(), piece.count});
    places_.end += piece.count;
  }
  slab.places = places_;
  slab.evictions = evict_into(std::move(holes));
  return slab;
}

std::vector<Move> SlabsInPlace::evict_into(std::vector<Piece> holes) {
  for (Piece& hole : holes) hole.take_front(places_.end - std::min(places_.end, hole.place));
  std::erase_if(holes, [](const Piece& hole) { return hole.count == 0; });
  std::vector<Piece> in_the_way;
  while (!by_place_.empty() && by_place_.begin()->first < places_.end) {
    Piece piece = remove(by_place_.begin()->first);
    in_the_way.push_back(piece.take_front(places_.end - piece.place));
    add(piece);
  }
  // In these orders a piece tends to land in its own slab's place, and so need not move again.
  std::ranges::sort(in_the_way, {}, &Piece::slab);
  std::ranges::sort(holes, {}, &Piece::place);

  std::vector<Move> evictions;
  auto hole = holes.begin();
  for (Piece& piece : in_the_way) {
    while (piece.count > 0) {
      Piece moved = piece.take_front(hole->count);
      evictions.push_back({moved.place, hole->take_front(moved.count).place, moved.count});
      moved.place = evictions.back().to;
      add(moved);
      if (hole->count == 0) ++hole;
    }
  }
  return evictions;
}

}  // namespace clsort::split
