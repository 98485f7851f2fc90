// Checks on the descriptors that C callers pass.
#pragma once

#include <clsort/context.hpp>
#include <string>

namespace clsort::mpi {

inline void require(bool holds, const std::string& otherwise) {
  if (!holds) throw error(CLSORT_INVALID_ARGUMENT, otherwise);
}

template <class Descriptor>
const Descriptor& checked(const Descriptor* given, const std::string& name) {
  require(given != nullptr, name + ": is NULL");
  require(given->size >= sizeof(Descriptor), name + ".size: must be the sizeof of its struct");
  return *given;
}

}  // namespace clsort::mpi
