package dev.mkv.numeric.analysis;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.base.LruCache;
import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Words;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.ClassStationaryLaw;
import dev.mkv.numeric.solve.Components;
import dev.mkv.numeric.solve.DetailedBalance;
import dev.mkv.numeric.solve.LinearSystem;
import dev.mkv.numeric.solve.PlanCache;
import dev.mkv.numeric.solve.Solver;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.MoveSums;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The queries on one finite chain that have no horizon. It is used from one thread at a time.
 *
 * <p>Work is done when an answer needs it, and shared between queries and between starts. Each
 * answer is within the tolerance, or else a failure is thrown. A set of states that is passed in is
 * kept, so nobody writes to it afterwards; passing the same object again saves comparing it.
 */
public final class ChainAnalysis {
  /**
   * Up to this many closed classes get an absorption solution of their own, which then serves every
   * start.
   */
  private static final int MAX_ENDINGS = 4;

  private static final int MAX_NAMED_CLASSES = 6;
  private static final int MAX_NAMED_STATES = 3;

  /**
   * The most {@link ReachAvoid} problems that are cached, and the approximate memory that the
   * solutions, graph and bounds of one take.
   */
  private static final int MAX_GOALS = 64;

  private static final double GOAL_BYTES_A_STATE = 100;

  private final FiniteChain chain;
  private final ComputeSettings settings;
  private final Solver solver;
  private final LruCache<ReachAvoid> goals;
  private final Map<Integer, ReachAvoid> endings = new HashMap<>();
  private final Map<Integer, ClassStationaryLaw> equilibria = new HashMap<>();
  private @Nullable ChainAnalysis lender;
  private @Nullable Components components;
  private @Nullable ClassStructure structure;
  private @Nullable LongRunLaw stationary;
  private @Nullable Absorption lastAbsorption;
  private @Nullable ExpectedVisits lastVisits;
  private @Nullable StationaryRegime regime;

  public ChainAnalysis(FiniteChain chain, ComputeSettings settings, PlanCache plans) {
    this.chain = chain;
    this.settings = settings;
    solver = new Solver(chain.moves(), settings, plans);
    double fitting = MemoryLimit.limit() / 10 / (GOAL_BYTES_A_STATE * chain.size());
    goals = new LruCache<>((int) Math.max(2, Math.min(MAX_GOALS, fitting)));
  }

  /**
   * Takes the stationary law of each closed class that it has in common with another chain from
   * that chain, which must number its states alike and have the same laws.
   */
  public ChainAnalysis sharingClassLaws(ChainAnalysis other) {
    lender = other;
    return this;
  }

  /** The analysis of this chain without the augmentation of its weights. */
  public ChainAnalysis plain() {
    return new ChainAnalysis(chain.plain(), settings, new PlanCache());
  }

  public FiniteChain chain() {
    return chain;
  }

  public ClassStructure structure() {
    if (structure == null) {
      structure = new ClassStructure(chain, components());
    }
    return structure;
  }

  private Components components() {
    if (components == null) {
      components = new Components(chain.moves(), new BitSet(), settings.monitor());
    }
    return components;
  }

  /** The stationary law of a chain with one closed class, and a failure for any other chain. */
  public StateLaw stationary() {
    return onlyLongRun();
  }

  private LongRunLaw onlyLongRun() {
    if (stationary == null) {
      int[] closed = structure().closedClasses();
      if (closed.length > 1) {
        throw severalClosedClasses(closed);
      }
      InitialLaw inside = InitialLaw.at(structure().firstState(closed[0]));
      stationary = new LongRunLaw(this, new Absorption(this, inside));
    }
    return stationary;
  }

  /** The long-run share of time spent in each state. */
  public StateLaw longRun(InitialLaw start) {
    return longRunFrom(start);
  }

  /**
   * The probabilities of {@link #longRun}, as a step toward another answer. They are not held to
   * the tolerance, since only that answer is.
   */
  public Vector shares(InitialLaw start) {
    return longRunFrom(start).shares();
  }

  private LongRunLaw longRunFrom(InitialLaw start) {
    return structure().closedClasses().length == 1
        ? onlyLongRun()
        : new LongRunLaw(this, absorb(start));
  }

  /**
   * The probability of being in the target, at time 0 or later, without first being in an avoided
   * state. A state in both sets counts as the target.
   */
  public Real reach(InitialLaw start, BitSet target, BitSet avoided) {
    return Tolerance.keep(settings, goal(target, avoided).hit(start));
  }

  /** The law of the first time, 0 included, at which the chain is in the target. */
  public TimeLaw passage(InitialLaw start, BitSet target) {
    return new PassageLaw(this, start, target);
  }

  public Absorption absorb(InitialLaw start) {
    if (lastAbsorption == null || !lastAbsorption.isFrom(start)) {
      lastAbsorption = new Absorption(this, start);
    }
    return lastAbsorption;
  }

  public ExpectedVisits visits(InitialLaw start) {
    if (lastVisits == null || !lastVisits.isFrom(start)) {
      lastVisits = new ExpectedVisits(this, start);
    }
    return lastVisits;
  }

  /** The stationary regime of a chain with one closed class, and a failure for any other chain. */
  public StationaryRegime regime() {
    if (regime == null) {
      regime = new StationaryRegime(this);
    }
    return regime;
  }

  /** Whether a law that is positive everywhere balances each move, within the weights' error. */
  public boolean balancedInDetail() {
    return DetailedBalance.of(chain.moves()).isPresent();
  }

  /** Whether the columns sum as the rows do, within the weights' error. */
  public boolean doublyStochastic() {
    Moves moves = chain.moves();
    if (!moves.isExact()) {
      moves.requirePlain();
    }
    Vector ones = Pointwise.constant(Rational.ONE, chain.size());
    Vector net = Pointwise.minus(MoveSums.inflow(moves, ones), MoveSums.outflow(moves, ones));
    return IntStream.range(0, net.size())
        .allMatch(state -> net.isZero(state) || net.get(state).mayVanish());
  }

  ComputeSettings settings() {
    return settings;
  }

  Solver solver() {
    return solver;
  }

  ReachAvoid goal(BitSet target, BitSet avoided) {
    return goals.get(
        goal -> goal.isFor(target, avoided), () -> new ReachAvoid(this, target, avoided));
  }

  /** The linear system on the other states from which this state is reached with probability 1. */
  LinearSystem wayTo(int state) {
    return goal(BitSets.of(state), new BitSet()).onTheWay();
  }

  /**
   * The strong components when these states' moves are removed. If they have no moves anyway, these
   * are the communicating classes.
   */
  Components componentsStopping(BitSet stops) {
    return chain.moves().leave(stops)
        ? new Components(chain.moves(), stops, settings.monitor())
        : components();
  }

  boolean hasFewEndings() {
    return structure().closedClasses().length <= MAX_ENDINGS;
  }

  /** Whether {@link #endingIn} may be asked for this closed class. */
  boolean hasRoomForEnding(int classIndex) {
    return endings.size() < MAX_ENDINGS || endings.containsKey(classIndex);
  }

  /** The problem of reaching this closed class. */
  ReachAvoid endingIn(int classIndex) {
    return endings.computeIfAbsent(
        classIndex, any -> goal(BitSets.of(structure().states(classIndex)), new BitSet()));
  }

  ClassStationaryLaw classLaw(int classIndex) {
    if (lender != null) {
      int theirs = lender.structure().classOf(structure().firstState(classIndex));
      if (lender.structure().size(theirs) == structure().size(classIndex)) {
        return lender.classLaw(theirs);
      }
    }
    return equilibria.computeIfAbsent(
        classIndex, any -> solver.classLaw(structure().states(classIndex)));
  }

  private Failure severalClosedClasses(int[] closed) {
    List<String> named = new ArrayList<>();
    for (int classIndex : Arrays.copyOf(closed, Math.min(closed.length, MAX_NAMED_CLASSES))) {
      named.add(describe(structure().states(classIndex)));
    }
    if (closed.length > named.size()) {
      named.add(Words.grouped(closed.length - named.size()) + " more");
    }
    return new Failure(
        "the long run depends on the start, since the chain has "
            + Words.count(closed.length, "closed class")
            + ": "
            + Words.list(named, "and"),
        "give a start with `from`, such as `from " + chain.names().apply(anyTransient()) + "`");
  }

  private String describe(int[] states) {
    List<String> names = new ArrayList<>();
    for (int k = 0; k < Math.min(states.length, MAX_NAMED_STATES); k++) {
      names.add(chain.names().apply(states[k]));
    }
    return "{" + String.join(", ", names) + (states.length > names.size() ? ", …}" : "}");
  }

  /** The first transient state, or else the first state. */
  private int anyTransient() {
    return structure().recurrent().nextClearBit(0) % chain.size();
  }
}
