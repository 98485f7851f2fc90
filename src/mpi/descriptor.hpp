// Checks on the descriptors that C callers pass.
#pragma once

#include <clsort/context.hpp>
#include <string>
#include <string_view>

namespace clsort::mpi {

inline void require(bool holds, std::string_view otherwise) {
  if (!holds) throw error(CLSORT_INVALID_ARGUMENT, std::string(otherwise));
}

template <class Value>
Value& required(Value* pointer, const char* name) {
  if (pointer == nullptr) throw error(CLSORT_INVALID_ARGUMENT, std::string(name) + ": it is NULL");
  return *pointer;
}

template <class Descriptor>
const Descriptor& checked(const Descriptor* given, const char* name) {
  if (required(given, name).size < sizeof(Descriptor)) {
    throw error(CLSORT_INVALID_ARGUMENT,
                std::string(name) + ".size: must be the sizeof of its struct");
  }
  return *given;
}

}  // namespace clsort::mpi
