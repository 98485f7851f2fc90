// What the library throws inside itself. The C entry points turn it into a status and a message.
#pragma once

#include <clsort/clsort.h>
#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace clsort::runtime {

class Error : public std::runtime_error {
 public:
  Error(clsort_status status, const std::string& message)
      : std::runtime_error(message), status_(status) {}
  [[nodiscard]] clsort_status status() const noexcept { return status_; }

 private:
  clsort_status status_;
};

// The message starts with the argument's name.
template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> message, Values&&... values) {
  throw Error(CLSORT_INVALID_ARGUMENT, fmt::format(message, std::forward<Values>(values)...));
}

}  // namespace clsort::runtime
