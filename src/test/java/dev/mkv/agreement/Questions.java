package dev.mkv.agreement;

import static dev.mkv.agreement.Decimals.over;
import static dev.mkv.agreement.Decimals.plus;
import static dev.mkv.agreement.Decimals.times;
import static dev.mkv.agreement.Question.INFINITE;
import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** Random queries on one chain, from one start, with their textbook meanings. */
final class Questions {
  private static final Term NEVER = Term.TRUE.not();
  private static final BigDecimal DISCOUNT = new BigDecimal("0.035");
  private static final String RUNS = "runs 1000";

  /** A run that is expected to take longer than this is not simulated. */
  private static final int LONGEST_RUN = 100;

  private final Dice dice;
  private final RandomModel model;
  private final Subject subject;
  private final Chain chain;
  private final Map<List<Integer>, BigDecimal> start;
  private final String clauses;
  private final Term target;
  private final Term reward;
  private final int time;

  Questions(Dice dice, RandomModel model, Subject subject) {
    this.dice = dice;
    this.model = model;
    this.subject = subject;
    chain = subject.chain();
    List<Integer> from = dice.pick(chain.states);
    boolean own = subject.keepsStart() && dice.oneIn(3);
    start = own ? model.start : Map.of(from, ONE);
    clauses = " of " + subject.text() + (own ? "" : " from " + model.space.spell(from));
    target = model.terms.condition(dice.between(0, 1));
    reward =
        dice.make(
            () -> model.terms.condition(1).choose(Term.ONE, Term.of(0)),
            () -> model.terms.whole(1).abs(),
            () -> model.terms.whole(1),
            () -> model.terms.chance(1));
    time = chain.discrete ? dice.between(0, model.space.isFinite() ? 12 : 6) : 1;
  }

  Question any() {
    return model.timed || !model.space.isFinite() || dice.oneIn(3) ? withHorizon() : endless();
  }

  Question withHorizon() {
    return dice.make(this::expectAfter, this::reachWithin, this::totalWithin, this::flowWithin);
  }

  private Question endless() {
    return dice.make(
        this::longRun,
        this::longRun,
        this::reach,
        this::passage,
        this::totalUntil,
        this::discounted,
        this::entry);
  }

  private Question horizon(String text, Function<Chain, BigDecimal> truth) {
    return new Question(text, truth, chain.discrete && subject.rational(), RUNS);
  }

  private Question limit(String text, Function<Chain, BigDecimal> truth, String settings) {
    return new Question(text, truth, subject.rational(), settings);
  }

  private static Function<List<Integer>, BigDecimal> values(Chain c, Term term, int step) {
    return state -> Decimals.of(term.at(c.at(state, step)));
  }

  private Question expectAfter() {
    Function<Chain, Map<List<Integer>, BigDecimal>> law =
        c -> new Course(c, NEVER, ZERO).law(start, time);
    String text = "expect(" + reward + ")" + clauses + " after " + time;
    if (dice.oneIn(3)
        && Chain.mean(law.apply(chain), values(chain, target, time)).doubleValue() > 1e-20) {
      return horizon(
          text + " given " + target,
          c ->
              over(
                  Chain.mean(law.apply(c), values(c, reward.times(target), time)),
                  Chain.mean(law.apply(c), values(c, target, time))));
    }
    return horizon(text, c -> Chain.mean(law.apply(c), values(c, reward, time)));
  }

  private String reaching(Term avoided) {
    return "reach"
        + clauses
        + " to "
        + target
        + (avoided.equals(NEVER) ? "" : " avoiding " + avoided);
  }

  private Question reachWithin() {
    Term avoided = dice.oneIn(2) ? NEVER : model.terms.condition(0);
    return horizon(
        reaching(avoided) + " within " + time,
        c -> new Course(c, target.or(avoided), ZERO).arrived(start, time, target));
  }

  private Question totalWithin() {
    Term stop = dice.oneIn(2) ? NEVER : target;
    BigDecimal discount = dice.pick(ZERO, DISCOUNT);
    int first = chain.discrete && stop.equals(NEVER) ? dice.between(0, 1) : 0;
    return horizon(
        ("total(" + reward + ")" + clauses + " within " + time)
            + (stop.equals(NEVER) ? "" : " until " + stop)
            + (discount.signum() == 0 ? "" : " discount " + discount)
            + (first == 0 ? "" : " timing \"end\""),
        c ->
            new Course(c, stop, discount)
                .total(start, first, time, at -> Decimals.of(reward.at(at))));
  }

  /** The reward, for a move that changes the state or for one to a certain state. */
  private Question flowWithin() {
    List<Integer> goal = dice.pick(chain.states);
    boolean changes = dice.oneIn(2);
    String move = changes ? "next != state" : "next == " + model.space.spell(goal);
    Function<Chain, Function<Point, BigDecimal>> rate =
        c ->
            at ->
                times(
                    Decimals.of(reward.at(at)),
                    Chain.mean(
                        c.moves(at),
                        to -> (changes ? !to.equals(at.cells()) : to.equals(goal)) ? ONE : ZERO));
    return horizon(
        "flow(if " + move + " then " + reward + " else 0)" + clauses + " within " + time,
        c -> new Course(c, NEVER, ZERO).total(start, 0, time, rate.apply(c)));
  }

  private Question longRun() {
    List<Integer> state = dice.pick(chain.states);
    if (dice.oneIn(3)) {
      return limit(
          "(stationary" + clauses + ")[" + model.space.spell(state) + "]",
          c -> Chain.mean(start, new Regime(c).mean(s -> s.equals(state) ? ONE : ZERO)),
          "");
    }
    return limit(
        "expect(" + reward + ")" + clauses,
        c -> Chain.mean(start, new Regime(c).mean(values(c, reward, 0))),
        model.stiff ? "" : "steps 40000");
  }

  private static boolean leadsTo(
      Chain c, List<Integer> from, Predicate<List<Integer>> goal, Predicate<List<Integer>> stop) {
    return c.reached(List.of(from), stop).stream().anyMatch(goal);
  }

  private Question reach() {
    Term avoided = dice.oneIn(2) ? NEVER : model.terms.condition(0);
    Function<Chain, Equations> open =
        c ->
            new Equations(
                c,
                s ->
                    !c.where(target).test(s)
                        && leadsTo(c, s, c.where(target), c.where(target.or(avoided))),
                ZERO);
    return limit(
        reaching(avoided),
        c -> Chain.mean(start, open.apply(c).solve(values(c, target, 0))),
        runsToTarget());
  }

  private boolean surelyArrives(Collection<List<Integer>> from) {
    Predicate<List<Integer>> goal = chain.where(target);
    return chain.reached(from, goal).stream().allMatch(s -> leadsTo(chain, s, goal, goal));
  }

  /** From each state that the start reaches, the sum of a reward before the target. */
  private Function<List<Integer>, BigDecimal> before(
      Chain c, Function<List<Integer>, BigDecimal> paid) {
    Predicate<List<Integer>> goal = c.where(target);
    Predicate<List<Integer>> open = goal.negate().and(c.reached(start.keySet(), goal)::contains);
    return new Equations(c, open, ZERO).solve(state -> open.test(state) ? paid.apply(state) : ZERO);
  }

  private String runsToTarget() {
    return surelyArrives(start.keySet())
            && Chain.mean(start, before(chain, any -> ONE)).doubleValue() < LONGEST_RUN
        ? RUNS
        : "";
  }

  private Question passage() {
    String law = "(passage" + clauses + " to " + target + ")";
    if (!surelyArrives(start.keySet())) {
      return limit(law + ".mean", c -> INFINITE, "");
    }
    if (dice.oneIn(2)) {
      return limit(law + ".mean", c -> Chain.mean(start, before(c, any -> ONE)), runsToTarget());
    }
    return limit(
        law + ".variance",
        c -> {
          Function<List<Integer>, BigDecimal> mean = before(c, any -> ONE);
          Function<List<Integer>, BigDecimal> square =
              before(c, s -> plus(mean.apply(s), mean.apply(s)).subtract(c.discrete ? ONE : ZERO));
          return plus(Chain.mean(start, square), Chain.mean(start, mean).pow(2).negate());
        },
        "");
  }

  private Question totalUntil() {
    return surelyArrives(start.keySet())
        ? limit(
            "total(" + reward + ")" + clauses + " until " + target,
            c -> Chain.mean(start, before(c, values(c, reward, 0))),
            runsToTarget())
        : reach();
  }

  private Question discounted() {
    return limit(
        "total(" + reward + ")" + clauses + " discount " + DISCOUNT,
        c ->
            times(
                c.discrete ? ONE.add(DISCOUNT) : ONE,
                Chain.mean(
                    start, new Equations(c, any -> true, DISCOUNT).solve(values(c, reward, 0)))),
        "");
  }

  /** An entry of the matrix, or in a small chain a mean after a very long time. */
  private Question entry() {
    if (chain.states.size() <= 12 && dice.oneIn(2)) {
      int doublings = dice.between(5, 45);
      return new Question(
          "expect(" + reward + ")" + clauses + " after " + (1L << doublings),
          c -> {
            Chain leap = c.every(1);
            for (int k = 0; k < doublings; k++) {
              leap = leap.every(2);
            }
            return Chain.mean(new Course(leap, NEVER, ZERO).law(start, 1), values(c, reward, 0));
          },
          false,
          "");
    }
    List<Integer> from = dice.pick(chain.states);
    List<List<Integer>> targets = List.copyOf(chain.row(from).keySet());
    if (targets.isEmpty()) {
      return limit("size of " + subject.text(), c -> BigDecimal.valueOf(c.states.size()), "");
    }
    List<Integer> to = dice.pick(targets);
    return limit(
        "(matrix of "
            + subject.text()
            + ")["
            + model.space.spell(from)
            + ", "
            + model.space.spell(to)
            + "]",
        c -> c.row(from).getOrDefault(to, ZERO),
        "");
  }
}
