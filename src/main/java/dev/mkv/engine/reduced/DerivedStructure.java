package dev.mkv.engine.reduced;

import dev.mkv.base.Failure;
import dev.mkv.lang.value.EndlessList;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.infinite.RecurrenceClass;
import dev.mkv.query.ChainStructure;
import dev.mkv.query.InfiniteClass;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * The structure of an infinite chain that is made from irreducible ones. Its classes are described
 * only if it has just one.
 */
abstract class DerivedStructure implements ChainStructure {
  private final BasicQuestions chain;

  DerivedStructure(BasicQuestions chain) {
    this.chain = chain;
  }

  /** The refusal of a fact that does not follow from the chains that it is made from. */
  final Failure unproved(String fact) {
    return new Failure(
        fact
            + " of "
            + chain.model().title()
            + " cannot be told from the chains that it is made from",
        "declare it as a chain with rules of its own");
  }

  @Override
  public List<CommunicatingClass> classes() {
    if (!irreducible()) {
      throw unproved("the classes");
    }
    Value states = EndlessList.ofStates("all states");
    int period = chain.period();
    List<Value> cyclic =
        period == 1
            ? List.of(states)
            : Lists.lazy(period, k -> EndlessList.ofStates("set " + (k + 1) + " of " + period));
    return List.of(
        new InfiniteClass(states, chain.verdict().kind(), OptionalInt.of(period), cyclic));
  }

  @Override
  public Counts counts() {
    RecurrenceClass kind = irreducible() ? chain.verdict().kind() : RecurrenceClass.UNKNOWN;
    if (kind == RecurrenceClass.UNKNOWN) {
      throw unproved("the numbers of classes and of transient states");
    }
    OptionalLong one = OptionalLong.of(1);
    return new Counts(
        OptionalLong.empty(),
        OptionalLong.empty(),
        one,
        one,
        kind.returns() ? OptionalLong.of(0) : OptionalLong.empty());
  }

  /** Whether the chains that it is made from are all doubly stochastic. */
  abstract boolean inheritsDoubleStochasticity();

  /** The constant measure has infinite mass, so it is invariant for no positive recurrent chain. */
  @Override
  public final boolean doublyStochastic() {
    if (irreducible() && chain.verdict().kind() == RecurrenceClass.POSITIVE) {
      return false;
    }
    if (!inheritsDoubleStochasticity()) {
      throw unproved("the sums of the columns");
    }
    return true;
  }
}
