package dev.mkv.model.infinite;

import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.Value;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.model.rules.RowReader;
import dev.mkv.numeric.chain.RowGap;
import dev.mkv.numeric.infinite.TailFunction;
import dev.mkv.numeric.infinite.TailMoves;
import dev.mkv.numeric.infinite.TailValue;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of all the far states of one tail at once, phase by phase, as {@link RowReader}
 * reads one.
 */
final class TailReader {
  /** The most branches in one phase. */
  private static final int MAX_BRANCHES = 20_000;

  private static final int MAX_PHASES = 20_000;
  private static final int MAX_MOVES = 400_000;

  final int direction;
  private final ChainRules rules;
  private final LevelAxis axis;
  private final Term where;
  private final Term absorbing;
  private final List<Command> commands;
  private final AsymptoticInterpreter far;

  /** The greatest distance from 0 of a state that a rule names as its source. */
  private final long lastSource;

  /** The phases that have a number, which are those that are read and those that moves land in. */
  private final List<long[]> phases = new ArrayList<>();

  private final Map<long[], Integer> numbers = new TreeMap<>(Arrays::compare);

  /** The phases that have states all along the tail, and those of them that are yet to be read. */
  private final BitSet endless = new BitSet();

  private final Deque<Integer> unread = new ArrayDeque<>();
  private final List<TailMoves.Move> moves = new ArrayList<>();

  /** The total weight of the branches that stay in a far state, by its phase. */
  private final Map<Integer, TailFunction> selfLoops = new HashMap<>();

  /** The remainders that some starts reach, or null if every far state counts. */
  private @Nullable LevelResidues residues;

  /** The phase that is being read, and what has been found in it. */
  private int current;

  private final List<TailMoves.Move> row = new ArrayList<>();
  private TailFunction sum = TailFunction.ZERO;
  private @Nullable Rest rest;
  private int turns;

  /** Each phase's moves with their events, those that stay included. */
  private final Map<Integer, List<Labelled>> labelled = new HashMap<>();

  /** The events of the command that is being read. */
  private List<String> events = List.of();

  private record Rest(Command.Branch branch, Env env, List<String> events) {}

  /** A move with the names of its events. */
  record Labelled(TailMoves.Move move, List<String> events) {}

  TailReader(ChainRules rules, LevelAxis axis, int direction) {
    this.rules = rules;
    this.axis = axis;
    this.direction = direction;
    where = TupleTests.split(rules.commands.where());
    absorbing = TupleTests.split(rules.commands.absorbing());
    commands = rules.commands.general().stream().map(rule -> rule.map(TupleTests::split)).toList();
    lastSource =
        rules.commands.bySource().keySet().stream()
            .mapToLong(source -> Math.abs(axis.level(source)))
            .max()
            .orElse(0);
    far = new AsymptoticInterpreter(rules.evaluator, axis.variable(), direction);
    if (!axis.isEndless(-direction)) {
      // The tail starts beyond the finite end of the range.
      far.sign(TailFunction.T.minus(TailFunction.of(direction * axis.end(-direction))), true);
    }
  }

  /** Whether the chain's {@code where} lets it have states in a phase all along this tail. */
  boolean allows(long[] phase) {
    return far.holds(where, axis.bind(phase, rules.env));
  }

  /** Whether some phase has been read. */
  boolean hasStates() {
    return !endless.isEmpty();
  }

  /** The least t from which all the formulas found so far hold. */
  long from() {
    return far.from();
  }

  /** Moves the start of the tail beyond a t. */
  void pass(long t) {
    far.pass(Real.of(t));
  }

  /** The phases, by their numbers. */
  List<long[]> phases() {
    return phases;
  }

  /** The phases that have states all along the tail. */
  List<long[]> farPhases() {
    return endless.stream().mapToObj(phases::get).toList();
  }

  /** In continuous time, the total rate of the branches that stay in a far state of a phase. */
  TailFunction selfLoopRate(int phase) {
    return selfLoops.getOrDefault(phase, TailFunction.ZERO);
  }

  /**
   * All the moves of a phase that has been read, with their events. In discrete time, what they
   * leave over is a stay with none.
   */
  List<Labelled> labelledMoves(int phase) {
    List<Labelled> all = new ArrayList<>(labelled.getOrDefault(phase, List.of()));
    TailFunction left =
        all.stream()
            .map(each -> each.move.weight())
            .reduce(TailFunction.ONE, (remainder, weight) -> remainder.minus(weight).reduced());
    if (rules.isDiscrete() && !left.isFlatZero()) {
      all.add(
          new Labelled(
              new TailMoves.Move(phase, left, TailValue.of(TailFunction.T), phase), List.of()));
    }
    return all;
  }

  /** The number of a state's phase, or -1. */
  int numberOf(long[] state) {
    return axis.hasPhases() ? numbers.getOrDefault(axis.phase(state), -1) : phases.size() - 1;
  }

  boolean hasRead(long[] state) {
    int number = numberOf(state);
    return number >= 0 && endless.get(number);
  }

  /** Reads the phase of a state, which it {@link #allows}, and all the phases that it leads to. */
  void read(long[] state) {
    number(axis.phase(state), true);
    while (!unread.isEmpty()) {
      current = unread.remove();
      row.clear();
      sum = TailFunction.ZERO;
      rest = null;
      turns = 0;
      readPhase(axis.bind(phases.get(current), rules.env), commands);
      moves.addAll(row);
      if (phases.size() > MAX_PHASES || moves.size() > MAX_MOVES) {
        throw new Undecided("it has too many phases and moves to be read far out");
      }
    }
  }

  /**
   * The moves of one state, in which a draw from an endless law stays a draw. The reader must be
   * new, and face upward.
   */
  List<TailMoves.Move> movesOf(long[] state) {
    TailValue level = TailValue.of(TailFunction.of(axis.level(state)));
    far.bind(axis.variable(), new AsymptoticInterpreter.Result(null, level), rules.env);
    current = number(axis.phase(state), false);
    Env env = axis.bind(state, rules.env);
    List<Command> named = rules.commands.bySource().get(rules.space.state(state));
    readPhase(
        env, named == null ? commands : Stream.concat(named.stream(), commands.stream()).toList());
    return row;
  }

  /** The number of a phase, which is to be read if it has states all along the tail. */
  private int number(long[] phase, boolean allAlong) {
    int number = numbers.computeIfAbsent(phase, any -> phases.size());
    if (number == phases.size()) {
      phases.add(phase);
    }
    if (allAlong && !endless.get(number)) {
      if (!allows(phase)) {
        throw faulty("a move leads to what is not a state");
      }
      endless.set(number);
      unread.add(number);
    }
    return number;
  }

  private void readPhase(Env env, List<Command> candidates) {
    rules.model.workspace.settings().monitor().progress("reading the rules far out", Double.NaN);
    if (far.holds(absorbing, env)) {
      return;
    }
    pass(lastSource);
    for (Command rule : candidates) {
      if (far.holds(rule.guard(), env)) {
        events = Command.Event.names(rule.event());
        rule.branches().forEach(branch -> loop(branch, 0, env, Rational.ONE));
      }
    }
    if (rules.isDiscrete()) {
      balance();
    }
  }

  /**
   * The moves of a tail that {@link #hasStates}, and is {@code alone} if the chain has no other.
   */
  TailMoves tail(boolean alone) {
    farPhases().forEach(this::readFirstRow);
    List<TailMoves.Move> all = new ArrayList<>(moves);
    var standing = (BitSet) endless.clone();
    TailValue up = TailValue.of(TailFunction.T.plus(TailFunction.ONE));
    for (TailMoves.Move move : moves) {
      int phase = move.destination();
      if (!standing.get(phase)) {
        // Moves only land in this phase, and it has no far states. These moves stand in for theirs,
        // and pass every test of drift and of paths.
        standing.set(phase);
        all.add(new TailMoves.Move(phase, TailFunction.ONE, move.target(), phase));
        all.add(new TailMoves.Move(phase, TailFunction.ONE, up, phase));
      }
    }
    return new TailMoves(axis.variable().name(), direction, alone, from(), phases.size(), all);
  }

  /** The states that a move from beyond an edge may lead to, other than those beyond it. */
  List<long[]> entries(long edge) {
    var tail = new TailMoves(axis.variable().name(), direction, true, from(), phases.size(), moves);
    List<LongPredicate> entering = tail.entries(edge);
    long lowest = axis.isEndless(-direction) ? -edge : direction * axis.end(-direction);
    lowest = (long) Math.max((double) lowest, (double) edge - tail.longestFall());
    List<long[]> entries = new ArrayList<>();
    for (int phase = 0; phase < phases.size(); phase++) {
      if (edge - lowest > Truncation.MAX_STATES / phases.size()) {
        throw LineChain.tooWide();
      }
      for (long t = lowest; t <= edge; t++) {
        if (entering.get(phase).test(t) && (residues == null || residues.allows(t, phase))) {
          entries.add(axis.at(phases.get(phase), direction * t));
        }
      }
    }
    entries.removeIf(state -> !rules.allows(state));
    return entries;
  }

  /**
   * Keeps only the far states that may be reached from these, whose phases have been read. Says
   * whether that is more than the last call kept.
   */
  boolean enterBy(List<long[]> states) {
    int before = residues == null ? 0 : residues.count();
    var found = new LevelResidues(phases.size(), moves);
    states.forEach(state -> found.enter(direction * axis.level(state), numberOf(state)));
    residues = found;
    return found.count() > before;
  }

  /** The far state in the phase of this one that is kept and has the greatest t up to a limit. */
  long[] atOrBelow(long[] state, long limit) {
    long t = limit;
    while (residues != null && t > from() && !residues.allows(t, numberOf(state))) {
      t--;
    }
    return axis.at(state, direction * t);
  }

  /** A phase that a fall of bounded length leads to, or null if there is no such fall. */
  long @Nullable [] afterFall() {
    return moves.stream()
        .filter(move -> move.fall() > 0 && Double.isFinite(move.fall()))
        .findFirst()
        .map(move -> phases.get(move.destination()))
        .orElse(null);
  }

  /**
   * Reads a phase's first row on the tail in the ordinary way, which fails with a plain message if
   * it is faulty.
   */
  private void readFirstRow(long[] phase) {
    // Exact arithmetic cannot list the outcomes of an endless law.
    if (axis.range().holds(direction * from()) && !(isExact() && rules.hasUnboundedDraws())) {
      rules.model.row(axis.at(phase, direction * from()));
    }
  }

  private boolean isExact() {
    return rules.model.workspace.numbers().isExact();
  }

  private Undecided faulty(String fault) {
    readFirstRow(phases.get(current));
    return new Undecided("far out, " + fault);
  }

  private void loop(Command.Branch branch, int depth, Env env, Real mass) {
    if (depth == branch.loops().size()) {
      branch(branch, env, mass);
      return;
    }
    Term.Loop loop = branch.loops().get(depth);
    Value source =
        loop.weighted() && loop.source() instanceof Term.Call call
            ? far.ifConstant(call, env)
            : far.interpret(loop.source(), env).value();
    if (source == null || (source instanceof Distribution law && law.isEndless())) {
      TailValue draw =
          source == null
              ? FarDraws.varying(far, (Term.Call) loop.source(), env)
              : FarDraws.fixed((Distribution) source);
      turn(
          branch,
          depth,
          far.bind(loop.variable(), new AsymptoticInterpreter.Result(null, draw), env),
          mass);
      return;
    }
    Distribution.Support support = loop.weighted() ? ((Distribution) source).support() : null;
    List<Value> items = support == null ? source.items() : support.outcomes();
    for (int k = 0; k < items.size(); k++) {
      Env inner = far.bind(loop.variable(), AsymptoticInterpreter.Result.of(items.get(k)), env);
      turn(branch, depth, inner, support == null ? mass : mass.times(support.masses().get(k)));
    }
  }

  private void turn(Command.Branch branch, int depth, Env env, Real mass) {
    rules.model.workspace.settings().monitor().progress("reading the rules far out", Double.NaN);
    if (++turns > MAX_BRANCHES) {
      throw new Undecided("its rules have too many branches to be read far out");
    }
    if (!mass.isZero() && far.holds(branch.loops().get(depth).filter(), env)) {
      loop(branch, depth + 1, env, mass);
    }
  }

  private void branch(Command.Branch branch, Env env, Real mass) {
    Term weight = branch.weight();
    if (weight == null) {
      rest = new Rest(branch, env, events);
    } else {
      add(branch, env, far.interpret(weight, env).amount().formula().times(mass));
    }
  }

  private void add(Command.Branch branch, Env env, TailFunction weight) {
    int sign = far.sign(weight, true);
    if (sign < 0) {
      throw faulty("a weight is negative");
    }
    if (sign == 0) {
      return;
    }
    sum = sum.plus(weight);
    TailValue target = TailValue.of(TailFunction.T);
    List<Command.Update> others = new ArrayList<>();
    for (Command.Update update : branch.updates()) {
      if (update.variable() == axis.index()) {
        target =
            far.interpret(update.value(), env)
                .amount()
                .times(TailValue.of(TailFunction.of(direction)));
      } else {
        others.add(update);
      }
    }
    if (target.ceiling() != null) {
      throw new Undecided("a `min` or `max` depends on a draw from an endless law");
    }
    Real landing = target.floor() != null ? target.floor() : target.constant();
    if (landing != null) {
      far.pass(landing);
    }
    int next =
        others.isEmpty()
            ? current
            : number(phaseAfter(branch.withUpdates(others), env), target.constant() == null);
    var move = new TailMoves.Move(current, weight, target, next);
    labelled.computeIfAbsent(current, any -> new ArrayList<>()).add(new Labelled(move, events));
    if (next != current || target.isRandom() || !target.base().minus(TailFunction.T).isZero()) {
      row.add(move);
    } else {
      selfLoops.merge(current, weight, TailFunction::plus);
    }
  }

  /** The phase that a branch leads to, which must update only finite variables. */
  private long[] phaseAfter(Command.Branch branch, Env env) {
    var updates = new Command.Branch(branch.span(), List.of(), branch.updates(), null);
    Command closed =
        Command.always(branch.span(), null, List.of(updates)).map(term -> constant(term, env));
    long[] phase = phases.get(current).clone();
    Value[] values = new RowReader(rules, phase, 0).newValues(closed.branches().get(0));
    for (int k = 0; k < values.length; k++) {
      if (values[k] != null && !rules.space.axes().get(k).write(values[k], phase)) {
        throw faulty("a move leads to what is not a state");
      }
    }
    return phase;
  }

  private Term constant(Term term, Env env) {
    Value value = far.interpret(term, env).value();
    if (value == null) {
      throw faulty("a finite variable is set from the level, or from a draw of an endless law");
    }
    return new Term.Constant(term.type(), value);
  }

  /** Checks that the rows sum to 1, or makes them. */
  private void balance() {
    if (rules.commands.completion().normalizes()
        && rest == null
        && !rules.commands.completion().restStays()) {
      if (sum.isZero()) {
        throw faulty("no rule gives a move");
      }
      rescale();
      return;
    }
    TailFunction left = TailFunction.ONE.minus(sum);
    if (rest == null && left.isFlatZero()) {
      return;
    }
    Real gap = left.constant();
    // The listed rows of the tail decide whether a slight gap is forgiven.
    boolean slight = gap != null && !isExact() && Math.abs(gap.plain().value()) <= RowGap.MAX_GAP;
    if (rest != null && (gap == null || !slight || gap.signum() >= 0)) {
      events = rest.events;
      add(rest.branch, rest.env, left);
    } else if (rules.commands.completion().restStays() && !slight) {
      if (far.sign(left, left.genericSign() < 0) < 0) {
        throw faulty("the probabilities sum to more than 1");
      }
    } else if (!slight
        && (gap == null
            || rules.commands.completion().scaling() != ChainDefinition.Scaling.ROUNDED)) {
      far.sign(left, true);
      throw faulty("the probabilities do not sum to 1");
    } else if (gap != null && (gap.signum() < 0 || !rules.commands.completion().restStays())) {
      rescale();
    }
  }

  private void rescale() {
    TailFunction scale = far.reciprocal(sum);
    UnaryOperator<TailMoves.Move> scaled =
        move ->
            new TailMoves.Move(
                current, move.weight().times(scale), move.target(), move.destination());
    row.replaceAll(scaled);
    labelled
        .getOrDefault(current, new ArrayList<>())
        .replaceAll(each -> new Labelled(scaled.apply(each.move), each.events));
  }
}
