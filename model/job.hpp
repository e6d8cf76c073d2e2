#pragma once

#include <string>

#include "model/model.hpp"

namespace sixma {

// What one fit reports to, shares its work with, and keeps its progress in.
struct Job {
  // Alone, and keeping nothing.
  Job(Progress& listener) : Job(listener, one_rank(), nullptr, "") {}
  // The whole of a command.
  explicit Job(const Compute& compute) : Job(compute.progress, compute.ranks, compute.checkpoint, "") {}
  Job(Progress& listener, Ranks& group, Checkpoint* store, std::string names)
      : progress(listener), ranks(group), checkpoint(store), prefix(std::move(names)) {}

  Progress& progress;
  Ranks& ranks;  // All of them run the fit, and all get its result.
  Checkpoint* checkpoint;
  std::string prefix;  // Of its entries there, such as "fold2.member1."
};

}  // namespace sixma
