#include "runtime/fork.hpp"

#include <pthread.h>

#include "runtime/error.hpp"

namespace clsort::runtime {
namespace {

bool forked = false;  // set only while the child has one thread

}  // namespace

bool is_forked() noexcept { return forked; }

void check_not_forked() {
  [[maybe_unused]] static const int watching =
      pthread_atfork(nullptr, nullptr, [] { forked = true; });
  if (!forked) return;
  refuse(
      "context: this process was forked from one that had used OpenCL, which does not survive "
      "that. Fork first, or start the process with exec");
}

}  // namespace clsort::runtime
