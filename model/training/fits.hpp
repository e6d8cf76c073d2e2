// Independent fits, such as folds or members, shared among threads, ranks and the tasks of a job array.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "model/job.hpp"
#include "model/shard.hpp"

namespace sixma {

struct Fits {
  std::string_view noun;  // Heads each one's status, as in "fold 2/5".
  std::size_t count = 0;
  bool in_parallel = false;
  int width = 1;  // As Learner::fit_width gives it.
  Shard shard{};  // Fits of the other shards are left out.
  // The caller holds the results. These make one, copy it out, and take one that was made elsewhere or
  // earlier.
  std::function<void(std::size_t, const Job&)> run{};
  std::function<TensorFile(std::size_t)> store{};
  std::function<void(std::size_t, const TensorFile&)> load{};
};

// Runs the fits that the job's checkpoint lacks, and keeps them there. Every rank ends with every result.
void run_fits(const Fits& fits, const Job& job);

// A fit's name in a checkpoint, such as "fold2".
std::string entry_name(std::string_view noun, std::size_t fit);

}  // namespace sixma
