#include "model/dataset/draw_sites.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <unordered_set>

#include "engine/random.hpp"
#include "model/dataset/lottery.hpp"
#include "model/dataset/rows.hpp"
#include "model/leaks/kmers.hpp"
#include "model/leaks/overlaps.hpp"

namespace sixma {
namespace {

std::uint32_t motif_at(const CalledBlock& block, std::size_t offset, Strand strand, int width) {
  std::uint32_t motif = 0;
  for (int step = -(width - 1) / 2; step <= width / 2; ++step)
    motif = 4 * motif + block.base(offset, strand, step);
  return motif;
}

// Calls visit(offset, ticket) for each site with evidence in this range. The ticket has no motif yet.
void for_each_site(const CalledBlock& block, Evidence least, Evidence most, std::uint64_t seed,
                   auto&& visit) {
  const std::uint64_t contig_seed = derive_seed(seed, block.contig);
  for (std::size_t offset = 0; offset < block.evidence.size(); ++offset) {
    if (block.evidence[offset] < least || block.evidence[offset] > most) continue;
    const std::uint64_t position = block.begin + offset;
    if (const std::optional<Strand> strand = block.strand(offset))
      visit(offset, Ticket{Random(contig_seed + position).next(), {block.contig, position, *strand}});
  }
}

Windows cut_windows(const CalledGenome& genome, std::span<const Ticket> tickets) {
  Windows windows(genome.shape().length);
  for (const Ticket& ticket : tickets) windows.try_append(genome.window(ticket.site));
  return windows;
}

// Admits each window that shares no k-mer with one admitted before.
class DuplicateSieve {
 public:
  DuplicateSieve(const Windows& windows, bool admit_all)
      : windows_(windows),
        overlaps_another_(admit_all ? std::vector<std::uint8_t>(windows.size())
                                    : Overlaps(windows).crossing(all_rows(windows.size()))) {}

  bool admit(std::size_t row) {
    if (overlaps_another_[row] == 0) return true;
    bool fresh = true;
    for_each_kmer(windows_[row], windows_.length(),
                  [&](int, std::uint64_t key) { fresh = fresh && !taken_.contains(key); });
    if (fresh)
      for_each_kmer(windows_[row], windows_.length(), [&](int, std::uint64_t key) { taken_.insert(key); });
    return fresh;
  }

 private:
  const Windows& windows_;
  std::vector<std::uint8_t> overlaps_another_;  // The k-mers of the others need no remembering.
  std::unordered_set<std::uint64_t> taken_;
};

// Rounded so that they add up to the whole.
std::vector<std::uint64_t> quotas_for(std::span<const std::uint64_t> motif_counts, double ratio) {
  std::vector<std::uint64_t> quotas;
  std::uint64_t positives = 0;
  std::uint64_t given = 0;
  for (const std::uint64_t count : motif_counts) {
    positives += count;
    quotas.push_back(std::llround(ratio * static_cast<double>(positives)) - given);
    given += quotas.back();
  }
  return quotas;
}

// Returns the size of the pool.
std::uint64_t fill_lotteries(CalledGenome& genome, const DrawOptions& options,
                             std::vector<Lottery>& lotteries) {
  const Evidence least = options.pool == NegativePool::kUnmodified ? Evidence::kUnmodified : Evidence::kNone;
  std::uint64_t pool = 0;
  genome.for_each_block([&](const CalledBlock& block) {
    const bool all_known = block.letters.find('N') == std::string::npos;
    for_each_site(block, least, Evidence::kUnmodified, options.seed, [&](std::size_t offset, Ticket ticket) {
      if (!all_known && !block.has_window(offset)) return;
      ++pool;
      ticket.motif = motif_at(block, offset, ticket.site.strand, options.motif_width);
      if (lotteries[ticket.motif].may_take(ticket.number)) lotteries[ticket.motif].offer(ticket);
    });
  });
  return pool;
}

}  // namespace

Positives draw_positives(CalledGenome& genome, const DrawOptions& options) {
  Positives positives{.motif_counts = std::vector<std::uint64_t>(std::size_t{1} << 2 * options.motif_width)};
  Lottery lottery(options.max_positives);
  std::uint64_t offered = 0;
  positives.misplaced = genome.for_each_block([&](const CalledBlock& block) {
    for_each_site(block, Evidence::kModified, Evidence::kModified, options.seed,
                  [&](std::size_t offset, Ticket ticket) {
                    const bool usable = block.has_window(offset);
                    ++(usable ? offered : positives.without_window);
                    if (!usable || !lottery.may_take(ticket.number)) return;
                    ticket.motif = motif_at(block, offset, ticket.site.strand, options.motif_width);
                    lottery.offer(ticket);
                  });
  });
  std::vector<Ticket> tickets = lottery.winners();
  std::ranges::sort(tickets);
  const Windows windows = cut_windows(genome, tickets);
  DuplicateSieve sieve(windows, options.keep_duplicates);
  for (std::size_t row = 0; row < tickets.size(); ++row) {
    if (!sieve.admit(row)) continue;
    positives.sites.push_back(tickets[row].site);
    ++positives.motif_counts[tickets[row].motif];
  }
  positives.past_maximum = offered - tickets.size();
  positives.duplicates = tickets.size() - positives.sites.size();
  return positives;
}

Negatives draw_negatives(CalledGenome& genome, const Positives& positives, const DrawOptions& options) {
  constexpr std::uint64_t kSpare = 16;
  // A repeat would need draws without end, and the memory for them.
  constexpr double kMostSurplus = 32;
  const std::vector<std::uint64_t> quotas = quotas_for(positives.motif_counts, options.ratio);
  std::unordered_set<std::string> positive_windows;
  for (const GenomeSite& site : positives.sites) positive_windows.insert(genome.window(site));

  // How many will be passed over is not known beforehand, so a draw that falls short is made again, larger.
  for (double surplus = 1.5;; surplus *= 4) {
    std::vector<Lottery> lotteries;
    Negatives negatives;
    for (const std::uint64_t quota : quotas) {
      lotteries.emplace_back(
          quota == 0 ? 0 : static_cast<std::size_t>(surplus * static_cast<double>(quota + kSpare)));
      negatives.wanted += quota;
    }
    negatives.pool = fill_lotteries(genome, options, lotteries);
    std::vector<Ticket> tickets;
    for (Lottery& lottery : lotteries) std::ranges::copy(lottery.winners(), std::back_inserter(tickets));
    std::ranges::sort(tickets);

    const Windows windows = cut_windows(genome, tickets);
    DuplicateSieve sieve(windows, options.keep_duplicates);
    std::vector<std::uint64_t> missing = quotas;
    for (std::size_t row = 0; row < tickets.size(); ++row) {
      if (missing[tickets[row].motif] == 0) continue;
      if (positive_windows.contains(windows.letters(row)) || !sieve.admit(row)) {
        ++negatives.passed_over;
        continue;
      }
      negatives.sites.push_back(tickets[row].site);
      --missing[tickets[row].motif];
    }
    bool more_to_draw = false;
    for (std::size_t motif = 0; motif < quotas.size(); ++motif)
      more_to_draw = more_to_draw || (missing[motif] > 0 && lotteries[motif].is_full());
    if (!more_to_draw || 4 * surplus > kMostSurplus) return negatives;
  }
}

}  // namespace sixma
