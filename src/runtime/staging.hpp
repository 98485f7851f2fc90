// Copies between ordinary host memory and a device. A driver does that through a pinned buffer of
// its own, on one thread, at a fraction of the bus's speed. Here several threads fill or empty a
// pinned chunk together while others are in flight. Only the caller's thread calls the driver.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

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

// In one direction, on a queue that is in order.
struct Copies {
  cl_command_queue queue = nullptr;
  std::span<const Transfer> transfers;
};

class Staging {
 public:
  Staging(const Context& context, cl::CommandQueue queue);
  ~Staging();
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;

  // Pins now what copies of up to so many bytes in each direction would.
  void reserve(std::uint64_t bytes);

  // Both directions share the threads and the bus. The downloads start once their queue has
  // finished, so nothing comes back from kernels that failed, and have arrived on return. The
  // uploads' queue must finish before their host memory goes, or another upload starts.
  void copy(Copies uploads, Copies downloads);

  // Idle between copies.
  [[nodiscard]] Crew& crew() { return crew_; }

 private:
  [[nodiscard]] bool worth_staging(std::uint64_t up_bytes, std::uint64_t down_bytes) const;
  // Returns the size of a chunk. Pins no more than the copies' own size.
  std::uint64_t pin_for(std::uint64_t up_bytes, std::uint64_t down_bytes);
  void unpin();

  cl::Context opencl_;
  cl::CommandQueue queue_;
  std::uint64_t largest_chunk_;
  std::size_t threads_;
  cl::Buffer pinned_;
  std::span<std::byte> mapped_;
  Crew crew_;
};

}  // namespace clsort::runtime
