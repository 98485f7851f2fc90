// Tuning as text, and as a file in the cache folder. docs/tuning.md gives both formats.
#pragma once

#include <string>

#include "plan/target.hpp"
#include "runtime/cache_folder.hpp"
#include "runtime/environment.hpp"
#include "runtime/log.hpp"

namespace clsort::runtime {

// "name=value,...". A later value replaces an earlier one.
planning::Tuning parse_tuning(const Setting& text);
std::string text_of(const planning::Tuning& tuning, char separator = ',');

// `owner` is one line that names the device, its driver and the shape. A file that is not exactly
// what was saved for this owner is logged and gives no values.
planning::Tuning load_tuning(const CacheFolder& folder, const std::string& owner, const Log& log);

// Returns the file's path.
std::string save_tuning(const CacheFolder& folder, const std::string& owner,
                        const planning::Tuning& tuning);

}  // namespace clsort::runtime
