// Tells a file's format from its first bytes.
#pragma once

#include <optional>

#include "format/npy.hpp"
#include "io/input.hpp"

namespace clsort::tool {

// Empty if it is no .npy file. Fails if it is a malformed or truncated one.
std::optional<NpyHeader> read_npy_header(const Input& input);

// Fails on HDF5, .npz, gzip and the like, saying how to get an array out.
void refuse_containers(const Input& input);

}  // namespace clsort::tool
