#include <ips4o.hpp>

#include "host_peer.hpp"

namespace clsort::bench {
namespace {

template <class Item>
struct Ips4o {
  static constexpr const char* name = "ips4o";
  static constexpr bool keeps_ties = false;

  static void sort_alone(Item* items, std::size_t count) {
    thread_local auto sequential = ips4o::make_sorter<Item*>();
    sequential(items, items + count);
  }
  void sort(Item* items, std::size_t count) { parallel(items, items + count); }

  // Keeps its buffers from one sort to the next.
  decltype(ips4o::parallel::make_sorter<Item*>()) parallel = ips4o::parallel::make_sorter<Item*>();
};

}  // namespace

Peer ips4o_peer() { return {"ips4o", "", enter_host_peer<Ips4o>}; }

}  // namespace clsort::bench
