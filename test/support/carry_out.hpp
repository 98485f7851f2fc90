// Carries a scenario out through the public interface, and judges the result.
#pragma once

#include <string>
#include <string_view>

#include "support/operands.hpp"

namespace clsort::test {

// Sizes at which a few thousand items take the paths that millions do. It changes no program.
inline constexpr std::string_view scaled_down =
    "cpu.capacity=300,cpu.bucket_size=64,cpu.digit_bits=5,cpu.items_per_worker=512,cpu.workers=4,"
    "cpu.levels=2,cpu.least_streamed=4096,gpu.final_fill=10,gather.staging_size=100000";

bool is_pocl();

// One context for each tuning, kept for the whole process. The tuning adds to CLSORT_TUNING, and
// CLSORT_DEVICE and CLSORT_SHAPE apply as ever.
const context& context_with(std::string_view tuning = {}, std::string_view shape = {});

void carry_out(const context& ctx, const Scenario& scenario, Operands& operands);

// Empty if the result is right; else what is wrong, with the scenario and its plan.
std::string fault_in(const context& ctx, const Scenario& scenario);
std::string fault_in(const context& ctx, const Scenario& scenario, Operands input,
                     const Operands& expected);

}  // namespace clsort::test
