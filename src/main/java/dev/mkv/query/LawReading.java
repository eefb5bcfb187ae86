package dev.mkv.query;

import dev.mkv.lang.value.Value;
import dev.mkv.model.NumberedStates;
import dev.mkv.numeric.analysis.ConditionalLaw;
import dev.mkv.numeric.analysis.StateLaw;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is read off the law of the state, at a time or in the long run.
 *
 * @param given the event on which the law is conditioned, or {@link StateCondition#NONE} for none
 */
public record LawReading(Subject subject, StateCondition given) {
  /** The thing that is asked about. */
  public sealed interface Subject {}

  /** The probability of a set of states. */
  public record Probability(StateCondition event) implements Subject {}

  /**
   * The mean of a quantity. For one on moves, that is what is earned in a step or a unit of time.
   */
  public record Mean(Quantity quantity) implements Subject {}

  /** The whole law of a function of the state, or of the state itself if that is null. */
  public record Law(@Nullable Quantity observable) implements Subject {}

  /** The same condition, with another subject. */
  public LawReading of(Subject other) {
    return new LawReading(other, given);
  }

  List<Quantity> quantities() {
    List<Quantity> all = new ArrayList<>();
    if (subject instanceof Probability probability) {
      probability.event.test().ifPresent(all::add);
    } else if (subject instanceof Mean mean) {
      all.add(mean.quantity);
    } else if (subject instanceof Law law && law.observable != null) {
      all.add(law.observable);
    }
    given.test().ifPresent(all::add);
    return all;
  }

  /** The answer under a law on some listed states. */
  public Value from(LawSupport support, StateLaw law) {
    return subjectFrom(support, conditioned(support, law));
  }

  /** A law, given its condition. */
  public StateLaw conditioned(LawSupport support, StateLaw law) {
    if (given.isAbsent()) {
      return law;
    }
    BitSet event = support.select(given);
    NumberedStates states = support.states();
    return given.blaming(() -> new ConditionalLaw(law, event, states.size(), states.settings()));
  }

  /** The answer under a law that is conditioned already. */
  public Value subjectFrom(LawSupport support, StateLaw law) {
    if (subject instanceof Probability probability) {
      return Value.of(law.probability(support.select(probability.event)));
    }
    if (subject instanceof Mean mean) {
      return Value.of(
          mean.quantity.onMoves()
              ? support.earnings(mean.quantity).rate(law, support.states().settings())
              : law.expect(support.measure(mean.quantity)));
    }
    Quantity observable = ((Law) subject).observable;
    return observable == null
        ? support.distribution(law)
        : new GroupedDistribution(observable.span().excerpt(30), support.group(observable), law);
  }

  /** Whether it is a mean over moves, which the law of the state alone does not give. */
  public boolean readsMoves() {
    return subject instanceof Mean mean && mean.quantity.onMoves();
  }
}
