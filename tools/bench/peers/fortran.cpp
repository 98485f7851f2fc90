// clsort itself, through its Fortran module.
#include "own_interface.hpp"

// In fortran_calls.f90.
extern "C" int bench_sort_f32(clsort_context* context, std::size_t count, void* keys);
extern "C" int bench_sort_f64_pairs(clsort_context* context, std::size_t count, void* keys,
                                    void* payloads);

namespace clsort::bench {
namespace {

class FromFortran : public Contender {
 public:
  explicit FromFortran(const Trial& trial) : Contender(trial, "fortran") {}

  void sort() override {
    const HostArrays& arrays = trial_.result;
    const std::size_t count = trial_.cell.count;
    require_ok(trial_.cell.layout->has_payloads()
                   ? bench_sort_f64_pairs(trial_.context, count, arrays.data(0), arrays.data(1))
                   : bench_sort_f32(trial_.context, count, arrays.data(0)));
  }
};

}  // namespace

Peer fortran_peer() { return {"fortran", "", enter_on_floats<FromFortran>}; }

}  // namespace clsort::bench
