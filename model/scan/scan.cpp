#include "model/scan/scan.hpp"

#include <fmt/format.h>

#include "data/io/text.hpp"
#include "engine/phase.hpp"
#include "model/pipeline.hpp"

namespace sixma {
namespace {

using Round = std::vector<Stretch>;  // One for each rank, but at the genome's end.
using Calls = std::vector<SiteCall>;

template <class T>
std::string_view bytes_in(const std::vector<T>& values) {
  static_assert(std::is_trivially_copyable_v<T>);
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

// Rank 0 puts the others' calls on its own copy of their stretches, and would wait for a stretch that only it
// has.
void require_same_round(Ranks& ranks, const Round& round) {
  if (ranks.size() == 1) return;
  const std::hash<std::string_view> hash;
  std::string hashes;
  for (const Stretch& stretch : round) {
    hashes += fmt::format("{} {} {} ", hash(bytes_in(stretch.bases)), hash(bytes_in(stretch.plus_sites)),
                          hash(bytes_in(stretch.minus_sites)));
  }
  if (!ranks.agree_on(hashes))
    throw std::runtime_error(
        "the ranks read different genomes or regions; every node must see the same files");
}

std::vector<Calls> gather_calls(Ranks& ranks, Calls own) {
  const std::vector<std::string> messages = ranks.gather(std::string(ranks.leads() ? "" : bytes_in(own)));
  std::vector<Calls> all;
  if (ranks.leads()) all.push_back(std::move(own));
  for (std::size_t rank = 1; rank < messages.size(); ++rank) {
    Calls& calls = all.emplace_back(messages[rank].size() / sizeof(SiteCall));
    messages[rank].copy(reinterpret_cast<char*>(calls.data()), calls.size() * sizeof(SiteCall));
  }
  return all;
}

}  // namespace

std::uint64_t scan_genome(StretchReader& genome, Predictor& predictor, float threshold, SiteWriter* output,
                          const Compute& compute) {
  Ranks& ranks = compute.ranks;
  std::uint64_t called = 0;
  const auto read = [&]() -> std::optional<Round> {
    Round round;
    while (std::ssize(round) < ranks.size()) {
      std::optional<Stretch> stretch = genome.next();
      if (!stretch) break;
      round.push_back(std::move(*stretch));
    }
    return round.empty() ? std::nullopt : std::optional(std::move(round));
  };
  const auto score = [&](const Round& round) {
    const Phase phase(compute.backend, "scan");
    require_same_round(ranks, round);
    Calls own;
    if (ranks.rank() < std::ssize(round) && !round[ranks.rank()].segments.empty())
      predictor.scan(round[ranks.rank()].packed(), threshold, own);
    std::vector<Calls> calls = gather_calls(ranks, std::move(own));
    for (std::size_t i = 0; i < std::min(round.size(), calls.size()); ++i) {
      called += calls[i].size();
      compute.progress.advance(round[i].share, with_commas(called) + " sites called");
    }
    return calls;
  };
  run_pipeline(read, score, [&](const Round& round, const std::vector<Calls>& calls) {
    for (std::size_t i = 0; output != nullptr && i < round.size(); ++i) output->write(round[i], calls[i]);
  });
  require_same_round(ranks, {});
  return called;
}

}  // namespace sixma
