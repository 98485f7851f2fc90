// cl-sort: sorts .npy and raw binary files of any size.
#include <fcntl.h>
#include <unistd.h>

#include <clsort/clsort.hpp>
#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

#include "commands/commands.hpp"
#include "io/signals.hpp"
#include "options.hpp"
#include "text.hpp"

namespace {

using namespace clsort::tool;

// Else a file would take a closed one's number, and the log with it. Using these still fails.
void occupy_standard_descriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) {
      open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
  }
}

int act(const Options& options) {
  using enum Options::Action;
  switch (options.action) {
    case sort:
    case explain:
      return sort_files(options);
    case check:
      return clsort::tool::check(options);
    case preview:
      return clsort::tool::preview(options);
    case list_devices:
      return clsort::tool::list_devices(options);
    case self_test:
      return clsort::tool::self_test(options);
    case tune:
      return clsort::tool::tune(options);
    case clear_cache:
      clsort::clear_cache();
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    occupy_standard_descriptors();
    handle_signals();
    const auto options = parse_options(argc, argv);
    const int status = options ? act(*options) : 0;
    if (std::fflush(stdout) != 0) fail_write("standard output");
    return status;
  } catch (const ReaderGone&) {
    die_of(SIGPIPE);
  } catch (const std::bad_alloc&) {
    std::fputs("cl-sort: out of memory.\nGive a smaller --memory.\n", stderr);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "cl-sort: %s\n", failure.what());
  }
  return 2;
}
