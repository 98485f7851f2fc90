// Finds the tuning that suits a device, by trying one value at a time against the best so far.
#pragma once

#include <string>

#include "runtime/context.hpp"

namespace clsort::run {

// Saves what it finds in the cache folder, and returns a report. It starts no trial after so many
// seconds. Values that the context was given stay as they are, and are not saved.
std::string tune(runtime::Context& context, double seconds);

}  // namespace clsort::run
