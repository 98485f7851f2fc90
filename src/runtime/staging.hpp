// Copies between ordinary host memory and a device. A driver does that through a pinned buffer of
// its own, on one thread, at a fraction of the bus's speed. Here several threads each fill one
// pinned chunk while their other one is in flight.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/context.hpp"
#include "runtime/crew.hpp"
#include "runtime/opencl.hpp"

namespace clsort::runtime {

struct Transfer {
  cl_mem device;
  std::uint64_t offset;
  std::byte* host;  // only read by an upload
  std::uint64_t bytes;
};

class Staging {
 public:
  // The queue is in order.
  Staging(const Context& context, cl::CommandQueue queue);
  ~Staging();
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;

  // From now on so many copies, this one among them, run side by side.
  void share_host(std::uint64_t copies);
  // Pins now what copies of up to so many bytes would.
  void reserve(std::uint64_t bytes);

  // The host memory must stay until the queue has finished.
  void upload(std::span<const Transfer> transfers);
  // Returns when the data has arrived.
  void download(std::span<const Transfer> transfers);

 private:
  // One thread's two chunks.
  struct Lane {
    cl::Buffer buffer;
    std::byte* memory;
  };
  struct Division {
    std::uint64_t chunk_size;
    std::size_t threads;
  };
  class Chunks;

  // Pins no more than the copy's own size.
  Division pin_for(std::uint64_t bytes);
  void unpin_lanes();
  template <class Work>
  void share_out(std::span<const Transfer> transfers, Work work);
  void upload_through(const Lane& lane, Chunks& chunks) const;
  void download_through(const Lane& lane, Chunks& chunks) const;
  [[nodiscard]] bool worth_staging(std::uint64_t bytes) const;

  cl::Context opencl_;
  cl::CommandQueue queue_;
  std::uint64_t host_cores_;
  std::uint64_t chunk_size_;
  std::uint64_t pinned_chunk_size_ = 0;
  std::uint64_t threads_alone_;
  std::uint64_t most_threads_;
  std::vector<Lane> lanes_;
  Crew crew_;
};

}  // namespace clsort::runtime
