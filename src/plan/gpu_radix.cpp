#include <stdexcept>

#include "plan/primitive.hpp"

namespace clsort::planning {

Plan plan_gpu_radix(const Primitive& /*sort*/, const Target& /*target*/) {
  throw std::logic_error("radix sort cannot be planned for this shape yet");
}

}  // namespace clsort::planning
