package dev.mkv.numeric.decision;

import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.real.Real;

/**
 * The best value of a criterion from every state, and a policy that attains it. It is used from one
 * thread at a time.
 */
public interface Optimum {
  /**
   * The best value from a start, which may be infinite. Its bound covers both the true optimum and
   * the value of the policy. It fails if that bound is not within the tolerance.
   */
  Real value(InitialLaw start);

  default Real value(int state) {
    return value(InitialLaw.at(state));
  }

  /**
   * The choice that the policy makes in a state at a step, as its number among all the choices of
   * the process. Without a finite horizon the step does not matter. From the horizon on, it is any
   * choice of the state.
   */
  int choice(int state, int step);
}
