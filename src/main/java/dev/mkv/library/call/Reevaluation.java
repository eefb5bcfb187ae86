package dev.mkv.library.call;

import dev.mkv.base.ComputeSettings;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.NumberSystem;
import java.util.function.Supplier;

/**
 * What changes when {@link Invocation#anew} evaluates an operand again: the settings, the
 * arithmetic, or the answers of built-ins. By default nothing does.
 */
public interface Reevaluation {
  /** The tolerance and the monitor to use, given those of the enclosing evaluation. */
  default ComputeSettings settings(ComputeSettings before) {
    return before;
  }

  default NumberSystem numbers(NumberSystem before) {
    return before;
  }

  /** Hears of the chain of each query, before the query is answered. */
  default void asked(Model chain) {}

  /** What a variable of the script is taken to be, given the value that it would have had. */
  default Value variable(Variable variable, Value before) {
    return before;
  }

  /** What a parameter of a chain is taken to be, given the value that it would have had. */
  default Value setting(Variable parameter, Value before) {
    return before;
  }

  /**
   * Answers a call of a built-in, as by swapping a fit or simulating a query. The span of the
   * call's term is the same object in every evaluation.
   *
   * @param before gives the answer that the call would have had
   */
  default Value answer(Invocation call, Supplier<Value> before) {
    return before.get();
  }
}
