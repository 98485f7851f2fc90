// --self-test: runs the checks of a driver, and prints what a bug report needs.
//
// Each check has a process, since a driver may crash, and compiles on one core of each.
#include <sys/eventfd.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "commands/commands.hpp"
#include "commands/driver_checks.hpp"
#include "io/processes.hpp"
#include "text.hpp"

namespace clsort::tool {
namespace {

std::string describe_setting(const context& device) {
  utsname system{};
  uname(&system);
  std::string text =
      fmt::format("clsort {} on {} {} {}\ndevice: {}\n", clsort_version(), system.sysname,
                  system.release, system.machine, describe(device.device()));
  if (!device.tuning().empty()) text += fmt::format("tuning: {}\n", printable(device.tuning()));
  for (const char* name : {"CLSORT_DEVICE", "CLSORT_SHAPE", "CLSORT_CACHE_DIR"}) {
    if (const char* value = std::getenv(name)) {
      text += fmt::format("{}={}\n", name, printable(value));
    }
  }
  return text;
}

// A GPU may admit only one process, so a rival tries the device while this one holds it.
std::uint32_t most_checks_at_once(const Options& options) {
  const File held(eventfd(0, EFD_CLOEXEC), "an event");
  if (held.descriptor() < 0) fail_call(held.name(), "create");
  Processes rival({[&] {
                    eventfd_t times = 0;
                    eventfd_read(held.descriptor(), &times);
                    return describe(options.open_device().device());
                  }},
                  1);
  const context device = options.open_device();
  eventfd_write(held.descriptor(), 1);
  try {
    rival.result_of(0);
  } catch (const std::runtime_error&) {
    return 1;
  }
  return std::clamp(device.device().compute_units, 1U, 4U);  // a compiler takes hundreds of MB
}

}  // namespace

int self_test(const Options& options) {
  Processes inquiries({[&] { return describe_setting(options.open_device()); },
                       [&] { return std::to_string(most_checks_at_once(options)); }},
                      1);
  print(inquiries.result_of(0));

  const std::vector<DriverCheck> checks = driver_checks();
  std::vector<Processes::Job> jobs;
  jobs.reserve(checks.size());
  for (const DriverCheck& check : checks) {
    jobs.emplace_back([&] {
      check.run(options.for_device());
      return "ok";
    });
  }
  Processes processes(std::move(jobs), std::stoul(inquiries.result_of(1)));
  int faults = 0;
  for (std::size_t i = 0; i < checks.size(); ++i) {
    // First, so that the report names a check that hangs.
    print(fmt::format("{:<39}", checks[i].name));
    std::fflush(stdout);
    try {
      print(processes.result_of(i) + '\n');
    } catch (const std::runtime_error& fault) {
      print(fmt::format("FAILED: {}\n", fault.what()));
      ++faults;
    }
  }
  print(faults == 0
            ? "All passed.\n"
            : fmt::format("{} failed. Please send this report with a bug report.\n", faults));
  return faults == 0 ? 0 : 1;
}

}  // namespace clsort::tool
