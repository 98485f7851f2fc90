// What clsort and its peers have in common. C++20, since nvcc reads it too.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cell.hpp"

namespace clsort::bench {

class DeviceArrays;

// One cell's data, which all contenders share.
struct Trial {
  const Cell& cell;
  const Input& input;
  HostArrays& result;
  DeviceArrays* device;  // null where the data starts on the host
  clsort_context* context;

  // What a sort of host arrays reads.
  [[nodiscard]] const HostArrays& host_source() const {
    return cell.in_place ? result : input.arrays;
  }
};

// One way to sort a trial, with its plan made and its scratch allocated.
class Contender {
 public:
  Contender(const Trial& trial, std::string label) : name(std::move(label)), trial_(trial) {}
  Contender(const Contender&) = delete;
  Contender& operator=(const Contender&) = delete;
  virtual ~Contender() = default;

  // Puts the unsorted input where the result will go.
  virtual void restore() { trial_.result.copy(trial_.cell, trial_.input.arrays); }
  // The timed part. Returns when the result is complete.
  virtual void sort() = 0;
  // Brings the result to the trial's host arrays.
  virtual void fetch() {}
  [[nodiscard]] virtual bool is_stable() const { return true; }

  const std::string name;

 protected:
  Trial trial_;
};

using Contenders = std::vector<std::unique_ptr<Contender>>;

struct Peer {
  std::string name;
  std::string version;
  // Its algorithms for this trial, the likely fastest first; none if it cannot do the work.
  Contenders (*enter)(const Trial& trial);
};

Peer boost_peer();
Peer c_peer();
Peer cub_peer();
Peer fortran_peer();
Peer ips4o_peer();
Peer std_peer();
Peer vqsort_peer();

}  // namespace clsort::bench
