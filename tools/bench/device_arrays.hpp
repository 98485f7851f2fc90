// A cell's data in OpenCL buffers: uploaded once, and restored by a copy on the device.
#pragma once

#include <CL/cl.h>

#include <memory>
#include <type_traits>
#include <vector>

#include "contender.hpp"

namespace clsort::bench {

class DeviceArrays {
 public:
  DeviceArrays(cl_command_queue queue, const Cell& cell, const Input& input);

  void restore() const;
  void finish() const;
  void download(const HostArrays& to) const;

  [[nodiscard]] cl_command_queue queue() const { return queue_; }
  [[nodiscard]] cl_mem source(std::size_t array) const {
    return (cell_.in_place ? results_ : inputs_)[array].get();
  }
  [[nodiscard]] cl_mem destination(std::size_t array) const { return results_[array].get(); }
  [[nodiscard]] cl_mem offsets() const { return offsets_.get(); }
  // The count, as 32 bits.
  [[nodiscard]] cl_mem count() const { return count_.get(); }

 private:
  struct Release {
    void operator()(cl_mem memory) const { clReleaseMemObject(memory); }
  };
  using Buffer = std::unique_ptr<std::remove_pointer_t<cl_mem>, Release>;

  [[nodiscard]] Buffer allocate(std::size_t size) const;
  [[nodiscard]] Buffer upload(const void* data, std::size_t size, std::size_t room) const;

  cl_command_queue queue_;
  const Cell& cell_;
  std::vector<Buffer> inputs_;
  std::vector<Buffer> results_;
  Buffer offsets_;
  Buffer count_;
};

// A contender that works on the trial's OpenCL buffers.
class DeviceContender : public Contender {
 public:
  using Contender::Contender;
  void restore() override { trial_.device->restore(); }
  void fetch() override { trial_.device->download(trial_.result); }
};

}  // namespace clsort::bench
