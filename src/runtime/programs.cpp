#include "runtime/programs.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "runtime/crew.hpp"
#include "runtime/kernel_source.hpp"
#include "stopwatch.hpp"

namespace clsort::runtime {
namespace {

std::string toolchain_of(const cl::Device& device) {
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  return fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n", CLSORT_VERSION,
                     platform.getInfo<CL_PLATFORM_NAME>(), platform.getInfo<CL_PLATFORM_VERSION>(),
                     device.getInfo<CL_DEVICE_NAME>(), device.getInfo<CL_DEVICE_VERSION>(),
                     device.getInfo<CL_DRIVER_VERSION>());
}

std::string options_of(const planning::Program& program, const Quirks& quirks) {
  std::string options = program.options;
  if (!options.contains("-cl-std=")) options += " -cl-std=CL1.2";
  if (quirks.needs_grid_in_depth) options += " -DGRID_IN_DEPTH";
  for (const auto& [name, value] : program.parameters) {
    options += fmt::format(" -D{}={}", name, value);
  }
  return options;
}

}  // namespace

Programs::Programs(cl::Context context, cl::Device device, const Quirks& quirks,
                   const CacheFolder& folder, const Log& log)
    : context_(std::move(context)),
      device_(std::move(device)),
      quirks_(quirks),
      folder_(folder),
      log_(log),
      toolchain_(toolchain_of(device_)) {}

Programs::Entry& Programs::entry_for(const planning::Program& wanted) {
  const std::scoped_lock lock(mutex_);
  return entries_[wanted];
}

const cl::Program& Programs::get(const planning::Program& wanted) {
  Entry& entry = entry_for(wanted);
  const std::scoped_lock lock(entry.mutex);
  if (entry.built) return entry.program;

  const Stopwatch stopwatch;
  const std::string source = expanded_source(wanted.file);
  const std::string options = options_of(wanted, quirks_);
  const std::string key = digest(toolchain_ + options + '\n' + source);
  entry.program = load(key, options);
  const bool cached = entry.program() != nullptr;
  if (!cached) {
    entry.program = compile(source, options, wanted.file);
    if (folder_.enabled()) entry.unsaved_key = key;
  }
  log_(cached ? CLSORT_LOG_DEBUG : CLSORT_LOG_INFO, "{} {} in {:.1f} ms: {}",
       cached ? "loaded cached" : "compiled", wanted.file, stopwatch.milliseconds(), options);
  entry.built = true;
  return entry.program;
}

void Programs::build_all(std::span<const planning::Step> steps, std::size_t most_threads) {
  std::set<planning::Program> distinct;
  for (const planning::Step& step : steps) {
    if (!entry_for(step.program).built) distinct.insert(step.program);
  }
  if (distinct.empty()) return;
  const std::vector missing(distinct.begin(), distinct.end());
  if (quirks_.builds_one_at_a_time) most_threads = 1;
  Crew(most_threads).run(missing.size(), [&](std::size_t i) { get(missing[i]); });
}

cl::Program Programs::load(const std::string& key, const std::string& options) const {
  const std::optional<std::string> binary = folder_.load_program(key);
  if (!binary) return {};
  try {
    cl::Program program(context_, {device_}, {{binary->begin(), binary->end()}});
    check(clBuildProgram(program(), 1, &device_(), options.c_str(), nullptr, nullptr),
          "clBuildProgram");
    return program;
  } catch (const cl::Error& failure) {
    log_(CLSORT_LOG_WARNING, "ignoring cached program {}: {}", key, describe(failure));
    return {};
  }
}

cl::Program Programs::compile(const std::string& source, const std::string& options,
                              const std::string& file) const {
  cl::Program program(context_, source);
  // Some compilers announce their warnings on standard error.
  const bool verbose = log_.shows(CLSORT_LOG_DEBUG);
  const std::string all_options = verbose ? options : options + " -w";
  const cl_int result =
      clBuildProgram(program(), 1, &device_(), all_options.c_str(), nullptr, nullptr);
  if (result == CL_SUCCESS && !verbose) return program;

  const std::string output = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_);
  if (result != CL_SUCCESS) {
    throw Error(CLSORT_BUILD_FAILED,
                fmt::format("building {} for {} failed with OpenCL error {} (options: {})\n{}",
                            file, device_.getInfo<CL_DEVICE_NAME>(), result, options, output));
  }
  if (output.find_first_not_of(" \n") != std::string::npos) {
    log_(CLSORT_LOG_DEBUG, "build log of {}:\n{}", file, output);
  }
  return program;
}

void Programs::save(const planning::Program& wanted) {
  Entry& entry = entry_for(wanted);
  std::unique_lock lock(entry.mutex);
  const std::optional<std::string> key = std::exchange(entry.unsaved_key, std::nullopt);
  lock.unlock();
  if (!key) return;
  try {
    const Stopwatch stopwatch;
    // A caller's context may have other devices, for which nothing was built.
    for (const auto& binary : entry.program.getInfo<CL_PROGRAM_BINARIES>()) {
      if (binary.empty()) continue;
      folder_.store_program(*key, std::string(binary.begin(), binary.end()));
    }
    log_(CLSORT_LOG_DEBUG, "saved {} in {:.1f} ms", wanted.file, stopwatch.milliseconds());
  } catch (const std::exception& failure) {
    log_(CLSORT_LOG_WARNING, "{} is not cached: {}", wanted.file, failure.what());
  }
}

}  // namespace clsort::runtime
