// Runs jobs in processes of their own, so that a crash ends only one.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "io/file.hpp"

namespace clsort::tool {

// OpenCL does not survive a fork, so it must not be used before the last job has started.
// No job outlives the program.
class Processes {
 public:
  using Job = std::function<std::string()>;  // returns some text

  // Starts the first jobs at once.
  Processes(std::vector<Job> jobs, std::size_t most_at_once);

  // Starts jobs in their order until this one has ended. Fails with what it threw, or how it died.
  std::string result_of(std::size_t job);

 private:
  struct Started {
    File text;
    pid_t process;  // 0 once it has ended
    int status = 0;
  };

  void start_next();
  void fill_vacancies();
  void await_any();

  std::vector<Job> jobs_;
  std::size_t vacancies_;
  std::vector<Started> started_;
};

}  // namespace clsort::tool
