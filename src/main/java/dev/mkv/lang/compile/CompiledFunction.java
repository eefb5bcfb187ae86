package dev.mkv.lang.compile;

import dev.mkv.base.Failure;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Value;
import org.jspecify.annotations.Nullable;

/** A compiled function of the state, for one thread. */
public final class CompiledFunction {
  /** A value that has lost more than this to cancellation is worked out again exactly. */
  private static final double MAX_ERROR = 0x1p-44;

  private static final double ROUGH_ERROR = 0x1p-32;

  private final CompiledCode compiled;

  CompiledFunction(CompiledCode compiled) {
    this.compiled = compiled;
  }

  /** The value at a state, or null if the evaluator must find it. */
  public @Nullable Value value(long[] valuation) {
    try {
      return compiled.boxed(valuation);
    } catch (FallbackToEvaluator | ArithmeticException | Failure | ScriptError leftToTheEvaluator) {
      return null;
    }
  }

  /** A real function's value to about nine digits, or NaN if the evaluator must find it. */
  public double roughly(long[] valuation) {
    try {
      RealRegister real = compiled.real(valuation);
      return real.error() <= ROUGH_ERROR * Math.abs(real.value()) ? real.value() : Double.NaN;
    } catch (FallbackToEvaluator | ArithmeticException | Failure | ScriptError leftToTheEvaluator) {
      return Double.NaN;
    }
  }

  /** Stores a real function's value and gives its error, or NaN if the evaluator must find it. */
  public double store(long[] valuation, double[] values, int index) {
    try {
      RealRegister real = compiled.real(valuation);
      values[index] = real.value();
      return real.error() <= MAX_ERROR * Math.abs(real.value()) ? real.error() : Double.NaN;
    } catch (FallbackToEvaluator | ArithmeticException | Failure | ScriptError leftToTheEvaluator) {
      return Double.NaN;
    }
  }
}
