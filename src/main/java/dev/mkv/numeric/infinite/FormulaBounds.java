package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.function.UnaryOperator;

/**
 * Bounds a formula in t, and its derivative with respect to a parameter, by a multiple of a power
 * of t at every t from {@code from} on. The power may be negative, and the multiple is infinite if
 * a denominator may still vanish there.
 */
record FormulaBounds(long from) {
  GrowthBound size(TailFunction formula) {
    double size = largest(formula.top, Real::plain) / least(formula.bottom);
    return new GrowthBound(size, formula.isZero() ? 0 : formula.degree());
  }

  GrowthBound slope(TailFunction formula) {
    GrowthBound size = size(formula);
    double slope =
        largest(formula.top, Dual::slope)
            + TruncatedValue.times(size.size(), largest(formula.bottom, Dual::slope));
    return new GrowthBound(slope == 0 ? 0 : slope / least(formula.bottom), size.degree());
  }

  /**
   * Bounds the sum over a move's outcomes of the sizes of their weights' derivatives, and also the
   * root mean square of those over their probabilities. The draws add their Fisher information.
   */
  GrowthBound slope(TailMoves.Move move) {
    GrowthBound sum = slope(move.weight());
    for (RandomCount draw : move.target().draws().keySet()) {
      if (!draw.variesOnlyInMean()) {
        throw new Undecided("a law that it draws from changes its shape with the parameter");
      }
      GrowthBound mean = slope(draw.mean());
      if (mean.size() > 0) {
        TailFunction square = draw.moments(Rational.ONE, 2)[2];
        GrowthBound precision = size(TailFunction.ONE.over(square.minus(draw.mean().power(2))));
        sum = sum.plus(size(move.weight()).times(mean).times(root(precision)));
      }
    }
    return sum;
  }

  /** Bounds the root mean square of a function at a move's target. */
  GrowthBound after(TailMoves.Move move, GrowthBound function) {
    int degree = function.degree();
    Real floor = move.target().floor();
    double factor = Math.pow(2 * (1 + (floor == null ? 0 : floor.abs().upper())), degree);
    return root(size(move.target().moment(2 * degree)).plus(GrowthBound.UNIT))
        .times(new GrowthBound(function.size() * factor, 0));
  }

  private static GrowthBound root(GrowthBound bound) {
    return new GrowthBound(Math.sqrt(bound.size()), Math.floorDiv(bound.degree() + 1, 2));
  }

  /** Bounds a part of each coefficient, summed as a polynomial, over its leading power of t. */
  private double largest(UnivariatePolynomial polynomial, UnaryOperator<Real> part) {
    double sum = 0;
    for (int power = 0; power <= polynomial.degree(); power++) {
      sum = sum / (double) from + part.apply(polynomial.coefficient(power)).abs().upper();
    }
    return sum;
  }

  /** A lower bound on a denominator over its leading power of t. */
  private double least(UnivariatePolynomial polynomial) {
    double against = 0;
    for (int power = 0; power < polynomial.degree(); power++) {
      against =
          (against + Math.max(0, -polynomial.coefficient(power).plain().lower())) / (double) from;
    }
    return against > 0.5 ? 0 : polynomial.lead().plain().lower() - against;
  }
}
