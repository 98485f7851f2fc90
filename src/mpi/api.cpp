// The C entry points of clsort_mpi.
#include <clsort/clsort_mpi.h>

#include <memory>
#include <string>

#include "mpi/call.hpp"
#include "mpi/communicator.hpp"
#include "mpi/descriptor.hpp"
#include "mpi/gathered.hpp"
#include "mpi/node.hpp"
#include "mpi/sort.hpp"

using namespace clsort::mpi;

struct clsort_mpi_context {
  Communicator comm;
  LocalContext local{nullptr, clsort_context_destroy};
  std::uint64_t gather_limit = 0;
  Roll roll{};
  Kept kept{};
};

namespace {

thread_local std::string last_message;

template <class Work>
clsort_status guarded(Work work) {
  try {
    work();
    return CLSORT_OK;
  } catch (const std::exception&) {
    const clsort::error failure = current_error();
    last_message = failure.what();
    return failure.status();
  }
}

}  // namespace

const char* clsort_mpi_error_message() { return last_message.c_str(); }

clsort_status clsort_mpi_context_create(MPI_Comm comm, const clsort_context_options* options,
                                        clsort_mpi_context** context) {
  return guarded([&] {
    if (context != nullptr) *context = nullptr;
    std::unique_ptr<clsort_mpi_context> made(new clsort_mpi_context{Communicator::duplicate(comm)});
    made->comm.together([&] { required(context, "context"); });
    made->gather_limit = agree_on_gather_limit(made->comm);
    made->local = open_share_of_node(made->comm, options);
    if (context != nullptr) *context = made.release();
  });
}

clsort_status clsort_mpi_context_create_f(MPI_Fint comm, const clsort_context_options* options,
                                          clsort_mpi_context** context) {
  return clsort_mpi_context_create(mpi_is_running() ? MPI_Comm_f2c(comm) : MPI_COMM_NULL, options,
                                   context);
}

void clsort_mpi_context_destroy(clsort_mpi_context* context) { delete context; }

clsort_context* clsort_mpi_context_local(const clsort_mpi_context* context) {
  return context != nullptr ? context->local.get() : nullptr;
}

void clsort_mpi_context_release_memory(clsort_mpi_context* context) {
  if (context == nullptr) return;
  context->kept = {};
  clsort_context_release_memory(context->local.get());
}

clsort_status clsort_mpi_sort(clsort_mpi_context* context, const clsort_request* request,
                              const clsort_mpi_data* data) {
  return guarded([&] {
    auto& [comm, local, gather_limit, roll, kept] = required(context, "context");
    const Call call = check_call(comm, local.get(), roll, request, data);
    const clsort_mpi_report report = comm.size() > 1 && has_at_most(call, gather_limit)
                                         ? sort_gathered(comm, local.get(), kept.run, call)
                                         : sort_across_ranks(comm, local.get(), kept, call);
    if (data->report != nullptr) *data->report = report;
  });
}

// The other ranks meet this in the first step of check_call.
clsort_status clsort_mpi_decline(clsort_mpi_context* context, clsort_status status,
                                 const char* reason) {
  return guarded([&] {
    required(context, "context").comm.together([&] {
      throw clsort::error(status != CLSORT_OK ? status : CLSORT_INVALID_ARGUMENT,
                          reason != nullptr ? reason : "declined to sort");
    });
  });
}
