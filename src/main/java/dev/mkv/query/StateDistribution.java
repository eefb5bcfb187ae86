package dev.mkv.query;

import dev.mkv.base.Words;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.value.ListedDistribution;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Value;
import dev.mkv.model.NumberedStates;
import dev.mkv.numeric.analysis.ListedLaw;
import dev.mkv.numeric.analysis.StateLaw;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Vector;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The distribution of a chain's state. */
public final class StateDistribution implements ListedDistribution {
  private final NumberedStates chain;
  private final StateLaw law;
  private @Nullable Support support;

  public StateDistribution(NumberedStates chain, StateLaw law) {
    this.chain = chain;
    this.law = law;
  }

  @Override
  public Real mass(Value outcome) {
    Value state =
        chain.model().meaning("state").type() == Type.INT ? Num.asCount(outcome) : outcome;
    int index = chain.indexOf(state);
    return index < 0 ? Rational.ZERO : law.probability(index);
  }

  @Override
  public Support support() {
    if (support == null) {
      Vector probabilities = law.probabilities();
      support =
          new Support(
              chain.states(), Lists.lazy(chain.size(), k -> ListedLaw.entry(probabilities, k)));
    }
    return support;
  }

  @Override
  public Real expect(Function<Value, Real> function) {
    List<Value> states = chain.states();
    return law.expect(
        Vector.of(
            Lists.lazy(
                states.size(),
                index -> chain.numbers().lifted(function.apply(states.get(index))))));
  }

  @Override
  public String outcomeName() {
    return "state";
  }

  @Override
  public String heading() {
    return chain.model().space().heading();
  }

  @Override
  public String title() {
    return "a distribution on " + Words.count(chain.size(), "state");
  }
}
