// clsort as a contender, through its public interface.
#pragma once

#include <clsort/clsort.hpp>
#include <memory>

#include "contender.hpp"

namespace clsort::bench {

clsort::request request_for(const Trial& trial, clsort::algorithm algorithm);

std::unique_ptr<Contender> enter_clsort(const Trial& trial, const clsort::context& context,
                                        clsort::algorithm algorithm);

}  // namespace clsort::bench
