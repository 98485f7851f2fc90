#include "device_arrays.hpp"

#include <stdexcept>
#include <string>

namespace clsort::bench {
namespace {

void require(cl_int status, const std::string& action) {
  if (status == CL_SUCCESS) return;
  throw std::runtime_error("OpenCL error " + std::to_string(status) + " while " + action);
}

}  // namespace

DeviceArrays::DeviceArrays(cl_command_queue queue, const Cell& cell, const Input& input)
    : queue_(queue), cell_(cell) {
  for (std::size_t array = 0; array < cell.array_count(); ++array) {
    const std::size_t room = cell.max_count * cell.layout->item_sizes[array];
    inputs_.push_back(upload(input.arrays.data(array), cell.bytes(array), room));
    results_.push_back(allocate(room));
  }
  const std::size_t offsets_size = input.offsets.size() * sizeof(cl_uint);
  offsets_ = upload(input.offsets.data(), offsets_size, offsets_size);
  count_ = upload(&input.offsets.back(), sizeof(cl_uint), sizeof(cl_uint));
}

void DeviceArrays::restore() const {
  for (std::size_t array = 0; array < inputs_.size(); ++array) {
    require(clEnqueueCopyBuffer(queue_, inputs_[array].get(), results_[array].get(), 0, 0,
                                cell_.bytes(array), 0, nullptr, nullptr),
            "restoring the input");
  }
  finish();
}

void DeviceArrays::finish() const { require(clFinish(queue_), "waiting for the device"); }

void DeviceArrays::download(const HostArrays& to) const {
  for (std::size_t array = 0; array < results_.size(); ++array) {
    require(clEnqueueReadBuffer(queue_, results_[array].get(), CL_TRUE, 0, cell_.bytes(array),
                                to.data(array), 0, nullptr, nullptr),
            "reading the result");
  }
}

DeviceArrays::Buffer DeviceArrays::allocate(std::size_t size) const {
  cl_context context = nullptr;
  require(clGetCommandQueueInfo(queue_, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr),
          "asking for the queue's context");
  cl_int status = CL_SUCCESS;
  Buffer buffer(clCreateBuffer(context, CL_MEM_READ_WRITE, size, nullptr, &status));
  require(status, "allocating " + std::to_string(size) + " bytes");
  return buffer;
}

DeviceArrays::Buffer DeviceArrays::upload(const void* data, std::size_t size,
                                          std::size_t room) const {
  Buffer buffer = allocate(room);
  require(clEnqueueWriteBuffer(queue_, buffer.get(), CL_TRUE, 0, size, data, 0, nullptr, nullptr),
          "writing the input");
  return buffer;
}

}  // namespace clsort::bench
