// Stands between the library and Oclgrind 21.10, whose check for uninitialised values has faults of
// its own. These definitions take the place of the OpenCL loader's.
#include <dlfcn.h>

#include <map>
#include <stdexcept>
#include <string>

#include "support/device_buffer.hpp"

namespace clsort::test {
namespace {

// The check crashes on joined vectors, which the scalarizer removes. It also fails on the `freeze`
// instructions of a full optimisation, so these few passes are all that makes the code quicker.
constexpr const char* passes = "function(sroa,scalarizer,early-cse)";

// LLVM's C interface, from the copy that Oclgrind has loaded.
template <class Result = void*, class... Arguments>
Result llvm(const std::string& name, Arguments... arguments) {
  void* function = dlsym(RTLD_DEFAULT, ("LLVM" + name).c_str());
  if (function == nullptr) throw std::runtime_error("no LLVM" + name + "; run this under Oclgrind");
  return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

std::string simplified(const std::string& bitcode) {
  void* input =
      llvm("CreateMemoryBufferWithMemoryRange", bitcode.data(), bitcode.size(), "kernels", 0);
  void* module = nullptr;
  if (llvm<int>("ParseBitcodeInContext2", llvm("ContextCreate"), input, &module) != 0 ||
      llvm("RunPasses", module, passes, nullptr, llvm("CreatePassBuilderOptions")) != nullptr) {
    throw std::runtime_error("LLVM could not simplify a program");
  }
  void* output = llvm("WriteBitcodeToMemoryBuffer", module);
  return {llvm<const char*>("GetBufferStart", output), llvm<std::size_t>("GetBufferSize", output)};
}

template <class Value>
Value info_of(cl_program program, cl_program_info name, Value value = {}) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): OpenCL's handles are pointers.
  require_success(clGetProgramInfo(program, name, sizeof value, &value, nullptr));
  return value;
}

cl_program simplified(cl_program program) {
  std::string binary(info_of<std::size_t>(program, CL_PROGRAM_BINARY_SIZES), 0);
  info_of(program, CL_PROGRAM_BINARIES, binary.data());
  binary = simplified(binary);
  const std::size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  auto* device = info_of<cl_device_id>(program, CL_PROGRAM_DEVICES);
  cl_program result = clCreateProgramWithBinary(info_of<cl_context>(program, CL_PROGRAM_CONTEXT), 1,
                                                &device, &size, &bytes, nullptr, nullptr);
  require_success(clBuildProgram(result, 0, nullptr, "", nullptr, nullptr));
  return result;
}

}  // namespace
}  // namespace clsort::test

cl_kernel clCreateKernel(cl_program program, const char* kernel_name, cl_int* errcode_ret) {
  static std::map<cl_program, cl_program> stand_ins;
  cl_program& stand_in = stand_ins[program];
  if (stand_in == nullptr) stand_in = clsort::test::simplified(program);
  const auto create = reinterpret_cast<decltype(&clCreateKernel)>(dlsym(RTLD_NEXT, __func__));
  return create(stand_in, kernel_name, errcode_ret);
}

// A new buffer would get the address of a released one, and its record of what is initialised.
cl_int clReleaseMemObject(cl_mem /*memobj*/) { return CL_SUCCESS; }
