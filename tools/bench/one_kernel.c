/* The least that an OpenCL program can do: open a device, and run one kernel whose binary is cached
 * in the file that its argument names. commands.py times cl-sort's start beside it. */
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned char binary[1 << 24];

[[noreturn]] static void fail_to(const char* step) {
  fprintf(stderr, "one-kernel: cannot %s\n", step);
  exit(1);
}

static cl_device_id first_device(cl_device_type type) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  clGetPlatformIDs(16, platforms, &count);
  cl_device_id device = nullptr;
  for (cl_uint i = 0; i < count && i < 16 && device == nullptr; ++i) {
    clGetDeviceIDs(platforms[i], type, 1, &device, nullptr);
  }
  return device;
}

static void save(cl_program program, const char* path) {
  size_t size = 0;
  unsigned char* bytes = binary;
  clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
  if (size > sizeof binary) fail_to("hold the binary");
  clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr);
  FILE* file = fopen(path, "wb");
  if (file == nullptr) fail_to("create the cache file");
  const size_t written = fwrite(binary, 1, size, file);
  if (fclose(file) != 0 || written != size) fail_to("save the binary");
}

int main(int argc, char** argv) {
  if (argc != 2) fail_to("run without the name of a cache file");
  cl_device_id device = first_device(CL_DEVICE_TYPE_GPU);
  if (device == nullptr) device = first_device(CL_DEVICE_TYPE_ALL);
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);

  const char* source = "kernel void add(global int* number) { ++*number; }";
  const unsigned char* bytes = binary;
  FILE* cached = fopen(argv[1], "rb");
  const size_t size = cached != nullptr ? fread(binary, 1, sizeof binary, cached) : 0;
  if (cached != nullptr) fclose(cached);
  cl_program program =
      size > 0 ? clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, nullptr)
               : clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  if (clBuildProgram(program, 1, &device, "", nullptr, nullptr) != CL_SUCCESS) fail_to("build");

  int number = 1;
  const size_t one = 1;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof number, &number, nullptr);
  cl_kernel kernel = clCreateKernel(program, "add", nullptr);
  clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
  clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr);
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof number, &number, 0, nullptr, nullptr);
  if (number != 2) fail_to("run the kernel");
  if (size == 0) save(program, argv[1]);
  return 0;
}
