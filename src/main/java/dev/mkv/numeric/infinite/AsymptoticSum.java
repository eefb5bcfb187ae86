package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Real;

/**
 * The sum x(t) = a(t) + r(t) a(t + 1) + r(t) r(t + 1) a(t + 2) + ... of a convergent series whose
 * ratio r is positive, as an expansion with a proved remainder.
 *
 * <p>The sum solves T x = a, where (T x)(t) = x(t) - r(t) x(t + 1). For a power that grows no
 * faster than x, T t^k is positive far out and has a known leading term. So the powers of x are
 * found one by one, each cancelling the first term of the residual. The last residual lies between
 * two multiples of T t^k. Summing keeps that order, so the error lies between the same multiples of
 * t^k.
 */
final class AsymptoticSum {
  private final PowerExpansion ratio;

  private AsymptoticSum(PowerExpansion ratio) {
    this.ratio = ratio;
  }

  /** Takes a ratio that tends to 1 if {@code slow}, and else to less. */
  static PowerExpansion of(PowerExpansion terms, PowerExpansion ratio, boolean slow) {
    return new AsymptoticSum(ratio).solve(terms, slow ? 1 : 0);
  }

  /** The image of t^power under T. */
  private PowerExpansion image(int power, long from) {
    PowerExpansion monomial = PowerExpansion.power(power, from);
    return monomial.plus(ratio.times(monomial.next()).times(Real.of(-1)));
  }

  /** Takes the number of powers of t that T lowers a term by. */
  private PowerExpansion solve(PowerExpansion terms, int drop) {
    PowerExpansion residual = terms.beyond(ratio.from);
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
}
