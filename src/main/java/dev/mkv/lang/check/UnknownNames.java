package dev.mkv.lang.check;

import dev.mkv.base.Words;
import dev.mkv.lang.syntax.Expr;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import java.util.Set;

/** Finds the likeliest reason why a name means nothing. */
final class UnknownNames {
  private UnknownNames() {}

  static ScriptError explain(Expr.Call call, Scope scope, Set<String> builtins) {
    Span span = call.name().span();
    String name = call.name().text();
    if (scope.find(name, meaning -> true) != null) {
      return call.clauses().isEmpty()
          ? new ScriptError(
              span,
              "`" + name + "` is a value, so it cannot be called",
              "write `*` to multiply, or square brackets to take an item")
          : notAQuery(call);
    }
    if (name.equals("rest")) {
      return new ScriptError(
          span,
          "`rest` stands only as the whole weight of a branch",
          "write it as in `dry -> wet : 0.4, dry : rest`");
    }
    if (name.equals("next") && scope.isWithin(Scope.Level.QUERY)) {
      return new ScriptError(
          span,
          "`next`, the state moved to, is known only in the argument of `flow`",
          "write `flow(...)` for a reward on moves");
    }
    if (name.equals("print")) {
      return new ScriptError(
          span, "unknown name `print`", "an expression on a line of its own is printed");
    }
    Set<String> candidates = scope.allNames();
    candidates.addAll(builtins);
    return new ScriptError(
        span, "unknown name `" + name + "`", Words.suggest(name, candidates, advice(name, scope)));
  }

  static ScriptError notAQuery(Expr.Call call) {
    Span clause = call.clauses().get(0).name().span();
    return new ScriptError(
        clause,
        clause.quoted() + " reads as a clause, but `" + call.name().text() + "` is not a query",
        "put an operator or a comma before it, or move it inside the parentheses if it belongs to a"
            + " query there; a query on a chain is written as in `stationary of NAME`");
  }

  /** Whether the current chain has this name, at a place outside any chain's declaration. */
  static boolean isChains(String name, Scope scope) {
    return !scope.isWithin(Scope.Level.CHAIN)
        && scope.find(Scope.CURRENT, meaning -> true) instanceof NameBinding.Bound current
        && ((Type.Chain) current.term().type()).members().containsKey(name);
  }

  private static String advice(String name, Scope scope) {
    if (scope.find(Scope.CURRENT, meaning -> true) instanceof NameBinding.Bound current
        && current.term().type() instanceof Type.Chain chain) {
      if (isChains(name, scope)) {
        return "`" + name + "` belongs to the chain, and is known only inside a query on it";
      }
      if (chain.events().contains(name) && !scope.isWithin(Scope.Level.CHAIN)) {
        return "`"
            + name
            + "` is an event of the current chain, and is known only in a `flow` of that chain, or"
            + " of its `lazy`, `restrict` or `embedded`";
      }
      if (chain.state() == Type.LABEL && !scope.isWithin(Scope.Level.CHAIN)) {
        return "a state from a file goes in double quotes: \"" + name + "\"";
      }
    }
    return scope.isWithin(Scope.Level.CHAIN)
        ? "declare it in the `states` line, as a parameter, or with `let`"
        : "declare it first, as in `let " + name + " = ...`";
  }
}
