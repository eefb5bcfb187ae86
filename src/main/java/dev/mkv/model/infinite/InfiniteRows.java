package dev.mkv.model.infinite;

import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.Notation;
import dev.mkv.model.DistributionBuilder;
import dev.mkv.model.ExactRow;
import dev.mkv.model.Model;
import dev.mkv.model.RareMoveSearch;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The entries of an infinite chain's matrix. A row leaves out the outcomes of a law that are too
 * rare for a double, so an entry is 0 only if the move is proved impossible.
 */
public final class InfiniteRows {
  /** A search for the states that lead to a given one goes at most so many levels beyond it. */
  private static final int MAX_FALL = 4096;

  private final Model model;
  private final Map<long[], Row> rows = new TreeMap<>(Arrays::compare);

  /** The classes of a chain that has only the states that its start reaches. */
  private @Nullable LevelClasses reached;

  /** A row, and whether it is known to have every possible move. */
  private record Row(ExactRow exact, DistributionBuilder moves, boolean complete) {}

  public InfiniteRows(Model model) {
    this.model = model;
  }

  /** Whether a state may have moves that its row leaves out. */
  static boolean mayHideMoves(Model model, long[] state) {
    // A search of the rare outcomes is slow, and a row that ends in faint moves seldom passes it.
    return model.hasUnboundedDraws()
        && (model.row(state).moves().weights().stream().map(Real::plain).anyMatch(Moves::isFaint)
            || RareMoveSearch.of(model, model).map(rare -> rare.mayLeaveRow(state)).orElse(true));
  }

  private Row row(long[] state) {
    return rows.computeIfAbsent(
        state,
        any -> {
          ExactRow exact = model.row(state).in(model.workspace.numbers());
          var moves = new DistributionBuilder();
          moves.add(exact.moves(), Rational.ONE);
          return new Row(exact, moves, !mayHideMoves(model, state));
        });
  }

  SparseDistribution movesFrom(long[] state) {
    return row(state).exact.moves();
  }

  /** An entry of the transition matrix, or of the generator in continuous time. */
  public Real entry(long[] from, long[] to) {
    Row row = row(from);
    boolean diagonal = Arrays.equals(from, to);
    if (diagonal && model.time() == TimeKind.CONTINUOUS) {
      return row.exact.moves().sum().negate();
    }
    Real listed = diagonal ? row.exact.stay() : row.moves.get(to);
    return !listed.isZero() || row.complete || isImpossible(from, to)
        ? listed
        : Distribution.VANISHED.times(row.exact.moves().sum().plain().plus(Rational.ONE));
  }

  private boolean isImpossible(long[] from, long[] to) {
    try {
      return FarPattern.of(model).excludes(from, to);
    } catch (Undecided unread) {
      return false;
    }
  }

  /**
   * The states that have a move to one state, with the weights of those moves. Fails unless they
   * are finitely many.
   */
  public SparseDistribution movesInto(long[] state) {
    FarPattern pattern = FarPattern.of(model);
    long margin = Math.abs(pattern.level(state)) + 1;
    for (int fall = 1; pattern.isEnteredFromBeyond(margin, state); fall *= 2) {
      if (fall > MAX_FALL) {
        throw new Undecided(
            "state "
                + name(state)
                + " may be entered from infinitely many states, so its row cannot be reversed",
            "ask for single entries, as in `(matrix after n)[i, j]`");
      }
      margin += fall;
    }
    var sources = new DistributionBuilder();
    for (long[] source : pattern.statesWithin(margin)) {
      Real weight =
          Arrays.equals(source, state) || !isState(source) ? Rational.ZERO : entry(source, state);
      if (!weight.isZero() && weight.mayVanish()) {
        throw new Undecided(
            "the move from " + name(source) + " to " + name(state) + " is too rare to be reversed",
            "ask about nearer states, or about a shorter time");
      }
      sources.add(source, weight);
    }
    return sources.build();
  }

  private boolean isState(long[] valuation) {
    if (reached == null && FarPattern.of(model).reachableOnly()) {
      reached =
          LevelClasses.search(model, LevelClasses::areProved)
              .orElseThrow(
                  () -> new Undecided("it is not known which far states its start reaches"));
    }
    return reached == null || reached.holds(valuation);
  }

  private String name(long[] state) {
    return Notation.of(model.space().state(state));
  }
}
