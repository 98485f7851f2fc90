// Items in memory, and the pipeline that reads and writes some while the device sorts others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "io/file.hpp"
#include "io/pages.hpp"
#include "sort/job.hpp"

namespace clsort::tool {

class Batch {
 public:
  Batch(const Items& items, std::uint64_t capacity);

  // The items' places among all, as they are read or as they will be written.
  std::uint64_t first = 0;
  std::uint64_t count = 0;

  [[nodiscard]] std::span<std::byte* const> arrays() const { return arrays_; }
  [[nodiscard]] std::span<std::uint64_t> indices() const {
    return {reinterpret_cast<std::uint64_t*>(arrays_.back()), count};
  }

  // Takes all of a job's items, mapping the files where it can. The batch is then only for reading.
  void map(const Items& items, Progress& progress);
  // Makes ready to take another batch's items, at addresses from which the disk can take them.
  void expect(const Batch& source, std::span<const Column> targets);
  void write(std::span<const Column> targets, Progress& progress) const;

 private:
  std::vector<Pages> pages_;
  std::vector<std::byte*> arrays_;
};

// Has the library carry a request out. `to` has expected `from`.
void run_request(const context& device, const request& asked, const Batch& from, const Batch& to);

class Pipeline {
 public:
  static constexpr std::size_t batch_count = 3;

  Pipeline(const Items& items, std::uint64_t capacity, const context& device);

  // Loads batches until one is empty, runs the request on each, and stores the results in order.
  // Loads and stores run on another thread, one at a time.
  void run(const request& asked, std::span<const Column> targets,
           const std::function<void(Batch&)>& load, const std::function<void(Batch&)>& store);

 private:
  const context& device_;
  Batch unsorted_, sorted_, in_transit_;
};

// The most items, up to `wanted`, that fit in memory at bytes_each, with what the library takes.
std::uint64_t most_items(const context& device, const Items& items, request asked,
                         std::uint64_t wanted, std::size_t bytes_each, std::uint64_t memory);

}  // namespace clsort::tool
