package dev.mkv.lang.prism;

import dev.mkv.lang.check.Term;
import dev.mkv.lang.syntax.Span;
import java.util.List;
import java.util.stream.Stream;

/**
 * An operator of a property, which has a value in each state. In the terms of a property a variable
 * stands for it.
 */
public sealed interface PropertyOperator {
  Span span();

  /** The terms directly inside it. */
  List<Term> terms();

  /** A number that is measured on the paths from a state. */
  record Measurement(Span span, PathMeasure measure, Optimum optimum) implements PropertyOperator {
    @Override
    public List<Term> terms() {
      return measure.terms();
    }
  }

  /**
   * Whether a measurement is below or above a constant, or else equal to it if it is not {@code
   * strict}.
   */
  record Threshold(Span span, Measurement measurement, boolean below, boolean strict, Term level)
      implements PropertyOperator {
    @Override
    public List<Term> terms() {
      return Stream.concat(measurement.terms().stream(), Stream.of(level)).toList();
    }

    /**
     * Whether it holds for a value that is below, at or above the level, as {@code order} is
     * negative, 0 or positive.
     */
    public boolean accepts(int order) {
      return order == 0 ? !strict : (order < 0) == below;
    }
  }

  /** A summary of a value over the states that meet a condition. */
  record Summary(Span span, Reduction reduction, Term value, Term states)
      implements PropertyOperator {
    @Override
    public List<Term> terms() {
      return List.of(value, states);
    }
  }

  /** Which policy a measurement is under. It makes no difference in a chain. */
  enum Optimum {
    NONE,
    MIN,
    MAX
  }

  /** The kinds of {@code filter}. */
  enum Reduction {
    MIN,
    MAX,
    COUNT,
    SUM,
    AVG,
    FIRST,
    RANGE,
    FORALL,
    EXISTS,
    STATE,
    ARGMIN,
    ARGMAX,
    PRINT,
    PRINTALL;

    /** Whether its value differs between states, as that of any other operator does. */
    public boolean keepsStates() {
      return this == ARGMIN || this == ARGMAX || this == PRINT || this == PRINTALL;
    }
  }
}
