// Enters a CPU sort of one array of plain items in every cell on host arrays. Keys with payloads
// are packed with their index, sorted and unpacked; segments are a parallel loop.
//
// A Sorter<Item> has static `name` and `keeps_ties`, sort(items, count), which may use all cores,
// and sort_alone(items, count), which any thread may call. Its Item may be constrained.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "../contender.hpp"

namespace clsort::bench {

// Compares by its key. Read as one little-endian number, it compares by key and then index.
template <class Key>
struct alignas(2 * sizeof(Key)) Packed {
  Key index;
  Key key;
  bool operator<(const Packed& other) const { return key < other.key; }
};

template <std::size_t Size, std::size_t KeySize>
struct Record {
  std::array<std::byte, Size> bytes;
  bool operator<(const Record& other) const {
    return std::memcmp(bytes.data(), other.bytes.data(), KeySize) < 0;
  }
};

// Below this many items, waking the other cores costs more than it gains.
inline constexpr std::size_t least_parallel_count = 1 << 15;

template <template <class> class Sorter, class Item>
class HostPeer : public Contender {
 public:
  explicit HostPeer(const Trial& trial) : Contender(trial, Sorter<Item>::name) {}
  void sort() override { sort_segments(trial_.result.data<Item>(0)); }
  [[nodiscard]] bool is_stable() const override { return Sorter<Item>::keeps_ties; }

 protected:
  void sort_segments(Item* items) {
    const std::size_t segments = trial_.input.segment_count();
    if (segments == 1) return sorter_.sort(items, trial_.cell.count);
    const std::uint32_t* offsets = trial_.input.offsets.data();
    const std::size_t batch = least_parallel_count / trial_.cell.mean_segment + 1;
#pragma omp parallel for schedule(dynamic, batch)
    for (std::size_t i = 0; i < segments; ++i) {
      Sorter<Item>::sort_alone(items + offsets[i], offsets[i + 1] - offsets[i]);
    }
  }

 private:
  Sorter<Item> sorter_;
};

template <template <class> class Sorter, class Key>
class PackingPeer : public HostPeer<Sorter, Packed<Key>> {
 public:
  explicit PackingPeer(const Trial& trial)
      : HostPeer<Sorter, Packed<Key>>(trial), packed_(trial.cell.count) {}

  void sort() override {
    const Trial& trial = this->trial_;
    const Layout& layout = *trial.cell.layout;
    const bool is_float = layout.is_float();
    const bool descending = layout.descending;
    Packed<Key>* packed = packed_.data();

    const Key* keys = trial.host_source().template data<Key>(0);
    for_each_item([=](std::size_t i) {
      packed[i] = {static_cast<Key>(i), to_ordered(keys[i], is_float, descending)};
    });
    this->sort_segments(packed);
    // The first payload is the index itself, which spares the peer one gather.
    Key* sorted = layout.argsort ? nullptr : trial.result.template data<Key>(0);
    auto* indices = trial.result.template data<std::uint32_t>(1);
    for_each_item([=](std::size_t i) {
      if (sorted != nullptr) sorted[i] = from_ordered(packed[i].key, is_float, descending);
      indices[i] = static_cast<std::uint32_t>(packed[i].index);
    });
    for (std::size_t array = 2; array < layout.item_sizes.size(); ++array) {
      if (layout.item_sizes[array] == 4) gather<4>(array, indices);
      if (layout.item_sizes[array] == 8) gather<8>(array, indices);
      if (layout.item_sizes[array] == 16) gather<16>(array, indices);
    }
  }

 private:
  template <class Work>
  void for_each_item(Work work) const {
    const std::size_t count = packed_.size();
#pragma omp parallel for firstprivate(work) if (count >= least_parallel_count)
    for (std::size_t i = 0; i < count; ++i) work(i);
  }

  template <std::size_t Size>
  void gather(std::size_t array, const std::uint32_t* indices) const {
    using Item = std::array<std::byte, Size>;
    const Item* from = this->trial_.input.arrays.template data<Item>(array);
    Item* to = this->trial_.result.template data<Item>(array);
    for_each_item([=](std::size_t i) { to[i] = from[indices[i]]; });
  }

  std::vector<Packed<Key>> packed_;
};

template <template <class> class Sorter, class Item>
void enter_if_supported(const Trial& trial, Contenders& entered) {
  if constexpr (requires { typename Sorter<Item>; }) {
    entered.push_back(std::make_unique<HostPeer<Sorter, Item>>(trial));
  }
}

template <template <class> class Sorter>
Contenders enter_host_peer(const Trial& trial) {
  Contenders entered;
  if (!trial.cell.on_host) return entered;
  const Layout& layout = *trial.cell.layout;
  if (layout.has_payloads() && layout.key_size == 4) {
    entered.push_back(std::make_unique<PackingPeer<Sorter, std::uint32_t>>(trial));
  } else if (layout.has_payloads()) {
    entered.push_back(std::make_unique<PackingPeer<Sorter, std::uint64_t>>(trial));
  }
  if (layout.name == "u8") enter_if_supported<Sorter, std::uint8_t>(trial, entered);
  if (layout.name == "u16") enter_if_supported<Sorter, std::uint16_t>(trial, entered);
  if (layout.name == "u32") enter_if_supported<Sorter, std::uint32_t>(trial, entered);
  if (layout.name == "u64") enter_if_supported<Sorter, std::uint64_t>(trial, entered);
  if (layout.name == "f32") enter_if_supported<Sorter, float>(trial, entered);
  if (layout.name == "record100") enter_if_supported<Sorter, Record<100, 10>>(trial, entered);
  if (layout.name == "prefix32") enter_if_supported<Sorter, Record<32, 32>>(trial, entered);
  return entered;
}

}  // namespace clsort::bench
