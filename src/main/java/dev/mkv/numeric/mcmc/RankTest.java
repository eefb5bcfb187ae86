package dev.mkv.numeric.mcmc;

import dev.mkv.base.Failure;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.simulation.Neighbourhood;
import dev.mkv.numeric.simulation.Observable;
import dev.mkv.numeric.simulation.RowSource;
import dev.mkv.numeric.simulation.Run;
import dev.mkv.numeric.simulation.RunRange;
import dev.mkv.numeric.simulation.SimulationJob;
import dev.mkv.numeric.simulation.Walker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Besag and Clifford's parallel test. The chain's time reversal is walked from the observed state
 * to a hub, and then the chain itself many times from the hub. If the observed state is a draw from
 * the stationary law, it is exchangeable with the ends of those walks, so its rank is exact however
 * slowly the chain mixes.
 *
 * @param above the runs whose statistic exceeds the observed one
 * @param checked whether the reversal is known to be right on all that the observed state reaches
 */
public record RankTest(double observed, long runs, long above, long ties, boolean checked) {
  /** Statistics this near, relatively, may differ only by rounding, and count as ties. */
  private static final double NEAR = 1e-12;

  /** Detailed balance is first checked on this many states around the observed one. */
  private static final int MAX_CHECKED = 4096;

  /** It is then checked on one state for so many steps of the test, up to a limit of memory. */
  private static final int STEPS_A_STATE = 16;

  private static final int MAX_CHECKED_LATER = 1 << 18;

  private static final double MAX_IMBALANCE = 1e-9;

  /**
   * Tests the job's one start, by walks that last for a time.
   *
   * @param reversal the walkers of the chain's time reversal; if it is null, the chain must be
   *     reversible, which is checked
   */
  public static RankTest of(
      SimulationJob job,
      Supplier<Observable> statistic,
      double time,
      long runs,
      @Nullable Supplier<Walker> reversal) {
    long[] start = job.starts().get(0);
    var toHub = new Run(reversal == null ? job : job.walkedBy(reversal));
    boolean checked = reversal != null || isBalanced(job, MAX_CHECKED);
    double observed = statistic.get().at(start, 0);
    toHub.begin(0);
    SimulationJob fromHub = job.from(toHub.until(time).clone());
    List<RankTest> blocks =
        new RunRange(1, runs)
            .inBlocks(
                fromHub,
                run -> {
                  Observable observable = statistic.get();
                  return block -> rank(observed, run, block, observable, time);
                });
    if (!checked) {
      // Balance may break only where the walks went, or only around a long cycle.
      long affordable = Math.min(MAX_CHECKED_LATER, runs * toHub.steps() / STEPS_A_STATE);
      checked = affordable > MAX_CHECKED && isBalanced(job, (int) affordable);
      if (!checked) {
        isBalanced(fromHub, MAX_CHECKED);
      }
    }
    return new RankTest(
        observed,
        runs,
        blocks.stream().mapToLong(RankTest::above).sum(),
        blocks.stream().mapToLong(RankTest::ties).sum(),
        checked);
  }

  private static RankTest rank(
      double observed, Run run, RunRange block, Observable statistic, double time) {
    long above = 0;
    long ties = 0;
    for (long number = block.first(); number < block.end(); number++) {
      run.begin(number);
      double excess = statistic.at(run.until(time), 0) - observed;
      if (Math.abs(excess) <= NEAR * Math.abs(observed)) {
        ties++;
      } else if (excess > 0) {
        above++;
      }
    }
    return new RankTest(observed, block.count(), above, ties, false);
  }

  /** Fails if detailed balance is broken near the start, and says whether that is all the chain. */
  private static boolean isBalanced(SimulationJob job, int states) {
    RowSource rows = new Run(job).rows().orElse(null);
    if (rows == null) {
      return false;
    }
    var around = new Neighbourhood(job.packing(), rows, job.starts(), states, Observable.NEVER);
    List<Map<Integer, Double>> moves = new ArrayList<>();
    for (int state = 0; state < around.read(); state++) {
      Map<Integer, Double> row = new TreeMap<>();
      for (int k = 0; k < around.targets(state).length; k++) {
        row.merge(around.targets(state)[k], around.weights(state)[k], Double::sum);
      }
      moves.add(row);
    }
    double[] logMass = new double[around.read()];
    int weighed = 1;
    for (int state = 0; state < around.read(); state++) {
      for (Map.Entry<Integer, Double> move : moves.get(state).entrySet()) {
        int target = move.getKey();
        if (target >= around.read()) {
          break;
        }
        double back = moves.get(target).getOrDefault(state, 0.0);
        double due = logMass[state] + Math.log(move.getValue()) - Math.log(back);
        if (target == weighed) {
          logMass[weighed++] = due;
        }
        if (back == 0 || Math.abs(due - logMass[target]) > MAX_IMBALANCE * (1 + Math.abs(due))) {
          throw new Failure(
              "the chain is not reversible: the move from "
                  + job.names().apply(around.state(state))
                  + " to "
                  + job.names().apply(around.state(target))
                  + " breaks detailed balance",
              "the test is exact only for a reversible chain, such as one with a `metropolis`"
                  + " line");
        }
      }
    }
    return around.isClosed();
  }

  /** The p-value for large values of the statistic. Ties count against rejection. */
  public Rational p() {
    return Rational.of(1 + above + ties, runs + 1);
  }
}
