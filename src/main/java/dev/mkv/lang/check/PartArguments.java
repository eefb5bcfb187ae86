package dev.mkv.lang.check;

import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Checks where the expression of a part reads the state of the whole chain. */
public final class PartArguments {
  private PartArguments() {}

  /** Fails unless only real arguments of chains read variables that vary as the chain moves. */
  public static void requireRealOnly(Term chains, Collection<Variable> varying, Span span) {
    if (!Terms.mentions(chains, varying)) {
      return;
    }
    if (chains instanceof Term.Comprehension list) {
      for (Term.Loop loop : list.loops()) {
        requireFixed(loop.source(), varying, loop.span());
        requireFixed(loop.filter(), varying, loop.span());
      }
      requireRealOnly(list.element(), varying, span);
    } else if (chains instanceof Term.Let let) {
      requireRealOnly(
          Terms.substitute(let.body(), Map.of(let.variable(), let.value())), varying, span);
    } else if (chains instanceof Term.If choice) {
      requireFixed(choice.condition(), varying, span);
      requireRealOnly(choice.then(), varying, span);
      requireRealOnly(choice.otherwise(), varying, span);
    } else if (chains instanceof Term.Primitive member && member.operator() == Operator.MEMBER) {
      requireRealOnly(member.operands().get(0), varying, span);
      requireReal((Term.Primitive) member.operands().get(1), varying);
    } else if (chains instanceof Term.Primitive made && holdsParts(made)) {
      made.operands().forEach(each -> requireRealOnly(each, varying, span));
    } else {
      requireFixed(chains, varying, span);
    }
  }

  private static boolean holdsParts(Term.Primitive term) {
    return term.operator() == Operator.LIST
        || term.operator() == Operator.TUPLE
        || term.operator() == Operator.CONVERT;
  }

  private static void requireReal(Term.Primitive arguments, Collection<Variable> varying) {
    List<String> names = ((Type.Fields) arguments.type()).names();
    for (int k = 0; k < names.size(); k++) {
      Term argument = arguments.operands().get(k);
      if (!Types.isReal(argument.type()) && Terms.mentions(argument, varying)) {
        throw new ScriptError(
            arguments.span(),
            "the argument `"
                + names.get(k)
                + "` changes as the chain moves, which only a real argument may do, and this is "
                + Types.describe(argument.type()),
            "declare the parameter as `real`, `rate` or `prob`, or write the part in place, as"
                + " `part a { ... }`");
      }
    }
  }

  private static void requireFixed(Term term, Collection<Variable> varying, Span span) {
    if (Terms.mentions(term, varying)) {
      throw new ScriptError(
          span,
          "which parts there are cannot change as the chain moves",
          "read the state only in a real argument of a chain");
    }
  }
}
