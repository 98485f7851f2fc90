// A context's compiled programs: from memory, else from the cache folder, else from source.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "plan/plan.hpp"
#include "runtime/cache_folder.hpp"
#include "runtime/devices.hpp"
#include "runtime/log.hpp"
#include "runtime/opencl.hpp"

namespace clsort::runtime {

// Threads may share it. Each program is built once, and building one holds up no other.
class Programs {
 public:
  Programs(cl::Context context, cl::Device device, const Quirks& quirks, const CacheFolder& folder,
           const Log& log);

  const cl::Program& get(const planning::Program& wanted);

  // Builds those of the steps' programs that are not yet in memory, on up to so many threads.
  void build_all(std::span<const planning::Step> steps, std::size_t most_threads);

  // Stores the program on disk if it was compiled from source. Best done after its first launch:
  // PoCL generates its code only then, and puts what it has into the binary.
  void save(const planning::Program& wanted);

 private:
  struct Entry {
    std::mutex mutex;
    std::atomic<bool> built = false;
    cl::Program program;
    std::optional<std::string> unsaved_key;
  };

  Entry& entry_for(const planning::Program& wanted);
  [[nodiscard]] cl::Program load(const std::string& key, const std::string& options) const;
  [[nodiscard]] cl::Program compile(const std::string& source, const std::string& options,
                                    const std::string& file) const;

  cl::Context context_;
  cl::Device device_;
  const Quirks& quirks_;
  const CacheFolder& folder_;
  const Log& log_;
  std::string toolchain_;  // all but source and options that a binary depends on
  std::mutex mutex_;
  std::map<planning::Program, Entry> entries_;
};

}  // namespace clsort::runtime
