#include "model/cnn/encodings.hpp"

#include <algorithm>

namespace sixma {
namespace {

Encoding one_hot(int kmer) {
  const int channels = 1 << 2 * kmer;
  Encoding encoding{{kmer, channels}, std::vector<float>(channels * channels)};
  for (int i = 0; i < channels; ++i) encoding.table[i * channels + i] = 1;
  return encoding;
}

}  // namespace

std::optional<BranchKind> find_branch(std::string_view name) {
  const auto* found = std::ranges::find(kBranchNames, name);
  if (found == kBranchNames.end()) return std::nullopt;
  return static_cast<BranchKind>(found - kBranchNames.begin());
}

// Rahman et al. 2021, from the properties that PseKNC collects (Chen et al. 2014).
DppTable published_properties() {
  // clang-format off
  return {{"Roll rise", "Major groove distance", "Twist stiffness", "Protein induced deformability",
           "Mobility to bend towards major groove", "Melting temperature", "Hartman trans free energy",
           "Protein DNA twist", "Tip"}, {
      -0.886016734F, -0.055675015F, 0.065041045F, -0.665111739F, 2.607079279F, -0.795366808F, 0.612477899F, 0.371620079F, 0.233128951F,  // AA
      1.321516484F, -1.391875365F, 1.105697769F, -1.084333683F, 1.386203129F, -0.690551833F, -0.501118281F, -1.958538253F, 0.294277529F,  // AT
      -0.090103397F, -0.129908367F, 0.808367276F, -0.923094474F, 0.165326979F, -0.632321292F, 0.241279172F, -0.913984518F, -0.244941745F,  // AG
      1.561792209F, -1.354758688F, 1.551693507F, -0.85859879F, 0.165326979F, 1.002709129F, -1.31775548F, -1.074685092F, 0.366544029F,  // AC
      -0.630723777F, 1.54034207F, -1.272946171F, 0.431314885F, 0.368806337F, -1.534478754F, 2.097272806F, 1.456348957F, 2.979255974F,  // TA
      -0.886016734F, -0.055675015F, 0.065041045F, -0.665111739F, 0.775765054F, -0.795366808F, 0.612477899F, 0.371620079F, 0.233128951F,  // TT
      -1.381585415F, 1.466108718F, -1.421611417F, 1.559989351F, -0.445111096F, -0.786632227F, 1.132156116F, 1.255473239F, -1.656917987F,  // TG
      -0.255292957F, 0.018558338F, -0.083624201F, -0.149146269F, -0.445111096F, 0.533121405F, -0.426878536F, 0.853721802F, 0.005211526F,  // TC
      -0.255292957F, 0.018558338F, -0.083624201F, -0.149146269F, 0.572285695F, 0.533121405F, -0.426878536F, 0.853721802F, 0.005211526F,  // GA
      1.561792209F, -1.354758688F, 1.551693507F, -0.85859879F, -0.648590455F, 1.002709129F, -1.31775548F, -1.074685092F, 0.366544029F,  // GT
      -0.015017233F, -0.055675015F, 0.065041045F, 0.366819201F, -1.055549171F, 0.51357258F, -0.501118281F, -0.512233081F, -0.350562015F,  // GG
      1.817085166F, -1.317642012F, -0.083624201F, -0.310385478F, -1.462507888F, 2.599473766F, -1.763193952F, -0.231007076F, 0.644492109F,  // GC
      -1.381585415F, 1.466108718F, -1.421611417F, 1.559989351F, 0.165326979F, -0.786632227F, 1.132156116F, 1.255473239F, -1.656917987F,  // CA
      -0.090103397F, -0.129908367F, 0.808367276F, -0.923094474F, -0.241631738F, -0.632321292F, 0.241279172F, -0.913984518F, -0.244941745F,  // CT
      -0.375430819F, 1.391875365F, -1.718941909F, 2.301689714F, -0.648590455F, -0.044608754F, 0.686717644F, 0.773371515F, -0.622951132F,  // CG
      -0.015017233F, -0.055675015F, 0.065041045F, 0.366819201F, -1.25902853F, 0.51357258F, -0.501118281F, -0.512233081F, -0.350562015F,  // CC
  }};
  // clang-format on
}

Encoding encoding_of(BranchKind kind, const DppTable& properties) {
  if (kind == BranchKind::kMonomer) return one_hot(1);
  if (kind == BranchKind::kDimer) return one_hot(2);
  if (kind == BranchKind::kDpp) return {{2, static_cast<int>(properties.names.size())}, properties.values};
  // Purine, amino, strong bond, and a place for the density.
  return {{1, 4, true},
          {1, 1, 0, 0,    // A
           0, 0, 0, 0,    // T
           1, 0, 1, 0,    // G
           0, 1, 1, 0}};  // C
}

}  // namespace sixma
