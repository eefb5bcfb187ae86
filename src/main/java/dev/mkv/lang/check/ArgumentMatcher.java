package dev.mkv.lang.check;

import dev.mkv.base.Words;
import dev.mkv.lang.syntax.Expr;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Matches a call's arguments, by position and by name, to the names of its parameters. */
final class ArgumentMatcher {
  private ArgumentMatcher() {}

  static Map<String, Expr> match(Expr.Name callee, List<Expr.Argument> given, List<String> names) {
    Map<String, Expr> matched = new LinkedHashMap<>();
    String takes = names.isEmpty() ? "it takes none" : "it takes " + Words.list(names, "and");
    boolean named = false;
    for (Expr.Argument argument : given) {
      Expr.Name name = argument.name();
      Span span = name == null ? argument.value().span() : name.span();
      if (name == null && named) {
        throw new ScriptError(
            span, "an argument with no name cannot follow a named one", "name it too");
      }
      if (name == null && matched.size() == names.size()) {
        throw new ScriptError(span, "too many arguments for `" + callee.text() + "`", takes);
      }
      named |= name != null;
      String key = name == null ? names.get(matched.size()) : name.text();
      if (!names.contains(key)) {
        throw new ScriptError(
            span,
            "`" + callee.text() + "` has no parameter `" + key + "`",
            Words.suggest(key, names, takes));
      }
      if (matched.put(key, argument.value()) != null) {
        throw new ScriptError(span, "`" + key + "` is given twice", "remove one of them");
      }
    }
    return matched;
  }
}
