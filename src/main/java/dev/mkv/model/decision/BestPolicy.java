package dev.mkv.model.decision;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.model.NumberedStates;
import dev.mkv.model.rules.ProcessRules;
import dev.mkv.numeric.decision.Direction;
import dev.mkv.numeric.decision.Optimum;
import java.util.OptionalInt;
import java.util.function.IntFunction;

/**
 * A best policy of a decision process, with its values.
 *
 * @param listings the process at each step before the horizon, and at step 0 in any case. The
 *     optimum's choices are numbered as these number them.
 * @param horizon the number of steps at which it chooses, if it changes with the step
 */
public record BestPolicy(
    IntFunction<NumberedProcess> listings,
    Optimum optimum,
    Direction direction,
    OptionalInt horizon) {
  public NumberedStates states() {
    return listings.apply(0).states();
  }

  /** The number of a state, or a failure if the policy does not cover it. */
  int indexOf(Value state) {
    int index = states().indexOf(state);
    if (index < 0) {
      throw new Failure(
          "the best policy was found for the states that the start can reach, and "
              + Notation.of(state)
              + " is not one of them",
          "choose another state, or start there");
    }
    return index;
  }

  /** Whether the policy chooses at a step. */
  boolean covers(long step) {
    return horizon.isEmpty() || (step >= 0 && step < horizon.getAsInt());
  }

  /** The step at which to read the policy, or a failure if it lies beyond the horizon. */
  int checked(long step) {
    if (!covers(step)) {
      throw new Failure(
          "this policy is the best for "
              + Words.count(horizon.getAsInt(), "step")
              + ", and has no action at step "
              + step,
          "stay within that horizon, or optimise over a longer one");
    }
    return horizon.isEmpty() ? 0 : (int) step;
  }

  /** The choice in a state at a step. */
  ProcessRules.Choice choice(int state, int step) {
    return listings.apply(step).choice(state, optimum.choice(state, step));
  }
}
