package dev.mkv.model;

import dev.mkv.analysis.Analysis;
import dev.mkv.base.Failure;
import dev.mkv.chain.Explorer;
import dev.mkv.chain.StateSet;
import dev.mkv.chain.Time;
import dev.mkv.check.Term;
import dev.mkv.check.Type;
import dev.mkv.eval.Env;
import dev.mkv.eval.StateSpace;
import dev.mkv.infinite.Undecided;
import dev.mkv.infinite.Verdict;
import dev.mkv.simulation.Walker;
import dev.mkv.value.Answerable;
import dev.mkv.value.Block;
import dev.mkv.value.Family;
import dev.mkv.value.Fields;
import dev.mkv.value.Lists;
import dev.mkv.value.Notation;
import dev.mkv.value.Value;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A chain as a value: its states, its start, and a way to work out the row of any one state. It is
 * listed only as far as a question needs.
 *
 * <p>A state is passed as its <em>digits</em>: for each cell of the {@link StateSpace}, the
 * position of its value. What only some chains have is in small interfaces apart, such as {@link
 * SelfLoops}, {@link MissingRows}, {@link HiddenMarkov}, {@link KnownLongRun} and {@link
 * Schedule.Source}.
 */
public abstract class Model implements Family, Answerable {
  public final Workspace workspace;

  /** The parts of it that have been built. */
  public final ListingCache listings = new ListingCache(this);

  private final Map<Class<?>, Object> attachments = new HashMap<>();

  protected Model(Workspace workspace) {
    this.workspace = workspace;
  }

  public abstract Time time();

  /** The box of its states. Fails if the chain is not ready, as with an unknown parameter. */
  public abstract StateSpace space();

  /** What one of its names means, as a term over the variables of its {@link #space}. */
  public abstract Term meaning(String name);

  /** A state's row, or a failure that says what is wrong with it. */
  public abstract Transitions row(long[] digits);

  /** Where it starts, if it says. */
  public abstract Optional<SparseDistribution> start();

  /** Whether its rows change with the step, so that only a {@link Timeline} can follow it. */
  public boolean usesStep() {
    return false;
  }

  /** Whether it has infinitely many states, so that it can be walked but never listed. */
  public boolean isInfinite() {
    return false;
  }

  /**
   * What another package has worked out about this chain. It is made on first use, and then kept.
   */
  public final <T> T attachment(Class<T> kind, Supplier<T> make) {
    return kind.cast(attachments.computeIfAbsent(kind, any -> make.get()));
  }

  /**
   * What is known of an infinite chain's recurrence, as the rest of a sentence that starts "it".
   */
  protected String describeRecurrence() {
    return Verdict.unknown(Undecided.NO_RULES).describe();
  }

  /** Whether a row may have moves that are too unlikely to be listed. */
  public boolean drawsWithoutEnd() {
    return false;
  }

  /** The variables that its {@link #meaning}s read, beside those of the state. */
  public abstract Env env();

  /** Whether a combination of digits is declared to be a state. */
  public boolean allows(long[] digits) {
    return true;
  }

  /** Whether it has only the states that its start reaches. */
  public boolean reachableOnly() {
    return false;
  }

  /** Whether it takes a listing, and not only {@link #allows}, to tell what its states are. */
  public boolean listedWhole() {
    return reachableOnly();
  }

  /** Whether a query from these states must build all of it, and not only what they reach. */
  public boolean needsWhole(List<long[]> starts) {
    return listedWhole();
  }

  /** Why a combination of digits that it does not allow is no state. */
  public String whyNoState(long[] digits) {
    return "the chain's `where` leaves it out";
  }

  /** The analysis of a part of it that has been built. */
  Analysis analyse(Explored explored) {
    return new Analysis(explored.chain(), workspace.effort(), workspace.plans());
  }

  /** The same chain in another workspace, or this one if only its term can make it again. */
  public Model within(Workspace other, Env script) {
    return this;
  }

  /** Fails if the whole chain, once it is built, shows that it has no meaning. */
  protected void check(Explored whole) {
    // Most chains are sound if their rows are.
  }

  /** Lists the states that {@link #allows}. */
  public StateSet declaredStates() {
    return StateSet.box(space().packing());
  }

  /** An explorer that is expected to need about this many rows. */
  public Explorer explorer(double rows) {
    return rowByRow();
  }

  /**
   * Makes a walker for each thread that asks. A chain that can step without working out a whole row
   * should give its own.
   */
  public Supplier<Walker> walkers() {
    return new Walkers(this);
  }

  /** An explorer that reads every row. */
  public final Explorer rowByRow() {
    return new Explorer(
        space().packing(),
        () -> new ModelSuccessors(this, null),
        false,
        workspace.effort().monitor());
  }

  /** All its states. */
  public final StateSet states() {
    return listings.states();
  }

  /** All its states, as values. */
  public final List<Value> stateValues() {
    return valuesOf(states());
  }

  final List<Value> valuesOf(StateSet states) {
    StateSpace space = space();
    return Lists.lazy(states.size(), index -> space.state(states.digits(index)));
  }

  /** The number of its states, which need not be few enough to list. */
  public long size() {
    return states().size();
  }

  /** The whole chain, built. */
  public final Explored whole() {
    return listings.whole();
  }

  /** The whole chain, for work that needs every row. */
  public final Explored everyRow() {
    Explored whole = whole();
    MissingRows.require(
        this,
        whole,
        () -> {
          var all = new BitSet();
          all.set(0, whole.size());
          return all;
        });
    return whole;
  }

  final boolean isWhole(Explored explored) {
    return listings.isWhole(explored);
  }

  /** A built part of the chain that holds these states and all that they reach. */
  public final Explored from(List<long[]> starts) {
    return listings.from(starts);
  }

  /** The digits of a value that must be a declared state. */
  public final long[] digitsOf(Value state) {
    long[] digits = space().digits(state);
    if (digits == null || !allows(digits)) {
      throw new Failure(
          Notation.of(state) + " is not a state of " + title(),
          digits == null ? space().advice(state) : whyNoState(digits));
    }
    return digits;
  }

  /** The position of a value among {@link #states}. */
  public final int indexOf(Value state) {
    int index = states().indexOf(digitsOf(state));
    if (index < 0) {
      throw unreachable(state);
    }
    return index;
  }

  /** The refusal of work that needs all the states of an infinite chain. */
  public final Failure tooManyToList() {
    return new Failure(
        title()
            + " has infinitely many states, and this query needs them all listed. It "
            + describeRecurrence(),
        Undecided.REMEDY);
  }

  /** The refusal of work that needs rows which are the same at every step. */
  public final Failure changesWithStep() {
    return new Failure(
        title() + " changes with `step`, and this query needs a chain that does not",
        Type.Chain.NEEDS_HORIZON);
  }

  final Failure unreachable(Value state) {
    return new Failure(
        Notation.of(state) + " is not a state of " + title() + ", as its start cannot reach it",
        "choose another state, or change the chain's `reachable from`");
  }

  @Override
  public Value member(Fields changes) {
    return this;
  }

  @Override
  public List<Block> report() {
    String kind =
        time() == Time.DISCRETE ? "a chain in discrete time" : "a chain in continuous time";
    return List.of(new Block.Remark(title() + " is " + kind));
  }

  @Override
  public Value data() {
    return Fields.of(List.of("chain", "time"), Value.of(title()), Value.of(time().word()));
  }
}
