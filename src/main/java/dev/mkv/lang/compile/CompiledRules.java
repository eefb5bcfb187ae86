package dev.mkv.lang.compile;

import dev.mkv.base.Failure;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.numeric.chain.RowBuffer;
import org.apache.commons.rng.UniformRandomProvider;

/** A chain's compiled rules, for one thread. */
public final class CompiledRules {

  private final CompiledCode compiled;
  private final RowWriter writer;

  CompiledRules(CompiledCode compiled, RowWriter writer) {
    this.compiled = compiled;
    this.writer = writer;
  }

  /** Tells a listener of each move in the rows that are written from now on. */
  public void listen(MoveListener listener) {
    writer.listen(listener);
  }

  /**
   * From now on, gives one drawn outcome of each joint move the weight of all that leave the state.
   * The error bounds of such rows mean nothing.
   */
  public void drawWith(UniformRandomProvider random) {
    writer.random = random;
  }

  /** Writes a state's row, or returns false if the evaluator must. */
  public boolean write(long[] valuation, RowBuffer row) {
    try {
      writer.start(valuation, row);
      compiled.forgetSums();
      compiled.rules(valuation, writer);
      return writer.finish();
    } catch (FallbackToEvaluator | ArithmeticException | Failure | ScriptError leftToTheEvaluator) {
      return false;
    }
  }
}
