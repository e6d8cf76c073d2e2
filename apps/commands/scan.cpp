#include "model/scan/scan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/options/output_name.hpp"
#include "apps/options/runtime.hpp"
#include "apps/process/launch.hpp"
#include "apps/process/row_output.hpp"
#include "apps/report/scan_summary.hpp"
#include "data/io/text.hpp"
#include "model/model_file.hpp"
#include "model/scan/threshold.hpp"
#include "model/shard.hpp"
#include "model/training/checkpoint.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

class Scan final : public Command {
 public:
  void declare(CommandLine& line) override {
    line.add("genome", genome_, "FASTA; may be gzipped; - is stdin").required().shown_as("FILE");
    add_model_option(line, model_);
    line.add("-o,--output", output_, "BED, or bedGraph if named .bedgraph; .gz compresses and indexes")
        .shown_as("FILE");
    line.add("--json", json_, "The summary as JSON").shown_as("FILE");
    line.section("Calling");
    const Option rate =
        line.add("--fpr", false_positives_, "The share of the model's held-out negatives that may be called")
            .range(0, 1);
    line.add("--threshold", threshold_, "Call scores from this up, instead; 0 gives every site")
        .range(0, 1)
        .excludes(rate);
    line.add("--prevalence", prevalence_,
             "The share of sites thought methylated, for the summary's precision")
        .range(0, 1);
    line.section("Sites");
    line.add("--regions", regions_, "A BED file, or contig:first-last counting from 1; may be repeated")
        .one_at_a_time()
        .shown_as("BED|REGION");
    line.choice<std::optional<Strand>>("--strand", choice_.strand,
                                       {{"both", std::nullopt},
                                        {"+", Strand::kPlus},
                                        {"-", Strand::kMinus},
                                        {"plus", Strand::kPlus},
                                        {"minus", Strand::kMinus}},
                                       "A minus-strand site is a T of the reference");
    line.flag("--skip-masked", choice_.skip_masked, "Leave out sites in lower case");
    line.add("--shard", shard_, "Part I of N, from 0; the parts' outputs concatenate to the whole")
        .shown_as("I/N");
    runtime_.declare(line);
  }

  bool spreads() const override { return every_rank_can_read(inputs()); }

  void run() override {
    Runtime runtime(runtime_);
    const Shard shard = shard_ ? parse_shard(*shard_) : Shard{};
    check_inputs(shard);
    const auto output = leads_launch() ? std::make_unique<SiteWriter>(output_, inputs()) : nullptr;
    std::optional<OutputFile> json;
    if (output && json_) json.emplace(*json_, inputs());
    const StoredModel stored = open_model(model_);
    if (working_ranks().size() > 1) require_same_on_all_ranks(digest(serialize(stored)), "model");
    const WindowShape shape = stored.model->shape();
    const float threshold = threshold_
                                ? static_cast<float>(*threshold_)
                                : threshold_for_false_positives(stored.card.held_out, false_positives_);
    read_regions();

    std::optional<StretchReader> reader(std::in_place, genome_, shape, choice_);
    // About every other base is a site. The size of the whole job picks the device, so that shards agree.
    const std::optional<double> bases = reader->expected_bases();
    if (shard.count > 1)
      reader.emplace(genome_, shape, choice_of(shard, SiteWriter::sorts_contigs(output_), runtime.console()));
    const Compute compute = runtime.start(bases ? static_cast<std::size_t>(*bases / 2) : kManyWindows);
    // Always the scorer for large jobs, so that a region's scores are those of the whole genome's scan.
    const auto predictor = stored.model->predictor(compute, kManyWindows);
    const Compute scanning{.backend = compute.backend,
                           .progress = begin_rows(output_, runtime.console()),
                           .ranks = compute.ranks};
    const std::uint64_t called = scan_genome(*reader, *predictor, threshold, output.get(), scanning);
    if (!output) return;
    if (shard.count == 1) check_regions(reader->contigs(), runtime.console());

    const ScanSummary summary{
        reader->counts(), called, shape.flank(), threshold, rates_at(stored.card.held_out, threshold),
        prevalence_};
    output->commit();
    if (json) {
      json->write(summary.json());
      json->commit();
    }
    runtime.console().note(summary.text());
    if (summary.counts.wanted == 0 && shard.count == 1)
      runtime.console().warn(fmt::format(
          "no site was scored: each needs {} bases of A, C, G or T on both sides", shape.flank()));
  }

 private:
  std::vector<std::string> inputs() const {
    std::vector<std::string> paths = regions_;
    paths.insert(paths.end(), {genome_, model_});
    return paths;
  }

  void check_inputs(Shard shard) const {
    if (std::ranges::count(regions_, "-") + static_cast<int>(genome_ == "-") > 1)
      throw UsageError("only one input can be stdin; give the others as files");
    if (shard.count > 1 && (genome_ == "-" || !Input(genome_).size()))
      throw UsageError("--shard reads the genome twice, so it needs a file, not stdin or a pipe");
    require_distinct({output_, json_});
    check_extension("-o", output_, OutputKind::kBed);
    check_extension("--json", json_, OutputKind::kJson);
  }

  void read_regions() {
    try {
      if (!regions_.empty()) choice_.regions = Regions::parse(regions_);
    } catch (const std::invalid_argument& error) {
      throw UsageError(fmt::format("--regions: {}", error.what()));
    }
  }

  void check_regions(const std::vector<Contig>& contigs, Progress& progress) const {
    const std::size_t outside =
        choice_.regions ? choice_.regions->check_against(contigs, Input(genome_).name()) : 0;
    if (outside > 0)
      progress.warn(
          fmt::format("regions that start past the end of their contig: {}; are they for this assembly?",
                      with_commas(outside)));
  }

  SiteChoice choice_of(Shard shard, bool sort_contigs, Progress& progress) const {
    std::vector<Contig> contigs = list_contigs(genome_);
    check_regions(contigs, progress);
    if (sort_contigs) std::ranges::sort(contigs, {}, &Contig::name);
    SiteChoice part = choice_;
    part.regions = (choice_.regions ? *choice_.regions : Regions::whole(contigs))
                       .shard(contigs, shard.index, shard.count);
    return part;
  }

  std::string genome_;
  std::string model_;
  std::string output_ = "-";
  std::optional<std::string> json_;
  double false_positives_ = kDefaultFalsePositives;
  std::optional<double> threshold_;
  double prevalence_ = 0.002;
  std::vector<std::string> regions_;
  SiteChoice choice_;
  std::optional<std::string> shard_;
  RuntimeOptions runtime_;
};

}  // namespace

std::unique_ptr<Command> scan_command() { return std::make_unique<Scan>(); }

}  // namespace sixma
