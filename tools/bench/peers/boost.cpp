#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/stable_sort_by_key.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>
#include <boost/version.hpp>

#include "../device_arrays.hpp"

namespace clsort::bench {
namespace {

namespace compute = boost::compute;

// Boost.Compute sorts only in place. It is not charged for the copy where clsort sorts into other
// buffers, since restore() has already put the input there.
template <class Key>
class BoostSort : public DeviceContender {
 public:
  explicit BoostSort(const Trial& trial)
      : DeviceContender(trial, "boost"), queue_(trial.device->queue()) {}

  void sort() override {
    const compute::buffer keys(trial_.device->destination(0));
    const auto begin = compute::make_buffer_iterator<Key>(keys, 0);
    const auto end = compute::make_buffer_iterator<Key>(keys, trial_.cell.count);
    if (trial_.cell.layout->has_payloads()) {
      const compute::buffer payloads(trial_.device->destination(1));
      compute::stable_sort_by_key(begin, end, compute::make_buffer_iterator<cl_uint>(payloads, 0),
                                  queue_);
    } else {
      compute::sort(begin, end, queue_);
    }
    queue_.finish();
  }

 private:
  compute::command_queue queue_;
};

Contenders enter(const Trial& trial) {
  Contenders entered;
  if (trial.cell.on_host || trial.cell.mean_segment != 0) return entered;
  const std::string& type = trial.cell.layout->name;
  if (type == "u32" || type == "u32+u32") {
    entered.push_back(std::make_unique<BoostSort<cl_uint>>(trial));
  } else if (type == "u64" || type == "u64+u32") {
    entered.push_back(std::make_unique<BoostSort<cl_ulong>>(trial));
  }
  return entered;
}

}  // namespace

Peer boost_peer() { return {"boost", BOOST_LIB_VERSION, enter}; }

}  // namespace clsort::bench
