// --checkpoint: the file, its timer and its signals.
#pragma once

#include <future>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "apps/command.hpp"
#include "model/model.hpp"
#include "model/training/checkpoint.hpp"

namespace sixma {

// EX_TEMPFAIL: a signal stopped the job, and the same command will go on with it.
inline constexpr int kUnfinishedStatus = 75;

struct CheckpointOptions {
  std::optional<std::string> path;
  std::optional<double> seconds;

  void declare(CommandLine& line);
};

// The fits hand their state to a Checkpoint as they go, and a thread on each rank saves the latest. So a
// signal waits for no step, and needs to reach only one rank. Without a path, this does nothing.
class CheckpointKeeper {
 public:
  // Make it before `outputs` are opened. From then on, SIGTERM and SIGUSR1 end the process as unfinished.
  CheckpointKeeper(const CheckpointOptions& options, std::span<const std::string> inputs,
                   const std::vector<std::optional<std::string>>& outputs, Progress& progress);
  CheckpointKeeper(const CheckpointKeeper&) = delete;
  CheckpointKeeper& operator=(const CheckpointKeeper&) = delete;
  // Saves what a failed job had done.
  ~CheckpointKeeper() { stop_watching(); }

  // Resumes `run` from the file, if there is one, and sets compute.checkpoint.
  void start(const Facts& run, Compute& compute);
  // Saves for the last time.
  void finish();

 private:
  void watch(Ranks& ranks, const std::future<void>& closed);
  void save() const;
  void stop_watching();

  std::string path_;
  Checkpoint::Seconds interval_;
  Progress& progress_;
  std::unique_ptr<Checkpoint> checkpoint_;
  std::promise<void> close_;
  std::future<void> watcher_;
};

// Adds the checkpoint at `path`, or a part from `cv --shard`, which is one too. Rank 0 reads it for all.
void resume_from_file(Checkpoint& checkpoint, const std::string& path, std::string_view remedy);

}  // namespace sixma
