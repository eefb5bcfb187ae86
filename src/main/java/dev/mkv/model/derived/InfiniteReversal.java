package dev.mkv.model.derived;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ExactRow;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.VariantModel;
import dev.mkv.model.infinite.InfiniteRows;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A positive recurrent infinite chain run backwards: it moves from i to j with weight π(j) P(j, i)
 * / π(i). A row is known if the base enters its state from only finitely many others.
 */
public final class InfiniteReversal extends VariantModel {
  private final Distribution stationary;
  private final Map<Value, Real> masses = new HashMap<>();
  private @Nullable InfiniteRows forward;

  /** Takes a chain that is irreducible, and its stationary law. */
  public InfiniteReversal(Model base, Distribution stationary) {
    super(base, "reversed " + named(base));
    this.stationary = stationary;
  }

  private Real mass(Value state) {
    Real mass = masses.computeIfAbsent(state, stationary::mass);
    if (!mass.isExact() && mass.plain().lower() < ComputeSettings.SMALLEST) {
      throw new Failure(
          base.title()
              + " cannot be reversed as far as state "
              + Notation.of(state)
              + ", whose stationary probability is below 1e-300",
          "ask about nearer states, or about a shorter time");
    }
    return mass;
  }

  /** The weight of going from one state to another, given that of the base for the opposite way. */
  public Real turned(Value from, Value to, Real opposite) {
    return opposite.isZero() || from.equals(to)
        ? opposite
        : opposite.times(mass(to).dividedBy(mass(from)));
  }

  @Override
  public ExactRow row(long[] valuation, Function<long[], ExactRow> rows) {
    if (forward == null) {
      forward = new InfiniteRows(base);
    }
    SparseDistribution arrivals = forward.movesInto(valuation);
    ExactRow own = rows.apply(valuation);
    // The flow into a state equals the flow out, so a single move takes all the weight of leaving.
    List<Real> weights = new ArrayList<>();
    for (int k = 0; k < arrivals.size(); k++) {
      weights.add(
          arrivals.size() == 1
              ? own.moves().sum()
              : turned(
                  space().state(valuation),
                  space().state(arrivals.states().get(k)),
                  arrivals.weights().get(k)));
    }
    return new ExactRow(new SparseDistribution(arrivals.states(), weights), own.stay());
  }

  @Override
  protected String describeRecurrence() {
    return "is positive recurrent, as " + base.title() + " is";
  }
}
