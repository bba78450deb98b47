// Every number that can change the result of a contact cut. docs/contact-cut.md defines the terms.
#pragma once

#include <cstddef>

namespace spanwood {

// The numbers that were fitted. `python -m bench.accuracy.constants` refits them, and prints what
// each rule gains.
struct ContactConstants {
  // Grains have at least this times the root of the number of points: enough to average over, and
  // well below a cluster's size.
  double grain_size = 0.06;
  // Each run of the merging starts from grains this much larger, so that the runs err differently.
  double grain_growth = 1.85;
  // So many spacings isolate a group, and so many times the usual spacing make an outlier.
  double isolation = 3;
  // Steps along a curve are even if they differ by less than this factor, as chance rarely gives.
  double even_steps = 1.18;

  // The strength of a border. Large pieces touch more by chance, and small ones should merge first.
  double smaller_weight = 2;
  double larger_weight = 0.9;
  double gap_weight = 2.4;
  double valley_weight = 1.6;
  // Chance alone can leave a border with no contact, so less than this says no more.
  double least_contact = 0.2;
  // Nor does a deeper valley: it would set every thin fringe apart from a dense core.
  double deepest_valley = 2.5;

  // The rounds of voting that straighten the borders which whole grains leave.
  double settling_rounds = 10;
  // Of the mixture's components. Real tables have heavier tails than a Gaussian.
  double degrees_of_freedom = 15;
  // The rows per column of the pooled covariance that each component borrows. With fewer, one wide
  // component gathers strays from all sides.
  double pooled_rows = 4;
  // A point this many times sparser than its cluster takes no part in the mixture.
  double stray_spacing = 4;
  // Between two mixtures, the log-likelihood per row and column that a nat of proved information is
  // worth, and that a unit of contact across their borders costs, per unit of mass. Both grow as
  // the root of the columns.
  double information_weight = 0.035;
  double crossing_weight = 0.14;
  // The nats per row by which a mixture may fall short, as it does of an evenly filled disc.
  double misfit_allowance = 0.25;
  // What a mixture pays for leaking more than the merged clusters, for each unit of their jump.
  double leak_penalty = 0.2;

  // A trough counts only below this share of the peak, or many rows would prove any ripple.
  double dip_floor = 0.85;
  // The same between two centres, where no wedge of a third cluster can deepen the trough.
  double compact_floor = 0.96;
  // The mean significance of the dips, and the jump among many points, that a cloud rarely gives.
  double chance_dip = 1.95;
  double chance_jump = 2.1;
  // With this many points to a cluster, gaps, jumps and changes of density count half.
  double few_points = 22;
  // How fast a jump loses credit where a cluster is only the tail of another.
  double tail_discount = 3;
  // A jump counts in full if the dip along the paths from its border is this deep.
  double clear_depth = 0.3;

  // The evidence for a level, in nats of proved information.
  double jump_weight = 2;
  double elbow_weight = 0.3;
  double finer_weight = 3;
};

// The numbers that are not refitted. Most bound the work, or follow from the statistics.
inline constexpr std::size_t kContactNeighbors = 10;  // half of them give a point's spacing
inline constexpr std::size_t kMostAxes = 50;          // of a wide table
namespace contact {
inline constexpr std::size_t kRuns = 3;             // the fewest of which one can be outvoted
inline constexpr std::size_t kEvenNeighbors = 7;    // that show an even curve; chance gives 1 or 2
inline constexpr double kOversize = 10;             // times a grain's least size, to grow it again
inline constexpr double kOpeningShare = 0.1;        // of the merges, which set the bar for a jump
inline constexpr double kCoincident = 0.01;         // of the reach of a point's neighbours
inline constexpr double kStepTolerance = 1.01;      // between steps of rounding, after storage
inline constexpr std::size_t kTestedPoints = 1024;  // that any one statistic is taken from
inline constexpr std::size_t kTestedClusters = 64;  // of a level, whose dips are measured
inline constexpr std::size_t kFirstLevels = 16;     // always examined; of the rest, half as many
inline constexpr double kKernelWidth = 0.125;       // of the distance between two medians
inline constexpr double kKernelReach = 3.9;         // widths; at 4, it would end exactly on a step
inline constexpr double kShrinkage = 2;        // points for each column, that a covariance needs
inline constexpr double kLeastPeak = 1.5;      // observations, since one alone is no peak
inline constexpr double kSure = 3;             // standard errors, which prove a cluster in full
inline constexpr double kSteepestElbow = 3;    // in logs; a steeper one says no more
inline constexpr double kProofNorm = 1.5;      // below 2, so that two weak signs that agree count
inline constexpr double kDensityStep = 0.4;    // about the error of a log density from 5 neighbours
inline constexpr std::size_t kFinerLevel = 4;  // times k, from which tight clusters merge
inline constexpr int kRelaxingSteps = 10;      // of k-means from Ward's clusters, at most
inline constexpr int kMixtureSteps = 25;       // of expectation-maximisation, at most
}  // namespace contact

}  // namespace spanwood
