// CUB's radix, merge and segmented sorts, and Thrust's gather for further payloads.
#include <thrust/execution_policy.h>
#include <thrust/gather.h>

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/version.cuh>
#include <cuda/std/functional>
#include <limits>
#include <type_traits>

#include "cuda_arrays.cuh"

namespace clsort::bench {
namespace {

using Index = std::uint32_t;

// Above this, merge sort's many passes leave it far behind radix sort.
constexpr std::size_t most_for_merge = 1 << 24;

// What a CUB call takes, apart from its keys and payloads.
struct Call {
  void* scratch;  // null to ask for scratch_size
  std::size_t scratch_size;
  int count;
  int end_bit;
  int segments;
  const int* offsets;
};

// An algorithm's run() takes keys and then payloads, each as a source and a destination, or, where
// it has `double_buffers`, also as one cub::DoubleBuffer.
struct RadixKeys {
  static constexpr const char* name = "cub-radix";
  static constexpr bool has_payloads = false, double_buffers = true;
  template <class... Arrays>
  static cudaError_t run(Call& call, Arrays&&... arrays) {
    return cub::DeviceRadixSort::SortKeys(call.scratch, call.scratch_size, arrays..., call.count, 0,
                                          call.end_bit);
  }
};

struct RadixPairs {
  static constexpr const char* name = "cub-radix";
  static constexpr bool has_payloads = true, double_buffers = true;
  template <class... Arrays>
  static cudaError_t run(Call& call, Arrays&&... arrays) {
    return cub::DeviceRadixSort::SortPairs(call.scratch, call.scratch_size, arrays..., call.count,
                                           0, call.end_bit);
  }
};

struct RadixPairsDescending : RadixPairs {
  template <class... Arrays>
  static cudaError_t run(Call& call, Arrays&&... arrays) {
    return cub::DeviceRadixSort::SortPairsDescending(call.scratch, call.scratch_size, arrays...,
                                                     call.count, 0, call.end_bit);
  }
};

// CUB's in-place and stable merge sorts are these calls with the source as the destination.
struct MergeKeys {
  static constexpr const char* name = "cub-merge";
  static constexpr bool has_payloads = false, double_buffers = false;
  template <class Key>
  static cudaError_t run(Call& call, Key* keys, Key* sorted) {
    return cub::DeviceMergeSort::SortKeysCopy(call.scratch, call.scratch_size, keys, sorted,
                                              call.count, cuda::std::less<Key>());
  }
};

struct MergePairs {
  static constexpr const char* name = "cub-merge";
  static constexpr bool has_payloads = true, double_buffers = false;
  template <class Key>
  static cudaError_t run(Call& call, Key* keys, Key* sorted, Index* payloads, Index* moved) {
    return cub::DeviceMergeSort::SortPairsCopy(call.scratch, call.scratch_size, keys, payloads,
                                               sorted, moved, call.count, cuda::std::less<Key>());
  }
};

struct SegmentedPairs : RadixPairs {
  static constexpr const char* name = "cub-segmented";
  template <class... Arrays>
  static cudaError_t run(Call& call, Arrays&&... arrays) {
    return cub::DeviceSegmentedSort::StableSortPairs(call.scratch, call.scratch_size, arrays...,
                                                     call.count, call.segments, call.offsets,
                                                     call.offsets + 1);
  }
};

struct SegmentedRadixPairs : RadixPairs {
  static constexpr const char* name = "cub-segmented-radix";
  template <class... Arrays>
  static cudaError_t run(Call& call, Arrays&&... arrays) {
    return cub::DeviceSegmentedRadixSort::SortPairs(call.scratch, call.scratch_size, arrays...,
                                                    call.count, call.segments, call.offsets,
                                                    call.offsets + 1, 0, call.end_bit);
  }
};

template <class Key, class Algorithm>
class CubSort : public Contender {
 public:
  CubSort(const Trial& trial, std::shared_ptr<const CudaArrays> arrays)
      : Contender(trial, Algorithm::name),
        arrays_(std::move(arrays)),
        call_{nullptr,
              0,
              static_cast<int>(trial.cell.count),
              static_cast<int>(trial.cell.bits != 0 ? trial.cell.bits : 8 * sizeof(Key)),
              static_cast<int>(trial.input.segment_count()),
              arrays_->offsets.data<int>()} {
    launch();
    scratch_ = CudaMemory(call_.scratch_size + 1);  // never null, which would only ask again
    call_.scratch = scratch_.data();
  }

  void restore() override {
    if (trial_.cell.on_host) return Contender::restore();
    for (std::size_t array = 0; array < trial_.cell.array_count(); ++array) {
      copy(array, arrays_->results[array].data(), arrays_->inputs[array].data());
    }
    require(cudaDeviceSynchronize());
  }

  void sort() override {
    if (trial_.cell.on_host) upload();
    launch();
    if (trial_.cell.layout->needs_gather()) gather_payloads();
    if (trial_.cell.on_host) download();
    require(cudaDeviceSynchronize());
  }

  void fetch() override {
    if (!trial_.cell.on_host) download();
  }

 private:
  void copy(std::size_t array, void* to, const void* from) const {
    require(cudaMemcpy(to, from, trial_.cell.bytes(array), cudaMemcpyDefault));
  }

  void upload() const {
    for (std::size_t array = 0; array < trial_.cell.array_count(); ++array) {
      copy(array, arrays_->inputs[array].data(), trial_.host_source().data(array));
    }
  }

  void download() const {
    for (std::size_t array = 0; array < trial_.cell.array_count(); ++array) {
      copy(array, trial_.result.data(array), arrays_->results[array].data());
    }
  }

  void launch() {
    const CudaArrays& arrays = *arrays_;
    if constexpr (Algorithm::double_buffers) {
      if (arrays.in_place) return launch_in_place();
    }
    const auto& sources = arrays.in_place ? arrays.results : arrays.inputs;
    Key* keys = sources[0].data<Key>();
    Key* sorted = arrays.results[0].data<Key>();
    if constexpr (Algorithm::has_payloads) {
      const bool gathers = trial_.cell.layout->needs_gather();
      require(Algorithm::run(call_, keys, sorted,
                             (gathers ? arrays.positions : sources[1]).data<Index>(),
                             (gathers ? arrays.order : arrays.results[1]).data<Index>()));
    } else {
      require(Algorithm::run(call_, keys, sorted));
    }
  }

  template <class Item>
  cub::DoubleBuffer<Item> double_buffer(std::size_t array) const {
    return {arrays_->results[array].data<Item>(), arrays_->alternates[array].data<Item>()};
  }

  // An odd number of passes leaves the result in the alternate buffer.
  template <class Item>
  void copy_back(std::size_t array, cub::DoubleBuffer<Item> buffers) const {
    if (buffers.selector != 0) copy(array, buffers.Alternate(), buffers.Current());
  }

  void launch_in_place() {
    auto keys = double_buffer<Key>(0);
    if constexpr (Algorithm::has_payloads) {
      auto payloads = double_buffer<Index>(1);
      require(Algorithm::run(call_, keys, payloads));
      if (call_.scratch != nullptr) copy_back(1, payloads);
    } else {
      require(Algorithm::run(call_, keys));
    }
    if (call_.scratch != nullptr) copy_back(0, keys);
  }

  template <class Item>
  void gather(std::size_t array) const {
    const Index* order = arrays_->order.data<Index>();
    thrust::gather(thrust::cuda::par_nosync, order, order + trial_.cell.count,
                   arrays_->inputs[array].data<Item>(), arrays_->results[array].data<Item>());
  }

  void gather_payloads() const {
    for (std::size_t array = 1; array < trial_.cell.array_count(); ++array) {
      const std::size_t size = trial_.cell.layout->item_sizes[array];
      if (size == 4) gather<std::uint32_t>(array);
      if (size == 8) gather<std::uint64_t>(array);
      if (size == 16) gather<uint4>(array);
    }
  }

  std::shared_ptr<const CudaArrays> arrays_;
  Call call_;
  CudaMemory scratch_;
};

template <class Key, class First, class Second = void>
Contenders enter_with(const Trial& trial) {
  const auto arrays = std::make_shared<const CudaArrays>(trial);
  Contenders entered;
  entered.push_back(std::make_unique<CubSort<Key, First>>(trial, arrays));
  if constexpr (!std::is_void_v<Second>) {
    if (trial.cell.mean_segment != 0 || trial.cell.count <= most_for_merge) {
      entered.push_back(std::make_unique<CubSort<Key, Second>>(trial, arrays));
    }
  }
  return entered;
}

// Only the combinations that the suites use, since each takes seconds to compile.
Contenders enter(const Trial& trial) {
  const std::string& type = trial.cell.layout->name;
  if (trial.cell.count > std::numeric_limits<int>::max()) return {};
  if (trial.cell.mean_segment != 0) {
    if (type != "u32+u32") return {};
    return enter_with<std::uint32_t, SegmentedPairs, SegmentedRadixPairs>(trial);
  }
  if (type == "u8") return enter_with<std::uint8_t, RadixKeys>(trial);
  if (type == "u16") return enter_with<std::uint16_t, RadixKeys>(trial);
  if (type == "u32") return enter_with<std::uint32_t, RadixKeys, MergeKeys>(trial);
  if (type == "u64") return enter_with<std::uint64_t, RadixKeys, MergeKeys>(trial);
  if (type == "f32") return enter_with<float, RadixKeys, MergeKeys>(trial);
  if (type == "u32+u32" || type == "u32-argsort" || type == "particles") {
    return enter_with<std::uint32_t, RadixPairs, MergePairs>(trial);
  }
  if (type == "u64+u32" || type == "u64-argsort") {
    return enter_with<std::uint64_t, RadixPairs, MergePairs>(trial);
  }
  if (type == "f64+u32") return enter_with<double, RadixPairs, MergePairs>(trial);
  if (type == "u32+u32-desc") return enter_with<std::uint32_t, RadixPairsDescending>(trial);
  return {};
}

}  // namespace

Peer cub_peer() {
  return {"cub",
          std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) + "." +
              std::to_string(CUB_SUBMINOR_VERSION),
          enter};
}

}  // namespace clsort::bench
