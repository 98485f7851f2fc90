#include "suites.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <regex>
#include <stdexcept>

#include "distributions.hpp"

namespace clsort::bench {
namespace {

const std::vector<Layout> layouts = {
    {"u32", CLSORT_UINT32, 4, {4}},
    {"u32+u32", CLSORT_UINT32, 4, {4, 4}},
    {"u64", CLSORT_UINT64, 8, {8}},
    {"u64+u32", CLSORT_UINT64, 8, {8, 4}},
    {"f32", CLSORT_FLOAT32, 4, {4}},
    {"f64+u32", CLSORT_FLOAT64, 8, {8, 4}},
    {"u8", CLSORT_UINT8, 1, {1}},
    {"u16", CLSORT_UINT16, 2, {2}},
    {"u32+u32-desc", CLSORT_UINT32, 4, {4, 4}, true},
    {"u32-argsort", CLSORT_UINT32, 4, {4, 4}, false, true},
    {"u64-argsort", CLSORT_UINT64, 8, {8, 4}, false, true},
    {"record100", CLSORT_BYTES, 10, {100}},
    {"prefix32", CLSORT_BYTES, 32, {32}, false, false, 24},
    {"particles", CLSORT_UINT32, 4, {4, 4, 16, 16, 16, 16, 8, 8, 4, 4, 4, 4, 4}},
};

const Names core_types = {"u32", "u32+u32", "u64", "u64+u32"};

// The types that have each realistic distribution. The others come in all the core types.
const std::map<std::string_view, Names> usual_types = {
    {"normal", {"f32"}},     {"lognormal", {"f64+u32"}}, {"plummer", {"u32+u32", "u64+u32"}},
    {"cells", {"u32+u32"}},  {"few", {"u32+u32"}},       {"zipf", {"u64"}},
    {"sorted", {"u32+u32"}}, {"reversed", {"u32+u32"}},
};

struct Suite {
  std::string name;
  Names gpu_sizes;
  Names cpu_sizes;
  Names types{};  // by default, each distribution's usual ones
  std::string distribution = "uniform";
  std::string data{};  // where the data must be, if the suite is about that
};

const std::vector<Suite> suites = {
    {"sort", {"2^16..2^28:2"}, {"2^20..2^24:2"}},
    {"segments", {"2^26"}, {"2^24"}, {"u32+u32"}},
    {"device-count", {"2^22", "2^24"}, {"2^20"}, {}, "uniform", "device"},
    {"host", {"2^26"}, {"2^24"}, {}, "uniform", "host"},
    {"first-call", {"2^10", "2^20"}, {"2^10", "2^20"}, {"u32"}, "uniform", "host"},
    {"particles", {"2^12..2^24:4"}, {"2^12..2^20:4"}, {"particles"}, "cells"},
    {"outgrow", {"2^26"}, {"2^24"}, {"u64", "u64+u32"}, "uniform", "host"},
    {"features",
     {"10007", "5000011"},
     {"10007", "2000003"},
     {"u8", "u16", "u32+u32-desc", "u32-argsort", "u64-argsort", "record100", "prefix32"}},
};

template <class Table>
Names names_in(const Table& table) {
  Names names;
  for (const auto& entry : table) names.emplace_back(entry.name);
  return names;
}

template <class Entry>
const Entry& named(const std::vector<Entry>& table, const std::string& name) {
  return *std::ranges::find(table, name, &Entry::name);
}

std::vector<std::size_t> parse_sizes(const Names& words) {
  const std::regex number(R"([1-9]\d{0,9})");
  const std::regex powers(R"(2\^([12]?\d|3[01])(?:\.\.2\^([12]?\d|3[01])(?::([1-9]\d?))?)?)");
  std::vector<std::size_t> sizes;
  for (const std::string& word : words) {
    std::smatch parts;
    if (std::regex_match(word, parts, powers)) {
      const int last = std::stoi(parts[parts[2].matched ? 2 : 1]);
      const int step = parts[3].matched ? std::stoi(parts[3]) : 1;
      for (int k = std::stoi(parts[1]); k <= last; k += step) sizes.push_back(std::size_t{1} << k);
    } else if (std::regex_match(word, number) &&
               std::stoull(word) <= std::numeric_limits<std::uint32_t>::max()) {
      sizes.push_back(std::stoull(word));
    } else {
      throw std::invalid_argument("--size " + word +
                                  ": give N, 2^K, 2^K..2^L or 2^K..2^L:STEP, from 1 to below 2^32");
    }
  }
  return sizes;
}

// --type narrows a group's types, and replaces those of a distribution that is asked for by name.
Names types_for(const Selection& selection, const Suite& suite, const Distribution& distribution,
                bool by_name) {
  if (by_name && !selection.types.empty()) return selection.types;
  const auto usual = usual_types.find(distribution.name);
  Names types = usual != usual_types.end() ? usual->second : core_types;
  if (!suite.types.empty()) types = suite.types;
  if (!selection.types.empty()) {
    std::erase_if(types, [&](const std::string& type) {
      return !std::ranges::contains(selection.types, type);
    });
  }
  return types;
}

Cell make_cell(const Selection& selection, const Suite& suite, bool is_gpu, const Layout& layout,
               const Distribution& distribution, std::size_t count) {
  Cell cell{suite.name, &layout, &distribution, count};
  const std::string& data = suite.data.empty() ? selection.data : suite.data;
  cell.on_host = data.empty() ? !is_gpu : data == "host";
  cell.in_place = (cell.on_host || selection.in_place) && !layout.argsort && !layout.needs_gather();
  cell.max_count = suite.name == "device-count" ? 10 * count : count;
  if (suite.name == "outgrow") cell.memory_limit = cell.total_bytes() / 4;
  if (distribution.used_bits != nullptr && layout.key != CLSORT_BYTES && !selection.no_hint) {
    cell.bits = distribution.used_bits(8 * static_cast<unsigned>(layout.key_size));
  }
  return cell;
}

void add_cells(const Selection& selection, const Suite& suite, bool is_gpu,
               std::vector<Cell>& cells) {
  const Names& usual_sizes = is_gpu ? suite.gpu_sizes : suite.cpu_sizes;
  const auto sizes = parse_sizes(selection.sizes.empty() ? usual_sizes : selection.sizes);
  const auto means = suite.name == "segments" ? selection.mean_segments : std::vector{0UL};
  const Names wanted =
      selection.distributions.empty() ? Names{suite.distribution} : selection.distributions;
  for (const Distribution& distribution : distributions) {
    const bool by_name = std::ranges::contains(wanted, distribution.name);
    if (!by_name && !std::ranges::contains(wanted, distribution.group)) continue;
    for (const std::string& type : types_for(selection, suite, distribution, by_name)) {
      const Layout& layout = named(layouts, type);
      if (layout.is_float() && !distribution.makes_floats) continue;
      for (const std::size_t count : sizes) {
        for (const std::size_t mean : means) {
          cells.push_back(make_cell(selection, suite, is_gpu, layout, distribution, count));
          cells.back().mean_segment = mean;
        }
      }
    }
  }
}

}  // namespace

Names suite_names() { return names_in(suites); }

Names type_names() { return names_in(layouts); }

Names distribution_names() {
  Names names = names_in(distributions);
  names.insert(names.end(), {"realistic", "hostile"});
  return names;
}

std::vector<Cell> select_cells(const Selection& selection, bool is_gpu) {
  std::vector<Cell> cells;
  for (const std::string& suite : selection.suites) {
    add_cells(selection, named(suites, suite), is_gpu, cells);
  }
  if (cells.empty()) {
    throw std::invalid_argument("no cell fits the filters; float types need normal or lognormal");
  }
  return cells;
}

}  // namespace clsort::bench
