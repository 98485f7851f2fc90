// Checks on the descriptors that C callers pass.
#pragma once

#include <clsort/context.hpp>
#include <string>

namespace clsort::mpi {

inline void require(bool holds, const std::string& otherwise) {
  if (!holds) throw error(CLSORT_INVALID_ARGUMENT, otherwise);
}

template <class Value>
Value& required(Value* pointer, const std::string& name) {
  if (pointer == nullptr) throw error(CLSORT_INVALID_ARGUMENT, name + ": it is NULL");
  return *pointer;
}

template <class Descriptor>
const Descriptor& checked(const Descriptor* given, const std::string& name) {
  require(required(given, name).size >= sizeof(Descriptor),
          name + ".size: must be the sizeof of its struct");
  return *given;
}

}  // namespace clsort::mpi
