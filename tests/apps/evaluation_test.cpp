#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "model/architectures.hpp"
#include "model/properties/property_table.hpp"
#include "tests/apps/shell.hpp"
#include "tests/support/planted.hpp"
#include "tests/support/public_data.hpp"

namespace sixma {
namespace {

using nlohmann::json;

struct Study : Shell {
  Study() { folder.write("data.csv", as_table(planted_data(120, 1, {.length = 21}))); }

  Outcome sixma(const std::string& words) const { return shell("sixma " + words); }
  std::string must(const std::string& words) const { return output_of("sixma " + words); }

  const std::string quick = " --labelled data.csv --device cpu --epochs 6 --batch 16 --branches dimer ";
};

TEST_CASE("the authors' model gets its known accuracy on Chen" * needs_public_data()) {
  const json result = json::parse(run(TempDir(), "sixma evaluate --device cpu --json - --model " +
                                                     public_data("published/i6ma-cnn.h5") + " --positive " +
                                                     public_data("rice/chen.positive.fa.gz") +
                                                     " --negative " + public_data("rice/chen.negative.fa.gz"))
                                      .out);
  CHECK(result["accuracy"] == 1585.0 / 1760);
  CHECK(result["audit"]["history_known"] == false);
}

TEST_CASE_FIXTURE(Study, "evaluate gives metrics without the windows that a model or its parent saw") {
  must("train" + quick + "-o parent");
  folder.write("more.csv", as_table(planted_data(40, 2, {.length = 21})));
  folder.write("new.csv", as_table(planted_data(30, 3, {.length = 21})));
  must("train --labelled more.csv --init parent --epochs 1 -o child");
  const Outcome outcome =
      sixma("evaluate -m child --labelled data.csv more.csv new.csv --json - --scores scores.csv");
  const json result = json::parse(outcome.out);
  CHECK(contains(outcome.err, "leak: 160 "));
  CHECK(result["n"] == 190);
  CHECK(result["unseen"]["n"] == 30);
  CHECK(result["unseen"]["accuracy"] ==
        json::parse(must("evaluate -m child --labelled new.csv --json -"))["accuracy"]);
  CHECK(json::parse(must("evaluate -m child --labelled scores.csv --json -")) == result);

  CHECK_FALSE(contains(outcome.err, "Those left"));
  const Outcome skewed = run(folder, "grep -v ,1 new.csv | sixma evaluate -m child --labelled more.csv -");
  CHECK(contains(skewed.err, "Those left are 0% positive, not 36%"));

  const json alone = json::parse(
      run(folder, "grep ',1' new.csv | cut -d, -f1 | sixma evaluate -m child --positive - --json -").out);
  CHECK(alone["sensitivity"] == result["unseen"]["sensitivity"]);
  CHECK(alone["specificity"].is_null());
  CHECK(alone["auroc"].is_null());
}

TEST_CASE_FIXTURE(Study, "cv learns a planted signal and writes the same bytes with any threads") {
  const std::string text = must("cv" + quick + "--folds 3 --threads 1 --json 1.json --scores 1.tsv");
  CHECK(must("cv" + quick + "--folds 3 --threads 2 --json 2.json --scores 2.tsv --report 2.html") == text);
  CHECK(folder.read("1.json") == folder.read("2.json"));
  CHECK(folder.read("1.tsv") == folder.read("2.tsv"));
  const json result = json::parse(folder.read("1.json"));
  CHECK(result["accuracy"] > 0.9);
  CHECK(result["folds"].size() == 3);
  CHECK(result["baseline"]["auroc"] ==
        json::parse(must("cv --labelled data.csv --folds 3 --arch markov --json -"))["auroc"]);
  CHECK(result["folds"][2]["positives"] == 20);
  CHECK(split(folder.read("1.tsv"), '\n').size() == 121);
  CHECK(folder.read("1.tsv").starts_with("sequence\tlabel\trepeat\tfold\tscore\tleaked\tdimer\n"));
  for (const char* part : {"weight × mean", "each fold", "Markov", "Precision and recall", "Learning curves",
                           "Leak audit", "--folds 3"})
    CHECK_MESSAGE(contains(folder.read("2.html"), part), part);
}

TEST_CASE_FIXTURE(Study, "shuffled labels give chance accuracy for every architecture") {
  Dataset data = planted_data(150, 4, {.length = 21});
  Random(1).shuffle(data.labels);
  folder.write("shuffled.csv", as_table(data));
  // The file is given twice, so that any leak between folds shows.
  for (const std::string& name : architecture_names()) {
    CAPTURE(name);
    const bool network = name == "cnn" || name == "attention";
    const json result =
        json::parse(must("cv --labelled shuffled.csv shuffled.csv --device cpu --folds 2 --json - --arch " +
                         name + (network ? " --epochs 8 --branches monomer" : "")));
    CHECK(std::abs(result["accuracy"].get<double>() - 0.5) < 0.125);
  }
}

TEST_CASE_FIXTURE(Study, "compare pairs the folds of two runs and refuses other folds") {
  must("cv" + quick + "--json good.json");
  const std::string poor = "cv --labelled data.csv --branches monomer --epochs 1 --learning-rate 1e-9 ";
  must(poor + "--json '<b>poor.json'");
  must(poor + "--seed 2 --json other.json");
  const json result = json::parse(must("compare good.json '<b>poor.json' --json - --report both.html"));
  CHECK(result["comparisons"][0]["p_value"] == 1.0 / 32);
  CHECK(contains(folder.read("both.html"), "&#60;b&#62;poor.json"));
  CHECK_FALSE(contains(folder.read("both.html"), "<b>"));
  CHECK(contains(must("compare good.json '<b>poor.json' --alpha 0.01"), "at least 7 such folds"));
  CHECK(contains(must("compare '<b>poor.json' good.json"), "swap the files"));
  CHECK(contains(sixma("compare good.json other.json").err, "not tested on the same folds"));
  CHECK(contains(sixma("compare good.json data.csv").err, "data.csv: not a result of sixma cv"));
  json forged = json::parse(folder.read("good.json"));
  forged["n"] = 1e308;
  folder.write("forged.json", forged.dump());
  CHECK(contains(sixma("compare good.json forged.json").err, "a count is not a whole number"));
}

TEST_CASE_FIXTURE(Study, "the card's command repeats a training with every option") {
  folder.write("test.txt", planted_data(1, 1, {.length = 21}).windows.letters(0));
  std::string table = "dimer,noise,has GG\n";
  for (int dimer = 0; dimer < 16; ++dimer)
    table +=
        dimer_name(dimer) + "," + std::to_string(dimer % 3) + (dimer_name(dimer) == "GG" ? ",1\n" : ",0\n");
  folder.write("all.csv", table);
  must("select-properties --labelled data.csv --properties all.csv --top 1 -o best.tsv");
  CHECK(contains(folder.read("best.tsv"), "\nhas GG\t"));

  const std::string card = must(
      "train --labelled data.csv --epochs 9 --batch 16 --branches dpp --properties best.tsv "
      "--exclude test.txt --ratio 1:2 --ensemble 2 -o first --report first.html");
  CHECK(contains(card, "30 positive and 59 negative"));
  CHECK(contains(card, "member 2"));
  CHECK(contains(folder.read("first.html"), "Learning curve"));
  REQUIRE(run(folder, "$(sixma info first | sed -n 's/^command *//p') -o second").status == 0);
  CHECK((folder.read("first") == folder.read("second")));
  CHECK(json::parse(must("evaluate -m first --labelled data.csv --json -"))["audit"]["seen_by_model"] == 89);
}

TEST_CASE_FIXTURE(Study, "a weighted ensemble of branches can be trained, combined and scanned with") {
  const std::string card = must(
      "train --labelled data.csv --epochs 6 --batch 16 --branches dimer,monomer --ensemble branches -o two");
  CHECK(contains(card, "branches: monomer"));
  CHECK(contains(card, "--dropout 0.25 --branches dimer,monomer --ensemble branches"));
  must("train" + quick + "-o one");
  CHECK(contains(must("combine one two --weights 3,1 -o three"), "weight 0.750"));
  const json result = json::parse(must("evaluate -m three --labelled data.csv --json -"));
  CHECK(result["audit"]["seen_by_model"] == 120);
  CHECK(result["confidence_thirds"].size() == 2);

  std::mt19937 random(1);
  const std::string contig = random_letters(random, 300);
  std::string windows;
  for (const PlainSite& site : plain_sites(contig, 21)) windows += site.window + "\n";
  folder.write("genome.fa", fasta_record("chr1", contig));
  folder.write("windows.txt", windows);
  const std::string scanned =
      run(folder, "sixma scan -m three --scorer layers --threshold 0.5 genome.fa | cut -f7").out;
  CHECK_FALSE(scanned.empty());
  CHECK(scanned ==
        run(folder, "sixma predict -m three --scorer layers windows.txt | grep positive | cut -f3").out);
  CHECK(sixma("combine one two --weights 1 -o four").status == 2);
}

TEST_CASE_FIXTURE(Study, "every command refuses a name that promises another format") {
  const std::string data = " --labelled data.csv ";
  for (const std::string& words : std::vector<std::string>{
           "evaluate" + data + "-o a.xlsx", "evaluate" + data + "--scores a.json",
           "cv" + quick + "--json a.csv", "cv" + quick + "--report a.PDF", "compare a b -o a.xls",
           "combine a b -o a.h5", "select-properties" + data + "--properties a -o a.json",
           "features -d NAC data.csv -o a.npz", "features -d NAC data.csv --report a.png",
           "explain data.csv -o a.html", "motifs" + data + "-o a.meme", "motifs" + data + "--meme a.tsv",
           "dataset --genome a --calls b -o a.fa.gz", "scan a --json a.bed"}) {
    CAPTURE(words);
    const Outcome outcome = sixma(words);
    CHECK(outcome.status == 2);
    CHECK(contains(outcome.err, "end the name in"));
  }
  CHECK(contains(sixma("features -d NAC data.csv -o ./a --report a").err, "give each its own file"));
  CHECK(folder.names() == std::vector<std::string>{"data.csv"});
  must("cv --arch markov" + data + "-o a.htm --scores a.txt --json run.1");
  CHECK(contains(folder.read("a.htm"), "<svg"));
}

TEST_CASE_FIXTURE(Study, "a classical model that learns nothing is not sent to the options for networks") {
  const Outcome outcome =
      run(folder,
          "cut -d, -f1 data.csv > same && sixma train --arch markov --positive same --negative same -o m");
  CHECK(contains(outcome.err, "calls every window positive"));
  CHECK_FALSE(contains(outcome.err, "--epochs"));
}

TEST_CASE_FIXTURE(Study, "wrong usage of cv exits with 2 and writes nothing") {
  for (const std::string options :
       {"--folds 1", "--folds many", "--split sorted", "--ratio 1:0", "--ratio 1:x", "--ensemble 0",
        "--repeats 0", "--json a --report ./a", "--json - --scores -", "--folds loo --repeats 2"}) {
    CAPTURE(options);
    CHECK(sixma("cv" + quick + options).status == 2);
  }
  CHECK(sixma("cv" + quick + "--scores data.csv").status != 0);
  CHECK(folder.names() == std::vector<std::string>{"data.csv"});
}

}  // namespace
}  // namespace sixma
