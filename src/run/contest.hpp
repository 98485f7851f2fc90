// Times two tunings against each other on the device.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "plan/request.hpp"
#include "runtime/context.hpp"
#include "runtime/launcher.hpp"
#include "runtime/opencl.hpp"

namespace clsort::run {

class Contest {
 public:
  static constexpr std::size_t array_count = 2;
  static constexpr std::size_t largest_item = 8;

  // Makes random input for requests of up to so many items.
  Contest(runtime::Context& context, std::uint64_t most_items);

  // The challenger's time over the holder's, or nothing if both plan the same steps. Throws if
  // their results differ.
  std::optional<double> time_ratio(const planning::Request& request, const planning::Target& holder,
                                   const planning::Target& challenger);

 private:
  double seconds_of(runtime::Launcher& sort);
  std::vector<char> result_of(runtime::Launcher& sort);

  runtime::Context& context_;
  cl::CommandQueue queue_;
  runtime::StatusBuffer status_;
  cl::Buffer input_;
  std::vector<cl::Buffer> outputs_;
  cl::Buffer scratch_;
};

}  // namespace clsort::run
