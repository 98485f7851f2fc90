// The layout of a raw file, which only the options can tell.
#pragma once

#include "format/layout.hpp"

namespace clsort::tool {

Layout raw_layout(const Input& input, const Options& options);

}  // namespace clsort::tool
