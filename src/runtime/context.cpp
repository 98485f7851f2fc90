#include "runtime/context.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "runtime/environment.hpp"
#include "runtime/pool.hpp"
#include "runtime/tuning.hpp"
#include "runtime/workspace.hpp"

namespace clsort::runtime {
namespace {

cl::Device device_for(const clsort_context_options& options) {
  if (options.queue != nullptr) {
    if (options.device != nullptr) refuse("device: the queue already says which device to use");
    return cl::CommandQueue(options.queue, true).getInfo<CL_QUEUE_DEVICE>();
  }
  const cl::Device device = choose_device(setting(options.device, "device", "CLSORT_DEVICE"));
  return options.max_cores == 0 ? device : limit_cores(device, options.max_cores);
}

planning::Shape shape_for(const Setting& shape, const planning::DeviceFacts& device) {
  if (shape.value.empty()) return device.is_gpu ? planning::Shape::gpu : planning::Shape::cpu;
  if (shape.value == "gpu") return planning::Shape::gpu;
  if (shape.value == "cpu") return planning::Shape::cpu;
  refuse("{}: \"{}\" is neither gpu nor cpu", shape.origin, shape.value);
}

const char* name_of(planning::Shape shape) { return shape == planning::Shape::gpu ? "gpu" : "cpu"; }

// Tuning can make a device seem smaller than it is, never larger.
template <class Number>
void lower(Number& fact, const planning::Tuning& tuning, const char* name) {
  const std::uint64_t value = tuning.get(name, fact);
  if (value == 0 && fact != 0) refuse("tuning: {} must be at least 1", name);
  fact = static_cast<Number>(std::min<std::uint64_t>(fact, value));
}

}  // namespace

Context::Context(const clsort_context_options& options)
    : log_(options),
      cache_folder_(options.cache_dir),
      device_(device_for(options)),
      opencl_(options.queue != nullptr
                  ? cl::CommandQueue(options.queue, true).getInfo<CL_QUEUE_CONTEXT>()
                  : cl::Context(device_)),
      queue_(options.queue != nullptr ? cl::CommandQueue(options.queue, true)
                                      : cl::CommandQueue(opencl_, device_)),
      quirks_(quirks_of(device_)),
      given_tuning_(parse_tuning(setting(options.tuning, "tuning", "CLSORT_TUNING"))),
      target_{facts_of(device_)},
      programs_(opencl_, device_, quirks_, cache_folder_, log_),
      // The driver needs some of the device's memory too.
      memory_limit_(device_.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>() / 8 * 7),
      largest_allocation_(device_.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()) {
  planning::DeviceFacts& facts = target_.device;
  planning::Tuning& tuning = target_.tuning;
  target_.shape = shape_for(setting(options.shape, "shape", "CLSORT_SHAPE"), facts);
  tuning = given_tuning_;
  tuning.values.merge(load_tuning(cache_folder_, tuning_owner(), log_).values);

  lower(facts.max_group_size, tuning, "max_group_size");
  lower(facts.local_memory, tuning, "local_memory");
  lower(largest_allocation_, tuning, "largest_allocation");
  if (tuning.get("copy_host_arrays", 0) != 0) quirks_.runs_in_host_memory = false;
  if (options.memory_limit != 0) memory_limit_ = std::min(memory_limit_, options.memory_limit);
  host_cores_ =
      facts.is_gpu ? std::max(std::thread::hardware_concurrency(), 1U) : facts.compute_units;
  if (options.max_cores != 0) host_cores_ = std::min(host_cores_, options.max_cores);
  if (!facts.is_gpu) facts.compute_units = host_cores_;
  tends_pool_ = quirks_.pool_sleeps && host_cores_ > 1 && !is_bound_to_one_core();
  log_(CLSORT_LOG_INFO, "{}, {} compute units", tuning_owner(), facts.compute_units);
}

Context::~Context() = default;

// Twelve threads fill a GPU's bus in both directions.
std::uint32_t Context::host_threads() const {
  return target_.device.is_gpu ? std::min(host_cores_, 12U) : host_cores_;
}

std::string Context::tuning_owner() const {
  const cl::Platform platform(device_.getInfo<CL_DEVICE_PLATFORM>());
  return fmt::format("{}, {}, driver {}, {} shape", target_.device.name,
                     platform.getInfo<CL_PLATFORM_NAME>(), device_.getInfo<CL_DRIVER_VERSION>(),
                     name_of(target_.shape));
}

std::unique_ptr<Workspace> Context::take_workspace() {
  std::unique_lock lock(mutex_);
  if (idle_workspaces_.empty()) {
    lock.unlock();
    return std::make_unique<Workspace>(*this);
  }
  std::unique_ptr<Workspace> workspace = std::move(idle_workspaces_.back());
  idle_workspaces_.pop_back();
  return workspace;
}

void Context::give_back(std::unique_ptr<Workspace> workspace) {
  const std::scoped_lock lock(mutex_);
  idle_workspaces_.push_back(std::move(workspace));
}

void Context::make_room_for(std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  for (const std::unique_ptr<Workspace>& idle : idle_workspaces_) {
    if (bytes + idle->kept_bytes() > memory_limit_) idle->release_buffers();
    bytes += idle->kept_bytes();
  }
}

void Context::release_idle_workspaces() {
  const std::scoped_lock lock(mutex_);
  idle_workspaces_.clear();
}

}  // namespace clsort::runtime
