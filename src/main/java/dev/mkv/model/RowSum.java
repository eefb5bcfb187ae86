package dev.mkv.model;

import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.numeric.chain.RowGap;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.List;

/**
 * Checks that a row of probabilities sums to 1 and closes a gap that is forgiven, or else explains
 * what is wrong.
 */
public final class RowSum {
  /** A forgiven gap up to this is divided out, even where the row has a stay to take it up. */
  public static final double DIVIDED_OUT = 1e-12;

  /**
   * The reason in the error for a sum that changes with the parameter of a derivative. Its remedy
   * follows.
   */
  public static final String BY_CHANCE =
      "these probabilities sum to 1 only at this value of the parameter";

  public static final String NAME_THE_REST =
      "say which of them makes up for a change, by writing it as `rest`";

  /** Where a row was written: in a chain's rules, or in a file. */
  public interface Origin {
    ChainDefinition.Scaling scaling();

    /** The most decimal places written in any weight. */
    int decimals();

    /** The length of a row if its zeros are written too, and else 0. */
    int width();

    /** Whether it is a matrix whose columns all miss 1 by much less than this row's gap. */
    boolean looksTransposed(double gap);

    /** Whether its numbers were divided by 100 on request. */
    default boolean inPercent() {
      return false;
    }

    Advice advice();

    /** The error for this row. */
    RuntimeException error(String reason, String remedy);
  }

  /** How each remedy is spelt where the row was written. */
  public record Advice(
      String absorbing,
      String percent,
      String rounded,
      String normalize,
      String missing,
      String continuous) {}

  private final Origin origin;
  private final boolean exact;

  /** If it is {@code exact}, no gap is forgiven. */
  public RowSum(Origin origin, boolean exact) {
    this.exact = exact;
    this.origin = origin;
  }

  /** Whether some weights sum to 1: exactly, or else but for a {@link RowGap} that is forgiven. */
  public static boolean isOne(Real sum, List<Real> weights, boolean exact) {
    Real gap = Rational.ONE.minus(sum);
    if (exact) {
      return gap.isZero();
    }
    // A weight of 1 beside tiny ones can only have been rounded up.
    return RowGap.isForgiven(gap, weights)
        || (weights.contains(Rational.ONE) && Math.abs(gap.plain().value()) <= RowGap.MAX_GAP);
  }

  /** Whether sums are all {@code total}, but for the rounding of entries up to {@code largest}. */
  public static boolean allNear(double[] sums, double total, double largest, double gap) {
    for (double sum : sums) {
      if (Math.abs(sum - total) > Math.min(0.005 * largest, gap / 2)) {
        return false;
      }
    }
    return true;
  }

  public static boolean isConstant(Real number) {
    return !(number instanceof Augmented augmented) || augmented.isConstant();
  }

  /**
   * The row with a sum of exactly 1. A gap that is forgiven goes to the stay, so that the moves are
   * as written. A row with no stay to take it is divided by its sum, and gains no self-loop.
   */
  public ExactRow balance(ExactRow row) {
    Real moved = row.moves().sum();
    Real sum = moved.plus(row.stay());
    Real gap = Rational.ONE.minus(sum);
    if (gap.plain().isZero() && isConstant(gap)) {
      return row;
    }
    ChainDefinition.Scaling scaling = origin.scaling();
    boolean rescaled =
        scaling == ChainDefinition.Scaling.NORMALIZE
            || (scaling == ChainDefinition.Scaling.ROUNDED && roundingExplains(row, gap.plain()));
    if (ExactReal.isFormula(sum) && scaling != ChainDefinition.Scaling.NORMALIZE) {
      throw origin.error("the probabilities sum to " + sum + ", not 1", NAME_THE_REST);
    }
    if (sum.isZero() || !(rescaled || isOne(sum, row.weights(), exact))) {
      throw origin.error(
          "the probabilities sum to " + text(sum) + ", not 1", remedy(row, sum.plain()));
    }
    if (!rescaled && !isConstant(sum)) {
      throw origin.error(BY_CHANCE, NAME_THE_REST);
    }
    Real stay = Rational.ONE.minus(moved);
    if (!rescaled
        && Math.abs(gap.plain().value()) > DIVIDED_OUT
        && !row.stay().isZero()
        && stay.plain().lower() > 0) {
      return new ExactRow(row.moves(), stay);
    }
    return new ExactRow(row.moves().dividedBy(sum), row.stay().dividedBy(sum));
  }

  /** A sum, with enough digits to show that it is not 1. */
  public static String text(Real sum) {
    Real gap = sum.plain().minus(Rational.ONE);
    if (sum.isExact() || Math.abs(gap.value()) > RowGap.MAX_GAP) {
      return CorrectDigits.of(Math.abs(gap.value()) > RowGap.MAX_GAP ? sum.plain() : sum, 12);
    }
    return (gap.signum() < 0 ? "1 - " : "1 + ") + CorrectDigits.of(gap.abs());
  }

  /** Whether each weight being off by under half of its last printed digit could make the gap. */
  private boolean roundingExplains(ExactRow row, Real gap) {
    List<Real> weights = row.weights();
    weights.replaceAll(Real::plain);
    weights.removeIf(Real::isZero);
    int decimals = origin.decimals();
    for (Real weight : weights) {
      while (decimals < 16
          && !(weight.times(Reals.power(Real.of(10), decimals)) instanceof Rational scaled
              && scaled.isWhole())) {
        decimals++;
      }
    }
    // A printed 0 can hide a small weight, but never a negative one.
    int roundable = Math.max(gap.signum() > 0 ? origin.width() : 0, weights.size());
    Real most = Rational.of(roundable, 2).times(Reals.power(Real.of(10), -decimals));
    return decimals > 0 && Reals.compareGuesses(gap.abs(), most) < 0;
  }

  private String remedy(ExactRow row, Real sum) {
    Advice advice = origin.advice();
    if (sum.isZero()) {
      return "give it a move with a positive weight, or " + advice.absorbing();
    }
    if (isOne(sum, row.weights(), false)) {
      return "`exact` needs a sum of exactly 1: write fractions such as 1/3, or "
          + advice.normalize();
    }
    if (origin.inPercent() && Math.abs(100 * sum.value() - 1) < 0.02) {
      return "these look like fractions already: drop `percent = true`";
    }
    if (Math.abs(sum.value() - 100) < 2) {
      return "these look like percentages: " + advice.percent();
    }

    Real gap = Rational.ONE.minus(sum);
    boolean rounded = Math.abs(gap.value()) < 0.025 && roundingExplains(row, gap);
    if (!rounded && origin.looksTransposed(Math.abs(gap.value()))) {
      return "the columns sum to 1, so the matrix looks transposed: a row must hold the moves out"
          + " of one state";
    }
    if (origin.scaling() == ChainDefinition.Scaling.ROUNDED) {
      return "rounding cannot explain so large a gap, so look for a typing slip";
    }
    if (rounded) {
      return "if the figures were rounded, write fractions such as 1/3, or " + advice.rounded();
    }
    if (Math.abs(gap.value()) <= RowGap.MAX_GAP) {
      return "the gap is small, but rounding does not explain it, or it is not small beside the"
          + " row's smallest weight: "
          + (gap.signum() > 0 ? advice.missing() : "lower a weight");
    }
    return sum.value() < 1
        ? advice.missing() + "; if the weights are relative, " + advice.normalize()
        : "lower a weight; if they are relative, "
            + advice.normalize()
            + ", and if they are rates, "
            + advice.continuous();
  }
}
