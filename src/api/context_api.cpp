// The entry points for devices, contexts, the cache folder and tuning.
#include <clsort/clsort.h>

#include <filesystem>
#include <memory>

#include "api/boundary.hpp"
#include "run/tune.hpp"
#include "runtime/cache_folder.hpp"
#include "runtime/context.hpp"
#include "runtime/devices.hpp"
#include "runtime/fork.hpp"
#include "runtime/tuning.hpp"

using namespace clsort;
using namespace clsort::api;

clsort_status clsort_device_count(size_t* count) {
  return guarded([&] { required(count, "count") = runtime::usable_devices().size(); });
}

clsort_status clsort_device_describe(size_t index, clsort_device_info* info) {
  return guarded([&] {
    const std::vector<cl::Device> devices = runtime::usable_devices();
    if (index >= devices.size()) refuse("index: {}, with {} devices", index, devices.size());
    write_descriptor(runtime::info_of(devices[index]), info, "info");
  });
}

clsort_status clsort_context_create(const clsort_context_options* options,
                                    clsort_context** context) {
  return guarded([&] {
    required(context, "context") = nullptr;
    runtime::check_not_forked();
    const clsort_context_options whole =
        options != nullptr ? read_descriptor(options, "options") : clsort_context_options{};
    if (number_of(whole.log_level) > CLSORT_LOG_OFF) {
      refuse("log_level: {} is no level", number_of(whole.log_level));
    }
    *context = new clsort_context{std::make_shared<runtime::Context>(whole)};
  });
}

void clsort_context_destroy(clsort_context* context) {
  if (context == nullptr || runtime::is_forked()) return;
  // Plans keep the rest of it alive, but not the memory of calls on host arrays.
  context->shared->release_idle_workspaces();
  delete context;
}

clsort_status clsort_context_release_memory(clsort_context* context) {
  return guarded([&] { context_of(context).release_idle_workspaces(); });
}

clsort_status clsort_context_device(const clsort_context* context, clsort_device_info* info) {
  return guarded(
      [&] { write_descriptor(runtime::info_of(context_of(context).device()), info, "info"); });
}

clsort_status clsort_context_tuning(const clsort_context* context, const char** tuning) {
  return guarded([&] {
    required(tuning, "tuning") = lend(runtime::text_of(context_of(context).target().tuning));
  });
}

cl_command_queue clsort_context_queue(const clsort_context* context) {
  return context != nullptr ? context->shared->queue()() : nullptr;
}

clsort_status clsort_clear_cache(const char* cache_dir) {
  return guarded([&] {
    const runtime::CacheFolder folder(cache_dir);
    try {
      folder.remove_programs();
    } catch (const std::filesystem::filesystem_error& failure) {
      refuse("cache_dir: cannot clear {}: {}", folder.path().string(), failure.code().message());
    }
  });
}

clsort_status clsort_tune(clsort_context* context, double seconds, const char** report) {
  constexpr double minute = 60;
  constexpr double day = 24 * 60 * minute;
  return guarded([&] {
    const bool plausible = seconds >= 0 && seconds <= day;  // not so for a NaN
    if (!plausible) refuse("seconds: {} is not from 0 to {}", seconds, day);
    const char* text = lend(run::tune(context_of(context), seconds == 0 ? minute : seconds));
    if (report != nullptr) *report = text;
  });
}
