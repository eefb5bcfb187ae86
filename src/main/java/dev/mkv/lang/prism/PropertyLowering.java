package dev.mkv.lang.prism;

import dev.mkv.base.Words;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.syntax.prism.PrismExpr;
import dev.mkv.lang.syntax.prism.PrismFile;
import dev.mkv.lang.value.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Types the declarations and the properties of a property file. */
final class PropertyLowering implements ExpressionLowering.Context {
  private final PrismFile file;
  private final PrismChain model;
  private final PrismErrors errors;
  private final PrismScope scope;
  private final ExpressionLowering expressions;
  private final PathLowering paths;
  private final List<OpenConstant> open = new ArrayList<>();
  private final Map<Variable, PropertyOperator> operators = new HashMap<>();

  /** The file's labels and named properties. */
  private final Map<String, PrismExpr> named = new HashMap<>();

  private final Map<String, Term> lowered;
  private final Set<String> underWay = new HashSet<>();

  PropertyLowering(PrismFile file, PrismChain model, PrismErrors errors) {
    this.file = file;
    this.model = model;
    this.errors = errors;
    scope = model.vocabulary.scope().extended();
    lowered = new HashMap<>(model.vocabulary.labels());
    expressions = new ExpressionLowering(scope, this);
    paths = new PathLowering(expressions, model);
  }

  static void requireNewLabel(PrismExpr.QuotedName name, Set<String> taken) {
    if (taken.contains(name.text())
        || name.text().equals("init")
        || name.text().equals("deadlock")) {
      throw new ScriptError(
          name.span(),
          name.span().text() + " is already the name of a label or a property",
          "choose another name");
    }
  }

  PrismProperties lower() {
    scope.declareDefinitions(file, errors);
    Set<String> taken = new HashSet<>(lowered.keySet());
    BiConsumer<PrismExpr.QuotedName, PrismExpr> declare =
        (name, value) ->
            errors.attempt(
                () -> {
                  requireNewLabel(name, taken);
                  taken.add(name.text());
                  named.put(name.text(), value);
                });
    List<PrismFile.LabelLine> labels = file.all(PrismFile.LabelLine.class);
    List<PrismFile.PropertyLine> lines = file.all(PrismFile.PropertyLine.class);
    labels.forEach(label -> declare.accept(label.name(), label.value()));
    for (PrismFile.PropertyLine line : lines) {
      // Where a property has the name of one of the model's labels, that name still means the
      // label.
      if (line.name() != null && !lowered.containsKey(line.name().text())) {
        declare.accept(line.name(), line.value());
      }
    }
    scope.constants.values().forEach(line -> errors.attempt(() -> expressions.whole(line.name())));
    file.all(PrismFile.FormulaLine.class)
        .forEach(line -> errors.attempt(() -> expressions.whole(line.name())));
    labels.forEach(label -> errors.attempt(() -> expressions.whole(Type.BOOL, label.value())));
    return errors.any()
        ? PrismProperties.NONE
        : new PrismProperties(Lists.mapped(lines, this::line), open, operators);
  }

  private PrismProperties.Property line(PrismFile.PropertyLine line) {
    String name = line.name() == null ? "" : line.name().text();
    Span span = line.value().span();
    try {
      Term term = expressions.whole(line.value());
      Set<Variable> read = new HashSet<>();
      collect(term, read);
      return new PrismProperties.Property(
          span,
          name,
          term,
          null,
          open.stream().filter(each -> read.contains(each.variable())).toList());
    } catch (ScriptError error) {
      return new PrismProperties.Property(span, name, null, error, List.of());
    }
  }

  /** Adds the variables that a term reads, also inside its operators. */
  private void collect(Term term, Set<Variable> read) {
    for (Variable variable : Terms.free(term)) {
      PropertyOperator operator = operators.get(variable);
      if (read.add(variable) && operator != null) {
        operator.terms().forEach(inner -> collect(inner, read));
      }
    }
  }

  @Override
  public Term constant(PrismFile.ConstantLine line, @Nullable Term value) {
    if (value != null) {
      return value;
    }
    var variable = new Variable(line.name().text(), PrismScope.type(line));
    open.add(new OpenConstant(line.name(), variable));
    return variable.read();
  }

  @Override
  public Term property(PrismExpr expr) {
    if (expr instanceof PrismExpr.QuotedName name) {
      return reference(name);
    }
    if (expr instanceof PrismExpr.OperatorQuery query) {
      return query(query);
    }
    if (expr instanceof PrismExpr.StateFilter filter) {
      return filter(filter);
    }
    throw PathLowering.ltl(expr.span());
  }

  @Override
  public boolean isQuotedName(String name) {
    return lowered.containsKey(name)
        || named.containsKey(name)
        || model.vocabulary.rewards().stream().anyMatch(reward -> reward.name().equals(name));
  }

  private Term reference(PrismExpr.QuotedName name) {
    String text = name.text();
    Term known = lowered.get(text);
    if (known != null) {
      return known;
    }
    PrismExpr value = named.get(text);
    if (value == null) {
      Set<String> all = new TreeSet<>(lowered.keySet());
      all.addAll(named.keySet());
      throw new ScriptError(
          name.span(),
          "there is no label or property " + name.span().text(),
          Words.suggest(text, all, "declare it, as in `label " + name.span().text() + " = ...;`"));
    }
    if (!underWay.add(text)) {
      throw new ScriptError(
          name.span(),
          name.span().text() + " is defined in terms of itself",
          "write out what it means");
    }
    try {
      Term term = expressions.whole(value);
      Term shared = SharedTerms.of(term, name.span());
      lowered.put(text, shared);
      return shared;
    } finally {
      underWay.remove(text);
    }
  }

  private Term standIn(PropertyOperator operator, Type type) {
    var variable = new Variable("operator", type);
    operators.put(variable, operator);
    scope.varying.add(variable);
    return variable.read();
  }

  private Term query(PrismExpr.OperatorQuery query) {
    PathMeasure measure = paths.measure(query);
    PrismExpr.Comparand bound = query.bound();
    boolean below = bound != null && bound.relation().startsWith("<");
    PropertyOperator.Optimum optimum = PropertyOperator.Optimum.NONE;
    if (!query.optimum().isEmpty()) {
      optimum = PropertyOperator.Optimum.valueOf(query.optimum().toUpperCase(Locale.ROOT));
    } else if (model.hasDecisions() && bound != null) {
      // A bound must hold under every policy.
      optimum = below ? PropertyOperator.Optimum.MAX : PropertyOperator.Optimum.MIN;
    } else if (model.hasDecisions()) {
      throw new ScriptError(
          query.span(),
          "in an `mdp` this value depends on the policy",
          "ask for `min=?` or `max=?`");
    }
    var measurement = new PropertyOperator.Measurement(query.span(), measure, optimum);
    if (bound == null) {
      return standIn(measurement, Type.REAL);
    }
    Term level = expressions.constant(Type.REAL, bound.value(), "a bound");
    return standIn(
        new PropertyOperator.Threshold(
            query.span(), measurement, below, !bound.relation().endsWith("="), level),
        Type.BOOL);
  }

  private Term filter(PrismExpr.StateFilter filter) {
    PropertyOperator.Reduction reduction = reduction(filter.kind());
    Term value =
        switch (reduction) {
          case COUNT, FORALL, EXISTS -> expressions.whole(Type.BOOL, filter.value());
          case FIRST, STATE, PRINT, PRINTALL -> expressions.whole(filter.value());
          default -> expressions.number(filter.value());
        };
    Type number = PrismTerms.common(List.of(value));
    Type type =
        switch (reduction) {
          case COUNT -> Type.INT;
          case AVG -> Type.REAL;
          case ARGMIN, ARGMAX -> Type.BOOL;
          case RANGE -> new Type.Tuple(List.of(number, number));
          default -> value.type();
        };
    PrismExpr states = filter.states();
    return standIn(
        new PropertyOperator.Summary(
            filter.span(),
            reduction,
            value,
            states == null ? Term.TRUE : expressions.whole(Type.BOOL, states)),
        type);
  }

  private static PropertyOperator.Reduction reduction(PrismExpr.Identifier kind) {
    List<String> kinds =
        Stream.of(PropertyOperator.Reduction.values())
            .map(each -> each.name().toLowerCase(Locale.ROOT))
            .toList();
    if (!kinds.contains(kind.text())) {
      throw new ScriptError(
          kind.span(),
          "mkv does not read the filter `" + kind.text() + "`",
          Words.suggest(kind.text(), kinds, "the filters are " + String.join(", ", kinds)));
    }
    return PropertyOperator.Reduction.valueOf(kind.text().toUpperCase(Locale.ROOT));
  }
}
