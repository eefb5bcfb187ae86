package dev.mkv.numeric.search;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.List;
import java.util.Optional;

/** A function of some reals, each of whose values is exact or has a bound. */
public interface SearchedFunction {
  /** Its values at some points, which it may work out on several threads. */
  List<Real> at(List<List<Rational>> points);

  default Real atOne(List<Rational> point) {
    return at(List.of(point)).get(0);
  }

  /** The same function under a smaller tolerance. It is empty if no more accuracy is to be had. */
  Optional<SearchedFunction> tighter();

  /** Whether a value costs so much that only dozens of points should be tried, and not hundreds. */
  boolean isCostly();
}
