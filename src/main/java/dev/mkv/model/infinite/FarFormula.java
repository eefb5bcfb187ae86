package dev.mkv.model.infinite;

import dev.mkv.numeric.infinite.TailFunction;
import dev.mkv.numeric.real.Real;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/** A function of the state on one tail, as a formula for each phase that holds from some t on. */
public record FarFormula(List<TailFunction> byPhase, long from) {
  public static FarFormula constant(SkipFreeChain.Side side, Real value) {
    return new FarFormula(Collections.nCopies(side.phases(), TailFunction.of(value)), 1);
  }

  public boolean isZero() {
    return byPhase.stream().allMatch(TailFunction::isZero);
  }

  public boolean isPolynomial() {
    return byPhase.stream().allMatch(TailFunction::isPolynomial);
  }

  /** Combines two functions, phase by phase. */
  public FarFormula with(FarFormula other, BinaryOperator<TailFunction> operation) {
    return new FarFormula(
        IntStream.range(0, byPhase.size())
            .mapToObj(
                phase -> operation.apply(byPhase.get(phase), other.byPhase.get(phase)).reduced())
            .toList(),
        Math.max(from, other.from));
  }

  /** The same formulas, from where each keeps one sign. */
  public FarFormula withSettledSigns() {
    return new FarFormula(
        byPhase,
        byPhase.stream().mapToLong(each -> each.genericFrom(false)).reduce(from, Math::max));
  }
}
