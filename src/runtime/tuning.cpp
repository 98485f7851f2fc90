#include "runtime/tuning.hpp"

#include <algorithm>
#include <charconv>
#include <string_view>

#include "runtime/error.hpp"

namespace clsort::runtime {
namespace {

constexpr std::string_view first_line = "clsort tuning 1\n";
constexpr std::string_view checksum_label = "checksum: ";

std::string heading(const std::string& owner) {
  return fmt::format("{}for: {}\n", first_line, owner);
}

std::string last_line(std::string_view content) {
  return fmt::format("{}{}\n", checksum_label, digest(content));
}

std::string file_name(const std::string& owner) { return digest(owner) + ".tuning"; }

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

// Removes the text up to the next separator, and returns it.
std::string_view take_field(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return trimmed(field);
}

void add_entry(planning::Tuning& tuning, std::string_view entry, std::string_view origin) {
  std::string_view rest = entry;
  const std::string_view name = take_field(rest, '=');
  const std::string_view digits = trimmed(rest);
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (name.empty() || error != std::errc{} || end != digits.data() + digits.size()) {
    refuse("{}: \"{}\" is not name=value with an unsigned whole number", origin, entry);
  }
  tuning.values.insert_or_assign(std::string(name), value);
}

planning::Tuning parse_file(std::string_view text, const std::string& owner,
                            const std::string& path) {
  const std::string_view content = text.substr(0, text.rfind(checksum_label));
  if (!text.starts_with(first_line)) refuse("{}: it is no tuning of version 1", path);
  if (text.substr(content.size()) != last_line(content)) refuse("{}: it is cut or changed", path);
  if (!content.starts_with(heading(owner))) refuse("{}: it is for another device or driver", path);
  planning::Tuning tuning;
  for (std::string_view rest = content.substr(heading(owner).size()); !rest.empty();) {
    add_entry(tuning, take_field(rest, '\n'), path);
  }
  return tuning;
}

}  // namespace

planning::Tuning parse_tuning(const Setting& text) {
  planning::Tuning tuning;
  for (std::string_view rest = text.value; !rest.empty();) {
    const std::string_view entry = take_field(rest, ',');
    if (!entry.empty()) add_entry(tuning, entry, text.origin);
  }
  return tuning;
}

std::string text_of(const planning::Tuning& tuning, char separator) {
  std::string text;
  for (const auto& [name, value] : tuning.values) {
    if (!text.empty()) text += separator;
    text += fmt::format("{}={}", name, value);
  }
  return text;
}

planning::Tuning load_tuning(const CacheFolder& folder, const std::string& owner, const Log& log) {
  const std::optional<std::string> text = folder.read(file_name(owner));
  if (!text) return {};
  const std::string path = folder.path() / file_name(owner);
  try {
    planning::Tuning tuning = parse_file(*text, owner, path);
    log(CLSORT_LOG_INFO, "tuning from {}", path);
    return tuning;
  } catch (const Error& failure) {
    log(CLSORT_LOG_WARNING, "ignoring {}", failure.what());
    return {};
  }
}

std::string save_tuning(const CacheFolder& folder, const std::string& owner,
                        const planning::Tuning& tuning) {
  std::string text = heading(owner);
  if (!tuning.values.empty()) text += text_of(tuning, '\n') + '\n';
  folder.write(file_name(owner), text + last_line(text));
  return folder.path() / file_name(owner);
}

}  // namespace clsort::runtime
