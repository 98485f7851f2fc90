#pragma once

#include <chrono>
#include <utility>

namespace clsort {

// Runs from when it is made.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }
  [[nodiscard]] double milliseconds() const { return 1000 * seconds(); }
  // The seconds so far. It then runs from now.
  double lap() { return std::exchange(*this, {}).seconds(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace clsort
