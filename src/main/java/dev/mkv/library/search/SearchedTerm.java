package dev.mkv.library.search;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Trait;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Invocation;
import dev.mkv.library.call.Reevaluation;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.search.SearchRange;
import dev.mkv.numeric.search.SearchedFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A term as a function of some real variables. Many points at once become a comprehension over a
 * table, which the library sweeps on all cores if it asks about chains.
 */
final class SearchedTerm implements SearchedFunction {
  /** Each tightening divides the tolerance by this, until it is below the next constant. */
  private static final double TIGHTENING = 1000;

  private static final double LEAST_TOLERANCE = 1e-11;

  private final Invocation call;
  private final Term body;
  private final List<Variable> variables;
  private final double tolerance;

  /** The function under the previous tolerance, or null if this has the script's own. */
  private final @Nullable SearchedTerm looser;

  /** Whether some query could not keep this tolerance. */
  private boolean refused;

  SearchedTerm(Invocation call, Term body, List<Variable> variables) {
    this(call, body, variables, call.workspace().settings().tolerance(), null);
  }

  private SearchedTerm(
      Invocation call,
      Term body,
      List<Variable> variables,
      double tolerance,
      @Nullable SearchedTerm looser) {
    this.call = call;
    this.body = body;
    this.variables = variables;
    this.tolerance = tolerance;
    this.looser = looser;
  }

  /** The interval of a loop, in which the variables of earlier loops have these values. */
  static SearchRange range(Invocation call, Term.Loop loop, Env env) {
    if (call.workspace().numbers().isExact()) {
      throw new Failure(
          "a search of an interval has no exact answer",
          "search outside `exact`, or search a list");
    }
    var interval = (Term.Call) loop.source();
    Real low = ordinary(call.workspace().evaluator().evaluate(interval.argument(0), env));
    Real high = ordinary(call.workspace().evaluator().evaluate(interval.argument(1), env));
    if (low.isInfinite()
        || high.isInfinite()
        || !(low.upper() < high.lower())
        || Double.isInfinite(high.value() - low.value())) {
      throw new ScriptError(
          interval.span(),
          "there is no interval to search from " + Notation.of(low) + " to " + Notation.of(high),
          "give two finite ends, the lower first");
    }
    // An end that has a bound is moved inward by it.
    return new SearchRange(
        loop.variable().name(),
        low instanceof Rational exact ? exact : Rational.of(low.upper()),
        high instanceof Rational exact ? exact : Rational.of(high.lower()));
  }

  private static Real ordinary(Value value) {
    Real number = value.asReal();
    if (number instanceof Augmented) {
      throw new Failure(
          "the result of a search cannot be differentiated or fitted, and this one depends on the"
              + " parameter",
          "compare the results at two values of the parameter, or write a formula for it");
    }
    return number.isExact() ? number.plain() : number;
  }

  /** Whether a smaller tolerance could change a term: it, or a name that it uses, has a query. */
  static boolean mayTighten(Term term) {
    return Terms.behind(term).stream()
        .anyMatch(part -> part instanceof Term.Call call && call.builtin().query());
  }

  static Reevaluation under(double tolerance) {
    return new Reevaluation() {
      @Override
      public ComputeSettings settings(ComputeSettings before) {
        return new ComputeSettings(tolerance, before.monitor());
      }
    };
  }

  @Override
  public List<Real> at(List<List<Rational>> points) {
    Term.Comprehension sweep = sweep(points);
    if (looser != null) {
      try {
        return refused
            ? looser.at(points)
            : Lists.mapped(call.anew(sweep, under(tolerance)).items(), SearchedTerm::ordinary);
      } catch (ScriptError tooTight) {
        refused = true;
        return looser.at(points);
      }
    }
    List<Value> values = new ArrayList<>();
    try {
      call.monitor().progress("searching", Double.NaN);
      call.workspace().evaluator().forEach(sweep, call.env(), values::add);
    } catch (ScriptError error) {
      throw error.withNote(
          call.term().span(),
          "the search tried "
              + describe(points.get(Math.min(values.size(), points.size() - 1)))
              + "; every point of an interval must have a value, and its ends too");
    }
    return Lists.mapped(values, SearchedTerm::ordinary);
  }

  /** A point, as in "x = 1, y = 2". */
  String describe(List<Rational> point) {
    return String.join(
        ", ",
        Lists.lazy(
            point.size(), k -> variables.get(k).name() + " = " + CorrectDigits.of(point.get(k))));
  }

  private Term.Comprehension sweep(List<List<Rational>> points) {
    Span span = call.term().span();
    List<String> names = Lists.lazy(variables.size(), Integer::toString);
    var row = new Variable("point", Type.Fields.reals(names));
    Term element = body;
    for (int k = 0; k < variables.size(); k++) {
      Term name = new Term.Constant(Type.STRING, Value.of(names.get(k)));
      element =
          new Term.Let(
              variables.get(k),
              Term.Primitive.of(span, Type.REAL, Operator.FIELD, row.read(), name),
              element);
    }
    List<Value> rows =
        Lists.mapped(points, point -> new RecordValue(names, Lists.mapped(point, Value::of)));
    Term table = new Term.Constant(new Type.ListOf(row.type()), Value.of(rows));
    return new Term.Comprehension(
        span,
        new Type.ListOf(body.type()),
        element,
        List.of(new Term.Loop(span, row, table, Term.TRUE)));
  }

  @Override
  public Optional<SearchedFunction> tighter() {
    return refused || tolerance < LEAST_TOLERANCE || !mayTighten(body)
        ? Optional.empty()
        : Optional.of(new SearchedTerm(call, body, variables, tolerance / TIGHTENING, this));
  }

  @Override
  public boolean isCostly() {
    return Terms.any(
        body,
        part ->
            part instanceof Term.Call inner
                && (inner.builtin().query()
                    || inner.builtin().evaluatesAnew()
                    || inner.builtin().has(Trait.FITS)));
  }
}
