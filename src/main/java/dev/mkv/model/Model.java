package dev.mkv.model;

import dev.mkv.analysis.Analysis;
import dev.mkv.analysis.StateLaw;
import dev.mkv.base.Failure;
import dev.mkv.chain.Explorer;
import dev.mkv.chain.StateSet;
import dev.mkv.chain.Time;
import dev.mkv.check.Term;
import dev.mkv.check.Type;
import dev.mkv.eval.Env;
import dev.mkv.eval.StateSpace;
import dev.mkv.infinite.Undecided;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.simulation.Rows;
import dev.mkv.simulation.Walker;
import dev.mkv.syntax.ScriptError;
import dev.mkv.value.Answerable;
import dev.mkv.value.Block;
import dev.mkv.value.Distribution;
import dev.mkv.value.Family;
import dev.mkv.value.Fields;
import dev.mkv.value.Lists;
import dev.mkv.value.Notation;
import dev.mkv.value.Value;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A chain as a value. It is a rule for each state's row, and is explored only as far as asked. */
public abstract class Model implements Family, Answerable {
  public final Workspace workspace;
  final Explorations explorations = new Explorations(this);
  private @Nullable FarStates farStates;

  Model(Workspace workspace) {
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
  public abstract Optional<Spread> start();

  /** Whether its states are hidden, so that each has an {@link #emission}. */
  public boolean emits() {
    return false;
  }

  /** The law of what a state shows, in a chain that {@link #emits}. */
  public final Distribution emission(long[] digits) {
    StateSpace space = space();
    try {
      return (Distribution)
          workspace.evaluator().evaluate(meaning(Type.Chain.EMISSION), space.bind(digits, env()));
    } catch (ScriptError error) {
      throw error.prefixed("in state " + Notation.of(space.state(digits)) + ", ");
    }
  }

  /** Whether its rows change with the step, so that only a {@link Timeline} can follow it. */
  public boolean usesStep() {
    return false;
  }

  /** Whether it has infinitely many states, so that it can be walked but never listed. */
  public boolean isInfinite() {
    return false;
  }

  /** What is known of it far from 0, and the parts of it near a start. */
  public final FarStates farStates() {
    if (farStates == null) {
      farStates = new FarStates(this);
    }
    return farStates;
  }

  /** The rules that give its rows by themselves, if it has such. */
  @Nullable Rulebook rules() {
    return null;
  }

  /** Whether its own rules have a {@code for z ~ LAW}. */
  public final boolean drawsFromLaws() {
    Rulebook book = rules();
    return book != null && book.terms().stream().anyMatch(term -> term.type() instanceof Type.Law);
  }

  /** Whether a row may have moves that are too unlikely to be listed. */
  public boolean drawsWithoutEnd() {
    return false;
  }

  /**
   * Where it is one step after a start, or in continuous time one jump after a state that moves.
   */
  public final Spread afterOneMove(Spread from) {
    var next = new Weights();
    for (int k = 0; k < from.size(); k++) {
      long[] state = from.states().get(k);
      next.add(
          Weights.of(state, row(state), time()),
          from.weights().get(k).times(meanStay(Spread.at(state))));
    }
    return next.spread();
  }

  /** The mean time that {@link #afterOneMove} takes. */
  public final Real meanStay(Spread from) {
    return time() == Time.DISCRETE
        ? Rational.ONE
        : Rational.ONE.dividedBy(row(from.states().get(0)).moves().sum());
  }

  /** Its rows, step by step. */
  public Schedule schedule() {
    return new Schedule(this);
  }

  /** The variables that its {@link #meaning}s read, beside those of the state. */
  public abstract Env env();

  /** Whether a combination of digits is declared to be a state. */
  public boolean allows(long[] digits) {
    return true;
  }

  /** Whether it has only the states that its start reaches. */
  boolean reachableOnly() {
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

  /** Whether some state may have no {@link #row}, so that {@link #requireRows} can fail. */
  public boolean lacksRows() {
    return false;
  }

  /** The analysis of a part of it that has been built. */
  Analysis analyse(Explored explored) {
    return new Analysis(explored.chain(), workspace.effort(), workspace.plans());
  }

  /** The long-run law on some states. */
  public record LongRun(Numbered states, StateLaw law) {}

  /** Its long-run law, if that is the same from every start and known without listing its moves. */
  public Optional<LongRun> unlistedLongRun() {
    return Optional.empty();
  }

  /** The same chain in another workspace, or this one if only its term can make it again. */
  public Model within(Workspace other, Env script) {
    return this;
  }

  /** Fails if the whole chain, once it is built, shows that it has no meaning. */
  void check(Explored whole) {
    // Most chains are sound if their rows are.
  }

  /** The chains from whose rows it is made. */
  protected List<Model> sources() {
    return List.of();
  }

  /** The rules whose moves it has, whatever their weights, as far as they lead to its states. */
  @Nullable Rulebook movesOf() {
    return null;
  }

  /** Whether some state of a continuous chain may have a {@link #selfLoopRate}. */
  public boolean mayLoop() {
    return false;
  }

  /**
   * The rate at which a continuous chain moves from a state to itself. Such a move changes no
   * probability, so it is in no row, but it counts in a {@code flow}.
   */
  public Real selfLoopRate(long[] digits) {
    return Rational.ZERO;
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

  /** One thread's rows, however its walkers step, if they are steady and cheap to read in full. */
  public final Optional<Rows> fewRows() {
    return Walkers.fewRows(this);
  }

  /** Whether it is reversible, if its declaration settles that. */
  public Optional<Boolean> reversibleByDesign() {
    return Optional.empty();
  }

  /** An explorer that reads every row. */
  public final Explorer rowByRow() {
    return new Explorer(
        space().packing(),
        () -> new ModelSuccessors(this, null),
        false,
        workspace.effort().monitor());
  }

  /** Fails if some of the states in use have no row. {@code inUse} is asked only if need be. */
  public void requireRows(Explored explored, Supplier<BitSet> inUse) {
    // Only a fit can lack a row.
  }

  /** The row to list for a state. It may stand in for one that {@link #requireRows} guards. */
  public Transitions listedRow(long[] digits) {
    return row(digits);
  }

  /** All its states. */
  public final StateSet states() {
    return explorations.states();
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
    return explorations.whole();
  }

  /** The whole chain, for work that needs every row. */
  public final Explored everyRow() {
    Explored whole = whole();
    requireRows(
        whole,
        () -> {
          var all = new BitSet();
          all.set(0, whole.size());
          return all;
        });
    return whole;
  }

  final boolean isWhole(Explored explored) {
    return explorations.isWhole(explored);
  }

  /** A built part of the chain that holds these states and all that they reach. */
  public final Explored from(List<long[]> starts) {
    return explorations.from(starts);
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
            + farStates().recurrence().describe(),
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
