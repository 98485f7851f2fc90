// The layout of a .npy file, which its header tells.
#pragma once

#include "format/layout.hpp"

namespace clsort::tool {

// As the options ask to sort it.
Layout npy_layout(const NpyHeader& header, const std::string& name, const Options& options);

// The items are whole rows: what lies along the first axis. No keys.
Layout rows_of(const NpyHeader& header);

// The items are elements, line after line along the axis. No keys.
Layout lines_of(const NpyHeader& header, std::size_t axis);

}  // namespace clsort::tool
