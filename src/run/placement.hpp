// Gives each of a call's host arrays a buffer: a view of it where the device can work right there,
// else a copy, with the transfers that this takes.
#pragma once

#include <clsort/clsort.h>

#include <cstdint>
#include <vector>

#include "plan/request.hpp"
#include "run/operands.hpp"
#include "runtime/context.hpp"
#include "runtime/staging.hpp"
#include "runtime/workspace.hpp"

namespace clsort::run {

// Whether the operands and the scratch fit so many bytes, and each the device's largest allocation.
// `in_place` promises that every destination is its source.
bool has_room(const runtime::Context& context, std::uint64_t memory,
              const std::vector<Operand>& operands, bool in_place, std::uint64_t scratch_size);

// Of the workspace's buffers: the scratch, then one for each copied array or other operand.
std::vector<std::uint64_t> buffer_sizes(std::uint64_t scratch_size,
                                        const std::vector<Operand>& copied);

class Placement {
 public:
  Placement(const runtime::Context& context, runtime::Workspace& workspace,
            const planning::Request& request, const clsort_host_data& data,
            std::uint64_t scratch_size);
  Placement(const Placement&) = delete;
  Placement& operator=(const Placement&) = delete;

  [[nodiscard]] const clsort_device_data& device_data() const { return device_data_; }
  [[nodiscard]] const std::vector<runtime::Transfer>& uploads() const { return uploads_; }
  [[nodiscard]] const std::vector<runtime::Transfer>& downloads() const { return downloads_; }

 private:
  clsort_buffer& buffer_of(const Operand& operand);
  void add_view(const runtime::Context& context, const clsort_host_data& data,
                const Operand& operand);
  void add_copy(cl_mem copy, const clsort_host_data& data, const Operand& operand, Range extent);

  std::vector<clsort_device_array> arrays_;
  clsort_device_data device_data_{};
  std::vector<cl::Buffer> views_;
  std::vector<runtime::Transfer> uploads_;
  std::vector<runtime::Transfer> downloads_;
};

}  // namespace clsort::run
