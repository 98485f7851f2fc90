#include "report.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <thread>
#include <utility>

#include "distributions.hpp"

namespace clsort::bench {
namespace {

using Json = nlohmann::ordered_json;

std::string size_text(const Row& row) {
  const Cell& cell = *row.cell;
  std::string text = std::has_single_bit(cell.count)
                         ? "2^" + std::to_string(std::countr_zero(cell.count))
                         : std::to_string(cell.count);
  if (cell.mean_segment != 0) text.append("/").append(std::to_string(cell.mean_segment));
  return row.note.empty() ? text : text + " " + row.note;
}

// The fastest peer's time over ours; 0 where either is missing.
double ratio(const Row& row, std::size_t variant) {
  if (row.peers.empty() || !row.peers[0].error.empty()) return 0;
  return row.peers[0].seconds / row.ours[variant].seconds;
}

void print_row(const Row& row) {
  const Cell& cell = *row.cell;
  std::printf("%-10s %-8s %-10s", std::string(cell.distribution->name).c_str(),
              cell.layout->name.c_str(), size_text(row).c_str());
  for (std::size_t i = 0; i < row.ours.size(); ++i) {
    const Timing& ours = row.ours[i];
    if (!ours.error.empty()) {
      std::printf(" | %16s", "FAILED");
      continue;
    }
    std::printf(" | %9.1f", ours.seconds * 1e6);
    if (ratio(row, i) != 0) std::printf(" %5.2fx", ratio(row, i));
    if (row.ours.size() > 1 || ours.scratch == 0) continue;
    std::printf(" %7.1f M/s scratch %.2f", static_cast<double>(cell.count) / ours.seconds / 1e6,
                ours.scratch);
  }
  for (const Timing& peer : row.peers) {
    if (peer.error.empty()) std::printf(" | %s %.1f", peer.name.c_str(), peer.seconds * 1e6);
  }
  std::printf("\n");
}

Json to_json(const std::vector<Timing>& timings) {
  Json list = Json::array();
  for (const Timing& timing : timings) {
    Json& entry = list.emplace_back(Json{{"name", timing.name}});
    if (timing.error.empty()) entry["seconds"] = timing.seconds;
    if (!timing.error.empty()) entry["error"] = timing.error;
    if (timing.scratch != 0) entry["scratch"] = timing.scratch;
  }
  return list;
}

Json to_json(const Row& row) {
  const Cell& cell = *row.cell;
  return {{"suite", cell.suite},
          {"group", cell.distribution->group},
          {"distribution", cell.distribution->name},
          {"type", cell.layout->name},
          {"count", cell.count},
          {"size", size_text(row)},
          {"data", cell.on_host ? "host" : "device"},
          {"in_place", cell.in_place},
          {"clsort", to_json(row.ours)},
          {"peers", to_json(row.peers)}};
}

void summarise_group(const std::string& group, const std::vector<const Row*>& rows,
                     std::size_t variant) {
  double log_sum = 0;
  std::size_t cells = 0;
  const Row* worst = nullptr;
  for (const Row* row : rows) {
    if (ratio(*row, variant) == 0) continue;
    log_sum += std::log(ratio(*row, variant));
    ++cells;
    if (worst == nullptr || ratio(*row, variant) < ratio(*worst, variant)) worst = row;
  }
  if (worst == nullptr) return;
  std::printf("= %s, %s: geometric mean %.2fx of %zu cells; worst %.2fx (%s %s %s)\n",
              group.c_str(), worst->ours[variant].name.c_str(),
              std::exp(log_sum / static_cast<double>(cells)), cells, ratio(*worst, variant),
              std::string(worst->cell->distribution->name).c_str(),
              worst->cell->layout->name.c_str(), size_text(*worst).c_str());
}

}  // namespace

Report::Report(const clsort::device_info& device, Method method, std::string command,
               std::string json_path)
    : device_(device),
      method_(std::move(method)),
      command_(std::move(command)),
      json_path_(std::move(json_path)) {
  write_json();
  std::printf("# %s, driver %s; microseconds, and the fastest peer's time over ours\n", device.name,
              device.driver);
  std::printf("# columns:");
  for (const Variant& variant : method_.variants) std::printf(" %s |", variant.name.c_str());
  for (const Peer& peer : method_.peers) {
    std::printf(" %s%s%s", peer.name.c_str(), peer.version.empty() ? "" : "-",
                peer.version.c_str());
  }
  std::printf("\n");
}

void Report::add(const Row& row) {
  const Cell& cell = *row.cell;
  if (rows_.empty() || rows_.back().cell->suite != cell.suite) {
    std::printf("# %s: %s\n", cell.suite.c_str(), cell.on_host ? "host arrays" : "device buffers");
  }
  print_row(row);
  for (const auto* timings : {&row.ours, &row.peers}) {
    for (const Timing& timing : *timings) {
      if (!timing.trace.empty()) std::printf("    %s\n", timing.trace.c_str());
      if (timing.error.empty()) continue;
      std::printf("    %s FAILED: %s\n", timing.name.c_str(), timing.error.c_str());
      has_errors_ = true;
    }
  }
  std::fflush(stdout);
  rows_.push_back(row);
  write_json();  // after every row, so that an interrupted run keeps what it measured
}

void Report::summarise() const {
  std::map<std::string, std::vector<const Row*>> groups;
  for (const Row& row : rows_) {
    groups[row.cell->suite + " " + std::string(row.cell->distribution->group)].push_back(&row);
  }
  for (const auto& [group, rows] : groups) {
    for (std::size_t i = 0; i < rows.front()->ours.size(); ++i) summarise_group(group, rows, i);
  }
}

void Report::write_json() const {
  if (json_path_.empty()) return;
  Json all = {{"clsort", clsort_version()},
              {"command", command_},
              {"device", device_.name},
              {"driver", device_.driver},
              {"host_cores", std::thread::hardware_concurrency()},
              {"seed", method_.seed},
              {"peers", Json::object()},
              {"cells", Json::array()}};
  for (const Peer& peer : method_.peers) all["peers"][peer.name] = peer.version;
  for (const Row& row : rows_) all["cells"].push_back(to_json(row));
  std::ofstream file(json_path_);
  file << all.dump(1, ' ', false, Json::error_handler_t::replace) << std::endl;
  if (!file) throw std::runtime_error(json_path_ + ": cannot write it");
}

}  // namespace clsort::bench
