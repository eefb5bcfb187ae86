package dev.mkv.library.search;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.check.Coercion;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Invocation;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.search.RootSearch;
import dev.mkv.numeric.search.SearchRange;
import java.util.List;

/** One call of {@code solve}: it runs a {@link RootSearch}, and words what that finds. */
final class Equation {
  private static final int MAX_PLACES_SHOWN = 4;

  private final Invocation call;
  private final SearchRange range;
  private final SearchedTerm left;
  private final SearchedTerm right;
  private final SearchedTerm difference;

  Equation(Invocation call) {
    this.call = call;
    var list = (Term.Comprehension) call.argument(Searches.OPERAND).term();
    var equation = (Term.Primitive) list.element();
    Term.Loop loop = list.loops().get(0);
    List<Variable> unknown = List.of(loop.variable());
    List<Term> sides =
        Lists.mapped(equation.operands(), side -> Coercion.to(Type.REAL, side, equation.span()));
    range = SearchedTerm.range(call, loop, call.env());
    left = new SearchedTerm(call, sides.get(0), unknown);
    right = new SearchedTerm(call, sides.get(1), unknown);
    difference =
        new SearchedTerm(
            call,
            new Term.Primitive(equation.span(), Type.REAL, Operator.SUBTRACT, sides),
            unknown);
  }

  Value solve() {
    RootSearch.Outcome outcome =
        RootSearch.of(difference, range, call.workspace().settings().tolerance());
    if (outcome instanceof RootSearch.Root root) {
      return Value.of(root.at());
    }
    if (outcome instanceof RootSearch.NoCrossing none) {
      boolean inside = !none.nearest().equals(range.low()) && !none.nearest().equals(range.high());
      throw new Failure(
          "the two sides do not cross at any of the "
              + Words.count(none.tried(), "point")
              + " tried: they are "
              + sidesAt(range.low())
              + ", and "
              + sidesAt(range.high())
              + (inside ? ", and nearest as " + sidesAt(none.nearest()) : ""),
          inside
              ? "try another interval; if they only touch, `argmin` of the gap between them finds"
                  + " where"
              : "widen the interval");
    }
    if (outcome instanceof RootSearch.Several several) {
      List<RootSearch.Stretch> places = several.places();
      List<String> shown =
          Lists.mapped(
              places.subList(0, Math.min(places.size(), MAX_PLACES_SHOWN)), this::describe);
      throw new Failure(
          "the two sides meet or cross in "
              + Words.count(places.size(), "place")
              + ": "
              + String.join("; ", shown)
              + (shown.size() < places.size() ? "; and more" : ""),
          "narrow the interval to the one that you mean");
    }
    if (outcome instanceof RootSearch.Jump jump) {
      throw new Failure(
          "the two sides jump past each other without meeting: they are "
              + sidesAt(jump.across().from())
              + ", and "
              + sides(jump.across().to())
              + " just above it",
          "there is a step or a pole here, and no root; for a whole number, write `min(n for n in"
              + " LIST if CONDITION)`");
    }
    RootSearch.Stretch along = ((RootSearch.Unsettled) outcome).along();
    throw new Failure(
        "the two sides agree within their bounds "
            + describe(along)
            + ", so no single crossing can be shown: they are "
            + sidesAt(along.from()),
        "if that is an end of the interval, widen it; otherwise compare something that changes more"
            + " with `"
            + range.name()
            + "`");
  }

  private String describe(RootSearch.Stretch stretch) {
    String from = CorrectDigits.of(stretch.from());
    String to = CorrectDigits.of(stretch.to());
    return from.equals(to)
        ? (stretch.from().equals(stretch.to()) ? "at " : "around ") + range.name() + " = " + from
        : "for " + range.name() + " between " + from + " and " + to;
  }

  private String sides(Rational x) {
    return CorrectDigits.of(left.atOne(List.of(x)))
        + " and "
        + CorrectDigits.of(right.atOne(List.of(x)));
  }

  private String sidesAt(Rational x) {
    return sides(x) + " at " + left.describe(List.of(x));
  }
}
