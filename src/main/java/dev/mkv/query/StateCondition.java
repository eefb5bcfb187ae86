package dev.mkv.query;

import dev.mkv.base.Failure;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.NumberedStates;
import dev.mkv.model.TermCache;
import dev.mkv.numeric.sparse.BitSets;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A set of states: those that meet a condition or are in a collection, or all the others. */
public final class StateCondition {
  /** No state, which is what an absent {@code until} or {@code avoiding} means. */
  public static final StateCondition NONE = among(List.of());

  private final @Nullable Quantity test;
  private final List<Value> members;
  private final boolean complemented;
  private final @Nullable Span span;
  private final Supplier<TermCache.Key> key;

  private StateCondition(
      @Nullable Quantity test,
      List<Value> members,
      boolean complemented,
      @Nullable Span span,
      Supplier<TermCache.Key> key) {
    this.test = test;
    this.members = members;
    this.complemented = complemented;
    this.span = span;
    this.key = key;
  }

  public static StateCondition where(Quantity test) {
    return new StateCondition(test, List.of(), false, test.span(), test::key);
  }

  /** The states of a collection that a script gives. A range may run past the states. */
  public static StateCondition among(List<Value> members, Span span, Supplier<TermCache.Key> key) {
    return new StateCondition(null, members, false, span, key);
  }

  /** A few states that no script has written. */
  public static StateCondition among(List<Value> members) {
    return new StateCondition(
        null, members, false, null, () -> TermCache.Key.of(Value.of(members)));
  }

  public StateCondition complement() {
    return new StateCondition(test, members, !complemented, span, key);
  }

  /** The condition that defines it or its complement, unless a collection does. */
  public Optional<Quantity> test() {
    return Optional.ofNullable(test);
  }

  /** The collection that defines it or its complement. It is empty if there is a {@link #test}. */
  public List<Value> members() {
    return members;
  }

  /** Whether it is all the states that its test or its collection leaves out. */
  public boolean isComplemented() {
    return complemented;
  }

  /** Whether it is {@link #NONE}, as opposed to a set that a script gives and that may be empty. */
  public boolean isAbsent() {
    return equals(NONE);
  }

  /** Its state, if it is written as just one. */
  public Optional<long[]> onlyState(Model model) {
    long count = members instanceof IntRange range ? range.count() : members.size();
    return !complemented && count == 1
        ? Optional.of(blaming(() -> model.valuationOf(members.get(0))))
        : Optional.empty();
  }

  public TermCache.Key key() {
    return key.get().and(TermCache.Key.of(Value.of(complemented)));
  }

  /** Which of some states are in it. Nobody may change the set. Fails if it reads the step. */
  public BitSet in(NumberedStates states) {
    return isAbsent()
        ? new BitSet()
        : states.selections.get(key(), () -> select(states, own -> own.function().select(states)));
  }

  BitSet atStepZero(NumberedStates states) {
    return select(states, own -> own.stepFunction().select(states));
  }

  /** As {@link #in}, where {@code meeting} gives the states that meet its test. */
  public BitSet select(NumberedStates states, Function<Quantity, BitSet> meeting) {
    BitSet own =
        test != null ? meeting.apply(test) : blaming(() -> states.members(Value.of(members)));
    return complemented ? BitSets.complement(own, states.size()) : own;
  }

  /** Runs some work, and reports its failure as an error of this set. */
  public <T> T blaming(Supplier<T> work) {
    return ScriptError.placing(span, work);
  }

  /** An error at the place where it is written. */
  public RuntimeException error(String reason, String remedy) {
    return ScriptError.placed(span, new Failure(reason, remedy));
  }
}
