// A cell's data in CUDA memory, shared by all of CUB's algorithms.
#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "../contender.hpp"

namespace clsort::bench {

inline void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or CUB would report it again in the next cell
  throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

class CudaMemory {
 public:
  CudaMemory() = default;
  explicit CudaMemory(std::size_t size, const void* contents = nullptr) {
    void* memory = nullptr;
    require(cudaMalloc(&memory, size));
    memory_.reset(memory, cudaFree);
    if (contents != nullptr) require(cudaMemcpy(memory, contents, size, cudaMemcpyHostToDevice));
  }

  template <class Item = void>
  Item* data() const {
    return static_cast<Item*>(memory_.get());
  }

 private:
  std::shared_ptr<void> memory_;
};

// Host arrays go up to `inputs` and come down from `results`, and so are never sorted in place.
struct CudaArrays {
  explicit CudaArrays(const Trial& trial)
      : in_place(trial.cell.in_place && !trial.cell.on_host),
        offsets(trial.input.offsets.size() * sizeof(std::uint32_t), trial.input.offsets.data()) {
    const Cell& cell = trial.cell;
    for (std::size_t array = 0; array < cell.array_count(); ++array) {
      inputs.emplace_back(cell.bytes(array), trial.input.arrays.data(array));
      results.emplace_back(cell.bytes(array));
      if (in_place) alternates.emplace_back(cell.bytes(array));
    }
    if (cell.layout->needs_gather()) {
      positions = CudaMemory(cell.bytes(1), trial.input.arrays.data(1));
      order = CudaMemory(cell.bytes(1));
    }
  }

  bool in_place;
  CudaMemory offsets;
  std::vector<CudaMemory> inputs;
  std::vector<CudaMemory> results;
  std::vector<CudaMemory> alternates;  // the other half of each double buffer
  CudaMemory positions;                // 0, 1, 2 ..., which the peer need not make each time
  CudaMemory order;
};

}  // namespace clsort::bench
