// A particle time step that stays on the device. A kernel moves the particles, finds their cells
// and adds new ones, so that only the device knows how many there are. One enqueue then sorts them
// by cell and finds where each cell starts. The host never waits between steps.
#define CL_HPP_CL_1_2_DEFAULT_BUILD
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <clsort/clsort.hpp>
#include <iostream>
#include <numeric>
#include <utility>
#include <vector>

namespace {

constexpr cl_uint side = 16;  // cells along each edge of a periodic unit box
constexpr cl_uint cells = side * side * side;
constexpr cl_uint room = 50'000;
constexpr cl_uint steps = 20;
constexpr cl_uint inflow = 2'000;  // particles a step

constexpr const char* kernels = R"(
kernel void admit(global float4* position, global float4* velocity, global uint* id,
                  global uint* count) {
  const uint i = atomic_inc(count);
  position[i] = 0.5f;
  velocity[i] = sin((float4)(1.1f, 2.3f, 3.7f, 0.0f) * i);
  id[i] = i;
}

kernel void move(global float4* position, global const float4* velocity, global uint* cell,
                 global const uint* count, uint side) {
  const uint i = get_global_id(0);
  if (i >= *count) return;
  float4 whole;
  position[i] = fract(position[i] + 0.05f * velocity[i], &whole);
  const uint4 place = convert_uint4(position[i] * side);
  cell[i] = (place.z * side + place.y) * side + place.x;
})";

struct Particles {
  explicit Particles(const cl::Context& context)
      : position(context, CL_MEM_READ_WRITE, room * sizeof(cl_float4)),
        velocity(context, CL_MEM_READ_WRITE, room * sizeof(cl_float4)),
        id(context, CL_MEM_READ_WRITE, room * sizeof(cl_uint)) {}
  cl::Buffer position, velocity, id;
};

template <class Item>
std::vector<Item> read(const cl::CommandQueue& queue, const cl::Buffer& buffer, cl_uint count) {
  std::vector<Item> items(count);
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, count * sizeof(Item), items.data());
  return items;
}

// Whether every particle is there, within its cell's range.
bool is_binned(const cl::CommandQueue& queue, const Particles& particles,
               const cl::Buffer& cell_starts) {
  constexpr cl_uint count = steps * inflow;
  const auto starts = read<cl_uint>(queue, cell_starts, cells + 1);
  const auto positions = read<cl_float4>(queue, particles.position, count);
  const auto ids = read<cl_uint>(queue, particles.id, count);
  for (cl_uint i = 0; i < count; ++i) {
    const auto place = [&](int axis) { return static_cast<cl_uint>(positions[i].s[axis] * side); };
    const cl_uint cell = (place(2) * side + place(1)) * side + place(0);
    if (i < starts.at(cell) || i >= starts.at(cell + 1)) return false;
  }
  return starts[cells] == count && std::reduce(ids.begin(), ids.end()) == count * (count - 1) / 2;
}

}  // namespace

int main() try {
  const clsort::context ctx;  // or clsort::context(your_queue)
  cl::CommandQueue queue(ctx.queue(), true);
  const auto context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const cl::Program program(context, kernels, true);
  using cl::Buffer;
  cl::KernelFunctor<Buffer, Buffer, Buffer, Buffer> admit(program, "admit");
  cl::KernelFunctor<Buffer, Buffer, Buffer, Buffer, cl_uint> move(program, "move");

  Particles now(context), next(context);
  const Buffer cell(context, CL_MEM_READ_WRITE, room * sizeof(cl_uint));
  const Buffer cell_starts(context, CL_MEM_READ_WRITE, (cells + 1) * sizeof(cl_uint));
  const Buffer count(context, CL_MEM_READ_WRITE, sizeof(cl_uint));
  queue.enqueueFillBuffer(count, cl_uint{0}, 0, sizeof(cl_uint));

  const clsort::plan bin(ctx, {.key = clsort::uint32,
                               .bits = 12,
                               .payloads = {sizeof(cl_float4), sizeof(cl_float4), sizeof(cl_uint)},
                               .index_size = sizeof(cl_uint),
                               .key_limit = cells,
                               .with_starts = true,
                               .max_count = room});
  std::cout << bin << '\n';

  for (cl_uint step = 0; step < steps; ++step) {
    admit({queue, inflow}, now.position, now.velocity, now.id, count);
    move({queue, room}, now.position, now.velocity, cell, count, side);
    bin.enqueue(queue(), {.keys = cell(),
                          .payloads = {{now.position(), next.position()},
                                       {now.velocity(), next.velocity()},
                                       {now.id(), next.id()}},
                          .count = count(),
                          .starts = cell_starts()});
    std::swap(now, next);
    // A force kernel would now find cell c's particles from cell_starts[c] to cell_starts[c + 1].
  }

  bin.check();  // waits, and throws if the count ever passed `room`
  return is_binned(queue, now, cell_starts) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
