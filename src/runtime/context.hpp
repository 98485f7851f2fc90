// What a clsort_context stands for: one device, and all that calls on it share.
#pragma once

#include <clsort/clsort.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "plan/target.hpp"
#include "runtime/cache_folder.hpp"
#include "runtime/devices.hpp"
#include "runtime/log.hpp"
#include "runtime/opencl.hpp"
#include "runtime/programs.hpp"

namespace clsort::runtime {

class Workspace;

class Context {
 public:
  explicit Context(const clsort_context_options& options);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  [[nodiscard]] const cl::Device& device() const { return device_; }
  [[nodiscard]] const cl::Context& opencl() const { return opencl_; }
  // The caller's, or one made for the caller. The library's own work never goes through it.
  [[nodiscard]] const cl::CommandQueue& queue() const { return queue_; }
  [[nodiscard]] const Quirks& quirks() const { return quirks_; }
  [[nodiscard]] const planning::Target& target() const { return target_; }
  [[nodiscard]] const CacheFolder& cache_folder() const { return cache_folder_; }
  [[nodiscard]] const Log& log() const { return log_; }
  [[nodiscard]] Programs& programs() { return programs_; }

  // Bytes that one call on host arrays may use in all, and in one buffer.
  [[nodiscard]] std::uint64_t memory_limit() const { return memory_limit_; }
  [[nodiscard]] std::uint64_t largest_allocation() const { return largest_allocation_; }

  // The part of the target's tuning that came from the caller rather than from the cache folder.
  [[nodiscard]] const planning::Tuning& given_tuning() const { return given_tuning_; }
  [[nodiscard]] std::uint32_t host_cores() const { return host_cores_; }
  // Whether what pool.hpp offers is of use.
  [[nodiscard]] bool tends_pool() const { return tends_pool_; }
  // How many threads may copy or compile on the host at once.
  [[nodiscard]] std::uint32_t host_threads() const;

  // What saved tuning is filed under: the device, its driver and the shape.
  [[nodiscard]] std::string tuning_owner() const;

  // A workspace serves one call at a time. One that a call failed in is not given back.
  std::unique_ptr<Workspace> take_workspace();
  void give_back(std::unique_ptr<Workspace> workspace);
  void release_idle_workspaces();
  // Frees idle workspaces' buffers, until so many bytes more are within the memory limit.
  void make_room_for(std::uint64_t bytes);

 private:
  Log log_;
  CacheFolder cache_folder_;
  cl::Device device_;
  cl::Context opencl_;
  cl::CommandQueue queue_;
  Quirks quirks_;
  planning::Tuning given_tuning_;
  planning::Target target_;
  Programs programs_;
  std::uint64_t memory_limit_;
  std::uint64_t largest_allocation_;
  std::uint32_t host_cores_ = 1;
  bool tends_pool_ = false;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Workspace>> idle_workspaces_;
};

}  // namespace clsort::runtime
