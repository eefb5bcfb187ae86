package dev.mkv.agreement;

import static dev.mkv.agreement.Term.ONE;

import dev.mkv.agreement.Rules.Style;
import dev.mkv.numeric.real.Rational;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A random family {@code M(p, q)} as source text, and its rows worked out in Java. */
final class RandomModel {
  private static final Term STEP = Term.whole("step", Point::step);

  final Space space;
  final Terms terms;
  final boolean discrete;
  final boolean stiff;
  final boolean timed;
  final Term p;
  final Map<List<Integer>, BigDecimal> start = new LinkedHashMap<>();

  private final Dice dice;
  private final Term q;
  private final Rules rules;
  private final List<String> lines = new ArrayList<>();
  private Function<Point, Map<List<Integer>, Rational>> rows;
  private Term absorbing = Term.TRUE.not();
  private boolean reachableOnly;

  RandomModel(Dice dice, int size) {
    this.dice = dice;
    discrete = !dice.oneIn(3);
    stiff = dice.oneIn(2);
    timed = discrete && dice.oneIn(8);
    space = Space.random(dice, size, size < 100 && dice.oneIn(8));
    terms = new Terms(dice, space.axes(), stiff);
    p = terms.literal();
    q = terms.literal();
    lines.add(space.declaration());
    writeNames();
    boolean sampler = !timed && space.isFinite() && dice.oneIn(5);
    boolean line = space.isLine() && dice.oneIn(2);
    boolean entries = !line && space.isFinite() && space.states().size() <= 20 && dice.oneIn(5);
    Style style = dice.pick(Style.NORMALIZE, Style.BALANCED);
    style = !discrete ? Style.RATES : line || (!entries && dice.oneIn(2)) ? Style.REST : style;
    rules = new Rules(dice, terms, space, style);
    rows = rules::row;
    if (!(sampler && writeGibbs())) {
      (line
              ? (Runnable) rules::writeBirthAndDeath
              : entries ? (Runnable) rules::writeEntries : (Runnable) rules::writeRules)
          .run();
      lines.addAll(rules.lines);
      if (sampler) {
        writeHastings();
      } else if (dice.oneIn(3)) {
        writeAbsorbing();
      }
    }
    writeStart();
  }

  private void writeNames() {
    terms.chances.addAll(List.of(Term.named("p"), Term.named("p"), Term.named("q")));
    if (timed) {
      terms.wholes.add(STEP);
    }
    terms.wholes.add(let("level", terms.reading().plus(terms.whole(1))));
    terms.conditions.add(let("busy", terms.condition(1)));
    terms.chances.add(let("risk", terms.chance(2)));
  }

  private Term let(String name, Term value) {
    lines.add("let " + name + " = " + value);
    return value.written(name);
  }

  private Sampler sampler() {
    Term weight = ONE.plus(terms.whole(1).abs());
    return new Sampler(
        space,
        weight.times(dice.pick(Term.named("p"), terms.literal()).power(terms.whole(1).mod(3))));
  }

  private boolean writeGibbs() {
    if (!discrete
        || dice.oneIn(2)
        || space.axes().stream().anyMatch(axis -> axis.kind() == Axis.Kind.PERMUTATION)) {
      return false;
    }
    Sampler sampler = sampler();
    boolean sweep = space.states().size() < 30 && dice.oneIn(2);
    lines.add("gibbs " + (sweep ? "sweep " : "") + sampler.weight());
    rows = sweep ? sampler::sweep : sampler::scan;
    return true;
  }

  private void writeHastings() {
    Sampler sampler = sampler();
    boolean barker = dice.oneIn(3);
    lines.add((barker ? "barker " : "metropolis ") + sampler.weight());
    Map<Point, Map<List<Integer>, Rational>> proposed = new HashMap<>();
    rows = at -> sampler.hastings(at, from -> proposed.computeIfAbsent(from, rules::row), barker);
  }

  private void writeAbsorbing() {
    List<Integer> state = dice.pick(space.states());
    Term condition = terms.condition(0).and(terms.condition(0));
    absorbing = condition.or(Term.condition("", at -> at.cells().equals(state)));
    lines.add("absorbing " + space.spell(state) + ", " + condition);
  }

  private void writeStart() {
    List<Integer> first = dice.pick(space.states());
    List<Integer> second = dice.pick(space.states());
    reachableOnly = !timed && space.isFinite() && dice.oneIn(6);
    if (reachableOnly || dice.oneIn(2)) {
      lines.add((reachableOnly ? "reachable from " : "start ") + space.spell(first));
      start.put(first, BigDecimal.ONE);
    } else {
      lines.add("start " + space.spell(first) + " : 0.3, " + space.spell(second) + " : rest");
      start.put(first, new BigDecimal("0.3"));
      start.merge(second, new BigDecimal("0.7"), BigDecimal::add);
    }
  }

  String text() {
    return Terms.PRELUDE
        + (discrete ? "" : "continuous ")
        + ("chain M(p: prob = " + p + ", q: real = " + q + ") {\n  ")
        + String.join("\n  ", lines)
        + "\n}\n";
  }

  boolean isRational() {
    return !rules.irrational;
  }

  /** The chain with this much added to {@code p}. */
  Chain chain(Rational shift) {
    var nowhere = new Point(List.of(), 0, Map.of());
    Map<String, Rational> names = Map.of("p", p.at(nowhere).add(shift), "q", q.at(nowhere));
    var chain =
        new Chain(
            discrete,
            timed,
            names,
            space.states(),
            at -> {
              Map<List<Integer>, BigDecimal> row = new LinkedHashMap<>();
              (absorbing.holds(at) ? Map.of(at.cells(), Rational.ONE) : rows.apply(at))
                  .forEach((target, weight) -> row.put(target, Decimals.of(weight)));
              return row;
            });
    return reachableOnly
        ? chain.on(List.copyOf(chain.reached(start.keySet(), any -> false)))
        : chain;
  }
}
