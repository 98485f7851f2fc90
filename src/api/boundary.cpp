#include "api/boundary.hpp"

#include <new>
#include <system_error>
#include <utility>

#include "runtime/context.hpp"
#include "runtime/fork.hpp"
#include "runtime/opencl.hpp"

namespace clsort::api {
namespace {

thread_local std::string error_message;
thread_local std::string lent_text;

clsort_status fail(clsort_status status, std::string message) {
  error_message = std::move(message);
  return status;
}

clsort_status translate_exception() {
  try {
    throw;
  } catch (const runtime::Error& failure) {
    return fail(failure.status(), failure.what());
  } catch (const cl::Error& failure) {
    if (!runtime::is_out_of_memory(failure)) {
      return fail(CLSORT_DEVICE_ERROR, runtime::describe(failure));
    }
    return fail(CLSORT_OUT_OF_MEMORY, "out of memory: " + runtime::describe(failure));
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& failure) {
    return fail(CLSORT_INTERNAL_ERROR, failure.what());
  }
}

}  // namespace

clsort_status report_exception() noexcept {
  try {
    return translate_exception();
  } catch (const std::bad_alloc&) {
    return fail(CLSORT_OUT_OF_MEMORY, "out of memory");  // short enough to need none
  } catch (...) {
    return fail(CLSORT_INTERNAL_ERROR, "unknown failure");
  }
}

const char* lend(std::string text) {
  lent_text = std::move(text);
  return lent_text.c_str();
}

runtime::Context& context_of(const clsort_context* handle) {
  runtime::check_not_forked();
  return *required(handle, "context").shared;
}

std::size_t descriptor_size(const void* descriptor, const char* name) {
  constexpr std::size_t largest = 4096;
  const std::size_t size = required(static_cast<const std::size_t*>(descriptor), name);
  if (size <= sizeof size || size > largest || size % alignof(std::size_t) != 0) {
    refuse("{}.size: it is {}; set it to the struct's sizeof", name, size);
  }
  return size;
}

}  // namespace clsort::api

const char* clsort_error_message() { return clsort::api::error_message.c_str(); }

const char* clsort_version() { return CLSORT_VERSION; }
