// Errors, devices and the context. Include <clsort/clsort.hpp>.
#ifndef CLSORT_CONTEXT_HPP
#define CLSORT_CONTEXT_HPP

#include <clsort/clsort.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace clsort {

class error : public std::runtime_error {
 public:
  error(clsort_status status, const std::string& message)
      : std::runtime_error(message), status_(status) {}
  [[nodiscard]] clsort_status status() const noexcept { return status_; }

 private:
  clsort_status status_;
};

namespace detail {

inline void check(clsort_status status) {
  if (status != CLSORT_OK) throw error(status, clsort_error_message());
}

template <class Descriptor>
Descriptor descriptor() {
  Descriptor zeroed{};
  zeroed.size = sizeof zeroed;
  return zeroed;
}

inline const char* c_str(const std::optional<std::string>& text) {
  return text ? text->c_str() : nullptr;
}

}  // namespace detail

using device_info = clsort_device_info;

inline std::vector<device_info> devices() {
  std::size_t count = 0;
  detail::check(clsort_device_count(&count));
  std::vector<device_info> found(count, detail::descriptor<device_info>());
  for (std::size_t i = 0; i < count; ++i) detail::check(clsort_device_describe(i, &found[i]));
  return found;
}

inline void clear_cache(const std::optional<std::string>& cache_dir = {}) {
  detail::check(clsort_clear_cache(detail::c_str(cache_dir)));
}

struct context_options {
  std::optional<std::string> device{};
  _cl_command_queue* queue = nullptr;
  std::optional<std::string> cache_dir{};
  std::optional<std::string> shape{};
  std::optional<std::string> tuning{};
  std::uint64_t memory_limit = 0;
  std::uint32_t max_cores = 0;
  clsort_log_level log_level = CLSORT_LOG_DEFAULT;
  void (*log)(void* log_data, clsort_log_level level, const char* message) = nullptr;
  void* log_data = nullptr;
};

namespace detail {

inline clsort_context_options c_options(const context_options& options) {
  auto raw = descriptor<clsort_context_options>();
  raw.device = c_str(options.device);
  raw.queue = options.queue;
  raw.cache_dir = c_str(options.cache_dir);
  raw.shape = c_str(options.shape);
  raw.tuning = c_str(options.tuning);
  raw.memory_limit = options.memory_limit;
  raw.max_cores = options.max_cores;
  raw.log_level = options.log_level;
  raw.log = options.log;
  raw.log_data = options.log_data;
  return raw;
}

}  // namespace detail

// Copies share one device, its programs and its memory.
class context {
 public:
  context() : context(context_options{}) {}
  explicit context(_cl_command_queue* queue) : context(context_options{std::nullopt, queue}) {}
  explicit context(const context_options& options) {
    const clsort_context_options raw = detail::c_options(options);
    clsort_context* created = nullptr;
    detail::check(clsort_context_create(&raw, &created));
    handle_.reset(created, clsort_context_destroy);
  }

  [[nodiscard]] device_info device() const {
    auto info = detail::descriptor<device_info>();
    detail::check(clsort_context_device(get(), &info));
    return info;
  }
  // The tuning in effect, saved and given, as context_options::tuning takes it.
  [[nodiscard]] std::string tuning() const {
    const char* text = nullptr;
    detail::check(clsort_context_tuning(get(), &text));
    return text;
  }
  // Frees the memory that calls on host arrays keep for the next one.
  void release_memory() const { detail::check(clsort_context_release_memory(get())); }
  [[nodiscard]] _cl_command_queue* queue() const noexcept { return clsort_context_queue(get()); }
  [[nodiscard]] clsort_context* get() const noexcept { return handle_.get(); }

 private:
  std::shared_ptr<clsort_context> handle_;
};

// Measures the device and saves its tuning for contexts created later. Returns a report.
inline std::string tune(const context& ctx, double seconds = 0) {
  const char* report = nullptr;
  detail::check(clsort_tune(ctx.get(), seconds, &report));
  return report;
}

}  // namespace clsort

#endif
