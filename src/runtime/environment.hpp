// Settings that come from an option or, without it, from the environment.
#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace clsort::runtime {

struct Setting {
  std::string value;
  const char* origin;  // the option or variable, for messages
};

inline std::optional<Setting> from_environment(const char* variable) {
  const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): only read
  if (value == nullptr) return std::nullopt;
  return Setting{value, variable};
}

// With neither, the value is empty.
inline Setting setting(const char* option, const char* option_name, const char* variable) {
  if (option != nullptr) return {option, option_name};
  return from_environment(variable).value_or(Setting{"", variable});
}

}  // namespace clsort::runtime
