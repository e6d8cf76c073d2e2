#include <fmt/format.h>

#include <algorithm>

#include "tests/apps/fitting.hpp"

namespace sixma {
namespace {

doctest::skip needs_mpi() {
  static const bool found =
      run(TempDir(),
          "test -f $(dirname $(command -v sixma))/libsixma_mpi.so && mpirun --version | grep 'Open MPI'")
          .status == 0;
  return doctest::skip(!found);
}

struct Launching : Fitting {
  // Runs `command` alone and under each number of ranks. It writes the file `out`.
  void check_same_bytes(const std::string& command, std::initializer_list<int> counts,
                        const std::string& out = "out") const {
    const Outcome alone = shell(command);
    REQUIRE_MESSAGE(alone.status == 0, alone.err);
    const std::string wanted = folder.read(out);
    REQUIRE(wanted.size() > 100);
    for (const int count : counts) {
      CAPTURE(count);
      const Outcome spread = shell(fmt::format("rm {}; ranks {} {}", out, count, command));
      REQUIRE_MESSAGE(spread.status == 0, spread.err);
      CHECK(contains(spread.err, fmt::format("first of {} ranks", count)));
      CHECK(spread.out == alone.out);
      CHECK((folder.read(out) == wanted));
    }
  }
};

TEST_CASE_FIXTURE(Launching, "cv gives the same bytes under any number of ranks" * needs_mpi()) {
  check_same_bytes("sixma cv $FIT --epochs 2 --scores out", {2, 3});
  check_same_bytes("sixma cv $FIT --epochs 2 --folds 2 --ensemble 3 --json out", {3});
}

TEST_CASE_FIXTURE(Launching, "20 steps shared among ranks give one process's weights" * needs_mpi()) {
  check_same_bytes("sixma train $FIT --epochs 10 -o out", {2, 4});  // The fourth rank has no part.
}

TEST_CASE_FIXTURE(Launching, "ranks share the members of an ensemble" * needs_mpi()) {
  check_same_bytes("sixma train $FIT --epochs 10 --branches monomer,density --ensemble branches -o out", {2});
}

TEST_CASE_FIXTURE(Launching, "scan gives the same bytes under any number of ranks" * needs_mpi()) {
  std::mt19937 random(1);
  std::string genome;
  // Four stretches, with few sites.
  for (const char* name : {"b", "a"}) {
    std::string letters;
    while (letters.size() < 1'800'000) letters += random_letters(random, 40) + std::string(20'000, 'G');
    genome += fasta_record(name, letters, 60);
  }
  folder.write("genome.fa", genome);
  succeeds("sixma train $FIT --epochs 10 -o model");
  const std::string scan = "sixma scan genome.fa --model model --device cpu --scorer layers --threshold 0 ";
  check_same_bytes(scan + "-o out.bed.gz --json -", {2, 3}, "out.bed.gz");
  check_same_bytes(scan + "--shard 1/2 -o out.bedgraph", {2}, "out.bedgraph");
}

TEST_CASE_FIXTURE(Launching, "a job that cannot spread gives one output" * needs_mpi()) {
  for (const std::string command : {"sixma info rice", "sixma cv --labelled - --arch markov <data.csv"}) {
    const Outcome outcome = shell("ranks 2 " + command);
    CHECK(outcome.status == 0);
    CHECK(outcome.out == shell(command).out);
    CHECK(contains(outcome.err, "one of the 2 ranks works"));
  }
}

TEST_CASE_FIXTURE(Launching, "a fault of one rank ends the job with its message" * needs_mpi()) {
  const std::string own_data =
      "ranks 2 bash -c 'exec sixma train --labelled /dev/fd/9 -o out --checkpoint state "
      "9<data$OMPI_COMM_WORLD_RANK'";
  succeeds("cp data.csv data0; sed '3s/,1/,maybe/' data.csv >data1");
  check_fails(own_data, 1, "sixma: rank 1: /dev/fd/9");
  succeeds("sed 3d data.csv >data1");
  check_fails(own_data, 1, "the ranks disagree on the data");
  check_fails("ranks 2 bash -c 'exec sixma cv --labelled data.csv --seed $OMPI_COMM_WORLD_RANK'", 2,
              "SIXMA_MPI=off");
  CHECK(std::ranges::count(folder.names(), "out") == 0);
}

TEST_CASE_FIXTURE(Launching, "a signal to one rank saves the work of all" * needs_mpi()) {
  const std::string train =
      "sixma train $FIT --epochs 100000 --ensemble 2 -o out --checkpoint state --checkpoint-every 0.01";
  check_fails(R"(ranks 2 bash -c "echo \$\$ >pid\$OMPI_COMM_WORLD_RANK; exec )" + train +
                  "\" & await state member2.descent; kill -USR1 $(cat pid1); wait $!",
              75, "the same command resumes");
  CHECK(folder.names() == std::vector<std::string>{"data.csv", "pid0", "pid1", "state"});
}

TEST_CASE_FIXTURE(Launching, "ranks resume from the checkpoint of another number of them" * needs_mpi()) {
  const std::string cv = "sixma cv $FIT --epochs 2 ";
  succeeds(cv + "--scores whole; ranks 2 " + cv + "--shard 0/2 -o part --checkpoint state; ranks 3 " + cv +
           "--checkpoint state --scores resumed; cmp whole resumed");
}

TEST_CASE_FIXTURE(Fitting, "MPI is needed just where a launcher has started several tasks") {
  succeeds("cp $(command -v sixma) bare");
  for (const std::string alone :
       {"SLURM_NTASKS=8 SLURM_PROCID=0", "SLURM_NTASKS=8 SLURM_STEP_NUM_TASKS=1",
        "SLURM_STEP_NUM_TASKS=8 SLURM_PTY_PORT=1", "SLURM_STEP_NUM_TASKS=8 OMPI_COMM_WORLD_SIZE=1",
        "SLURM_STEP_NUM_TASKS=8 SIXMA_MPI=off"})
    succeeds(alone + " ./bare --version");
  for (const std::string several : {"SLURM_STEP_NUM_TASKS", "PMI_SIZE", "OMPI_COMM_WORLD_SIZE"})
    check_fails(several + "=2 ./bare cv $FIT", 1, "2 tasks need MPI");
}

}  // namespace
}  // namespace sixma
