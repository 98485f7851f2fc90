// What every C entry point shares: handles, descriptors, and exceptions turned into a status.
#pragma once

#include <clsort/clsort.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string>
#include <type_traits>

#include "runtime/error.hpp"

namespace clsort::runtime {
class Context;
}

// Plans share the context, so that they outlive the handle.
struct clsort_context {
  std::shared_ptr<clsort::runtime::Context> shared;
};

namespace clsort::api {

using runtime::refuse;

// Leaves the message of the exception in flight for clsort_error_message.
clsort_status report_exception() noexcept;

template <class Work>
clsort_status guarded(Work&& work) noexcept {
  try {
    work();
    return CLSORT_OK;
  } catch (...) {
    return report_exception();
  }
}

// Valid until this thread's next call.
const char* lend(std::string text);

template <class Value>
Value& required(Value* pointer, const char* name) {
  if (pointer == nullptr) refuse("{}: it is NULL", name);
  return *pointer;
}

runtime::Context& context_of(const clsort_context* handle);

// C lets an enum hold any number; in C++, reading one that is out of range is undefined.
template <class Enum>
std::underlying_type_t<Enum> number_of(const Enum& value) {
  std::underlying_type_t<Enum> number{};
  std::memcpy(&number, &value, sizeof number);
  return number;
}

// The size that a descriptor gives in its first field, once it is plausible.
std::size_t descriptor_size(const void* descriptor, const char* name);

// Fields that an older caller lacks are zero. Those that only a newer caller has must be zero.
template <class Descriptor>
Descriptor read_descriptor(const Descriptor* given, const char* name) {
  const std::size_t size = descriptor_size(given, name);
  const std::size_t known = std::min(size, sizeof(Descriptor));
  const auto* bytes = reinterpret_cast<const unsigned char*>(given);
  if (std::any_of(bytes + known, bytes + size, [](unsigned char byte) { return byte != 0; })) {
    refuse("{}: it sets fields that clsort {} does not have", name, clsort_version());
  }
  Descriptor whole{};
  std::memcpy(&whole, given, known);
  return whole;
}

// Fills as much as the caller has room for.
template <class Descriptor>
void write_descriptor(Descriptor whole, Descriptor* given, const char* name) {
  whole.size = descriptor_size(given, name);
  std::memset(given, 0, whole.size);
  std::memcpy(given, &whole, std::min(whole.size, sizeof whole));
}

}  // namespace clsort::api
