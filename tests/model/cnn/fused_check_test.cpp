#include "model/cnn/fused_check.hpp"

#include <doctest/doctest.h>

#include "engine/cpu/cpu_backend.hpp"
#include "engine/devices.hpp"
#include "model/cnn/layer_branches.hpp"
#include "model/cnn/probe.hpp"
#include "tests/support/program.hpp"
#include "tests/support/progress.hpp"

namespace sixma {
namespace {

// Offers the layers as its fused path, but for one branch's table, which it may spoil.
class FusingBackend final : public CpuBackend {
 public:
  explicit FusingBackend(bool faulty) : faulty_(faulty) {
    if (faulty) design_.properties.values[0] = 9;
  }

  std::string name() const override { return faulty_ ? "faulty" : "sound"; }

  std::unique_ptr<Trainer> fused_trainer(const CnnLayout&, const TrainerSetup& setup) override {
    return CnnModel(design_).trainer({cpu_backend(), silent_}, setup);
  }

  std::unique_ptr<BranchScorer> fused_branches(const CnnLayout&, std::span<const float> parameters) override {
    layout_ = CnnModel(design_).layout();
    return std::make_unique<LayerBranches>(*this, ElementType::kFloat32, layout_, parameters.data());
  }

 private:
  bool faulty_;
  CnnDesign design_;
  CnnLayout layout_;
  Progress silent_;
};

TEST_CASE("a fused path is used if it passes its check; if not, it is reported once and the layers run") {
  const Probe probe({});
  for (const bool faulty : {false, true}) {
    FusingBackend backend(faulty);
    Warnings warnings;
    const Compute compute{backend, warnings};
    for (int use = 0; use < 2; ++use) {
      const auto predictor = probe.model().predictor(compute, 0);
      CHECK(predictor->method() == (faulty ? "layers" : "fused"));
      CHECK(probe.score_error(*predictor) < 1e-6);
      CHECK(probe.gradient_error(backend, [&](const TrainerSetup& setup) {
        return probe.model().trainer(compute, setup);
      }) == 0);
    }
    CHECK(warnings.lines.size() == (faulty ? 2 : 0));
    for (const std::string& line : warnings.lines) CHECK(contains(line, "failed its self-check"));
  }
}

TEST_CASE("a fused kernel that does not load is reported, and the layers run") {
  struct Unloadable final : BranchScorer {
    void logits(int, WindowSpan, Matrix) override { throw std::runtime_error("no kernel image"); }
  };
  struct Card final : CpuBackend {
    std::string name() const override { return "unloadable"; }
    std::unique_ptr<BranchScorer> fused_branches(const CnnLayout&, std::span<const float>) override {
      return std::make_unique<Unloadable>();
    }
  } backend;
  Warnings warnings;
  CHECK(Probe({}).model().predictor({backend, warnings}, 0)->method() == "layers");
  REQUIRE(warnings.lines.size() == 1);
  CHECK(contains(warnings.lines[0], "no kernel image"));
}

}  // namespace
}  // namespace sixma
