package dev.mkv.engine.stepwise;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.lang.value.ListedDistribution;
import dev.mkv.lang.value.Lists;
import dev.mkv.model.Model;
import dev.mkv.model.NumberedStates;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.StepFunction;
import dev.mkv.model.StepwiseListing;
import dev.mkv.numeric.analysis.ListedLaw;
import dev.mkv.numeric.analysis.RewardRates;
import dev.mkv.numeric.analysis.StateLaw;
import dev.mkv.numeric.analysis.TransientAnalysis;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.chain.StepTransitions;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.RectangularMoves;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.query.Grouping;
import dev.mkv.query.LawSupport;
import dev.mkv.query.Quantity;
import dev.mkv.query.StateCondition;
import dev.mkv.query.StateDistribution;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The probability mass on a chain's states, advanced from step to step. A pass only goes forward,
 * and serves one question.
 */
final class ForwardPass implements LawSupport {
  /** The most multiplications that the steps ahead may be forecast to take. */
  private static final double MAX_WORK = 1e11;

  private final ComputeSettings settings;
  private final StepwiseListing listing;
  private final Map<Quantity, StepFunction> functions = new HashMap<>();
  private final Map<StateCondition, Selection> selections = new HashMap<>();
  private Vector mass;

  ForwardPass(Model model, SparseDistribution from) {
    settings = model.workspace.settings();
    listing = new StepwiseListing(model, from.states());
    mass = Vector.of(listing.states().start(from).masses());
  }

  /** The whole steps in a finite time, if they are few enough to take one by one. */
  static long steps(Real time) {
    if (time.plain().value() > StepwiseListing.MAX_STEPS) {
      throw new Failure(
          "what reads `step` is followed one step at a time, for at most "
              + Words.count(StepwiseListing.MAX_STEPS, "step"),
          "ask about a shorter time, or make each step stand for a longer one");
    }
    return Reals.floor(time);
  }

  /** The rows of the product of the transition matrices of the first {@code steps} steps. */
  static List<Vector> matrixAfter(Model model, long steps) {
    StateSet all = model.states();
    int size = all.size();
    TransientAnalysis.requireRoomForMatrix(size);
    var listing = new StepwiseListing(model, Lists.lazy(size, all::valuation));
    NumberedStates first = listing.states();
    List<Vector> rows = new ArrayList<>();
    for (int state = 0; state < size; state++) {
      var only = new BitSet();
      only.set(state);
      rows.add(Vector.indicator(only, size));
    }
    while (listing.step() < steps) {
      RectangularMoves transfer = advance(listing, steps, size);
      rows.replaceAll(row -> transfer.carry(row, Rational.ONE));
    }
    int[] places = listing.states().placesIn(first);
    ComputeSettings settings = model.workspace.settings();
    return Lists.mapped(
        rows, row -> new ListedLaw(Pointwise.placed(row, places, size), settings).probabilities());
  }

  private static RectangularMoves advance(StepwiseListing listing, long horizon, int rows) {
    Monitor monitor = listing.states().settings().monitor();
    monitor.progress("following the steps", (double) listing.step() / horizon);
    RectangularMoves transfer = listing.advance();
    monitor.spending(Monitor.COST_OF_MOVE + (double) transfer.count() * rows);
    if (listing.step() == horizon) {
      monitor.used("stepping", transfer.columns());
    }
    double work = (double) (horizon - listing.step()) * transfer.count() * rows;
    if (work > MAX_WORK) {
      throw new Failure(
          "following "
              + Words.count(transfer.rows(), "state")
              + " one step at a time would take over 10^11 operations",
          "ask about a shorter time, or use a smaller chain");
    }
    return transfer;
  }

  StepwiseListing listing() {
    return listing;
  }

  /** The mass on the states that can be occupied now. */
  Vector mass() {
    return mass;
  }

  /** Takes one step on the way to a horizon, and multiplies the mass by {@code kept}. */
  void advance(long horizon, Real kept) {
    mass = advance(listing, horizon, 1).carry(mass, kept);
  }

  /** Goes on to a step, on the way to a horizon, and gives the law there. */
  StateLaw lawAfter(long step, long horizon) {
    while (listing.step() < step) {
      advance(horizon, Rational.ONE);
    }
    return new ListedLaw(mass, settings);
  }

  /** A quantity, to be read at the present step. */
  private StepFunction now(Quantity quantity) {
    StepFunction function = functions.computeIfAbsent(quantity, Quantity::stepFunction);
    function.turnTo(listing.step());
    return function;
  }

  @Override
  public NumberedStates states() {
    return listing.states();
  }

  @Override
  public BitSet select(StateCondition condition) {
    return selections.computeIfAbsent(condition, Selection::new).now();
  }

  @Override
  public Vector measure(Quantity quantity) {
    return now(quantity).measure(listing.states(), new BitSet());
  }

  @Override
  public Grouping group(Quantity observable) {
    return Grouping.of(now(observable).values(listing.states()));
  }

  @Override
  public RewardRates earnings(Quantity reward) {
    return earnings(reward, now(reward), new BitSet());
  }

  /** The reward that each state earns at the present step, which is 0 at the stops. */
  RewardRates earnings(Quantity reward, StepFunction function, BitSet stops) {
    if (!reward.onMoves()) {
      return RewardRates.of(function.measure(listing.states(), stops));
    }
    StepTransitions moves = listing.transitions();
    return RewardRates.ofMoves(moves.transfer(), function.measure(moves));
  }

  @Override
  public ListedDistribution distribution(StateLaw law) {
    NumberedStates shown = listing.shown();
    NumberedStates held = listing.states();
    return shown.size() == held.size()
        ? new StateDistribution(held, law)
        : new StateDistribution(
            shown,
            new ListedLaw(
                Pointwise.placed(law.probabilities(), held.placesIn(shown), shown.size()),
                settings));
  }

  /** The states of a set, which are worked out again only when they may have changed. */
  private final class Selection {
    private final StateCondition set;
    private final Optional<StepFunction> test;
    private @Nullable NumberedStates among;
    private BitSet chosen = new BitSet();

    Selection(StateCondition set) {
      this.set = set;
      test = set.test().map(Quantity::stepFunction);
    }

    /** Those that can be occupied now. Nobody may change the set. */
    BitSet now() {
      NumberedStates states = listing.states();
      boolean changed = test.isPresent() && test.get().turnTo(listing.step());
      if (changed || !states.equals(among)) {
        chosen = set.select(states, any -> test.orElseThrow().select(states));
        among = states;
      }
      return chosen;
    }
  }
}
