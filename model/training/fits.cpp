#include "model/training/fits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "engine/parallel.hpp"
#include "model/training/checkpoint.hpp"

namespace sixma {
namespace {

// Every fit would make the same notes, so only one is heard. Warnings stay with the result, to be shown
// wherever it is used.
class FitProgress final : public Progress {
 public:
  FitProgress(Progress& whole, std::string name, double share, bool heard)
      : whole_(whole), name_(std::move(name)), share_(share), heard_(heard) {}

  void note(std::string_view line) override {
    if (heard_) whole_.note(line);
  }
  void warn(std::string_view line) override {
    const std::string named = fmt::format("{}: {}", name_, line);
    whole_.warn(named);
    const std::scoped_lock lock(mutex_);
    warnings_ += named + '\n';
  }
  void advance(double share, std::string_view status) override {
    whole_.advance(share * share_, status.empty() ? name_ : fmt::format("{}, {}", name_, status));
  }

  const std::string& warnings() const { return warnings_; }

 private:
  Progress& whole_;
  std::string name_;
  double share_;
  bool heard_;
  std::mutex mutex_;
  std::string warnings_;
};

// Fits take a thread or a rank each, round by round. Those left over from the last full round get several,
// where that is of use. Which way a fit ran does not change its result.
class Schedule {
 public:
  Schedule(const Fits& fits, const Job& job) : fits_(fits), job_(job) {}

  void run() {
    const std::vector<std::size_t> pending = load_finished();
    Ranks& ranks = job_.ranks;
    const std::size_t left_over = fits_.width > 1 ? pending.size() % ranks.size() : 0;
    const std::size_t in_rounds = pending.size() - left_over;
    for (std::size_t i = ranks.rank(); i < in_rounds; i += ranks.size()) own_.push_back(pending[i]);
    const std::size_t alone = own_.size();
    const std::size_t group = left_over * ranks.rank() / ranks.size();
    if (left_over > 0) own_.push_back(pending[in_rounds + group]);
    // Before the work, so that no group waits for a slower one.
    const std::unique_ptr<Ranks> partners = left_over > 0 ? ranks.split(static_cast<int>(group)) : nullptr;

    run_on_threads(alone);
    if (partners) run_one(alone, *partners);
    if (ranks.size() > 1) exchange(pending);
  }

 private:
  std::string name(std::size_t fit) const { return job_.prefix + entry_name(fits_.noun, fit); }

  // Returns the others.
  std::vector<std::size_t> load_finished() {
    std::vector<std::size_t> pending;
    for (std::size_t fit = fits_.shard.index; fit < fits_.count; fit += fits_.shard.count) {
      if (const auto saved = job_.checkpoint != nullptr ? job_.checkpoint->find(name(fit)) : std::nullopt)
        load(fit, *saved);
      else
        pending.push_back(fit);
    }
    return pending;
  }

  void load(std::size_t fit, const TensorFile& result) const {
    fits_.load(fit, result);
    for (const std::string& line : split_text(result.text("warnings"), '\n')) job_.progress.warn(line);
  }

  void run_on_threads(std::size_t count) {
    const int threads = thread_count();
    const std::size_t left_over = count % threads;
    const bool one_by_one =
        left_over == 1 || std::cmp_less_equal(2 * left_over, std::min(threads, fits_.width));
    const std::size_t side_by_side = !fits_.in_parallel ? 0 : one_by_one ? count - left_over : count;
    if (side_by_side > 0) parallel_for(side_by_side, [this](std::size_t i, int) { run_one(i, one_rank()); });
    for (std::size_t i = side_by_side; i < count; ++i) run_one(i, one_rank());
  }

  void run_one(std::size_t place, Ranks& partners) {
    const std::size_t fit = own_[place];
    FitProgress progress(job_.progress, fmt::format("{} {}/{}", fits_.noun, fit + 1, fits_.count),
                         1.0 / own_.size(), place == 0);
    fits_.run(fit, {progress, partners, job_.checkpoint, name(fit) + '.'});
    if (!partners.leads() || (job_.checkpoint == nullptr && job_.ranks.size() == 1)) return;
    TensorFile result = fits_.store(fit);
    result.set_text("warnings", progress.warnings());
    std::string bytes = result.serialize();
    if (job_.checkpoint != nullptr) job_.checkpoint->keep(name(fit), bytes);
    const std::scoped_lock lock(mutex_);
    if (job_.ranks.size() > 1) results_[name(fit)] = std::move(bytes);
  }

  void exchange(std::span<const std::size_t> pending) {
    for (const std::string& message : job_.ranks.gather(pack(results_).serialize()))
      results_.merge(unpack(TensorFile::parse(message)));
    results_ = unpack(TensorFile::parse(job_.ranks.broadcast(0, pack(results_).serialize())));
    for (const std::size_t fit : pending)
      if (!std::ranges::binary_search(own_, fit)) load(fit, TensorFile::parse(results_.at(name(fit))));
  }

  const Fits& fits_;
  const Job& job_;
  std::vector<std::size_t> own_;  // Rising.
  std::mutex mutex_;
  Entries results_;
};

}  // namespace

void run_fits(const Fits& fits, const Job& job) { Schedule(fits, job).run(); }

std::string entry_name(std::string_view noun, std::size_t fit) { return fmt::format("{}{}", noun, fit + 1); }

}  // namespace sixma
