package dev.mkv.engine.lattice;

import dev.mkv.base.Failure;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.infinite.LatticeWalk;
import dev.mkv.numeric.infinite.RecurrenceClass;
import dev.mkv.numeric.infinite.RecurrenceVerdict;
import dev.mkv.numeric.lattice.StepSet;
import dev.mkv.query.ChainStructure;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * The structure of a lattice walk. Its classes are the cosets of one sublattice, and are all alike.
 */
final class LatticeStructure implements ChainStructure {
  private final Model model;
  private final LatticeWalk walk;
  private final StepSet steps;

  /** A chain that has only the states that its start reaches must have just one class. */
  LatticeStructure(Model model, LatticeWalk walk) {
    this.model = model;
    this.walk = walk;
    steps = walk.law().stepSet();
  }

  @Override
  public boolean irreducible() {
    return model.reachableOnly() || steps.isIrreducible();
  }

  /** The period of each class, or 0 if the walk never returns. */
  private int period() {
    if (!walk.stay().isZero() && !walk.stay().hasSign()) {
      throw new Failure(
          "the chance that " + model.title() + " stays put is too near 0 to tell",
          "write the probabilities as fractions");
    }
    long period = walk.stay().isZero() ? steps.period() : 1;
    if (period > Integer.MAX_VALUE) {
      throw new Failure("the period of " + model.title() + " is above 2^31", "use shorter steps");
    }
    return (int) period;
  }

  @Override
  public List<Integer> periods(boolean closedOnly) {
    if (closedOnly && !steps.isClosed()) {
      return List.of();
    }
    if (period() == 0) {
      throw new Failure(
          model.title() + " never returns to a state, so it has no period",
          "ask `reach` where it can go");
    }
    return List.of(period());
  }

  private OptionalLong classCount() {
    if (model.reachableOnly()) {
      return OptionalLong.of(1);
    }
    double count =
        IntStream.range(0, walk.dimension())
            .mapToDouble(axis -> (double) steps.ownClass().spacing(axis))
            .reduce(1, (a, b) -> a * b);
    if (count > 0x1p53) {
      throw new Failure(model.title() + " has too many classes to count", "ask `irreducible`");
    }
    return count == 0 ? OptionalLong.empty() : OptionalLong.of((long) count);
  }

  @Override
  public List<CommunicatingClass> classes() {
    OptionalLong count = classCount();
    if (walk.dimension() > 1 || count.isEmpty()) {
      throw new Failure(
          model.title()
              + " has "
              + (count.isEmpty()
                  ? "infinitely many classes"
                  : count.getAsLong() == 1 ? "one class" : count.getAsLong() + " classes")
              + ", and a table cannot show the states of such a lattice",
          "ask `summary`, `irreducible`, `period` or `recurrence`");
    }
    long first =
        model.reachableOnly() ? walk.point(model.start().orElseThrow().states().get(0)).get(0) : 0;
    return Lists.lazy(new IntRange(1, count.getAsLong(), 1).size(), k -> new LineClass(first + k));
  }

  @Override
  public boolean reversible() {
    return walk.law().isReversible();
  }

  @Override
  public boolean doublyStochastic() {
    return true;
  }

  @Override
  public Counts counts() {
    RecurrenceVerdict verdict = walk.verdict();
    if (verdict.kind() == RecurrenceClass.UNKNOWN) {
      throw new Failure(model.title() + " " + verdict.describe(), "write the weights as fractions");
    }
    OptionalLong none = OptionalLong.of(0);
    return new Counts(
        OptionalLong.empty(),
        OptionalLong.empty(),
        classCount(),
        steps.isClosed() ? classCount() : none,
        verdict.kind() == RecurrenceClass.NULL ? none : OptionalLong.empty());
  }

  /** The class of one state of a walk on a line that steps both ways. */
  private final class LineClass implements CommunicatingClass {
    private final long member;
    private final long spacing = steps.ownClass().spacing(0);

    LineClass(long member) {
      this.member = member;
    }

    @Override
    public Value states() {
      return Value.of(IntRange.endless(member, spacing, true, true));
    }

    @Override
    public RecurrenceClass kind() {
      return walk.verdict().kind();
    }

    @Override
    public OptionalInt period() {
      return OptionalInt.of(LatticeStructure.this.period());
    }

    @Override
    public List<Value> cyclicSets() {
      int period = LatticeStructure.this.period();
      long step = walk.law().steps().get(0).get(0);
      long cycle = spacing * period;
      return Lists.lazy(
          period,
          k ->
              Value.of(
                  IntRange.endless(member + Math.floorMod(k * step, cycle), cycle, true, true)));
    }
  }
}
