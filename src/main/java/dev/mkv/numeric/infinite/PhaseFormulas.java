package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Real;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/** A function of the state on one tail: a formula in t for each phase, from a t on. */
public record PhaseFormulas(List<TailFunction> formulas, long from) {
  /** The same number in each of this many phases. */
  public static PhaseFormulas constant(Real number, int phases) {
    return new PhaseFormulas(Collections.nCopies(phases, TailFunction.of(number)), 1);
  }

  /** This function and another, combined at each state. */
  public PhaseFormulas with(PhaseFormulas other, BinaryOperator<TailFunction> operator) {
    return new PhaseFormulas(
        IntStream.range(0, formulas.size())
            .mapToObj(phase -> operator.apply(formulas.get(phase), other.formulas.get(phase)))
            .toList(),
        Math.max(from, other.from));
  }
}
