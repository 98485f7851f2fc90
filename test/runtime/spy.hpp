// Stands between libclsort and the OpenCL loader: spy.cpp defines the OpenCL functions in the test
// program itself, where the dynamic linker finds them first.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace clsort::test {

// Counts, and on request spoils, the OpenCL calls of all threads while it lives. One at a time.
struct Spy {
  using Calls = std::map<std::string, int>;
  using Binary = std::vector<unsigned char>;

  Spy();
  ~Spy();
  Spy(const Spy&) = delete;
  Spy& operator=(const Spy&) = delete;

  [[nodiscard]] int count(const std::string& function) const {
    return calls.contains(function) ? calls.at(function) : 0;
  }

  Calls calls;
  std::vector<Binary> binaries;  // of the programs that were loaded
  int failable_calls = 0;        // not releases, which nobody can mend, or repeated polls
  int call_to_fail = -1;         // by failable_calls
  std::string failed_function;
  std::size_t mapped_bytes = 0;
  std::string extra_source;         // is appended to every program
  std::string device_name;          // if not empty, replaces the true one
  std::string platform_name;        // likewise
  std::string driver_version;       // likewise
  std::size_t kernel_group_size{};  // if not 0, is reported as every kernel's limit
};

// References to OpenCL objects that the program has taken and not released.
long live_references();

// How often this thread has used operator new, outside OpenCL calls.
long allocations();

}  // namespace clsort::test
