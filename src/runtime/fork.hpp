// OpenCL drivers do not survive fork: in the child their threads are gone, and calls hang.
#pragma once

namespace clsort::runtime {

// Whether this process is a fork of one that had called check_not_forked.
bool is_forked() noexcept;

// Call it before any use of OpenCL. It makes no system call.
void check_not_forked();

}  // namespace clsort::runtime
