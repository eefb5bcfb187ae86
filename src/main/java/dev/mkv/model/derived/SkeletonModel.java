package dev.mkv.model.derived;

import dev.mkv.base.Failure;
import dev.mkv.lang.value.Notation;
import dev.mkv.model.DistributionBuilder;
import dev.mkv.model.ExactRow;
import dev.mkv.model.ListedChain;
import dev.mkv.model.MissingRows;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.VariantModel;
import dev.mkv.numeric.chain.Explorer;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.PowerRows;
import dev.mkv.numeric.chain.RowBuffer;
import dev.mkv.numeric.chain.RowEdits;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.FractionBudget;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The discrete chain of another's states at even intervals: P^n, or exp(Qt). */
public final class SkeletonModel extends VariantModel {
  /** Up to so many steps a row is found from the rows near it, without listing the base. */
  private static final int FEW_STEPS = 16;

  private static final int MAX_STEPS = 1000;

  /** The number of multiplications, over all rows, that still counts as negligible. */
  private static final double LITTLE_WORK = 1e5;

  /** Above this size a dense matrix is too costly, even if it is the quicker way. */
  private static final int MAX_DENSE = 2000;

  private final Real interval;
  private @Nullable List<Vector> matrix;

  SkeletonModel(Model base, Real interval) {
    super(base, named(base) + " every " + describe(interval, base.time()));
    this.interval = interval;
  }

  private static String describe(Real interval, TimeKind time) {
    String unit = time == TimeKind.DISCRETE ? "step" : "time unit";
    return interval.equals(Rational.ONE) ? unit : Notation.of(interval) + " " + unit + "s";
  }

  @Override
  public TimeKind time() {
    return TimeKind.DISCRETE;
  }

  private boolean stepsAtMost(int most) {
    return base.time() == TimeKind.DISCRETE && interval.value() <= most;
  }

  /** Whether following each state's mass step by step is better than making a dense matrix. */
  private boolean isSparse() {
    if (!stepsAtMost(MAX_STEPS)) {
      return false;
    }
    double size = base.whole().size();
    double perRow = interval.value() * (size + base.whole().chain().moves().count());
    return size > MAX_DENSE || perRow <= 2 * size * size || perRow * size <= LITTLE_WORK;
  }

  @Override
  public ExactRow row(long[] valuation, Function<long[], ExactRow> rows) {
    return stepsAtMost(FEW_STEPS) || isSparse() ? followed(valuation, rows) : solved(valuation);
  }

  private ExactRow followed(long[] valuation, Function<long[], ExactRow> rows) {
    Map<long[], SparseDistribution> read = new TreeMap<>(Arrays::compare);
    var budget = new FractionBudget();
    var law = new DistributionBuilder();
    law.add(valuation, Rational.ONE);
    for (int step = 0; step < interval.value(); step++) {
      SparseDistribution before = law.build();
      law = new DistributionBuilder();
      for (int k = 0; k < before.size(); k++) {
        monitor().progress("building the chain", Double.NaN);
        law.add(
            read.computeIfAbsent(
                before.states().get(k),
                state -> DistributionBuilder.of(state, rows.apply(state), time())),
            budget.keep(before.weights().get(k)));
      }
    }
    return law.rowOf(valuation, time());
  }

  private ExactRow solved(long[] valuation) {
    StateSet states = base.states();
    Vector law = matrix().get(states.indexOf(valuation));
    var row = new DistributionBuilder();
    for (int to = 0; to < law.size(); to++) {
      if (!law.isZero(to)) {
        row.add(states.valuation(to), DistributionBuilder.solved(law, to, this::tooFaint));
      }
    }
    return row.rowOf(valuation, time());
  }

  private Failure tooFaint() {
    return new Failure(
        title() + " has a move too unlikely to be weighed, with a probability near 1e-308",
        "ask " + base.title() + " itself, with `after`, or `restrict` it first");
  }

  private List<Vector> matrix() {
    if (matrix == null) {
      ListedChain whole = base.everyRow();
      matrix = whole.evolution().matrixAfter(interval);
    }
    return matrix;
  }

  @Override
  public Explorer explorer(double rows) {
    if (isLocal()) {
      return rowByRow();
    }
    StateSet states = base.whole().stateSet();
    IntFunction<long[]> codes = codes(states);
    if (!isSparse() && !(MissingRows.possibleIn(base) && stepsAtMost(FEW_STEPS))) {
      List<Vector> laws = matrix();
      return explorer(
          () ->
              (valuation, row) -> {
                int state = states.indexOf(valuation);
                return write(state, laws.get(state), codes, row);
              });
    }
    FiniteChain chain = base.whole().chain();
    return explorer(
        () -> {
          var power = new PowerRows(chain, (int) interval.value(), codes, monitor());
          return (valuation, row) -> power.write(states.indexOf(valuation), row);
        });
  }

  private boolean write(int state, Vector law, IntFunction<long[]> codes, RowBuffer row) {
    double worst = 0;
    for (int to = 0; to < law.size(); to++) {
      if (law.isZero(to)) {
        continue;
      }
      double value = law.values()[to];
      boolean faint = value + law.bound(to) <= Moves.FAINT;
      if (!faint && law.bound(to) > value / 100) {
        throw tooFaint();
      }
      double error = faint ? 0 : RowEdits.compound(law.bound(to) / value, 1);
      if (to == state) {
        row.stay(Math.max(value, Moves.FAINT), error);
      } else {
        row.add(codes.apply(to), Math.max(value, Moves.FAINT));
        worst = Math.max(worst, error);
      }
    }
    row.error(worst);
    return true;
  }

  @Override
  public boolean keepsEquilibria() {
    return !isLocal();
  }

  /** Whether its base cannot be listed, and need not be. */
  private boolean isLocal() {
    return base.isInfinite() && stepsAtMost(FEW_STEPS);
  }

  /** The time between two looks. */
  public Real interval() {
    return interval;
  }
}
