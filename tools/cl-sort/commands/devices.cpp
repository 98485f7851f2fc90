// --list-devices and --tune.
#include <clsort/clsort.hpp>
#include <cstdio>

#include "commands/commands.hpp"
#include "text.hpp"

namespace clsort::tool {

int list_devices(const Options& options) {
  const std::size_t chosen = options.open_device().device().index;
  for (const device_info& device : devices()) {
    print(fmt::format("{} {}: {}\n", device.index == chosen ? '*' : ' ', device.index,
                      describe(device)));
  }
  return 0;
}

int tune(const Options& options) {
  const context device = options.open_device();
  print(fmt::format("Measuring {} for about a minute.\n", printable(device.device().name)));
  std::fflush(stdout);
  print(clsort::tune(device));
  return 0;
}

std::string describe(const device_info& device) {
  return fmt::format("{} ({}, {} compute units, {}; {}, driver {})", printable(device.name),
                     device.is_gpu != 0 ? "GPU" : "CPU", device.compute_units,
                     size_text(device.memory), printable(device.platform),
                     printable(device.driver));
}

}  // namespace clsort::tool
