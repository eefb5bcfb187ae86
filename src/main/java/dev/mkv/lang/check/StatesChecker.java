package dev.mkv.lang.check;

import dev.mkv.lang.syntax.ChainLine;
import dev.mkv.lang.syntax.Expr;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Types a chain's {@code states} line, and declares the names of its states. */
final class StatesChecker {
  /** The name of a state variable that was given none. */
  static final String WHOLE = "state";

  private final ExprChecker exprs;
  private final Scope scope;

  StatesChecker(ExprChecker exprs, Scope scope) {
    this.exprs = exprs;
    this.scope = scope;
  }

  /** The names of a line's variables. */
  static List<String> variableNames(ChainLine.States line) {
    List<String> names = new ArrayList<>();
    for (Expr item : line.items()) {
      Expr.Name name = variableName(item);
      if (name != null) {
        names.add(name.text());
      }
    }
    return names;
  }

  private static Expr.@Nullable Name variableName(Expr item) {
    return item instanceof Expr.Comparison in
            && in.operators().equals(List.of("in"))
            && in.operands().get(0) instanceof Expr.Name name
        ? name
        : null;
  }

  List<ChainDefinition.StateVariable> check(ChainLine.States line) {
    List<Expr> items = line.items();
    if (!variableNames(line).isEmpty()) {
      Set<String> taken = new HashSet<>();
      return exprs.errors.all(items, item -> named(item, taken));
    }
    Expr first = items.get(0);
    boolean collection =
        items.size() == 1
            && !(first instanceof Expr.Quoted
                || first instanceof Expr.Numeral
                || (isStateName(first) && !isBuiltInCollection(first)));
    Term domain = collection ? domain(first) : listed(line.span(), items, true);
    return List.of(variable(line.span(), WHOLE, domain));
  }

  private ChainDefinition.StateVariable named(Expr item, Set<String> taken) {
    Expr.Name name = variableName(item);
    if (name == null) {
      throw new ScriptError(
          item.span(),
          "beside other state variables, this one needs a name and a collection",
          "write it as in `x in 0..K` or `mode in {up, down}`");
    }
    if (!taken.add(name.text()) || scope.own().get(name.text()) instanceof NameBinding.Bound) {
      throw ChainChecker.declaredTwice(name);
    }
    return variable(item.span(), name.text(), domain(((Expr.Comparison) item).operands().get(1)));
  }

  private static ChainDefinition.StateVariable variable(Span span, String name, Term domain) {
    Type type = Types.element(domain.type());
    if (type == null || !Types.isPlain(type) || type == Type.NOTHING) {
      throw new ScriptError(
          span,
          "states come from a range, a set or a list of plain values, but this is "
              + Types.describe(domain.type()),
          "write `states 0..N`, `states dry, wet` or `states x in 0..K, y in 0..K`");
    }
    if (type == Type.STRING) {
      // Names that are known only at run time are checked then, as a file's are.
      return variable(
          span,
          name,
          Term.Primitive.of(span, new Type.ListOf(Type.LABEL), Operator.LABELS, domain));
    }
    return new ChainDefinition.StateVariable(new Variable(name, type), domain);
  }

  /** A collection, in which bare words declare names. */
  Term domain(Expr expr) {
    if (expr instanceof Expr.SetOf set && !set.items().isEmpty()) {
      return listed(expr.span(), set.items(), false);
    }
    if (expr instanceof Expr.ListOf list && !list.items().isEmpty()) {
      return listed(expr.span(), list.items(), false);
    }
    if (expr instanceof Expr.Group group && isPowerOfSet(group)) {
      return domain(group.inner());
    }
    if (expr instanceof Expr.Binary power && isPowerOfSet(power)) {
      Term base = domain(power.left());
      return Term.Primitive.of(
          expr.span(),
          new Type.ListOf(base.type()),
          Operator.LISTS_OVER,
          base,
          exprs.expect(Type.INT, power.right(), scope));
    }
    return exprs.check(expr, scope);
  }

  /** Whether it is as {@code {up, down}^n} or {@code ({up, down}^m)^n}, which may declare names. */
  private static boolean isPowerOfSet(Expr expr) {
    if (expr instanceof Expr.Group group) {
      return isPowerOfSet(group.inner());
    }
    return expr instanceof Expr.Binary power
        && power.operator().equals("^")
        && (power.left() instanceof Expr.SetOf || isPowerOfSet(power.left()));
  }

  /** Whether a bare name is a collection that the language has, as {@code bool} is. */
  private boolean isBuiltInCollection(Expr expr) {
    Signature builtin = exprs.builtins.get(expr.span().text());
    Term term =
        builtin == null || builtin.query()
            ? null
            : exprs.errors.trial(() -> exprs.check(expr, scope)).term();
    return term != null && Types.element(term.type()) != null;
  }

  /** Whether a bare name here is a state's, as it means no value of the user's. */
  private boolean isStateName(Expr expr) {
    if (!(expr instanceof Expr.Name name)) {
      return false;
    }
    NameBinding meaning = scope.find(name.text(), any -> true);
    return meaning == null || meaning instanceof NameBinding.StateName;
  }

  /** States written one by one. Words among them are declared, unless all have values already. */
  private Term listed(Span span, List<Expr> items, boolean alwaysNames) {
    boolean words = true;
    boolean declares = alwaysNames;
    for (Expr item : items) {
      words &= item instanceof Expr.Name || item instanceof Expr.Quoted;
      declares |= item instanceof Expr.Quoted || isStateName(item);
    }
    if (!words || !declares) {
      UnifiedTerms alike = UnifiedTerms.of(items, exprs.all(items, scope), "states");
      return new Term.Primitive(span, new Type.ListOf(alike.type()), Operator.LIST, alike.terms());
    }
    Set<String> names = new LinkedHashSet<>();
    for (Expr item : items) {
      String text = item instanceof Expr.Name name ? declare(name) : ((Expr.Quoted) item).text();
      if (!names.add(text)) {
        exprs.errors.add(
            new ScriptError(
                item.span(), "the state `" + text + "` is listed twice", "remove one of them"));
      }
    }
    return new Term.Constant(
        new Type.ListOf(new Type.Named(names)),
        Value.of(Lists.mapped(List.copyOf(names), Value::of)));
  }

  private String declare(Expr.Name name) {
    if (scope.own().containsKey(name.text()) && !name.text().equals("step")) {
      exprs.errors.add(ChainChecker.declaredTwice(name));
    }
    scope.own().remove(name.text());
    scope.script().declare(name.text(), new NameBinding.StateName(name.text()));
    return name.text();
  }
}
