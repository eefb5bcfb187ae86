package dev.mkv.numeric.infinite;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;

/**
 * The sum x(t) = a(t) + r(t) a(t + 1) + r(t) r(t + 1) a(t + 2) + ... of a convergent series whose
 * ratio r is a positive rational function, with a proved remainder.
 *
 * <p>The sum solves T x = a, where (T x)(t) = x(t) - r(t) x(t + 1). For a power that grows no
 * faster than x, T t^k is positive far out and has a known leading term. So the powers of x are
 * found one by one, each cancelling the first term of the residual. The last residual lies between
 * two multiples of T t^k. Summing keeps that order, so the error lies between the same multiples of
 * t^k. Nearer values follow from x(t) = a(t) + r(t) x(t + 1).
 */
final class AsymptoticSum {
  /** The relative error at which the expansion is used in place of the terms. */
  private static final double AIM = 1e-17;

  private static final long MAX_TERMS = 1 << 18;

  private final TailSequence terms;
  private final TailSequence ratio;
  private final Monitor monitor;
  private final PowerExpansion expansion;

  /** The t from which the expansion gives the values. */
  private final long edge;

  /** The values at {@code edge}, {@code edge - 1} and so on. */
  private final List<Real> nearer = new ArrayList<>();

  /** Takes a ratio that tends to 1 if {@code slow}, and else to less. */
  AsymptoticSum(TailSequence terms, TailSequence ratio, boolean slow, Monitor monitor) {
    this.terms = terms;
    this.ratio = ratio;
    this.monitor = monitor;
    expansion = solve(slow ? 1 : 0);
    long start = expansion.from;
    while (start < MAX_TERMS && !isAccurate(expansion.at(start).plain())) {
      start *= 2;
    }
    edge = start;
    nearer.add(expansion.at(edge));
  }

  private static boolean isAccurate(Real x) {
    return x.ball().radius() <= AIM * Math.abs(x.value());
  }

  /** The image of t^power under T. */
  private PowerExpansion image(int power, long from) {
    PowerExpansion monomial = PowerExpansion.power(power, from);
    return monomial.plus(ratio.expansion().times(monomial.next()).times(Real.of(-1)));
  }

  /** Takes the number of powers of t that T lowers a term by. */
  private PowerExpansion solve(int drop) {
    PowerExpansion residual = terms.expansion().beyond(ratio.expansion().from);
    int top = residual.degree;
    int bottom = Math.max(residual.last(), image(top + drop, residual.from).last());
    long from = residual.from;
    while (!PowerExpansion.isTight(image(bottom + drop, from).remainder(bottom))) {
      from = PowerExpansion.farther(from);
    }
    residual = residual.beyond(from).between(top, bottom);
    Real[] solution = new Real[top - bottom + 1];
    for (int power = top; power > bottom; power--) {
      PowerExpansion image = image(power + drop, from);
      Real factor = residual.coefficient(power).dividedBy(image.coefficient(power));
      solution[top - power] = factor;
      residual = residual.plus(image.times(factor.negate())).between(power - 1, bottom);
    }
    solution[top - bottom] =
        residual.remainder(bottom).dividedBy(image(bottom + drop, from).remainder(bottom));
    return new PowerExpansion(top + drop, solution, from);
  }

  PowerExpansion expansion() {
    return expansion;
  }

  Real at(long t) {
    if (t >= edge) {
      return expansion.at(t);
    }
    if (edge - t > 4 * MAX_TERMS) {
      throw new Undecided("a series would need more than a million terms before they settle down");
    }
    for (long s = edge - nearer.size(); s >= t; s--) {
      monitor.progress("summing a series", (double) (edge - s) / (double) (edge - t));
      Real later = nearer.get(nearer.size() - 1);
      nearer.add(PowerExpansion.rounded(terms.at(s).plus(ratio.at(s).times(later))));
    }
    return nearer.get((int) (edge - t));
  }
}
