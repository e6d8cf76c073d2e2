// Checkpoints, through to the end of the cross-validation that resumes from them. The checksum guards against
// accidents alone, so a damaged piece gets a right one.
#include "apps/report/evaluation_page.hpp"
#include "engine/devices.hpp"
#include "model/architectures.hpp"
#include "model/evaluation/cross_validation.hpp"
#include "model/training/checkpoint.hpp"
#include "tests/fuzz/damage.hpp"
#include "tests/fuzz/harness.hpp"
#include "tests/support/planted.hpp"

namespace sixma {
namespace {

const Facts kRun{{"command", "cv"}, {"seed", "1"}};

// A run that stopped with one fold done, and one member of the next.
class StoppedRun {
 public:
  explicit StoppedRun(TrainingOptions options) : learner_(make_learner(options, data_, compute(nullptr))) {
    take("fold1", [&](Checkpoint& kept) { run_folds(*learner_, data_, plan_, compute(&kept)); });
    take("fold2.member1", [&](Checkpoint& kept) { fit(*learner_, kept, "fold2."); });
    if (!options.weigh_branches) return;
    options = {.network = {.epochs = 1, .branches = {options.network.branches.back()}}};
    take("fold2.member2.descent", [&](Checkpoint& kept) {
      fit(*make_learner(options, data_, compute(nullptr)), kept, "fold2.member2.");
    });
  }

  std::string damaged(FuzzedDataProvider& choices) const {
    Entries pieces = pieces_;
    const auto piece = any_entry(pieces, choices);
    piece->second = LooseFile(piece->second).damaged(choices);
    const int extra = choices.ConsumeIntegralInRange(0, 7);
    if (extra == 6) pieces[choices.ConsumeRandomLengthString(40)] = piece->second;
    TensorFile file = TensorFile::parse(Checkpoint(kRun).serialize());
    file.nest("", pack(pieces));
    return extra == 7 ? LooseFile(file.serialize()).damaged(choices) : file.serialize();
  }

  void resume(std::string_view bytes) const {
    Checkpoint checkpoint(kRun);
    checkpoint.resume_from(bytes);
    const std::vector<FoldResult> results = run_folds(*learner_, data_, plan_, compute(&checkpoint));
    const Tests tests = pool_folds(data_, plan_, results, {});
    require(tests.scored.scores.size() == data_.size(), "each window is tested");
    require_shares(tests.scored.scores);
    require_shares(tests.scored.confidences);
    const std::string page = evaluation_page("", evaluate_folds(data_, plan_, results, tests), {});
    require(page.find("<script") == std::string::npos, "a file's text stays text");
  }

 private:
  static Compute compute(Checkpoint* checkpoint) {
    static Progress silent;
    return {.backend = cpu_backend(), .progress = silent, .checkpoint = checkpoint};
  }

  void fit(const Learner& learner, Checkpoint& kept, const std::string& prefix) const {
    learner.fit(plan_.split(1).train, 1, {compute(nullptr).progress, one_rank(), &kept, prefix});
  }

  void take(const std::string& name, const std::function<void(Checkpoint&)>& work) {
    Checkpoint kept(kRun);
    work(kept);
    kept.collect(one_rank());
    pieces_[name] = unpack(TensorFile::parse(kept.serialize())).at(name);
  }

  Dataset data_ = planted_data(32, 1, {.length = 11});
  FoldPlan plan_{data_, {.folds = 2}};
  std::unique_ptr<Learner> learner_;
  Entries pieces_;
};

}  // namespace

void fuzz(std::string_view bytes) {
  static const StoppedRun chains({.architecture = "markov", .seeds = 2});
  static const StoppedRun networks(
      {.network = {.epochs = 2, .branches = {"monomer", "density"}}, .weigh_branches = true});
  FuzzedDataProvider choices(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  const StoppedRun& run = choices.ConsumeIntegralInRange(0, 7) == 7 ? networks : chains;
  const std::string file = run.damaged(choices);
  const bool resumed = accepts([&] { run.resume(file); });
  require(resumed || bytes.size() > 1, "an input too short to hold an edit resumes");
}

}  // namespace sixma
