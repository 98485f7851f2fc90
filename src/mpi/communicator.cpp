#include "mpi/communicator.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <new>
#include <string>
#include <thread>

namespace clsort::mpi {
namespace {

// MPI's own wait spins, and so would take cores from the ranks that are still sorting.
void idle_until_done(MPI_Request request) {
  using namespace std::chrono_literals;
  const auto start = std::chrono::steady_clock::now();
  for (int done = 0; MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE), done == 0;) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited < 1ms) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 256, 1ms));
    }
  }
}

}  // namespace

bool mpi_is_running() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

error current_error() {
  try {
    throw;
  } catch (const error& failure) {
    return failure;
  } catch (const std::bad_alloc&) {
    return {CLSORT_OUT_OF_MEMORY, "not enough host memory for a second copy of the items"};
  } catch (const std::exception& failure) {
    return {CLSORT_INTERNAL_ERROR, failure.what()};
  }
}

Communicator::Communicator(MPI_Comm owned) : comm_(owned) {
  // After an error in MPI the ranks could no longer agree on anything.
  MPI_Comm_set_errhandler(comm_, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(comm_, &rank_);
  MPI_Comm_size(comm_, &size_);
}

Communicator Communicator::duplicate(MPI_Comm comm) {
  if (!mpi_is_running()) throw error(CLSORT_INVALID_ARGUMENT, "MPI is not running: call MPI_Init");
  int joins_two_groups = 0;
  MPI_Comm copy = MPI_COMM_NULL;
  if (comm == MPI_COMM_NULL || MPI_Comm_test_inter(comm, &joins_two_groups) != MPI_SUCCESS ||
      joins_two_groups != 0 || MPI_Comm_dup(comm, &copy) != MPI_SUCCESS) {
    throw error(CLSORT_INVALID_ARGUMENT, "comm: needs an intracommunicator that MPI can duplicate");
  }
  return Communicator(copy);
}

Communicator Communicator::node() const {
  MPI_Comm shared = MPI_COMM_NULL;
  MPI_Comm_split_type(comm_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &shared);
  return Communicator(shared);
}

Communicator::~Communicator() {
  if (mpi_is_running()) MPI_Comm_free(&comm_);
}

void Communicator::sum(std::span<std::uint64_t> values) const {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_UINT64_T, MPI_SUM,
                comm_);
}

void Communicator::sum_before(std::span<std::uint64_t> values) const {
  MPI_Exscan(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_UINT64_T, MPI_SUM,
             comm_);
  if (rank_ == 0) std::ranges::fill(values, 0);
}

void Communicator::agree(const error* failure) const {
  int culprit = failure != nullptr ? rank_ : size_;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, &culprit, 1, MPI_INT, MPI_MIN, comm_, &request);
  idle_until_done(request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (culprit == size_) return;

  // Of a fixed size, so that no rank has to allocate between the two collectives.
  struct {
    clsort_status status;
    std::array<char, 16384> message;
  } news{};
  if (failure != nullptr) {
    news.status = failure->status();
    std::string_view(failure->what()).copy(news.message.data(), news.message.size() - 1);
  }
  MPI_Bcast(&news, sizeof news, MPI_BYTE, culprit, comm_);
  throw error(news.status, "rank " + std::to_string(culprit) + ": " + news.message.data());
}

}  // namespace clsort::mpi
