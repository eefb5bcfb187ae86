package dev.mkv.lang.prism;

import dev.mkv.base.Words;
import dev.mkv.lang.check.Intrinsic;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.numeric.real.Rational;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Names the parts that a term uses many times. Formulas that each use the one before twice would
 * otherwise make a tree of exponential size.
 *
 * <p>A {@link Term.Let} is evaluated whether or not it is needed, so a part that may fail is never
 * named.
 */
final class SharedTerms {
  /** A smaller tree is left as it is. */
  private static final int MIN_NODES = 2000;

  /** Named parts keep compiled code from being split, so they must save this factor. */
  private static final int MIN_SAVING = 10;

  private static final double MAX_NODES = 5e6;

  private final IdentityHashMap<Term, Node> nodes = new IdentityHashMap<>();
  private final List<Term.Let> named = new ArrayList<>();

  /** What is known of one distinct part. */
  private static final class Node {
    int uses = 1;
    double size = 1;
    boolean mayFail;
    @Nullable Term rewritten;
  }

  private SharedTerms() {}

  /** Whether naming may help a tree of some size that has at least so many distinct nodes. */
  static boolean mayPay(double size, double distinct) {
    return size > MIN_NODES && size >= Math.min(MAX_NODES, MIN_SAVING * distinct);
  }

  static Term of(Term term, Span span) {
    var shared = new SharedTerms();
    double size = shared.measure(term).size;
    if (size < (double) MIN_SAVING * shared.nodes.size() && size < MAX_NODES) {
      return term;
    }
    Term whole = shared.rewrite(term);
    for (int k = shared.named.size() - 1; k >= 0; k--) {
      whole = new Term.Let(shared.named.get(k).variable(), shared.named.get(k).value(), whole);
    }
    if (new SharedTerms().measure(whole).size > MAX_NODES) {
      throw new ScriptError(
          span,
          "with its formulas written out, this has more than "
              + Words.count((long) MAX_NODES, "operation")
              + ", which is the limit",
          "use each formula that divides by a variable fewer times");
    }
    return whole;
  }

  private Node measure(Term term) {
    Node node = nodes.get(term);
    if (node != null) {
      node.uses++;
      return node;
    }
    node = new Node();
    node.mayFail = mayFail(term);
    for (Term child : Terms.children(term)) {
      Node inner = measure(child);
      node.size += inner.size;
      node.mayFail |= inner.mayFail;
    }
    nodes.put(term, node);
    return node;
  }

  private static boolean mayFail(Term term) {
    if (term instanceof Term.Primitive primitive) {
      return switch (primitive.operator()) {
        case DIVIDE, MOD, POWER ->
            !(primitive.operands().get(1) instanceof Term.Constant right
                && right.value().asReal() instanceof Rational fraction
                && fraction.isWhole()
                && fraction.signum() > 0);
        default -> false;
      };
    }
    return term instanceof Term.Call call && call.intrinsic() == Intrinsic.LOG;
  }

  private Term rewrite(Term term) {
    Node node = Objects.requireNonNull(nodes.get(term));
    if (node.rewritten == null) {
      Term made = Terms.map(term, this::rewrite);
      if (node.uses > 1 && node.size > 1 && !node.mayFail) {
        var name = new Variable("formula", term.type());
        named.add(new Term.Let(name, made, name.read()));
        made = name.read();
      }
      node.rewritten = made;
    }
    return node.rewritten;
  }
}
