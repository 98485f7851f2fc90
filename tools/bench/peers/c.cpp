// clsort itself, called as a C program would: a ratio of 1 means that C++ and C cost the same.
#include "own_interface.hpp"

namespace clsort::bench {
namespace {

class FromC : public Contender {
 public:
  explicit FromC(const Trial& trial) : Contender(trial, "c") {}

  void sort() override {
    const Layout& layout = *trial_.cell.layout;
    clsort_key key{};
    key.type = layout.key;
    clsort_request request{};
    request.size = sizeof request;
    request.keys = &key;
    request.key_count = 1;
    request.item_sizes = layout.item_sizes.data();
    request.array_count = layout.item_sizes.size();
    clsort_host_array arrays[2] = {};
    for (std::size_t i = 0; i < request.array_count; ++i) {
      arrays[i] = {trial_.result.data(i), trial_.result.data(i)};
    }
    clsort_host_data data{};
    data.size = sizeof data;
    data.count = trial_.cell.count;
    data.arrays = arrays;
    require_ok(clsort_run(trial_.context, &request, &data));
  }
};

}  // namespace

Peer c_peer() { return {"c", "", enter_on_floats<FromC>}; }

}  // namespace clsort::bench
