#include "runtime/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <mutex>
#include <string>

#include "runtime/environment.hpp"
#include "runtime/error.hpp"

namespace clsort::runtime {
namespace {

// Our levels from trace to warning are spdlog's, counted from 1.
constexpr int level_shift = CLSORT_LOG_TRACE - SPDLOG_LEVEL_TRACE;

clsort_log_level level_from_environment() {
  const Setting name = setting(nullptr, nullptr, "CLSORT_LOG");
  if (name.value.empty() || name.value == "off") return CLSORT_LOG_OFF;
  const int level = spdlog::level::from_str(name.value);
  if (level == SPDLOG_LEVEL_OFF) {
    refuse("{}: \"{}\" is not one of trace, debug, info, warning and off", name.origin, name.value);
  }
  if (level > SPDLOG_LEVEL_WARN) return CLSORT_LOG_OFF;  // errors are returned, not logged
  return static_cast<clsort_log_level>(level + level_shift);
}

class CallerSink final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  explicit CallerSink(const clsort_context_options& options)
      : take_(options.log), data_(options.log_data) {}

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    const std::string text(message.payload.begin(), message.payload.end());
    take_(data_, static_cast<clsort_log_level>(message.level + level_shift), text.c_str());
  }
  void flush_() override {}

  decltype(clsort_context_options::log) take_;
  void* data_;
};

spdlog::sink_ptr sink_for(const clsort_context_options& options) {
  if (options.log != nullptr) return std::make_shared<CallerSink>(options);
  return std::make_shared<spdlog::sinks::stderr_sink_mt>();
}

}  // namespace

Log::Log(const clsort_context_options& options)
    : level_(options.log_level == CLSORT_LOG_DEFAULT ? level_from_environment()
                                                     : options.log_level) {
  if (level_ == CLSORT_LOG_OFF) return;
  logger_ = std::make_shared<spdlog::logger>("clsort", sink_for(options));
  logger_->set_level(spdlog::level::trace);
  logger_->set_pattern("%n %l: %v");
}

void Log::write(clsort_log_level level, std::string_view message) const {
  logger_->log(static_cast<spdlog::level::level_enum>(level - level_shift), message);
}

}  // namespace clsort::runtime
