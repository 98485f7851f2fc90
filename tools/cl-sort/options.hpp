// What the command line asks for.
#pragma once

#include <clsort/request.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "format/field.hpp"

namespace clsort::tool {

struct Companion {
  std::string input;
  std::string output;
};

struct Options {
  enum class Action { sort, explain, check, preview, list_devices, self_test, tune, clear_cache };

  Action action = Action::sort;
  std::string input;
  std::optional<std::string> output;

  std::optional<ValueType> type;
  std::optional<std::uint64_t> record_size;
  std::optional<bool> big_endian;
  std::optional<std::uint64_t> header;
  std::optional<std::uint64_t> count;

  std::vector<std::string> keys;  // their meaning depends on the file
  bool reverse = false;
  std::optional<bit_range> bits;
  std::optional<std::uint64_t> segment_size;
  std::optional<std::string> axis;

  bool argsort = false;
  std::optional<std::string> permute;
  std::vector<Companion> companions;
  std::vector<Field> columns;
  std::uint64_t preview_count = 0;

  std::optional<std::uint64_t> memory;
  std::optional<std::string> temp_dir;
  std::optional<std::string> device;
  clsort::algorithm algorithm = clsort::algorithm::automatic;
  bool verbose = false;

  [[nodiscard]] context_options for_device() const {
    return {.device = device, .log_level = verbose ? CLSORT_LOG_DEBUG : CLSORT_LOG_DEFAULT};
  }
  [[nodiscard]] context open_device() const { return context(for_device()); }
};

// Empty if it has answered --help or --version. Fails on options that do not go together.
std::optional<Options> parse_options(int argc, const char* const* argv);

}  // namespace clsort::tool
