// This process's part in a job that mpirun or srun started. Without one, MPI is never loaded.
#pragma once

#include <span>
#include <string>

#include "engine/ranks.hpp"
#include "model/progress.hpp"

namespace sixma {

// Joins the launcher's other processes, if there are any. All must have the same command line.
void join_launch(const std::string& command_line);
// Rank 0, or the only process. No other prints or writes.
bool leads_launch();
// Whether this process is to run the command. Rank 0 runs one that does not spread, and the others wait.
bool takes_part(bool spreads);
// Those that run the command.
Ranks& working_ranks();
void leave_launch();
// Prints `message` unless it is empty, and ends every other rank. Returns `status`.
int fail_launch(int status, const std::string& message);

// False if any is stdin or a pipe, which only one rank could read.
bool every_rank_can_read(std::span<const std::string> paths);
// Fails the job unless every working rank has the same `text`, which stands for `what`.
void require_same_on_all_ranks(const std::string& text, std::string_view what);

// A working rank's place among those on its machine.
struct NodeShare {
  int rank = 0;
  int threads = 1;  // The CPUs that it may use, divided among the ranks that may use them too.
};
NodeShare share_node(Progress& progress);

}  // namespace sixma
