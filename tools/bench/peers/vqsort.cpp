#include <hwy/contrib/sort/vqsort.h>
#include <hwy/highway.h>

#include <concepts>
#include <string>

#include "host_peer.hpp"

namespace clsort::bench {
namespace {

template <class Item>
Item* as_numbers(Item* items) {
  return items;
}
std::uint64_t* as_numbers(Packed<std::uint32_t>* items) {
  return reinterpret_cast<std::uint64_t*>(items);
}
hwy::uint128_t* as_numbers(Packed<std::uint64_t>* items) {
  return reinterpret_cast<hwy::uint128_t*>(items);
}

template <class Item>
concept Sortable = requires(hwy::Sorter sorter, Item* items) {
  sorter(as_numbers(items), 1, hwy::SortAscending());
};

template <Sortable Item>
struct VqSort {
  static constexpr const char* name = "vqsort";
  static constexpr bool keeps_ties = true;

  static void sort_alone(Item* items, std::size_t count) {
    thread_local const hwy::Sorter sorter;
    sorter(as_numbers(items), count, hwy::SortAscending());
  }
  void sort(Item* items, std::size_t count) { sort_alone(items, count); }
};

}  // namespace

Peer vqsort_peer() {
  return {"vqsort", std::to_string(HWY_MAJOR) + "." + std::to_string(HWY_MINOR),
          enter_host_peer<VqSort>};
}

}  // namespace clsort::bench
