#include "runtime/devices.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <iterator>
#include <mutex>
#include <tuple>

#include "runtime/fork.hpp"

namespace clsort::runtime {
namespace {

cl::Platform platform_of(const cl::Device& device) {
  return cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>());
}

bool has_type(const cl::Device& device, cl_device_type type) {
  return (device.getInfo<CL_DEVICE_TYPE>() & type) != 0;
}

// Simulators claim every type at once.
bool is_cpu(const cl::Device& device) {
  return has_type(device, CL_DEVICE_TYPE_CPU) && !has_type(device, CL_DEVICE_TYPE_GPU);
}

bool is_nvidia(const cl::Device& device) {
  return device.getInfo<CL_DEVICE_EXTENSIONS>().contains("cl_nv_device_attribute_query");
}

bool is_usable(const cl::Device& device) {
  return device.getInfo<CL_DEVICE_AVAILABLE>() != 0 &&
         device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() != 0 &&
         device.getInfo<CL_DEVICE_ENDIAN_LITTLE>() != 0;
}

// A discrete GPU, then an integrated one, then the rest; among equals, the larger.
auto merit(const cl::Device& device) {
  return std::tuple(has_type(device, CL_DEVICE_TYPE_GPU),
                    device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() == 0,
                    device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
}

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

bool matches(const cl::Device& device, std::size_t index, const std::string& selector) {
  if (selector.empty()) return true;
  if (selector == "gpu") return has_type(device, CL_DEVICE_TYPE_GPU);
  if (selector == "cpu") return has_type(device, CL_DEVICE_TYPE_CPU);
  std::size_t number = 0;
  const char* end = selector.data() + selector.size();
  if (const auto parsed = std::from_chars(selector.data(), end, number); parsed.ptr == end) {
    return parsed.ec == std::errc{} && number == index;
  }
  const std::string names =
      device.getInfo<CL_DEVICE_NAME>() + '\n' + platform_of(device).getInfo<CL_PLATFORM_NAME>();
  return lower_case(names).contains(selector);
}

cl::Device whole_device(cl::Device device) {
  for (;;) {
    cl_device_id parent = nullptr;
    device.getInfo(CL_DEVICE_PARENT_DEVICE, &parent);
    if (parent == nullptr) return device;
    device = cl::Device(parent, true);
  }
}

}  // namespace

std::vector<cl::Device> usable_devices() {
  check_not_forked();
  // While one thread starts PoCL, it tells the others that it has no device, or half of one.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error& failure) {
    if (failure.err() != CL_PLATFORM_NOT_FOUND_KHR) throw;
  }
  std::vector<cl::Device> usable;
  for (const cl::Platform& platform : platforms) {
    try {
      std::vector<cl::Device> devices;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
      std::ranges::copy_if(devices, std::back_inserter(usable), is_usable);
    } catch (const cl::Error& failure) {
      // One broken driver must not hide the others.
      if (is_out_of_memory(failure)) throw;
    }
  }
  return usable;
}

cl::Device choose_device(const Setting& selector) {
  const std::vector<cl::Device> devices = usable_devices();
  if (devices.empty()) {
    throw Error(CLSORT_NO_DEVICE,
                "no OpenCL device found. Install your GPU's OpenCL driver, or PoCL, which runs on "
                "any CPU (on Debian and Ubuntu: apt install pocl-opencl-icd)");
  }
  const std::string wanted = lower_case(selector.value);
  std::vector<cl::Device> matching;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (matches(devices[i], i, wanted)) matching.push_back(devices[i]);
  }
  if (!matching.empty()) return std::ranges::max(matching, {}, merit);

  std::string message = fmt::format(
      "{}: no device matches \"{}\". The devices are:", selector.origin, selector.value);
  for (std::size_t i = 0; i < devices.size(); ++i) {
    message +=
        fmt::format("{} {} ({})", i == 0 ? "" : ",", i, devices[i].getInfo<CL_DEVICE_NAME>());
  }
  throw Error(CLSORT_NO_DEVICE, message);
}

cl::Device limit_cores(cl::Device device, std::uint32_t cores) {
  if (!is_cpu(device) || cores >= device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()) return device;
  const auto ways = device.getInfo<CL_DEVICE_PARTITION_PROPERTIES>();
  if (!std::ranges::contains(ways, CL_DEVICE_PARTITION_BY_COUNTS)) return device;
  const std::array<cl_device_partition_property, 4> one_part{
      CL_DEVICE_PARTITION_BY_COUNTS, cores, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
  cl_device_id part = nullptr;
  check(clCreateSubDevices(device(), one_part.data(), 1, &part, nullptr), "clCreateSubDevices");
  return cl::Device(part);
}

clsort_device_info info_of(const cl::Device& device) {
  clsort_device_info info{};
  info.size = sizeof info;
  const std::vector<cl::Device> devices = usable_devices();
  const cl::Device whole = whole_device(device);
  while (info.index < devices.size() && devices[info.index]() != whole()) ++info.index;
  device.getInfo<CL_DEVICE_NAME>().copy(info.name, sizeof info.name - 1);
  platform_of(device).getInfo<CL_PLATFORM_NAME>().copy(info.platform, sizeof info.platform - 1);
  device.getInfo<CL_DRIVER_VERSION>().copy(info.driver, sizeof info.driver - 1);
  info.is_gpu = has_type(device, CL_DEVICE_TYPE_GPU) ? 1 : 0;
  info.shares_host_memory = device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() != 0 ? 1 : 0;
  info.compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  info.memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
  return info;
}

planning::DeviceFacts facts_of(const cl::Device& device) {
  planning::DeviceFacts facts;
  facts.name = device.getInfo<CL_DEVICE_NAME>();
  facts.is_gpu = has_type(device, CL_DEVICE_TYPE_GPU);
  facts.has_ptx = is_nvidia(device) && device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() >= 8;
  facts.compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  facts.max_group_size = std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                  device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0));
  facts.local_memory = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
  facts.cache_size = device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>();
  facts.vector_bytes = 4 * std::max(device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_INT>(), 4U);
  facts.has_intel_cores = is_cpu(device) && facts.name.contains("Intel");
  return facts;
}

Quirks quirks_of(const cl::Device& device) {
  const std::string platform = platform_of(device).getInfo<CL_PLATFORM_NAME>();
  const bool is_pocl = platform == "Portable Computing Language";
  const long major_version = std::strtol(device.getInfo<CL_DRIVER_VERSION>().c_str(), nullptr, 10);
  return {.runs_in_host_memory = is_cpu(device) && (is_pocl || platform.starts_with("Intel")),
          .reports_fixed_group_limit = is_nvidia(device),
          .builds_one_at_a_time = platform == "Oclgrind",
          .needs_grid_in_depth = is_pocl && major_version < 6,
          .pool_sleeps =
              is_cpu(device) && is_pocl &&
              (device.getInfo<CL_DEVICE_EXECUTION_CAPABILITIES>() & CL_EXEC_NATIVE_KERNEL) != 0};
}

}  // namespace clsort::runtime
