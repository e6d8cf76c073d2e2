#include "model/training/checkpoint.hpp"

#include <doctest/doctest.h>

#include "engine/device_array.hpp"
#include "model/architectures.hpp"
#include "model/cnn/cnn_model.hpp"
#include "model/dataset/splits.hpp"
#include "model/training/device_dataset.hpp"
#include "model/training/fits.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/planted.hpp"
#include "tests/support/progress.hpp"

namespace sixma {
namespace {

const Facts kRun{{"command", "test"}};

std::string saved(Checkpoint& checkpoint) {
  checkpoint.collect(one_rank());
  return checkpoint.serialize();
}

struct Interrupted : std::exception {};

struct Listener final : Warnings {
  void advance(double /*share*/, std::string_view /*status*/) override {
    if (++reports == last_report) throw Interrupted();
  }

  int last_report = 0;
  int reports = 0;
};

TEST_CASE("a finished fit replaces its parts, whichever comes first") {
  Checkpoint first(kRun);
  for (const char* name : {"fold1.member1", "fold10.member1", "fold1", "fold1.member2.descent"}) {
    first.keep(name, "bytes");
    first.collect(one_rank());
  }
  Checkpoint second(kRun);
  second.resume_from(saved(first));
  CHECK(second.resumed("fold1"));
  CHECK(second.resumed("fold10.member1"));
  CHECK_FALSE(second.resumed("fold1.member1"));
  CHECK_FALSE(second.resumed("fold1.member2.descent"));
  CHECK_FALSE(first.resumed("fold1"));
}

TEST_CASE("a checkpoint that is cut or changed anywhere is refused, or holds the same work") {
  Checkpoint first(kRun);
  TensorFile entry;
  entry.set<float>("values", std::vector{1.0F, 2.0F});
  first.keep("fold1", entry.serialize());
  first.keep("fold2", entry.serialize());
  const std::string bytes = saved(first);
  Random random(1);
  for (std::size_t place = 0; place < bytes.size(); ++place) {
    CAPTURE(place);
    CHECK_THROWS_AS(Checkpoint(kRun).resume_from(bytes.substr(0, place)), std::runtime_error);
    std::string changed = bytes;
    changed[place] ^= static_cast<char>(1 << random.below(8));
    Checkpoint second(kRun);
    try {
      second.resume_from(changed);
    } catch (const std::runtime_error&) {
      continue;
    }
    CHECK(second.serialize() == bytes);
  }
  TensorFile later = TensorFile::parse(bytes);
  later.set_text("format_version", "2");
  CHECK_THROWS_WITH(Checkpoint(kRun).resume_from(later.serialize()), "it needs a newer sixma");
}

TEST_CASE("finished fits are not run again, and their warnings are heard again") {
  std::vector<int> results;
  std::vector<std::size_t> ran;
  Fits fits{.noun = "fold", .count = 5, .shard = {1, 2}};
  fits.run = [&](std::size_t fit, const Job& job) {
    ran.push_back(fit);
    results[fit] = 10 + fit;
    if (fit == 3) job.progress.warn("odd");
  };
  fits.store = [&](std::size_t fit) {
    TensorFile file;
    file.set_text("result", std::to_string(results[fit]));
    return file;
  };
  fits.load = [&](std::size_t fit, const TensorFile& file) { results[fit] = file.integer("result", 0, 99); };

  Progress silent;
  Checkpoint first(kRun);
  results.assign(5, 0);
  run_fits(fits, {silent, one_rank(), &first, ""});
  Checkpoint second(kRun);
  second.resume_from(saved(first));
  Listener listener;
  results.assign(5, 0);
  fits.shard = {};
  run_fits(fits, {listener, one_rank(), &second, ""});
  CHECK(ran == std::vector<std::size_t>{1, 3, 0, 2, 4});
  CHECK(results == std::vector{10, 11, 12, 13, 14});
  CHECK(listener.lines == std::vector<std::string>{"fold 4/5: odd"});
}

DEVICE_TEST("a descent resumes exactly, within an epoch and between two") {
  const Dataset data = planted_data(4500, 1, {.length = 11});
  Progress silent;
  const Compute compute{backend, silent};
  const auto learner = make_learner({.network = {.epochs = 2, .branches = {"monomer"}}}, data, compute);
  const std::vector<std::uint32_t> rows = all_rows(data.size());
  Listener unbroken;
  const Fitted wanted = learner->fit(rows, 1, unbroken);

  std::string bytes = Checkpoint(kRun).serialize();
  for (int turn = 0; turn <= unbroken.reports; ++turn) {
    Checkpoint checkpoint(kRun, Checkpoint::Seconds(0));
    checkpoint.resume_from(bytes);
    Listener listener;
    listener.last_report = 1;
    const Job job(listener, one_rank(), &checkpoint, "");
    if (turn < unbroken.reports) {
      CHECK_THROWS_AS(learner->fit(rows, 1, job), Interrupted);
    } else {
      const Fitted found = learner->fit(rows, 1, job);
      CHECK((found.model->store().serialize() == wanted.model->store().serialize()));
      CHECK(found.epoch_losses == wanted.epoch_losses);
    }
    bytes = saved(checkpoint);
  }
}

// On a GPU this is NCCL at world size 1, and mixed precision takes the fused path if the card has one.
DEVICE_TEST("an all-reduce over one rank changes no step") {
  const Dataset data = planted_data(86, 1);
  const CnnModel model(CnnDesign{data.shape});
  const std::vector<float> start = model.initial_values(1);
  const DeviceDataset placed(backend, data);
  const DeviceArray<std::uint32_t> order(backend, all_rows(data.size()));
  Progress silent;
  for (const Precision precision : {Precision::kMixed, Precision::kFp32}) {
    const auto train = [&](AllReduce* all_reduce) {
      const auto trainer = model.trainer(
          {backend, silent, precision},
          {start, placed.windows(), placed.labels(), order.data(), 43, 96, nullptr, all_reduce});
      for (std::uint32_t step = 0; step < 3; ++step) trainer->step({43 * (step % 2), step, 1e-3F});
      return std::pair(trainer->parameters(), trainer->take_loss());
    };
    const auto alone = train(nullptr);
    CHECK((alone.first != start));
    CHECK((train(backend.plan_all_reduce(one_rank()).get()) == alone));
  }
}

}  // namespace
}  // namespace sixma
