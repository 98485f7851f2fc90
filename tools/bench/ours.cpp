#include "ours.hpp"

#include <utility>

#include "device_arrays.hpp"

namespace clsort::bench {
namespace {

class OnHost : public Contender {
 public:
  OnHost(const Trial& trial, clsort::context context, clsort::request request)
      : Contender(trial, "clsort"), context_(std::move(context)), request_(std::move(request)) {
    const auto array = [&](std::size_t i) {
      return clsort::host_array(trial.host_source().data(i), trial.result.data(i));
    };
    data_.keys = array(0);
    for (std::size_t i = 1; i <= request_.payloads.size(); ++i) data_.payloads.push_back(array(i));
    data_.count = trial.cell.count;
    if (trial.cell.layout->argsort) data_.indices = trial.result.data(1);
    if (trial.cell.mean_segment != 0) {
      data_.offsets = trial.input.offsets.data();
      data_.segment_count = trial.input.segment_count();
    }
  }

  void sort() override { clsort::run(context_, request_, data_); }

 private:
  clsort::context context_;
  clsort::request request_;
  clsort::host_data data_;
};

class OnDevice : public DeviceContender {
 public:
  OnDevice(const Trial& trial, const clsort::context& context, const clsort::request& request)
      : DeviceContender(trial, "clsort"),
        plan_(context, request),
        data_{.keys = array(0), .count = trial.cell.count} {
    for (std::size_t i = 1; i <= request.payloads.size(); ++i) data_.payloads.push_back(array(i));
    if (trial.cell.max_count > trial.cell.count) data_.count = trial.device->count();
    if (trial.cell.layout->argsort) data_.indices = trial.device->destination(1);
    if (trial.cell.mean_segment != 0) {
      data_.offsets = trial.device->offsets();
      data_.segment_count = trial.input.segment_count();
    }
  }

  void sort() override {
    plan_.enqueue(trial_.device->queue(), data_);
    trial_.device->finish();
  }

 private:
  [[nodiscard]] clsort::device_array array(std::size_t i) const {
    return {trial_.device->source(i), trial_.device->destination(i)};
  }

  clsort::plan plan_;
  clsort::device_data data_;
};

}  // namespace

clsort::request request_for(const Trial& trial, clsort::algorithm algorithm) {
  const Cell& cell = trial.cell;
  const Layout& layout = *cell.layout;
  clsort::request request{
      .key = clsort::key{.type = layout.key,
                         .length = layout.key == clsort::bytes ? layout.key_size : 0},
      .descending = layout.descending,
      .record_size = layout.item_sizes[0],
      .offset_size = 4,
      .index_size = 4,
      .algorithm = algorithm,
      .max_count = cell.max_count,
      .max_segments = cell.mean_segment != 0 ? trial.input.segment_count() : 0};
  if (cell.bits != 0) request.bits = cell.bits;
  if (layout.argsort) {
    request.operation = clsort::operation::argsort;
  } else {
    request.payloads.assign(layout.item_sizes.begin() + 1, layout.item_sizes.end());
  }
  return request;
}

std::unique_ptr<Contender> enter_clsort(const Trial& trial, const clsort::context& context,
                                        clsort::algorithm algorithm) {
  const clsort::request request = request_for(trial, algorithm);
  if (trial.cell.on_host) return std::make_unique<OnHost>(trial, context, request);
  return std::make_unique<OnDevice>(trial, context, request);
}

}  // namespace clsort::bench
