#include "apps/process/launch.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "data/io/harmless.hpp"
#include "data/io/text.hpp"
#include "engine/devices.hpp"
#include "engine/parallel.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

constexpr const char* kOpenMpiSize = "OMPI_COMM_WORLD_SIZE";
constexpr const char* kWayOut = "to run each task as a job of its own, set SIXMA_MPI=off";

std::unique_ptr<Ranks> launched = std::make_unique<Ranks>();
bool spreading = false;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// SLURM_NTASKS would not do: a batch script has it too. In `srun --pty bash`, only one task runs what is
// typed.
int launched_tasks() {
  const std::string choice = lower_case(variable("SIXMA_MPI"));
  if (choice == "off" || choice == "0") return 1;
  if (const auto tasks = parse_number<int>(variable(kOpenMpiSize))) return *tasks;
  if (!variable("SLURM_PTY_PORT").empty()) return 1;
  return parse_number<int>(variable("PMI_SIZE"))
      .value_or(parse_number<int>(variable("SLURM_STEP_NUM_TASKS")).value_or(1));
}

cpu_set_t cpus_of(pid_t process) {
  cpu_set_t cpus{};
  sched_getaffinity(process, sizeof(cpus), &cpus);
  return cpus;
}

}  // namespace

void join_launch(const std::string& command_line) {
  const int tasks = launched_tasks();
  if (tasks <= 1) return;
  try {
    launched = open_mpi();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("{} tasks need MPI to work together, but {}; {}", tasks, error.what(), kWayOut));
  }
  if (launched->size() == 1) {
    throw std::runtime_error(
        fmt::format("MPI found only one of the {} tasks; use srun --mpi=pmix, or the mpirun that sixma was "
                    "built with; {}",
                    tasks, kWayOut));
  }
  if (!launched->agree_on(std::filesystem::current_path().string() + '\n' + command_line))
    throw UsageError(fmt::format("the ranks have different commands or folders; {}", kWayOut));
}

bool leads_launch() { return launched->leads(); }

bool takes_part(bool spreads) {
  spreading = launched->any(launched->leads() && spreads);
  if (!spreading && launched->leads() && launched->size() > 1) {
    std::fprintf(stderr,
                 "one of the %d ranks works: only train, cv and scan spread, and only with files as input\n",
                 launched->size());
  }
  return spreading || launched->leads();
}

Ranks& working_ranks() { return spreading ? *launched : one_rank(); }

void leave_launch() { launched->leave(); }

int fail_launch(int status, const std::string& message) {
  // Most faults strike every rank. Rank 0 then ends the job while the others pause, so it is said once.
  if (!launched->leads()) std::this_thread::sleep_for(std::chrono::seconds(2));
  const std::string rank = launched->leads() ? "" : fmt::format("rank {}: ", launched->rank());
  if (!message.empty())
    std::fprintf(stderr, "sixma: %s%s\n", rank.c_str(), harmless_message(message).c_str());
  launched->abort(status);
  return status;
}

bool every_rank_can_read(std::span<const std::string> paths) {
  return std::ranges::none_of(paths, [](const std::string& path) {
    std::error_code unknown;
    return path == "-" || std::filesystem::is_other(path, unknown);
  });
}

void require_same_on_all_ranks(const std::string& text, std::string_view what) {
  if (!working_ranks().agree_on(text))
    throw std::runtime_error(
        fmt::format("the ranks disagree on the {}; every node must see the same files", what));
}

NodeShare share_node(Progress& progress) {
  const std::unique_ptr<Ranks> node = working_ranks().split_by_node();
  const cpu_set_t own = cpus_of(0);
  cpu_set_t used{};
  int sharers = 0;
  for (int rank = 0; rank < node->size(); ++rank) {
    cpu_set_t other{};
    node->broadcast(rank, {reinterpret_cast<const char*>(&own), sizeof(own)})
        .copy(reinterpret_cast<char*>(&other), sizeof(other));
    CPU_OR(&used, &used, &other);
    CPU_AND(&other, &other, &own);
    sharers += CPU_COUNT(&other) > 0 ? 1 : 0;
  }
  const cpu_set_t offered = cpus_of(getppid());
  if (!variable(kOpenMpiSize).empty() && CPU_COUNT(&used) < CPU_COUNT(&offered)) {
    progress.note(
        fmt::format("mpirun has bound the work to {} of this node's {} CPUs; mpirun --bind-to none uses all",
                    CPU_COUNT(&used), CPU_COUNT(&offered)));
  }
  return {node->rank(), std::max(1, thread_count() / std::max(1, sharers))};
}

}  // namespace sixma
