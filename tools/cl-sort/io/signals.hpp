// Signals end the program without leaving temporary files, and never halfway through a change.
#pragma once

#include <mutex>
#include <string>

namespace clsort::tool {

// Call before any other thread starts.
void handle_signals();

// Ends the program as the signal does by default.
[[noreturn]] void die_of(int signal_number);

// A signal that ends the program waits until this is released.
[[nodiscard]] std::unique_lock<std::recursive_mutex> hold_signals();

// A file's name, removed when this goes or when a signal ends the program.
class TemporaryName {
 public:
  // Hold signals from before the file is made.
  explicit TemporaryName(std::string path);
  TemporaryName(const TemporaryName&) = delete;
  TemporaryName& operator=(const TemporaryName&) = delete;
  ~TemporaryName();

  [[nodiscard]] const std::string& path() const { return path_; }
  // Leaves the file where it is.
  void keep();

 private:
  std::string path_;
};

}  // namespace clsort::tool
