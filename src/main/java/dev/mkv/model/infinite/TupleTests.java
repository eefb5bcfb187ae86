package dev.mkv.model.infinite;

import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites each test of a tuple, such as {@code state == (0, 1)}, as tests of its components. The
 * level is then compared only as a number, which can be decided far out.
 */
final class TupleTests {
  private TupleTests() {}

  static Term split(Term term) {
    Term inner = Terms.map(term, TupleTests::split);
    if (!(inner instanceof Term.Primitive test)
        || test.operands().size() != 2
        || !(test.operands().get(0).type() instanceof Type.Tuple)) {
      return inner;
    }
    Term left = test.operands().get(0);
    Term right = test.operands().get(1);
    if (test.operator() == Operator.EQUAL) {
      return equal(test.span(), left, right);
    }
    List<Term> members = test.operator() == Operator.IN ? members(left.type(), right) : null;
    return members == null
        ? inner
        : Terms.anyOf(Lists.mapped(members, member -> equal(test.span(), left, member)));
  }

  /** The members of a collection, if they are known or written out. */
  private static @Nullable List<Term> members(Type type, Term collection) {
    if (collection instanceof Term.Constant known) {
      return Lists.mapped(known.value().items(), item -> new Term.Constant(type, item));
    }
    return collection instanceof Term.Primitive written
            && (written.operator() == Operator.LIST || written.operator() == Operator.SET)
        ? written.operands()
        : null;
  }

  private static Term equal(Span span, Term left, Term right) {
    if (!(left.type() instanceof Type.Tuple tuple)) {
      return Term.Primitive.of(span, Type.BOOL, Operator.EQUAL, left, right);
    }
    return Terms.allOf(
        Lists.lazy(
            tuple.items().size(),
            k -> equal(span, Terms.component(span, left, k), Terms.component(span, right, k))));
  }
}
