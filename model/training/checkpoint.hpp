// What a run has done so far. docs/model-file.md has the format.
#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "engine/backend.hpp"
#include "engine/tensor_file.hpp"

namespace sixma {

inline constexpr int kCheckpointFormat = 1;

// Serialized TensorFiles by name. A name such as "fold2.member1" is a part of the work of "fold2".
using Entries = std::map<std::string, std::string>;

TensorFile pack(const Entries& entries);
// Throws if any byte has changed.
Entries unpack(const TensorFile& file);

// FNV-1a, as 16 hexadecimal digits.
std::string digest(std::string_view bytes);

// Any thread may use it, once `resume_from` is done. It touches no file.
class Checkpoint {
 public:
  using Seconds = std::chrono::duration<double>;

  // `run` is all that decides the result. Unfinished work is kept at most once in `period`.
  explicit Checkpoint(Facts run, Seconds period = Seconds::max()) : run_(std::move(run)), period_(period) {}

  // Adds what `serialize` gave. Throws if it is damaged, or of another run.
  void resume_from(std::string_view bytes);
  std::string serialize() const;

  // These see only what was resumed, so every rank gets the same answers however far the others are.
  bool resumed(const std::string& name) const { return resumed_.contains(name); }
  std::optional<TensorFile> find(const std::string& name) const;

  // Replaces the entry and its parts.
  void keep(const std::string& name, std::string entry);
  // Brings rank 0 what each rank has kept since the last call, and tells it whether there was anything.
  bool collect(Ranks& ranks);

  Seconds period() const { return period_; }

  std::set<std::string> devices;  // All that have done some of the work.

 private:
  Facts run_;
  Seconds period_;
  Entries resumed_;
  mutable std::mutex mutex_;
  Entries collected_;
  Entries fresh_;
};

}  // namespace sixma
