// What --self-test checks: sorts and searches of known data, against the standard library's.
#pragma once

#include <clsort/clsort.hpp>
#include <functional>
#include <string>
#include <vector>

namespace clsort::tool {

struct DriverCheck {
  std::string name;
  std::function<void(const context_options&)> run;  // fails at the first fault
};

std::vector<DriverCheck> driver_checks();

}  // namespace clsort::tool
