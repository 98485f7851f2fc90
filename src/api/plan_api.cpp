// The entry points for plans.
#include <clsort/clsort.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "api/boundary.hpp"
#include "api/data_checks.hpp"
#include "api/request_checks.hpp"
#include "run/device_plan.hpp"
#include "runtime/context.hpp"
#include "runtime/fork.hpp"

using namespace clsort;
using namespace clsort::api;

struct clsort_plan {
  std::shared_ptr<runtime::Context> context;
  run::DevicePlan made;
};

namespace {

planning::Request request_of(const clsort_request* request) {
  return checked_request(read_descriptor(request, "request"), "max_count");
}

void check_wait_list(std::span<const cl_event> wait_list, cl_context opencl) {
  for (std::size_t i = 0; i < wait_list.size(); ++i) {
    if (wait_list[i] == nullptr) refuse("wait_list[{}]: it is NULL", i);
    cl_context own = nullptr;
    runtime::check(clGetEventInfo(wait_list[i], CL_EVENT_CONTEXT, sizeof own, &own, nullptr),
                   "clGetEventInfo");
    if (own != opencl)
      refuse("wait_list[{}]: it belongs to another OpenCL context than the plan", i);
  }
}

// With the defaults filled in.
clsort_device_data data_of(const clsort_device_data* given, const planning::Request& request) {
  clsort_device_data data = read_descriptor(given, "data");
  if (data.device_count.memory == nullptr) return data;
  data.count = request.max_count;
  data.device_count_size = number_size(data.device_count_size, 4, "device_count_size");
  return data;
}

void check_data(const run::DevicePlan& plan, const clsort_device_data& data) {
  const runtime::Launcher& built = plan.launcher();
  check_device_data(built.request(), data, plan.context().opencl()(),
                    plan.takes_scratch() ? std::optional(built.plan().scratch_size) : std::nullopt);
}

std::string problems_in(const abi::Status& status) {
  std::string problems;
  const auto add = [&](std::uint32_t reported, const char* problem) {
    if (reported != 0) problems.append(problems.empty() ? "" : "; ").append(problem);
  };
  add(status.count_clamped, "device_count: it was above the plan's max_count, and was clamped");
  add(status.offset_clamped, "offsets: one lay past the count, and was clamped");
  add(status.backward_offsets, "offsets: they went backwards, so nothing was written");
  add(status.index_clamped, "indices: one was not below the count, and was clamped");
  return problems;
}

}  // namespace

clsort_status clsort_explain(clsort_context* context, const clsort_request* request,
                             const char** text) {
  return guarded([&] {
    const planning::Target& target = context_of(context).target();
    const planning::Request checked = request_of(request);
    required(text, "text") =
        lend(planning::describe(checked, target, planning::make_plan(checked, target)));
  });
}

clsort_status clsort_scratch_size(clsort_context* context, const clsort_request* request,
                                  uint64_t* bytes) {
  return guarded([&] {
    const planning::Target& target = context_of(context).target();
    required(bytes, "bytes") = planning::make_plan(request_of(request), target).scratch_size;
  });
}

clsort_status clsort_plan_create(clsort_context* context, const clsort_request* request,
                                 clsort_plan** plan) {
  return guarded([&] {
    required(plan, "plan") = nullptr;
    runtime::Context& open = context_of(context);
    const clsort_request whole = read_descriptor(request, "request");
    *plan = new clsort_plan{context->shared,
                            {open, checked_request(whole, "max_count"), open.target(),
                             (whole.flags & CLSORT_CALLER_SCRATCH) != 0, check_data}};
  });
}

void clsort_plan_destroy(clsort_plan* plan) {
  if (!runtime::is_forked()) delete plan;
}

clsort_status clsort_plan_explain(const clsort_plan* plan, const char** text) {
  return guarded([&] {
    const runtime::Launcher& built = required(plan, "plan").made.launcher();
    required(text, "text") =
        lend(planning::describe(built.request(), built.target(), built.plan()));
  });
}

clsort_status clsort_plan_scratch_size(const clsort_plan* plan, uint64_t* bytes) {
  return guarded([&] {
    required(bytes, "bytes") = required(plan, "plan").made.launcher().plan().scratch_size;
  });
}

clsort_status clsort_plan_enqueue(clsort_plan* plan, cl_command_queue queue,
                                  const clsort_device_data* data, uint32_t wait_count,
                                  const cl_event* wait_list, cl_event* done) {
  return guarded([&] {
    auto& [context, made] = required(plan, "plan");
    runtime::check_not_forked();
    if (wait_count > 0) required(wait_list, "wait_list");
    check_wait_list({wait_list, wait_count}, context->opencl()());
    made.enqueue(queue != nullptr ? queue : context->queue()(),
                 data_of(data, made.launcher().request()), {wait_list, wait_count}, done);
  });
}

clsort_status clsort_plan_check(clsort_plan* plan) {
  return guarded([&] {
    runtime::check_not_forked();
    const std::string problems = problems_in(required(plan, "plan").made.take_status());
    if (!problems.empty()) throw runtime::Error(CLSORT_OUT_OF_RANGE, problems);
  });
}
