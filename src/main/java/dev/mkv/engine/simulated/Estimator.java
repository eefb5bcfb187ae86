package dev.mkv.engine.simulated;

import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.simulation.Seed;
import dev.mkv.numeric.simulation.SimulatedMean;
import dev.mkv.numeric.simulation.SimulationJob;
import dev.mkv.numeric.simulation.Trials;
import java.util.List;
import java.util.function.LongFunction;

/** The settings under which one query is simulated, and the receiver of its simulated numbers. */
public interface Estimator {
  Seed seed();

  /** The confidence of the intervals. */
  double level();

  /** The independent runs for a question that has an end. */
  Trials trials(SimulationJob job);

  /** The steps of the long runs for a question that has none. */
  long longRunSteps();

  /** Counts the work of the solvers that check a simulated mean. */
  OperationBudget budget();

  /**
   * The value to use for the next simulated number.
   *
   * @param inputs what was read of the answer, such as the time in a cdf
   * @param simulation finds it, given the number of its own stream of random numbers
   */
  Real next(List<Value> inputs, LongFunction<SimulatedMean> simulation);
}
