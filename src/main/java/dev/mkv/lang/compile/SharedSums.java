package dev.mkv.lang.compile;

import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import java.util.HashMap;
import java.util.Map;

/**
 * Writes the code of the long sums in a chain's rules so that each is worked out once in a row.
 * Each of n parts may read a sum over all of them, which would otherwise cost n^2.
 */
final class SharedSums {
  /** A sum is long if it is a balanced tree of at least this depth. */
  private static final int MIN_DEPTH = 3;

  private static final String DESCRIPTOR = "([J)J";

  private final ClassEmitter owner;
  private final Map<Term, Integer> numbers = new HashMap<>();
  private boolean inside;

  SharedSums(ClassEmitter owner) {
    this.owner = owner;
  }

  /** Whether a term is a long sum of ints that lies in no other, and is quick to compare. */
  boolean takes(Term term) {
    return !inside
        && term.type() == Type.INT
        && isBalanced(term, MIN_DEPTH)
        && !Terms.any(term, SharedSums::isSlowToCompare);
  }

  private static boolean isBalanced(Term term, int depth) {
    return depth == 0
        || (term instanceof Term.Primitive sum
            && sum.operator() == Operator.ADD
            && sum.operands().stream().allMatch(half -> isBalanced(half, depth - 1)));
  }

  private static boolean isSlowToCompare(Term term) {
    return term instanceof Term.Call
        || (term instanceof Term.Constant
            && !(term.type() == Type.INT || term.type() == Type.BOOL || Types.isText(term.type())));
  }

  /** Pushes the value of a sum that reads only the state. */
  void emit(Term sum, MethodWriter code) {
    boolean isNew = !numbers.containsKey(sum);
    int number = numbers.computeIfAbsent(sum, any -> owner.constantTable.sums++);
    if (isNew) {
      inside = true;
      owner.method("sum" + number, DESCRIPTOR, emitter -> emitter.emit(sum));
      inside = false;
    }
    code.loadThis();
    code.pushInt(number);
    code.call(CompiledCode.class, "lacksSum", "(I)Z");
    code.when(
        () -> {
          code.loadThis();
          code.pushInt(number);
          ClassEmitter.call(code, "sum" + number, DESCRIPTOR);
          code.call(CompiledCode.class, "keepSum", "(IJ)V");
        });
    code.loadThis();
    code.pushInt(number);
    code.call(CompiledCode.class, "sum", "(I)J");
  }
}
