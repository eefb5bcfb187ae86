package dev.mkv.agreement;

import static dev.mkv.agreement.Decimals.over;
import static dev.mkv.agreement.Decimals.plus;
import static dev.mkv.agreement.Decimals.times;
import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;

import dev.mkv.numeric.real.Rational;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** The oracle's chain: rows of weights to 90 digits, with stays only in discrete time. */
final class Chain {
  final boolean discrete;
  final List<List<Integer>> states;

  private final boolean timed;
  private final Map<String, Rational> parameters;
  private final Function<Point, Map<List<Integer>, BigDecimal>> rows;
  private final Map<Point, Map<List<Integer>, BigDecimal>> known = new HashMap<>();

  Chain(
      boolean discrete,
      boolean timed,
      Map<String, Rational> parameters,
      List<List<Integer>> states,
      Function<Point, Map<List<Integer>, BigDecimal>> rows) {
    this.discrete = discrete;
    this.timed = timed;
    this.parameters = parameters;
    this.states = states;
    this.rows = rows;
  }

  Point at(List<Integer> state, int step) {
    return new Point(state, timed ? step : 0, parameters);
  }

  Predicate<List<Integer>> where(Term condition) {
    return state -> condition.holds(at(state, 0));
  }

  Map<List<Integer>, BigDecimal> row(List<Integer> state) {
    return row(at(state, 0));
  }

  Map<List<Integer>, BigDecimal> row(Point point) {
    return known.computeIfAbsent(
        point,
        at -> {
          Map<List<Integer>, BigDecimal> row = new LinkedHashMap<>(rows.apply(at));
          row.entrySet()
              .removeIf(
                  e -> e.getValue().signum() == 0 || (!discrete && e.getKey().equals(at.cells())));
          return row;
        });
  }

  /** The row with its moves to the same state, which a flow counts in continuous time too. */
  Map<List<Integer>, BigDecimal> moves(Point point) {
    return rows.apply(point);
  }

  /** The states that some lead to, in no steps or more, without moving on from a stop. */
  Set<List<Integer>> reached(Collection<List<Integer>> from, Predicate<List<Integer>> stop) {
    Set<List<Integer>> seen = new LinkedHashSet<>(from);
    Deque<List<Integer>> open = new ArrayDeque<>(from);
    while (!open.isEmpty()) {
      List<Integer> state = open.pop();
      if (!stop.test(state)) {
        row(state).keySet().stream().filter(seen::add).forEach(open::add);
      }
    }
    return seen;
  }

  Chain on(List<List<Integer>> fewer) {
    return new Chain(discrete, timed, parameters, fewer, rows);
  }

  private Chain derived(
      boolean stepwise, Function<List<Integer>, Map<List<Integer>, BigDecimal>> newRows) {
    return new Chain(stepwise, false, parameters, states, at -> newRows.apply(at.cells()));
  }

  Chain lazy() {
    BigDecimal half = new BigDecimal("0.5");
    return derived(
        true,
        state -> {
          Map<List<Integer>, BigDecimal> row = new LinkedHashMap<>(Map.of(state, half));
          row(state).forEach((to, weight) -> row.merge(to, times(half, weight), Decimals::plus));
          return row;
        });
  }

  Chain every(int time) {
    return derived(
        true, state -> new Course(this, Term.TRUE.not(), ZERO).law(Map.of(state, ONE), time));
  }

  Chain embedded() {
    return derived(
        true,
        state -> {
          Map<List<Integer>, BigDecimal> row = new LinkedHashMap<>(row(state));
          row.remove(state);
          BigDecimal out = Decimals.sum(row.values());
          row.replaceAll((to, weight) -> over(weight, out));
          return row.isEmpty() ? Map.of(state, ONE) : row;
        });
  }

  Chain restrict(Term kept) {
    return derived(
            discrete,
            state -> {
              Map<List<Integer>, BigDecimal> row = new LinkedHashMap<>();
              moves(at(state, 0))
                  .forEach(
                      (to, weight) ->
                          row.merge(where(kept).test(to) ? to : state, weight, Decimals::plus));
              return row;
            })
        .on(states.stream().filter(where(kept)).toList());
  }

  /** The chain must always come back. */
  Chain censor(Term watched) {
    List<List<Integer>> kept = states.stream().filter(where(watched)).toList();
    var equations = new Equations(this, where(watched).negate(), ZERO);
    Map<List<Integer>, Function<List<Integer>, BigDecimal>> entries = new LinkedHashMap<>();
    kept.forEach(to -> entries.put(to, equations.solve(state -> state.equals(to) ? ONE : ZERO)));
    return derived(
            discrete,
            state -> {
              Map<List<Integer>, BigDecimal> row = new LinkedHashMap<>();
              entries.forEach((to, entry) -> row.put(to, mean(row(state), entry)));
              return row;
            })
        .on(kept);
  }

  /** Every state must be recurrent. */
  Chain reversed() {
    var regime = new Regime(this);
    Map<List<Integer>, BigDecimal> shares = new HashMap<>();
    states.forEach(s -> shares.put(s, regime.mean(other -> other.equals(s) ? ONE : ZERO).apply(s)));
    return derived(
        discrete,
        state -> {
          Map<List<Integer>, BigDecimal> row = new LinkedHashMap<>();
          shares.forEach(
              (to, share) ->
                  row.put(
                      to,
                      over(
                          times(share, row(to).getOrDefault(state, ZERO)),
                          shares.getOrDefault(state, ONE))));
          return row;
        });
  }

  static BigDecimal mean(
      Map<List<Integer>, BigDecimal> masses, Function<List<Integer>, BigDecimal> value) {
    BigDecimal sum = ZERO;
    for (Map.Entry<List<Integer>, BigDecimal> mass : masses.entrySet()) {
      sum = plus(sum, times(mass.getValue(), value.apply(mass.getKey())));
    }
    return sum;
  }
}
