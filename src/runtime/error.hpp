// What the library throws inside itself. The C entry points turn it into a status and a message.
#pragma once

#include <clsort/clsort.h>

#include <stdexcept>
#include <string>

namespace clsort::runtime {

class Error : public std::runtime_error {
 public:
  Error(clsort_status status, const std::string& message)
      : std::runtime_error(message), status_(status) {}
  [[nodiscard]] clsort_status status() const noexcept { return status_; }

 private:
  clsort_status status_;
};

}  // namespace clsort::runtime
