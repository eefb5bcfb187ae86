package dev.mkv.lang.prism;

import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.syntax.prism.PrismExpr;
import dev.mkv.lang.syntax.prism.PrismFile;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The identifiers of a model, or of a property file together with those of its model. */
final class PrismScope {
  final PrismTerms terms;
  final Map<String, PrismFile.FormulaLine> formulas = new LinkedHashMap<>();
  final Map<String, PrismFile.ConstantLine> constants = new LinkedHashMap<>();

  /** The meanings of the variables, and of the constants that have been checked. */
  final Map<String, Term> meanings = new LinkedHashMap<>();

  /**
   * The variables whose values differ between states: the model's own, and those that stand for
   * operators.
   */
  final Set<Variable> varying = new HashSet<>();

  private final Map<String, Span> places = new HashMap<>();

  PrismScope(PrismTerms terms) {
    this.terms = terms;
  }

  /** A scope that starts with these names, and leaves this one as it is. */
  PrismScope extended() {
    var inner = new PrismScope(terms);
    inner.formulas.putAll(formulas);
    inner.meanings.putAll(meanings);
    inner.varying.addAll(varying);
    inner.places.putAll(places);
    return inner;
  }

  static ScriptError declaredTwice(Span second, Span first) {
    return new ScriptError(
            second, second.quoted() + " is declared twice", "choose another name for one of them")
        .withNote(first, "it is also declared here");
  }

  void declare(PrismExpr.Identifier name) {
    Span first = places.putIfAbsent(name.text(), name.span());
    if (first != null) {
      throw declaredTwice(name.span(), first);
    }
  }

  /** Declares the constants and formulas of a file, which may use each other in any order. */
  void declareDefinitions(PrismFile file, PrismErrors errors) {
    for (PrismFile.ConstantLine constant : file.all(PrismFile.ConstantLine.class)) {
      errors.attempt(
          () -> {
            declare(constant.name());
            constants.put(constant.name().text(), constant);
          });
    }
    for (PrismFile.FormulaLine formula : file.all(PrismFile.FormulaLine.class)) {
      errors.attempt(
          () -> {
            declare(formula.name());
            formulas.put(formula.name().text(), formula);
          });
    }
  }

  Set<String> names() {
    return places.keySet();
  }

  static Type type(PrismFile.ConstantLine constant) {
    return switch (constant.type()) {
      case "int" -> Type.INT;
      case "bool" -> Type.BOOL;
      default -> Type.REAL;
    };
  }
}
