#include "support/carry_out.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "support/device_buffer.hpp"
#include "support/input.hpp"
#include "support/reference.hpp"

namespace clsort::test {
namespace {

// `place_of` turns an operand's name into a pointer or a buffer; null if there is no such operand.
template <class Data, class PlaceOf>
void set_operands(Data& data, const Scenario& scenario, PlaceOf place_of) {
  data.keys = {place_of(source_name(0)), place_of(destination_name(scenario, 0))};
  for (std::size_t array = 1; array <= scenario.request.payloads.size(); ++array) {
    data.payloads.emplace_back(place_of(source_name(array)),
                               place_of(destination_name(scenario, array)));
  }
  data.offsets = place_of("offsets");
  data.segment_count = scenario.offsets.empty() ? 0 : scenario.offsets.size() - 1;
  data.indices = place_of("indices");
  data.inverse = place_of("inverse");
  data.starts = place_of("starts");
  data.queries = place_of("queries");
  data.query_count = scenario.query_count;
}

void run_on_host(const context& ctx, const Scenario& scenario, Operands& operands) {
  host_data data{.keys = {}, .count = scenario.count};
  set_operands(data, scenario, [&](const std::string& name) -> void* {
    return operands.contains(name) ? operands.at(name).item(0) : nullptr;
  });
  run(ctx, scenario.request, data);
}

// Scratch may hold anything, and nothing around it may be touched. With no margin it is left
// uninitialised, for tools that watch for reads of such memory.
class CallerScratch {
 public:
  CallerScratch(const context& ctx, const Scenario& scenario, std::uint64_t size)
      : noise_(1, size, scenario.margin * 256, scenario.seed),
        memory_(ctx, noise_.memory.size(), scenario.margin > 0 ? noise_.memory.data() : nullptr) {}

  [[nodiscard]] buffer place() const { return {memory_.get(), noise_.offset()}; }

  void check_margins() const {
    std::vector<std::uint8_t> margin(noise_.offset());
    if (margin.empty()) return;
    for (const std::size_t start : {std::size_t{0}, noise_.memory.size() - margin.size()}) {
      memory_.read(margin.data(), margin.size(), start);
      if (!std::equal(margin.begin(), margin.end(), &noise_.memory[start])) {
        throw std::runtime_error("memory beside the scratch was written");
      }
    }
  }

 private:
  Operand noise_;
  DeviceBuffer memory_;
};

void run_on_device(const context& ctx, const Scenario& scenario, Operands& operands) {
  const plan made(ctx, scenario.full_request());
  std::map<std::string, DeviceBuffer> buffers;
  for (auto& [name, operand] : operands) {
    buffers.try_emplace(name, ctx, operand.memory.size(), operand.memory.data());
  }
  const auto place_of = [&](const std::string& name) {
    return operands.contains(name) ? buffer(buffers.at(name).get(), operands.at(name).offset())
                                   : buffer();
  };
  device_data data{.keys = {}, .count = scenario.count};
  set_operands(data, scenario, place_of);
  if (scenario.device_count_size > 0) data.count = {place_of("count"), scenario.device_count_size};
  std::optional<CallerScratch> scratch;
  if (scenario.request.caller_scratch) {
    data.scratch = scratch.emplace(ctx, scenario, made.scratch_size()).place();
  }
  made.enqueue(ctx.queue(), data);
  for (auto& [name, operand] : operands) {
    buffers.at(name).read(operand.memory.data(), operand.memory.size());
  }
  if (scratch) scratch->check_margins();
  made.check();
}

}  // namespace

bool is_pocl() {
  static const bool answer = std::string_view(context().device().platform).starts_with("Portable");
  return answer;
}

const context& context_with(std::string_view tuning, std::string_view shape) {
  // Never destroyed: the driver may be gone by then.
  static auto& contexts = *new std::map<std::pair<std::string, std::string>, context>;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const char* given = std::getenv("CLSORT_TUNING");
  context_options options{.tuning = std::string(given != nullptr ? given : "") + "," +
                                    std::string(tuning)};
  // Its own cache serves, and it compiles a program again when asked for the binary.
  if (is_pocl()) options.cache_dir = "";
  if (!shape.empty()) options.shape = shape;
  // A GPU is slow to open another OpenCL context, and slower still to switch between them.
  if (!contexts.empty()) options.queue = contexts.begin()->second.queue();
  return contexts.try_emplace({*options.tuning, std::string(shape)}, options).first->second;
}

void carry_out(const context& ctx, const Scenario& scenario, Operands& operands) {
  (scenario.home == Home::host ? run_on_host : run_on_device)(ctx, scenario, operands);
}

std::string fault_in(const context& ctx, const Scenario& scenario) {
  Operands input = make_input(scenario);
  const Operands expected = reference_result(scenario, input);
  return fault_in(ctx, scenario, std::move(input), expected);
}

std::string fault_in(const context& ctx, const Scenario& scenario, Operands input,
                     const Operands& expected) {
  std::string fault;
  try {
    carry_out(ctx, scenario, input);
    fault = first_difference(input, expected);
  } catch (const std::exception& failure) {
    return failure.what() + ("\n" + describe(scenario));
  }
  if (fault.empty()) return {};
  return fault + "\n" + describe(scenario) + "\n" + explain(ctx, scenario.full_request());
}

}  // namespace clsort::test
