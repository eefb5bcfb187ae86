package dev.mkv.library.call;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Ambiguities;
import dev.mkv.lang.check.QueryNames;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.Sequence;
import dev.mkv.lang.value.Tuple;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.StateFunction;
import dev.mkv.model.declared.DeclaredModel;
import dev.mkv.numeric.real.Ball;
import dev.mkv.numeric.real.Real;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Refuses a query that uses a name which both the chain and the script define, if their values
 * differ.
 */
final class AmbiguityCheck {
  private static final int LONGEST_SHOWN = 40;

  private AmbiguityCheck() {}

  /** Refuses the query unless the script's value of an ambiguous name equals the chain's. */
  static void requireAgreement(Term.OtherMeaning rival, Value scriptValue, Model model) {
    if (rival.name().equals(QueryNames.CHAIN)) {
      if (!isSameChain(model, (Model) scriptValue)) {
        throw Ambiguities.twoChains(rival.span(), ((Model) scriptValue).title(), model.title());
      }
      return;
    }
    Value chainValue = StateFunction.constant(model, rival.name());
    if (!isSame(chainValue, scriptValue)) {
      String name = "`" + rival.name() + "`";
      String inChain = Notation.of(chainValue);
      String inScript = Notation.of(scriptValue);
      boolean telling =
          !inChain.equals(inScript)
              && Math.max(inChain.length(), inScript.length()) <= LONGEST_SHOWN;
      throw new ScriptError(
          rival.span(),
          (telling
                  ? name + " is " + inChain + " in the chain and " + inScript + " in the script"
                  : "the chain and the script each have their own " + name)
              + ", and either could be meant",
          "rename one of them");
    }
  }

  /** Refuses the query if the chain's file gives it a name that the script has too. */
  static void requireAbsent(Term.OtherMeaning rival, Model model) {
    try {
      model.meaning(rival.name());
    } catch (Failure noSuchColumn) {
      return;
    }
    throw new ScriptError(
        rival.span(),
        "`"
            + rival.name()
            + "` is both a column of "
            + model.title()
            + " and a name of the script, and either could be meant",
        "rename the script's");
  }

  /**
   * Whether two chains are the same. A parameter's variable belongs to one declaration, so equal
   * parameters imply the same family.
   */
  private static boolean isSameChain(Model a, Model b) {
    return a.equals(b)
        || (a instanceof DeclaredModel x
            && b instanceof DeclaredModel y
            && !x.parameters().isEmpty()
            && x.parameters().equals(y.parameters()));
  }

  /**
   * Whether two values are the same. A number that a derivative varies differs from a constant of
   * equal value.
   */
  private static boolean isSame(Value a, Value b) {
    if (a.equals(b)) {
      return true;
    }
    if (a instanceof Num || a instanceof Int) {
      Real x = a.asReal();
      Real y = b.asReal();
      return x.equals(y)
          || (x instanceof Ball
              && y instanceof Ball
              && x.value() == y.value()
              && x.bound() == y.bound());
    }
    if (a instanceof RecordValue x && b instanceof RecordValue y) {
      return areSame(x.values(), y.values());
    }
    if (a instanceof Distribution x && b instanceof Distribution y) {
      Distribution.Formula first = x.formula();
      Distribution.Formula second = y.formula();
      return first != null && first.equals(second);
    }
    return (a instanceof Tuple || a instanceof Sequence) && areSame(a.items(), b.items());
  }

  private static boolean areSame(List<Value> a, List<Value> b) {
    return a.size() == b.size()
        && IntStream.range(0, a.size()).allMatch(k -> isSame(a.get(k), b.get(k)));
  }
}
