package dev.mkv.numeric.infinite;

import dev.mkv.numeric.infinite.IntervalPolynomial.Monomial;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Bounds a polynomial in some counts from above by a linear function, by setting each positive term
 * against a negative term that grows at least as fast. Young's inequality does it: 3 x² - x³ is at
 * most 4, for example.
 */
final class LinearBound {
  /** Covers the roundings of one step. */
  static final double SAFETY = 1 + 1e-9;

  private final Map<Monomial, Double> terms;

  private LinearBound(Map<Monomial, Double> terms) {
    this.terms = new LinkedHashMap<>(terms);
  }

  /**
   * The terms of a polynomial that is nowhere below one with whole exponents, and that has no
   * positive term of degree 2 or more. It is null if none is found.
   *
   * @param flat whether positive terms of degree 1 are removed too, where they can be
   */
  static @Nullable Map<Monomial, Double> of(Map<Monomial, Double> polynomial, boolean flat) {
    var bound = new LinearBound(polynomial);
    for (Monomial top = bound.highest(); top != null; top = bound.highest()) {
      if (!bound.dominate(top) && !bound.separate(top)) {
        return null;
      }
    }
    for (Monomial term : List.copyOf(bound.terms.keySet())) {
      if (flat && term.degree() == 1 && bound.at(term) > 0) {
        bound.dominate(term);
      }
    }
    return bound.terms;
  }

  private double at(Monomial term) {
    return terms.getOrDefault(term, 0.0);
  }

  private void add(Monomial term, double amount) {
    double before = at(term);
    terms.put(term, before + amount + (SAFETY - 1) * (Math.abs(before) + Math.abs(amount)));
  }

  /** A positive term of the highest degree above 1, and among those one with the most counts. */
  private @Nullable Monomial highest() {
    return terms.keySet().stream()
        .filter(term -> term.degree() > 1 && !(at(term) <= 0))
        .max(
            Comparator.comparingDouble(Monomial::degree)
                .thenComparingInt(term -> term.exponents().size()))
        .orElse(null);
  }

  /**
   * Removes a positive term p r x^a with half of a negative one, -n r x^b, where b > a and r does
   * not read x. What is left is r times the maximum of p x^a - n x^b / 2.
   */
  private boolean dominate(Monomial term) {
    for (Monomial other : List.copyOf(terms.keySet())) {
      if (at(other) >= 0 || !term.divides(other) || other.over(term).exponents().size() != 1) {
        continue;
      }
      int count = other.over(term).exponents().keySet().iterator().next();
      double a = term.exponent(count).value();
      double b = other.exponent(count).value();
      if (a > 0) {
        double spent = -at(other) / 2;
        double peak = Math.pow(a * at(term) / (b * spent), 1 / (b - a));
        double most = at(term) * Math.pow(peak, a) * (1 - a / b);
        terms.remove(term);
        add(other, spent);
        add(term.over(Monomial.of(count, (int) a)), most + Double.MIN_NORMAL);
        return true;
      }
    }
    return false;
  }

  /**
   * Replaces a product of several counts by powers of single ones, through the inequality of the
   * means. The counts are scaled to suit the negative terms of that degree, if all have one.
   */
  private boolean separate(Monomial term) {
    if (term.exponents().size() < 2) {
      return false;
    }
    int degree = (int) term.degree();
    Set<Integer> counts = term.exponents().keySet();
    boolean scaled = counts.stream().allMatch(count -> at(Monomial.of(count, degree)) < 0);
    Map<Integer, Double> scales = new TreeMap<>();
    double factor = at(term);
    for (int count : counts) {
      double share = term.exponent(count).value() / degree;
      double scale = scaled ? -at(Monomial.of(count, degree)) / share : 1;
      scales.put(count, scale * share);
      factor /= Math.pow(scale, share);
    }
    terms.remove(term);
    for (Map.Entry<Integer, Double> scale : scales.entrySet()) {
      add(Monomial.of(scale.getKey(), degree), factor * scale.getValue());
    }
    return true;
  }
}
