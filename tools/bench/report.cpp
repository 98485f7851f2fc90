#include "report.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <print>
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
  std::print("{:10} {:8} {:10}", cell.distribution->name, cell.layout->name, size_text(row));
  for (std::size_t i = 0; i < row.ours.size(); ++i) {
    const Timing& ours = row.ours[i];
    if (!ours.error.empty()) {
      std::print(" | {:>16}", "FAILED");
      continue;
    }
    std::print(" | {:9.1f}", ours.seconds * 1e6);
    if (ratio(row, i) != 0) std::print(" {:5.2f}x", ratio(row, i));
    if (row.ours.size() > 1 || ours.scratch == 0) continue;
    std::print(" {:7.1f} M/s scratch {:.2f}", static_cast<double>(cell.count) / ours.seconds / 1e6,
               ours.scratch);
  }
  for (const Timing& peer : row.peers) {
    if (peer.error.empty()) std::print(" | {} {:.1f}", peer.name, peer.seconds * 1e6);
  }
  std::print("\n");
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
  std::println("= {}, {}: geometric mean {:.2f}x of {} cells; worst {:.2f}x ({} {} {})", group,
               worst->ours[variant].name, std::exp(log_sum / static_cast<double>(cells)), cells,
               ratio(*worst, variant), worst->cell->distribution->name, worst->cell->layout->name,
               size_text(*worst));
}

}  // namespace

Report::Report(const clsort::device_info& device, Method method, std::string command,
               std::string json_path)
    : device_(device),
      method_(std::move(method)),
      command_(std::move(command)),
      json_path_(std::move(json_path)) {
  write_json();
  std::println("# {}, driver {}; microseconds, and the fastest peer's time over ours", device.name,
               device.driver);
  std::print("# columns:");
  for (const Variant& variant : method_.variants) std::print(" {} |", variant.name);
  for (const Peer& peer : method_.peers) {
    std::print(" {}{}{}", peer.name, peer.version.empty() ? "" : "-", peer.version);
  }
  std::print("\n");
}

void Report::add(const Row& row) {
  const Cell& cell = *row.cell;
  if (rows_.empty() || rows_.back().cell->suite != cell.suite) {
    std::println("# {}: {}", cell.suite, cell.on_host ? "host arrays" : "device buffers");
  }
  print_row(row);
  for (const auto* timings : {&row.ours, &row.peers}) {
    for (const Timing& timing : *timings) {
      if (!timing.trace.empty()) std::println("    {}", timing.trace);
      if (timing.error.empty()) continue;
      std::println("    {} FAILED: {}", timing.name, timing.error);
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
