// A plan in words: the request, the choice of algorithm, the steps and the scratch.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "plan/request.hpp"

namespace clsort::planning {
namespace {

using fmt::group_digits;

std::string type_name(const clsort_key& key) {
  static constexpr std::array names{"uint8",    "uint16",  "uint32", "uint64", "uint128",
                                    "int8",     "int16",   "int32",  "int64",  "float16",
                                    "bfloat16", "float32", "float64"};
  if (key.type == CLSORT_BYTES) return "bytes" + std::to_string(key.length);
  return ((key.flags & CLSORT_BIG_ENDIAN) != 0 ? "big-endian " : "") +
         std::string(names.at(key.type - CLSORT_UINT8));
}

std::string direction(const clsort_key& key) {
  return std::string((key.flags & CLSORT_DESCENDING) != 0 ? "descending" : "ascending") +
         ((key.flags & CLSORT_TOTAL_ORDER) != 0 ? " in totalOrder" : "");
}

std::string payloads(const std::vector<std::size_t>& item_sizes) {
  if (item_sizes.size() == 1) return "";
  if (item_sizes.size() == 2) return fmt::format(" + {}-byte payload", item_sizes[1]);
  return fmt::format(" + payloads of {} bytes",
                     fmt::join(item_sizes.begin() + 1, item_sizes.end(), ", "));
}

std::string items(const Request& request) {
  const auto& keys = request.keys;
  const std::size_t item_size = request.item_sizes.at(0);
  if (keys.size() == 1 && keys[0].array == 0 && keys[0].length == item_size) {
    return type_name(keys[0]) + " keys" + payloads(request.item_sizes) + ", " + direction(keys[0]);
  }
  std::string text = fmt::format("records of {} bytes{}", item_size, payloads(request.item_sizes));
  for (const clsort_key& key : keys) {
    text += fmt::format(", {} {}@{}{} {}", &key == keys.data() ? "by" : "then", type_name(key),
                        key.offset, key.array == 0 ? "" : fmt::format(" of payload {}", key.array),
                        direction(key));
  }
  return text;
}

std::string heading(const Request& request, const Target& target) {
  static constexpr std::array operations{"", "argsort of ", "gather of ", "left search in ",
                                         "right search in "};
  std::string text = fmt::format("{}{} {}", operations.at(request.operation),
                                 group_digits(request.max_count), items(request));
  if (request.bits) text += fmt::format(", bits [{}, {})", request.bits->begin, request.bits->end);
  if (request.segment_size > 0) {
    text += fmt::format(", in segments of {}", group_digits(request.segment_size));
  }
  if (request.max_segments > 0) {
    text += fmt::format(", in {} segments", group_digits(request.max_segments));
  }
  return text + ", on " + target.device.name;
}

struct Line {
  std::vector<std::pair<std::string, std::size_t>> launches;  // of each kernel
  std::string note;

  [[nodiscard]] std::string kernels() const {
    std::vector<std::string> names;
    names.reserve(launches.size());
    for (const auto& [kernel, count] : launches) {
      names.push_back(count == 1 ? kernel : fmt::format("{} x{}", kernel, count));
    }
    return fmt::to_string(fmt::join(names, ", "));
  }
};

std::vector<Line> lines_of(const Plan& plan) {
  std::vector<Line> lines;
  for (const Step& step : plan.steps) {
    if (lines.empty() || !step.note.empty()) lines.push_back({{}, step.note});
    auto& launches = lines.back().launches;
    const auto same = std::ranges::find_if(
        launches, [&](const auto& launch) { return launch.first == step.kernel; });
    if (same == launches.end()) {
      launches.emplace_back(step.kernel, 1);
    } else {
      ++same->second;
    }
  }
  return lines;
}

std::string in_units(std::uint64_t bytes) {
  if (bytes == 0) return "none";
  static constexpr std::array units{" bytes", " KiB", " MiB", " GiB"};
  std::size_t unit = 0;
  for (; bytes >= 10'000 && unit + 1 < units.size(); ++unit) bytes = (bytes - 1) / 1024 + 1;
  return fmt::format("{}{}", group_digits(bytes), units.at(unit));
}

}  // namespace

std::string describe(const Request& request, const Target& target, const Plan& plan) {
  std::string text = heading(request, target) + "\n";
  if (!plan.reason.empty()) text += plan.reason + "\n";
  const std::vector<Line> lines = lines_of(plan);
  std::size_t width = 0;
  for (const Line& line : lines) width = std::max(width, line.kernels().size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    text += fmt::format("{:3}. {:{}}{}\n", i + 1, lines[i].kernels(), width + 3, lines[i].note);
  }
  return text + "scratch: " + in_units(plan.scratch_size) + "\n";
}

}  // namespace clsort::planning
