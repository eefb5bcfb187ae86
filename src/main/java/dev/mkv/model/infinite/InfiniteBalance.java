package dev.mkv.model.infinite;

import dev.mkv.model.BalanceCheck;
import dev.mkv.model.DistributionBuilder;
import dev.mkv.model.ExactRow;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.VariantModel;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Decides whether the weights of an infinite chain are in detailed balance with some positive
 * measure, and whether they are doubly stochastic. A few states can refute either. To prove one, a
 * window is checked with numbers, and all the levels beyond it with formulas.
 */
public final class InfiniteBalance {
  /** The rows of at most so many states are summed by columns. */
  private static final int MAX_READ = 5000;

  /** A difference of two sums of weights counts only if it is this large beside them. */
  private static final double SLIGHT = 1e-12;

  private final Model model;
  private final InfiniteRows rows;

  public InfiniteBalance(Model model) {
    this.model = model;
    rows = new InfiniteRows(model);
  }

  /**
   * Whether some states have a move with no way back, or a cycle that is likelier in one direction.
   */
  public boolean isRefutedOn(List<long[]> states) {
    StateSet inside = StateSet.of(model.space().packing(), states);
    if (model.hasUnboundedDraws()) {
      boolean listed = true;
      for (long[] state : states) {
        for (long[] next : rows.movesFrom(state).states()) {
          Real back = inside.indexOf(next) < 0 ? Rational.ONE : rows.entry(next, state);
          if (back.isZero()) {
            return true;
          }
          listed &= !back.mayVanish();
        }
      }
      if (!listed) {
        throw new Undecided("it depends on outcomes of a law that are rarer than 1e-300");
      }
    }
    return !new BalanceCheck(new ConfinedModel(model, inside).whole()).reversible();
  }

  /**
   * Whether a chain on levels meets Kolmogorov's criterion. Fails as {@link Undecided} if that is
   * left open.
   */
  public boolean isInDetailedBalance() {
    FarPattern pattern = FarPattern.of(model);
    LevelWindow window = pattern.window(pattern.firstMargin());
    List<long[]> inner = innerStates(window);
    if (isRefutedOn(inner)) {
      return false;
    }
    if (pattern.reachableOnly() && LevelClasses.search(model, LevelClasses::areProved).isEmpty()) {
      throw new Undecided("it is not known which far states its start reaches");
    }
    for (FarPattern.Side side : pattern.sides) {
      if (!new FarBalance(window, side).balancesAllCycles()) {
        throw new Undecided("its far moves are not shown to balance");
      }
    }
    return !jumpsOut(window);
  }

  /**
   * Whether a state before the tails jumps out of the window, from where no bounded jump leads
   * back.
   */
  private static boolean jumpsOut(LevelWindow window) {
    if (!window.hiding.isEmpty()) {
      throw new Undecided("it depends on outcomes of a law that are rarer than 1e-300");
    }
    Moves moves = window.chain.chain().moves();
    return IntStream.range(0, moves.size())
        .filter(state -> window.beyondCut(state) < 0)
        .anyMatch(
            state ->
                IntStream.range(moves.start()[state], moves.start()[state + 1])
                    .anyMatch(move -> !window.isInner(moves.target()[move])));
  }

  private static List<long[]> innerStates(LevelWindow window) {
    return IntStream.range(0, window.chain.size())
        .filter(window::isInner)
        .mapToObj(window.chain.stateSet()::valuation)
        .toList();
  }

  /**
   * Whether the weights into each state of a chain on levels sum to those out of it. Fails as
   * {@link Undecided} if that is left open.
   */
  public boolean isDoublyStochastic() {
    FarPattern pattern = FarPattern.of(model);
    LevelWindow window = pattern.window(pattern.firstMargin());
    List<long[]> inner = innerStates(window);
    if (inner.size() > MAX_READ) {
      throw new Undecided("its rules span too many states for their columns to be summed");
    }
    var inflow = new DistributionBuilder();
    inner.forEach(state -> inflow.add(rows.movesFrom(state), Rational.ONE));
    boolean proved = window.hiding.isEmpty() && !pattern.reachableOnly();
    for (long[] state : inner) {
      Real out = rows.movesFrom(state).sum().plain();
      Real excess = inflow.get(state).plain().minus(out);
      boolean allSeen =
          !pattern.isEnteredFromBeyond(2L * window.margin, state)
              && window.beyondCut(window.chain.stateSet().indexOf(state)) < 0;
      boolean differs =
          (excess instanceof Rational && !model.hasUnboundedDraws())
              ? !excess.isZero()
              : excess.abs().lower() > SLIGHT * out.upper();
      if (differs && (allSeen || excess.signum() > 0)) {
        return false;
      }
    }
    if (!proved
        || !pattern.sides.stream()
            .allMatch(side -> new FarBalance(window, side).balancesAllColumns())
        || jumpsOut(window)) {
      throw new Undecided("the weights into its far states cannot be summed");
    }
    return true;
  }

  /** A chain on some states alone, whose moves to any others are dropped. */
  private static final class ConfinedModel extends VariantModel {
    private final StateSet inside;

    ConfinedModel(Model base, StateSet inside) {
      super(base, base.title());
      this.inside = inside;
    }

    @Override
    public boolean isInfinite() {
      return false;
    }

    @Override
    public StateSet declaredStates() {
      return inside;
    }

    @Override
    public ExactRow row(long[] valuation, Function<long[], ExactRow> baseRows) {
      SparseDistribution all = DistributionBuilder.of(valuation, baseRows.apply(valuation), time());
      var row = new DistributionBuilder();
      for (int k = 0; k < all.size(); k++) {
        long[] target = all.states().get(k);
        row.add(inside.indexOf(target) >= 0 ? target : valuation, all.weights().get(k));
      }
      return row.rowOf(valuation, time());
    }
  }
}
