#include "apps/process/checkpoint_keeper.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <filesystem>

#include "apps/options/output_name.hpp"
#include "apps/process/launch.hpp"
#include "data/io/output_file.hpp"
#include "data/io/temporary_path.hpp"
#include "model/model_file.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using Seconds = Checkpoint::Seconds;

constexpr double kDefaultSeconds = 60;
constexpr Seconds kSignalPoll{0.05};
// A signal loses this much work, or the steps under way if they take longer.
constexpr Seconds kStatePeriod{1};
// A save needs every rank, and one may have died.
constexpr unsigned kLongestSaveSeconds = 120;

// The greatest of the ranks' wishes is granted.
enum Wish : int { kGoOn, kSave, kSaveAndClose, kSaveAndExit };

std::atomic<bool> watching = false;
std::atomic<bool> signalled = false;

[[noreturn]] void exit_at_once(int status) {
  remove_temporary_files();
  _exit(status);
}

void on_signal(int /*signal*/) {
  signalled = true;
  if (!watching) exit_at_once(kUnfinishedStatus);  // There is nothing that the file lacks.
  alarm(kLongestSaveSeconds);
}

}  // namespace

void CheckpointOptions::declare(CommandLine& line) {
  line.section("Checkpoints");
  line.add("--checkpoint", path, "Save progress here, also on SIGTERM and SIGUSR1; the same command resumes")
      .shown_as("FILE");
  line.add("--checkpoint-every", seconds, fmt::format("Seconds between saves; default {}", kDefaultSeconds))
      .range(0.001, 1e6);
}

CheckpointKeeper::CheckpointKeeper(const CheckpointOptions& options, std::span<const std::string> inputs,
                                   const std::vector<std::optional<std::string>>& outputs, Progress& progress)
    : path_(options.path.value_or("")),
      interval_(options.seconds.value_or(kDefaultSeconds)),
      progress_(progress) {
  if (options.seconds && !options.path) throw UsageError("--checkpoint-every needs --checkpoint FILE");
  if (!options.path) return;
  if (path_.empty() || path_ == "-" || fs::is_other(path_) || fs::is_directory(path_) || is_compressed(path_))
    throw UsageError(fmt::format("--checkpoint {}: name a plain file that is not compressed", path_));
  for (const int signal : {SIGTERM, SIGUSR1}) std::signal(signal, on_signal);
  if (!leads_launch()) return;
  remove_stale_temporaries(path_);
  const OutputFile writable(path_, inputs);
  check_extension("--checkpoint", options.path, OutputKind::kModel);
  for (const std::optional<std::string>& output : outputs) {
    require_distinct({options.path, output});
    if (output) remove_stale_temporaries(*output);
  }
}

void CheckpointKeeper::start(const Facts& run, Compute& compute) {
  for (const auto& [name, value] : run) require_same_on_all_ranks(value, name);
  if (path_.empty()) return;
  checkpoint_ = std::make_unique<Checkpoint>(run, std::min(interval_, kStatePeriod));
  if (compute.ranks.any(compute.ranks.leads() && fs::exists(path_) && !fs::is_empty(path_))) {
    resume_from_file(*checkpoint_, path_,
                     "name another --checkpoint, or delete this file if nothing else needs it");
    progress_.note(fmt::format("resuming from {}", path_));
  }
  checkpoint_->devices.insert(compute.backend.name());
  if (checkpoint_->devices.size() > 1)
    progress_.warn(fmt::format(
        "{} was saved on another kind of device, so results may differ by rounding from an unbroken run's",
        path_));
  watching = true;
  if (compute.ranks.leads()) save();
  compute.checkpoint = checkpoint_.get();

  std::unique_ptr<Ranks> watchers = compute.ranks.split(0);
  watcher_ = std::async(std::launch::async, [this, ranks = std::move(watchers),
                                             closed = close_.get_future()] { watch(*ranks, closed); });
}

void CheckpointKeeper::watch(Ranks& ranks, const std::future<void>& closed) {
  Clock::time_point last_save = Clock::now();
  bool unsaved = false;
  for (int wish = kGoOn; wish < kSaveAndClose;) {
    const bool closing = closed.wait_for(std::min(interval_, kSignalPoll)) == std::future_status::ready;
    const bool due = ranks.leads() && Clock::now() - last_save >= interval_;
    wish = ranks.largest(signalled ? kSaveAndExit : closing ? kSaveAndClose : due ? kSave : kGoOn);
    if (wish == kGoOn) continue;
    unsaved = checkpoint_->collect(ranks) || unsaved;
    try {
      if (unsaved) save();
      unsaved = false;
      if (wish == kSaveAndExit)
        progress_.warn(fmt::format("stopped by a signal; the same command resumes from {}", path_));
    } catch (const std::runtime_error& error) {
      progress_.warn(fmt::format("the checkpoint was not brought up to date: {}", error.what()));
    }
    last_save = Clock::now();
    const bool failed = ranks.any(unsaved);  // No rank may end the job while rank 0 writes.
    if (wish == kSaveAndExit) exit_at_once(failed ? 1 : kUnfinishedStatus);
  }
  watching = false;
  if (signalled) exit_at_once(kUnfinishedStatus);
}

void CheckpointKeeper::save() const {
  OutputFile file(path_, {});
  file.write(checkpoint_->serialize());
  file.commit_durably();
}

void CheckpointKeeper::finish() {
  working_ranks().wait_for_all();
  stop_watching();
}

void CheckpointKeeper::stop_watching() {
  if (!watcher_.valid()) return;
  close_.set_value();
  std::exchange(watcher_, {}).wait();
}

void resume_from_file(Checkpoint& checkpoint, const std::string& path, std::string_view remedy) try {
  checkpoint.resume_from(working_ranks().broadcast(0, leads_launch() ? read_stored_bytes(path) : ""));
} catch (const std::runtime_error& error) {
  throw std::runtime_error(fmt::format("cannot use {}: {}; {}", path, error.what(), remedy));
}

}  // namespace sixma
