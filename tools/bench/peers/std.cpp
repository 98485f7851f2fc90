#include <algorithm>

#include "host_peer.hpp"

namespace clsort::bench {
namespace {

template <class Item>
struct StdSort {
  static constexpr const char* name = "std::sort";
  static constexpr bool keeps_ties = false;
  static void sort_alone(Item* items, std::size_t count) { std::sort(items, items + count); }
  void sort(Item* items, std::size_t count) { sort_alone(items, count); }
};

}  // namespace

Peer std_peer() { return {"std", __VERSION__, enter_host_peer<StdSort>}; }

}  // namespace clsort::bench
