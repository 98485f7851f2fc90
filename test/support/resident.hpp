// How this process's resident memory has changed since a moment, in bytes. For Linux and glibc.
#pragma once

#include <malloc.h>

#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace clsort::test {

// The address sanitizer holds on to what is freed.
#ifdef __SANITIZE_ADDRESS__
constexpr bool freed_memory_stays = true;
#else
constexpr bool freed_memory_stays = false;
#endif

class ResidentMemory {
 public:
  ResidentMemory() { std::ofstream("/proc/self/clear_refs") << 5; }  // forgets the peak

  [[nodiscard]] double growth() const { return read("VmRSS:") - start_; }
  [[nodiscard]] double peak_growth() const { return read("VmHWM:") - start_; }

 private:
  static double read(std::string_view field) {
    malloc_trim(0);
    std::ifstream status("/proc/self/status");
    double kib = 0;
    for (std::string word; status >> word;) {
      if (word == field && status >> kib) return 1024 * kib;
    }
    throw std::runtime_error("the system does not report resident memory");
  }

  double start_ = read("VmRSS:");
};

}  // namespace clsort::test
