// Whole commands on a GPU, against the same commands on the CPU.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cstdlib>

#include "tests/apps/scoring.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/numbers.hpp"

namespace sixma {
namespace {

struct OnGpu : Scoring {
  OnGpu() { folder.write("data.csv", as_table(planted_data(600, 1))); }

  // A fused kernel that fails its self-check only warns, so a warning fails the test.
  std::string quiet_output_of(const std::string& command) const {
    const Outcome outcome = shell(command + " --quiet");
    REQUIRE_MESSAGE(outcome.status == 0, command, ": ", outcome.err);
    CHECK_MESSAGE(outcome.err.empty(), command, ": ", outcome.err);
    return outcome.out;
  }

  std::vector<double> scores_of(const std::string& command) const {
    const bool is_scan = command.starts_with("sixma scan");
    const Table table = table_of(quiet_output_of(command));
    std::vector<double> scores;
    for (std::size_t row = is_scan ? 0 : 1; row < table.size(); ++row)
      scores.push_back(std::stod(table[row].at(is_scan ? 6 : 2)));
    REQUIRE(scores.size() > 100);
    return scores;
  }

  void check_agrees(const std::string& command, const std::string& gpu_options, double tolerance) const {
    CHECK_MESSAGE(largest_difference(scores_of(command + " --device cuda " + gpu_options),
                                     scores_of(command + " --device cpu")) < tolerance,
                  command, " ", gpu_options);
  }
};

TEST_CASE_FIXTURE(OnGpu, "predict and scan give the CPU's scores on every path [gpu]" * needs_gpu()) {
  folder.write("genome.fa", fasta_record("c", random_letters(random, 3000), 60));
  for (const char* command : {"sixma predict data.csv", "sixma scan genome.fa --threshold 0"}) {
    for (const char* path : {"--scorer auto", "--scorer layers", "--scorer tables"})
      check_agrees(command, path, 2e-3);
    check_agrees(command, "--scorer layers --precision fp32", 2e-5);
  }
  check_agrees("sixma predict data.csv --model rice-attention", "", 1e-2);
}

// Two paths round differently, and one path repeats exactly.
TEST_CASE_FIXTURE(OnGpu, "auto takes the fused kernels on every card that can run them [gpu]" * needs_gpu()) {
  const double capability = std::stod(output_of("sixma info | awk '/compute capability/ { print $3 }'"));
  const auto scored_by = [&](const std::string& path) {
    return scores_of("sixma predict data.csv --device cuda --scorer " + path);
  };
  const auto trained_by = [&](const std::string& path) {
    quiet_output_of("sixma train --labelled data.csv --device cuda --epochs 6 -o model --scorer " + path);
    return scores_of("sixma predict data.csv --device cpu --model model");
  };
  const bool has_wgmma = capability == 9 && std::getenv("SIXMA_NO_WGMMA") == nullptr;
  CHECK((scored_by("auto") != scored_by("layers")) == (capability >= 8));
  CHECK((trained_by("auto") != trained_by("layers")) == has_wgmma);
}

TEST_CASE_FIXTURE(OnGpu,
                  "each architecture learns, repeats exactly, and scores as on the CPU [gpu]" * needs_gpu()) {
  folder.write("test.csv", as_table(planted_data(400, 2)));
  for (const char* recipe :
       {"--epochs 6", "--epochs 6 --scorer layers", "--epochs 6 --arch attention", "--arch ricepred"}) {
    CAPTURE(recipe);
    const std::string train =
        fmt::format("sixma train --labelled data.csv --device cuda {} -o model", recipe);
    quiet_output_of(train);
    const std::string first = output_of("cksum model");
    quiet_output_of(train);
    CHECK(output_of("cksum model") == first);
    const std::string metrics =
        quiet_output_of("sixma evaluate --labelled test.csv --model model --device cpu --json -");
    CHECK(nlohmann::json::parse(metrics)["auroc"] > 0.8);
    check_agrees("sixma predict test.csv --model model", "", 1e-2);
  }
}

}  // namespace
}  // namespace sixma
