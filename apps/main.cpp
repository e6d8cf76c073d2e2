#include <csignal>
#include <exception>

#include "apps/command.hpp"
#include "apps/process/launch.hpp"
#include "apps/process/memory_cap.hpp"
#include "data/io/output_file.hpp"
#include "model/usage_error.hpp"

namespace sixma {

// Each is in the file of its name in commands/.
std::unique_ptr<Command> predict_command();
std::unique_ptr<Command> scan_command();
std::unique_ptr<Command> variants_command();
std::unique_ptr<Command> train_command();
std::unique_ptr<Command> evaluate_command();
std::unique_ptr<Command> cv_command();
std::unique_ptr<Command> compare_command();
std::unique_ptr<Command> combine_command();
std::unique_ptr<Command> select_properties_command();
std::unique_ptr<Command> features_command();
std::unique_ptr<Command> dataset_command();
std::unique_ptr<Command> motifs_command();
std::unique_ptr<Command> explain_command();
std::unique_ptr<Command> serve_command();
std::unique_ptr<Command> info_command();

constexpr CommandEntry kCommands[] = {
    {"predict", "Score windows that have the site in the middle", "sixma predict windows.fa -o scores.tsv",
     predict_command},
    {"scan", "Find sites on both strands of a genome", "sixma scan genome.fa.gz -o sites.bed.gz",
     scan_command},
    {"variants", "Score the sites that variants create, destroy or change",
     "sixma variants --genome genome.fa.gz --vcf calls.vcf.gz -o effects.tsv", variants_command},
    {"train", "Train a model, or fine-tune one",
     "sixma train --positive sites.fa --negative others.fa -o mine.safetensors", train_command},
    {"evaluate", "Measure a model on labelled windows",
     "sixma evaluate --positive sites.fa --negative others.fa --report test.html", evaluate_command},
    {"cv", "Cross-validate a way of training",
     "sixma cv --positive sites.fa --negative others.fa --folds 10 --json cnn.json", cv_command},
    {"compare", "Test whether one cv run beats another on the same folds",
     "sixma compare cnn.json markov.json", compare_command},
    {"combine", "Make one model that averages others",
     "sixma combine rice mine.safetensors --weights 1,2 -o both.safetensors", combine_command},
    {"select-properties", "Choose dinucleotide properties for the CNN",
     "sixma select-properties --labelled data.csv --properties all.tsv -o best.tsv",
     select_properties_command},
    {"features", "Export the descriptors of windows as a matrix",
     "sixma features --descriptor NCP windows.fa -o ncp.npy", features_command},
    {"dataset", "Make labelled windows from a genome and site calls",
     "sixma dataset --genome genome.fa --calls modifications.gff -o windows.tsv", dataset_command},
    {"motifs", "Find the motifs that an attention model uses, with evidence",
     "sixma motifs --positive sites.fa --negative others.fa --report motifs.html", motifs_command},
    {"explain", "Show what every single-base change does to a score",
     "sixma explain windows.fa -o effects.tsv --report effects.html", explain_command},
    {"serve", "Serve the web page and its JSON API", "sixma serve --port 8080", serve_command},
    {"info", "Show the devices with a self-test, or a model's card", "sixma info rice", info_command},
};

}  // namespace sixma

int main(int argc, char** argv) try {
  std::signal(SIGPIPE, SIG_IGN);  // A closed pipe then arrives as ClosedPipe.
  sixma::fit_memory_cap();
  sixma::run_command(sixma::kCommands, argc, argv);
  sixma::leave_launch();
  return 0;
} catch (const sixma::ClosedPipe&) {
  return sixma::fail_launch(0, "");
} catch (const sixma::UsageError& error) {
  return sixma::fail_launch(2, error.what());
} catch (const std::exception& error) {
  return sixma::fail_launch(1, sixma::message_of(error));
}
