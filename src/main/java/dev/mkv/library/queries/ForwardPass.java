package dev.mkv.library.queries;

import dev.mkv.analysis.Evolution;
import dev.mkv.analysis.ListedLaw;
import dev.mkv.analysis.StateLaw;
import dev.mkv.base.Effort;
import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.chain.StateSet;
import dev.mkv.check.Type;
import dev.mkv.library.call.Invocation;
import dev.mkv.library.call.ReachablePart;
import dev.mkv.library.laws.Grouping;
import dev.mkv.library.laws.StateDistribution;
import dev.mkv.model.Model;
import dev.mkv.model.Numbered;
import dev.mkv.model.Spread;
import dev.mkv.model.StepFunction;
import dev.mkv.model.Timeline;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.number.Reals;
import dev.mkv.sparse.Pointwise;
import dev.mkv.sparse.Transfer;
import dev.mkv.sparse.Vector;
import dev.mkv.value.Lists;
import dev.mkv.value.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Answers a query with a horizon step by step, where the chain or an argument reads {@code step}.
 * It only goes forward, and is used for one query.
 */
public final class ForwardPass implements LawSupport {
  /** The most multiplications that the steps ahead may be forecast to take. */
  private static final double MOST_WORK = 1e11;

  private final Invocation call;
  private final Effort effort;
  private final Timeline timeline;
  private final Map<String, StepFunction> gauges = new HashMap<>();
  private final Map<String, Selection> selections = new HashMap<>();
  private Vector mass;

  ForwardPass(Invocation call) {
    this.call = call;
    effort = call.workspace().effort();
    Spread from = ReachablePart.startOf(call);
    timeline = new Timeline(call.model(), from.states());
    mass = Vector.of(timeline.states().start(from).masses());
  }

  /** Whether the chain, or one of these arguments, reads the step. */
  public static boolean isNeeded(Invocation call, String... arguments) {
    boolean needed = call.model().usesStep();
    for (String name : arguments) {
      needed = needed || call.usesStep(name);
    }
    return needed;
  }

  /** The number of steps that a clause gives. */
  static long steps(Invocation call, String clause, Value given) {
    return call.blaming(clause, () -> steps(call.time(clause, given)));
  }

  /** The whole steps in a finite time, if they are few enough to take one by one. */
  static long steps(Real time) {
    if (time.plain().value() > Timeline.MOST_STEPS) {
      throw new Failure(
          "what reads `step` is followed one step at a time, for at most "
              + Words.count(Timeline.MOST_STEPS, "step"),
          "ask about a shorter time, or make each step stand for a longer one");
    }
    return Reals.floor(time);
  }

  /** The rows of the product of the first matrices. */
  static List<Vector> matrixAfter(Invocation call) {
    long steps = steps(call, "after", call.value("after"));
    Model model = call.model();
    StateSet all = model.states();
    int size = all.size();
    Evolution.requireRoomForMatrix(size);
    var timeline = new Timeline(model, Lists.lazy(size, all::digits));
    Numbered first = timeline.states();
    List<Vector> rows = new ArrayList<>();
    for (int state = 0; state < size; state++) {
      var only = new BitSet();
      only.set(state);
      rows.add(Vector.indicator(only, size));
    }
    while (timeline.step() < steps) {
      Transfer transfer = advance(timeline, steps, size);
      rows.replaceAll(row -> transfer.carry(row, Rational.ONE));
    }
    int[] places = timeline.states().placesIn(first);
    Effort effort = call.workspace().effort();
    return Lists.mapped(
        rows, row -> new ListedLaw(Pointwise.placed(row, places, size), effort).probabilities());
  }

  private static Transfer advance(Timeline timeline, long horizon, int rows) {
    Monitor monitor = timeline.states().effort().monitor();
    monitor.progress("following the steps", (double) timeline.step() / horizon);
    Transfer transfer = timeline.advance();
    monitor.spending(Monitor.COST_OF_MOVE + (double) transfer.count() * rows);
    if (timeline.step() == horizon) {
      monitor.used("stepping", transfer.columns());
    }
    double work = (double) (horizon - timeline.step()) * transfer.count() * rows;
    if (work > MOST_WORK) {
      throw new Failure(
          "following "
              + Words.count(transfer.rows(), "state")
              + " one step at a time would take over 10^11 operations",
          "ask about a shorter time, or use a smaller chain");
    }
    return transfer;
  }

  Timeline timeline() {
    return timeline;
  }

  /** The mass on the timeline's states. */
  Vector mass() {
    return mass;
  }

  /** Takes one of the steps to a horizon, and keeps a share of the mass. */
  void advance(long horizon, Real kept) {
    mass = advance(timeline, horizon, 1).carry(mass, kept);
  }

  /** Goes on to a step, on the way to a horizon, and gives the law there. */
  StateLaw lawAfter(long step, long horizon) {
    while (timeline.step() < step) {
      advance(horizon, Rational.ONE);
    }
    return new ListedLaw(mass, effort);
  }

  /** An argument, to be read at the present step. */
  private StepFunction stepFunction(String name) {
    StepFunction stepFunction = gauges.computeIfAbsent(name, call::stepFunction);
    stepFunction.turnTo(timeline.step());
    return stepFunction;
  }

  @Override
  public int size() {
    return mass.size();
  }

  @Override
  public BitSet states(String name) {
    return selections.computeIfAbsent(name, Selection::new).now();
  }

  @Override
  public Vector quantity(String name) {
    return stepFunction(name).measure(timeline.states(), new BitSet());
  }

  @Override
  public Grouping grouping(String name) {
    return Grouping.of(stepFunction(name).values(timeline.states()));
  }

  @Override
  public Value distribution(StateLaw law) {
    Numbered shown = timeline.shown();
    Numbered held = timeline.states();
    return shown.size() == held.size()
        ? new StateDistribution(held, law)
        : new StateDistribution(
            shown,
            new ListedLaw(
                Pointwise.placed(law.probabilities(), held.placesIn(shown), shown.size()), effort));
  }

  /** The states that an argument picks out, or none if it is absent. */
  private final class Selection {
    private final String name;
    private final @Nullable StepFunction condition;
    private @Nullable Numbered among;
    private BitSet chosen = new BitSet();

    Selection(String name) {
      this.name = name;
      condition = call.has(name) && call.type(name) == Type.BOOL ? call.stepFunction(name) : null;
    }

    /** Those that can be occupied now. Nobody may change the set. */
    BitSet now() {
      Numbered states = timeline.states();
      boolean changed = condition != null && condition.turnTo(timeline.step());
      if (call.has(name) && (changed || !states.equals(among))) {
        chosen = condition != null ? condition.select(states) : call.members(name, states);
        among = states;
      }
      return chosen;
    }
  }
}
