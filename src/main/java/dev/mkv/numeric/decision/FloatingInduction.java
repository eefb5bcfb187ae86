package dev.mkv.numeric.decision;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Vector;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Backward induction over a finite horizon in doubles, with a running bound for each state. The
 * policy can take far more memory than the values, so a second pass records it when it is needed.
 */
final class FloatingInduction implements Optimum {
  private static final int MOVES_A_REPORT = 1 << 18;

  private final ListedProcess process;
  private final Criterion.Horizon horizon;
  private final int sign;
  private final ComputeSettings settings;
  private final double tie;
  private final WeightedSum sum;
  private final BoundedValues worths;
  private long unreported;

  private @Nullable BoundedValues values;
  private @Nullable StepPolicy policy;

  FloatingInduction(
      ListedProcess process,
      Criterion.Horizon horizon,
      Direction direction,
      ComputeSettings settings) {
    this.process = process;
    this.horizon = horizon;
    this.settings = settings;
    sign = direction == Direction.MAXIMUM ? 1 : -1;
    tie = BoundedValues.tie(settings, horizon.steps());
    sum = new WeightedSum(Math.max(process.moves().error(), process.stays().relative()));
    int[] first = process.firstChoice();
    worths =
        new BoundedValues(
            IntStream.range(0, process.size()).map(s -> first[s + 1] - first[s]).max().orElse(0));
  }

  @Override
  public Real value(InitialLaw start) {
    if (values == null) {
      values = run(null);
    }
    BoundedValues gains = values;
    return StartMean.of(
        start,
        state -> sign > 0 ? gains.at(state) : gains.at(state).negate(),
        state -> gains.sizes()[state],
        false,
        settings);
  }

  @Override
  public int choice(int state, int step) {
    if (policy == null) {
      var recorded = new StepPolicy(process);
      values = run(recorded);
      policy = recorded;
    }
    return policy.choice(state, step);
  }

  private BoundedValues run(@Nullable StepPolicy recorded) {
    settings.monitor().used("backward induction", process.size());
    var later = new BoundedValues(process.size());
    var now = new BoundedValues(process.size());
    Vector terminal = horizon.terminal();
    for (int state = 0; state < process.size(); state++) {
      double value = sign * terminal.values()[state];
      later.set(state, value, terminal.bound(state), Math.abs(value));
      now.set(state, value, terminal.bound(state), Math.abs(value));
    }
    int[] going = BitSets.complement(horizon.stops(), process.size()).stream().toArray();
    for (int step = horizon.steps() - 1; step >= 0; step--) {
      Vector rewards = horizon.rewards().apply(step);
      Real weight = horizon.weights().apply(step);
      double scale = sign * weight.value();
      double scaleBound = weight.bound();
      for (int state : going) {
        int count = weigh(state, rewards, scale, scaleBound, later);
        int best = worths.best(count);
        worths.putBest(count, best, tie, now, state);
        if (recorded != null) {
          int earliest = 0;
          while (!worths.ties(earliest, best, tie)) {
            earliest++;
          }
          recorded.set(state, step, process.firstChoice()[state] + earliest);
        }
        report(step);
      }
      BoundedValues spare = later;
      later = now;
      now = spare;
    }
    return later;
  }

  private void report(int step) {
    if (unreported > MOVES_A_REPORT) {
      settings.monitor().spending((double) unreported);
      settings.monitor().progress("choosing step by step", 1 - (double) step / horizon.steps());
      unreported = 0;
    }
  }

  /** Finds the worth of each choice of a state, and counts them. */
  private int weigh(
      int state, Vector rewards, double scale, double scaleBound, BoundedValues later) {
    int[] start = process.moves().start();
    int[] target = process.moves().target();
    double[] weights = process.moves().weight();
    Vector stays = process.stays();
    int first = process.firstChoice()[state];
    int end = process.firstChoice()[state + 1];
    for (int choice = first; choice < end; choice++) {
      if (rewards.isZero(choice) || (scale == 0 && scaleBound == 0)) {
        sum.start(0, 0);
      } else {
        double reward = rewards.values()[choice];
        double bound = rewards.bound(choice);
        sum.start(
            scale * reward,
            Math.abs(scale) * bound
                + scaleBound * (Math.abs(reward) + bound)
                + Subprocess.underflow(1));
      }
      for (int move = start[choice]; move < start[choice + 1]; move++) {
        sum.add(weights[move], later, target[move]);
      }
      if (!stays.isZero(choice)) {
        sum.add(stays.values()[choice], later, state);
        double[] absolute = stays.absolute();
        if (absolute != null && absolute[choice] > 0) {
          sum.widen(absolute[choice] * (Math.abs(later.values()[state]) + later.bounds()[state]));
        }
      }
      worths.set(choice - first, sum.value, sum.bound(), sum.size);
    }
    unreported += end - first + start[end] - start[first];
    return end - first;
  }
}
