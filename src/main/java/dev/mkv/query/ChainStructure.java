package dev.mkv.query;

import dev.mkv.lang.value.Value;
import dev.mkv.numeric.infinite.RecurrenceClass;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * The classes, the periods and the symmetries of a chain. Each fact is worked out when it is read,
 * and one that cannot be proved fails with the reason.
 */
public interface ChainStructure {
  /** A set of states that reach each other and can be part of no larger such set. */
  interface CommunicatingClass {
    /** The list of its states, which may be endless. */
    Value states();

    RecurrenceClass kind();

    /** Its period in discrete time, or nothing if it is one state to which there is no return. */
    OptionalInt period();

    /** The sets that a discrete chain goes through in turn, from that of the first state on. */
    List<Value> cyclicSets();
  }

  /** How many there are of each thing. An empty count is infinite. */
  record Counts(
      OptionalLong states,
      OptionalLong moves,
      OptionalLong classes,
      OptionalLong closedClasses,
      OptionalLong transientStates) {}

  boolean irreducible();

  /** The distinct periods of the classes of a discrete chain, in rising order. */
  List<Integer> periods(boolean closedOnly);

  /** The classes, in the order of their first states. */
  List<CommunicatingClass> classes();

  /**
   * Whether some measure that is positive everywhere is in detailed balance. Its mass may be
   * infinite.
   */
  boolean reversible();

  /** Whether the weights into each state sum to those out of it. */
  boolean doublyStochastic();

  Counts counts();
}
