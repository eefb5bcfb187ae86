package dev.mkv.library.search;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Coercion;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.Evaluator;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Tuple;
import dev.mkv.lang.value.Value;
import dev.mkv.lang.value.ValueOrder;
import dev.mkv.library.call.Invocation;
import dev.mkv.library.call.Seeds;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Ranking;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.search.PeakSearch;
import dev.mkv.numeric.search.SearchRange;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** One call of {@code argmin} or {@code argmax}. It seeks the greatest of a signed height. */
final class BestSetting {
  /** The tolerance under which the items of a near tie are compared again. */
  private static final double TIGHT = 1e-11;

  /** A bound wider than this share of an interval means that the search has singled nothing out. */
  private static final double TOO_WIDE = 0.005;

  private static final String NEAR_TIE = "the first of several that are equal within their bounds";

  private final Invocation call;
  private final Evaluator evaluator;
  private final Term.Comprehension list;
  private final boolean greatest;
  private final Term height;

  BestSetting(Invocation call, boolean greatest) {
    this.call = call;
    this.greatest = greatest;
    evaluator = call.workspace().evaluator();
    list = (Term.Comprehension) call.argument(Searches.OPERAND).term();
    Term number = Coercion.to(Type.REAL, list.element(), list.span());
    height = greatest ? number : Term.Primitive.of(list.span(), Type.REAL, Operator.NEGATE, number);
  }

  Value find() {
    List<Value> best =
        list.loops().stream().anyMatch(Searches::isInterval) ? overIntervals() : overLists();
    return best.size() == 1 ? best.get(0) : new Tuple(best);
  }

  /** The list of tuples of a term's value and then the loops' variables. */
  private Term.Comprehension rows(Term first) {
    List<Term> parts = new ArrayList<>(List.of(first));
    list.loops().forEach(loop -> parts.add(loop.variable().read()));
    var type = new Type.Tuple(Lists.mapped(parts, Term::type));
    Term row = new Term.Primitive(list.span(), type, Operator.TUPLE, parts);
    return new Term.Comprehension(list.span(), new Type.ListOf(type), row, list.loops());
  }

  private List<Value> overLists() {
    List<Value> rows = evaluator.evaluate(rows(height), call.env()).items();
    requireSome(rows.size());
    List<Real> heights = heights(rows);
    List<Integer> best = Ranking.highest(heights);
    if (isNearTie(best, heights)) {
      best = tightened(best, heights);
    }
    List<Value> row = rows.get(best.get(0)).items();
    return row.subList(1, row.size());
  }

  private static List<Real> heights(List<Value> rows) {
    return Lists.mapped(rows, row -> row.items().get(0).asReal());
  }

  private static boolean isNearTie(List<Integer> best, List<Real> heights) {
    return best.size() > 1
        && best.stream().anyMatch(k -> ValueOrder.isInexact(Value.of(heights.get(k))));
  }

  /** Those of some tied items that are still among the best under a smaller tolerance. */
  private List<Integer> tightened(List<Integer> tied, List<Real> heights) {
    List<Real> finer = heightsUnder(TIGHT).orElse(heights);
    List<Integer> best = Lists.mapped(Ranking.highest(Lists.mapped(tied, finer::get)), tied::get);
    if (best.size() > 1) {
      call.remark(NEAR_TIE);
    }
    return best;
  }

  private Optional<List<Real>> heightsUnder(double tolerance) {
    if (!SearchedTerm.mayTighten(list)
        || Terms.any(list, Seeds::choosesOwn)
        || call.workspace().settings().tolerance() <= tolerance) {
      return Optional.empty();
    }
    try {
      return Optional.of(heights(call.anew(rows(height), SearchedTerm.under(tolerance)).items()));
    } catch (ScriptError tooTight) {
      return Optional.empty();
    }
  }

  private void requireSome(int count) {
    if (count == 0) {
      throw call.error(
          Searches.OPERAND,
          "there is no item to choose from",
          "widen the list, or loosen its `if`");
    }
  }

  /**
   * The search of the intervals, with the variables of the other loops as they are in {@code env}.
   */
  private record Attempt(
      Env env, List<SearchRange> box, SearchedTerm function, PeakSearch search) {}

  private List<Value> overIntervals() {
    // An interval is gone through as one item, so that the conditions beside it are still tested.
    Term once =
        new Term.Constant(new Type.ListOf(Type.REAL), Value.of(List.of(Value.of(Rational.ZERO))));
    List<Term.Loop> loops =
        Lists.mapped(
            list.loops(),
            loop ->
                Searches.isInterval(loop)
                    ? new Term.Loop(loop.span(), loop.variable(), once, loop.filter())
                    : loop);
    List<Attempt> attempts = new ArrayList<>();
    evaluator.loop(loops, call.env(), (env, probability) -> attempts.add(attempt(env)));
    requireSome(attempts.size());
    List<Integer> best = Ranking.highest(Lists.mapped(attempts, each -> each.search.height()));
    Attempt winner = attempts.get(best.get(0));
    Iterator<Value> place = place(winner).iterator();
    call.remark("the best that a search found");
    if (best.size() > 1 || winner.search.isTied()) {
      call.remark(NEAR_TIE);
    }
    return Lists.mapped(
        list.loops(),
        loop -> Searches.isInterval(loop) ? place.next() : winner.env.get(loop.variable()));
  }

  private Attempt attempt(Env env) {
    List<SearchRange> box = new ArrayList<>();
    List<Variable> reals = new ArrayList<>();
    Term body = height;
    for (Term.Loop loop : list.loops()) {
      Variable variable = loop.variable();
      if (Searches.isInterval(loop)) {
        box.add(SearchedTerm.range(call, loop, env));
        reals.add(variable);
      } else {
        body = new Term.Let(variable, new Term.Constant(variable.type(), env.get(variable)), body);
      }
    }
    var function = new SearchedTerm(call, body, reals);
    return new Attempt(env, box, function, new PeakSearch(function, box, call.monitor()));
  }

  /** The best reals. Each is a definite number, which is shown with the bound of the optimum. */
  private List<Value> place(Attempt winner) {
    String extreme = greatest ? "greatest" : "least";
    if (winner.search.height().isInfinite()) {
      throw new Failure(
          "the "
              + extreme
              + " value that the search found is infinite, at "
              + winner.function.describe(winner.search.point()),
          "choose an interval in which the expression is finite");
    }
    PeakSearch.Place found = winner.search.place(call.workspace().settings().tolerance());
    List<Real> place = found.bounds();
    for (int k = 0; k < place.size(); k++) {
      SearchRange range = winner.box.get(k);
      Real x = place.get(k);
      if (x.bound() > TOO_WIDE * range.high().minus(range.low()).value()
          && x.bound() > TOO_WIDE * Math.abs(x.value())) {
        throw new Failure(
            "no single `"
                + range.name()
                + "` is best: for all that the bounds show, the "
                + extreme
                + " value may lie anywhere from about "
                + CorrectDigits.of(
                    Rational.of(Math.max(range.low().value(), x.value() - x.ball().radius())), 3)
                + " to "
                + CorrectDigits.of(Rational.of(Math.min(range.high().value(), x.upper())), 3),
            "fix `"
                + range.name()
                + "` or search a list of its values, or add a term that tells them apart"
                + (place.size() > 1
                    ? "; if a penalty stands for a constraint, find one real from the others with"
                        + " `solve`"
                    : ""));
      }
    }
    return Lists.lazy(place.size(), k -> new Num(found.point().get(k), place.get(k).simplest()));
  }
}
