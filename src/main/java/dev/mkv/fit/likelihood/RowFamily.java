package dev.mkv.fit.likelihood;

import dev.mkv.numeric.optimise.Objective;
import dev.mkv.numeric.optimise.Parameter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A family of chains on numbered states, as a function from parameter values to rows. */
public interface RowFamily {
  List<Parameter> parameters();

  /** A state as the user writes it. */
  String name(int state);

  /** Values at which the rows are those of a chain, well inside all constraints. */
  double[] inside();

  /** Whether those values were chosen to suit the data, so that no other start is worth trying. */
  default boolean startsNear() {
    return false;
  }

  /**
   * The rows at some values, or null where the rules give none. Past a constraint the formulas go
   * on, so that a weight may be negative. Several threads may ask at once.
   */
  @Nullable FamilyRows at(double[] values);

  /** Whether each weight is known to be a constant plus multiples of the parameters. */
  default boolean isLinear() {
    return false;
  }

  /** As {@link Objective#characteristicValues}. */
  default double[] characteristicValues(double[] values, int k) {
    return new double[0];
  }

  /** About how many nanoseconds {@link #at} takes, near the values that it was last given. */
  default double cost() {
    return 0;
  }

  /** As {@link Objective#overhead}. */
  default double overhead() {
    return 0;
  }
}
