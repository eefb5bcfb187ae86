package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Rational;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A move of a continuous chain whose state is some counts.
 *
 * @param rate encloses its rate, which is 0 where it is not enabled; the exponents are whole
 * @param change for each count, the most that the move adds to it, with each draw at its mean
 * @param spread for each count, how much the norm of order k of what it adds may exceed {@code
 *     change}, divided by k. It is at least the part of {@code change} that comes from draws.
 */
public record Reaction(IntervalPolynomial rate, List<Rational> change, List<Rational> spread) {
  /** A bound on the norm of some order of what it adds to each count. */
  List<Rational> jump(int order) {
    return IntStream.range(0, change.size())
        .mapToObj(k -> change.get(k).add(spread.get(k).multiply(Rational.of(order, 1))))
        .toList();
  }
}
