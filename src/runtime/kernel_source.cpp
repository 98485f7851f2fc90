#include "runtime/kernel_source.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

namespace clsort::runtime {
namespace {

std::string_view text_of(std::string_view name) {
  const auto files = kernel_files();
  const auto found = std::ranges::find(files, name, &KernelFile::name);
  if (found == files.end()) throw std::logic_error("no kernel file " + std::string(name));
  return found->text;
}

std::string line_directive(std::size_t number, std::string_view name) {
  return "#line " + std::to_string(number) + " \"" + std::string(name) + "\"\n";
}

void expand(std::string_view name, std::set<std::string_view>& included, std::string& source) {
  if (!included.insert(name).second) return;
  constexpr std::string_view include = "#include \"";
  source += line_directive(1, name);
  std::string_view rest = text_of(name);
  for (std::size_t number = 1; !rest.empty(); ++number) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (line.starts_with(include)) {
      line.remove_prefix(include.size());
      expand(line.substr(0, line.find('"')), included, source);
      source += line_directive(number + 1, name);
    } else {
      source.append(line) += '\n';
    }
  }
}

}  // namespace

std::string expanded_source(std::string_view name) {
  std::set<std::string_view> included;
  std::string source;
  expand(name, included, source);
  return source;
}

}  // namespace clsort::runtime
