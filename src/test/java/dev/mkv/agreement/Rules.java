package dev.mkv.agreement;

import static dev.mkv.agreement.Term.ONE;

import dev.mkv.numeric.real.Rational;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/** The lines of a random chain that give its moves, and the rows that they mean. */
final class Rules {
  enum Style {
    RATES,
    REST,
    NORMALIZE,
    /** Pairs of branches, whose weights add to 1 unaided. */
    BALANCED
  }

  final List<String> lines = new ArrayList<>();

  /** Whether it has a step that {@code exact} refuses. */
  boolean irrational;

  private final List<BiConsumer<Point, Map<List<Integer>, Rational>>> writers = new ArrayList<>();
  private final Dice dice;
  private final Terms terms;
  private final Space space;
  private final Style style;
  private Move rest = Move.STAY;

  Rules(Dice dice, Terms terms, Space space, Style style) {
    this.dice = dice;
    this.terms = terms;
    this.space = space;
    this.style = style;
  }

  Map<List<Integer>, Rational> row(Point at) {
    Map<List<Integer>, Rational> row = new LinkedHashMap<>();
    writers.forEach(writer -> writer.accept(at, row));
    Rational sum = row.values().stream().reduce(Rational.ZERO, Rational::add);
    if (style == Style.REST) {
      add(row, rest.from(at), Rational.ONE.add(sum.negate()));
    } else if (style == Style.NORMALIZE) {
      row.replaceAll((target, weight) -> weight.multiply(sum.reciprocal()));
    }
    return row;
  }

  private static void add(Map<List<Integer>, Rational> row, List<Integer> target, Rational weight) {
    if (weight.signum() != 0) {
      row.merge(target, weight, Rational::add);
    }
  }

  void writeBirthAndDeath() {
    Axis axis = space.axes().get(0);
    for (int shift : new int[] {1, -1}) {
      Term weight = weight().over(Term.of(2));
      lines.add((shift > 0 ? "birth " : "death ") + weight);
      writers.add(
          (at, row) -> {
            int to = at.cells().get(0) + shift;
            if (axis.kind() == Axis.Kind.LINE
                || (to >= axis.low() && (to <= axis.high() || !space.isFinite()))) {
              add(row, List.of(to), weight.at(at));
            }
          });
    }
  }

  /** Every entry, as a matrix or as a rule for each state. The style must not be {@code REST}. */
  void writeEntries() {
    List<List<Integer>> states = space.states();
    boolean matrix = dice.oneIn(2);
    List<List<Term>> rows = new ArrayList<>();
    for (List<Integer> source : states) {
      List<Term> row = entries(states.indexOf(source), states.size());
      rows.add(row);
      List<String> branches = new ArrayList<>();
      for (int j = 0; j < row.size(); j++) {
        branches.add(space.spell(states.get(j)) + " : " + row.get(j));
      }
      if (!matrix) {
        lines.add(space.spell(source) + " -> " + String.join(", ", branches));
      }
    }
    if (matrix) {
      lines.add("matrix " + rows);
    }
    if (style == Style.NORMALIZE) {
      lines.add("normalize");
    }
    writers.add(
        (at, row) -> {
          List<Term> entries = rows.get(states.indexOf(at.cells()));
          for (int j = 0; j < entries.size(); j++) {
            add(row, states.get(j), entries.get(j).at(at));
          }
        });
  }

  private List<Term> entries(int source, int size) {
    List<Term> row = new ArrayList<>();
    int last = style == Style.RATES ? source : dice.between(0, size - 1);
    Term sum = Term.of(0);
    for (int j = 0; j < size; j++) {
      boolean empty = j == last || dice.between(0, size) > 2;
      Term entry = dice.pick(terms.literal(), terms.literal(), Term.named("p"), Term.named("q"));
      row.add(empty ? Term.of(0) : entry.over(Term.of(size)));
      sum = empty ? sum : sum.plus(row.get(j));
    }
    if (style != Style.RATES) {
      row.set(last, style == Style.BALANCED ? ONE.minus(sum) : terms.literal());
    }
    return row;
  }

  void writeRules() {
    int count = dice.between(2, 4);
    for (int k = 0; k < count; k++) {
      if (style == Style.BALANCED) {
        Term weight = weight();
        Term share = ONE.over(Term.of(count));
        lines.add(
            "state -> "
                + branch(Term.TRUE, weight.times(share))
                + ",\n    "
                + branch(Term.TRUE, ONE.minus(weight).times(share)));
      } else {
        writeGuarded(style == Style.REST ? ONE.over(Term.of(count)) : Term.of(dice.between(1, 2)));
      }
    }
    if (style == Style.REST) {
      rest = dice.oneIn(3) && !space.hasWhere() ? move(any -> Term.TRUE) : Move.STAY;
      lines.add("state -> " + rest.text() + " : rest");
    } else if (style != Style.BALANCED) {
      lines.add("state -> " + branch(Term.TRUE, terms.literal(), List.of(), true));
    }
    if (style == Style.NORMALIZE) {
      lines.add("normalize");
    }
  }

  private void writeGuarded(Term share) {
    Term guard = dice.oneIn(2) ? Term.TRUE : terms.condition(dice.between(0, 1));
    String source = guard.equals(Term.TRUE) ? "state" : "when " + guard;
    if (dice.oneIn(8)) {
      List<Integer> only = dice.pick(space.states());
      source = space.spell(only) + " when " + guard;
      guard = guard.and(Term.condition("", at -> at.cells().equals(only)));
    }
    lines.add(source + " -> " + branch(guard, weight().times(share)));
  }

  private Term weight() {
    if (dice.oneIn(16)) {
      irrational = true;
      return terms.irrational().times(Term.decimal("0.9"));
    }
    return terms.chance(dice.between(0, 2));
  }

  private Move move(UnaryOperator<Term> where) {
    return Move.random(dice, terms, space.axes(), where);
  }

  /** A branch that has at most this weight in all, and exactly that if rows must balance. */
  private String branch(Term guard, Term weight) {
    List<Loop> loops = new ArrayList<>();
    int named = terms.wholes.size();
    for (String name : List.of("k", "z").subList(0, dice.pick(0, 0, 1, 1, 1, 2))) {
      boolean endless = loops.isEmpty() && dice.oneIn(30);
      irrational |= endless;
      loops.add(
          endless
              ? Loop.endless(name, dice, terms)
              : style == Style.BALANCED || dice.oneIn(2)
                  ? Loop.law(name, dice, terms)
                  : Loop.collection(name, dice, terms));
      terms.wholes.addAll(Collections.nCopies(3, endless ? Loop.capped(name) : Term.named(name)));
    }
    int turns = loops.stream().mapToInt(Loop::turns).reduce(1, (a, b) -> a * b);
    Term each = turns == 1 ? weight : weight.over(Term.of(turns));
    String text = branch(guard, each, loops, style == Style.BALANCED);
    terms.wholes.subList(named, terms.wholes.size()).clear();
    return text;
  }

  /** A branch that is {@code sure} keeps its weight in every state. */
  private String branch(Term guard, Term weight, List<Loop> loops, boolean sure) {
    Move move = sure && space.hasWhere() ? Move.STAY : move(space.where());
    Term filter =
        sure || dice.between(0, 3) > 0 ? move.valid() : move.valid().and(terms.condition(0));
    boolean inWeight = loops.isEmpty() || loops.get(loops.size() - 1).text().startsWith("~");
    boolean filtered = !filter.equals(Term.TRUE);
    Term kept = filter.choose(weight, Term.of(0));
    writers.add(
        (at, row) -> {
          if (guard.holds(at)) {
            turn(
                loops,
                at,
                Rational.ONE,
                (inner, mass) -> add(row, move.from(inner), mass.multiply(kept.at(inner))));
          }
        });
    var text = new StringBuilder(move.text() + " : " + (filtered && inWeight ? kept : weight));
    loops.forEach(loop -> text.append(" for ").append(loop.name()).append(' ').append(loop.text()));
    return text + (filtered && !inWeight ? " if " + filter : "");
  }

  private static void turn(
      List<Loop> loops, Point at, Rational mass, BiConsumer<Point, Rational> body) {
    if (loops.isEmpty()) {
      body.accept(at, mass);
    } else {
      List<Loop> inner = loops.subList(1, loops.size());
      loops.get(0).each(at, (point, share) -> turn(inner, point, mass.multiply(share), body));
    }
  }
}
