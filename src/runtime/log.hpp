// A context's log. It is silent unless asked for, and stays out of spdlog's global registry.
#pragma once

#include <clsort/clsort.h>
#include <fmt/core.h>

#include <memory>
#include <string_view>
#include <utility>

namespace spdlog {
class logger;
}

namespace clsort::runtime {

class Log {
 public:
  explicit Log(const clsort_context_options& options);

  [[nodiscard]] bool shows(clsort_log_level level) const { return level >= level_; }

  template <class... Values>
  void operator()(clsort_log_level level, fmt::format_string<Values...> message,
                  Values&&... values) const {
    if (shows(level)) write(level, fmt::format(message, std::forward<Values>(values)...));
  }

 private:
  void write(clsort_log_level level, std::string_view message) const;

  clsort_log_level level_;
  std::shared_ptr<spdlog::logger> logger_;
};

}  // namespace clsort::runtime
