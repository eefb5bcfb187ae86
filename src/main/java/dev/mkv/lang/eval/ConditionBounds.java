package dev.mkv.lang.eval;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.chain.BoxSearch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a condition on the state in interval arithmetic, over a part of the box in which each
 * cell has a range of ordinals. The condition is prepared once, since a search asks about millions
 * of parts. It is for one thread.
 */
public final class ConditionBounds implements BoxSearch.Condition {
  /** A listed domain of more values than this is not gone through for its bounds. */
  private static final int MAX_LISTED = 256;

  private final IntervalInterpreter interpreter;
  private final Env env;
  private final Map<Variable, Integer> positions = new HashMap<>();
  private final List<CellDomain> domains = new ArrayList<>();
  private final Node condition;

  /**
   * The ordinals of the part that was last asked about, and the bounds that they give each cell.
   */
  private final long[] lows;

  private final long[] highs;
  private final Interval[] cells;

  /** The first and the last cell whose range has changed since the part before. */
  private int firstChanged;

  private int lastChanged;

  /**
   * The bounds of a term, which are kept while none of the cells from {@code first} to {@code last}
   * changes.
   */
  private final class Node {
    private final int first;
    private final int last;
    private final Supplier<Interval> formula;
    private @Nullable Interval kept;

    Node(int first, int last, Supplier<Interval> formula) {
      this.first = first;
      this.last = last;
      this.formula = formula;
    }

    Interval bounds() {
      if (kept == null || (first <= lastChanged && firstChanged <= last)) {
        kept = formula.get();
      }
      return kept;
    }
  }

  public ConditionBounds(Evaluator evaluator, Env env, StateSpace space, Term term, Span span) {
    this.env = env;
    interpreter = new IntervalInterpreter(evaluator);
    var rewriter = new CellTerms(evaluator, env, space, span);
    rewriter.cells.forEach(cell -> positions.put(cell, positions.size()));
    space.axes().forEach(axis -> domains.addAll(Collections.nCopies(axis.cells(), axis.domain())));
    lows = new long[domains.size()];
    highs = new long[domains.size()];
    Arrays.fill(highs, -1);
    cells = new Interval[domains.size()];
    condition = node(rewriter.rewrite(term));
  }

  @Override
  public BoxSearch.Verdict over(long[] low, long[] high) {
    firstChanged = cells.length;
    lastChanged = -1;
    for (int cell = 0; cell < cells.length; cell++) {
      if (low[cell] != lows[cell] || high[cell] != highs[cell]) {
        lows[cell] = low[cell];
        highs[cell] = high[cell];
        cells[cell] = values(domains.get(cell), low[cell], high[cell]);
        firstChanged = Math.min(firstChanged, cell);
        lastChanged = cell;
      }
    }
    Interval truth = condition.bounds();
    return truth.high() < 1
        ? BoxSearch.Verdict.NOWHERE
        : truth.low() > 0 ? BoxSearch.Verdict.EVERYWHERE : BoxSearch.Verdict.OPEN;
  }

  private static Interval values(CellDomain domain, long low, long high) {
    Interval hull = Interval.of(domain.value(low));
    if (low == high) {
      return hull;
    }
    if (domain.range() == null && high - low > MAX_LISTED) {
      return Interval.ANY;
    }
    for (long ordinal = domain.range() == null ? low + 1 : high; ordinal <= high; ordinal++) {
      hull = hull.or(Interval.of(domain.value(ordinal)));
    }
    return hull;
  }

  private Node node(Term term) {
    Integer cell = term instanceof Term.Read read ? positions.get(read.variable()) : null;
    if (cell != null) {
      return new Node(cell, cell, () -> cells[cell]);
    }
    if (!(term instanceof Term.If || term instanceof Term.Primitive)
        || Terms.children(term).isEmpty()) {
      return interpreted(term);
    }
    List<Node> parts = Lists.mapped(Terms.children(term), this::node);
    return new Node(
        parts.stream().mapToInt(part -> part.first).min().orElseThrow(),
        parts.stream().mapToInt(part -> part.last).max().orElseThrow(),
        () -> {
          // Every part is brought up to date, even one that a condition passes over.
          List<Interval> operands = Lists.mapped(parts, Node::bounds);
          return term instanceof Term.Primitive primitive
              ? operation(primitive, operands)
              : choice(operands);
        });
  }

  /** Any other term is left to the general interpreter. */
  private Node interpreted(Term term) {
    Map<Variable, Integer> read = new HashMap<>();
    Terms.free(term).stream()
        .filter(positions::containsKey)
        .forEach(cell -> read.put(cell, positions.get(cell)));
    return new Node(
        read.values().stream().min(Integer::compare).orElse(cells.length),
        read.values().stream().max(Integer::compare).orElse(-1),
        () -> {
          Env known = env;
          for (Map.Entry<Variable, Integer> cell : read.entrySet()) {
            known = interpreter.bind(cell.getKey(), cells[cell.getValue()], known);
          }
          Interval bounds = interpreter.interpret(term, known);
          return term.type() == Type.BOOL && bounds.only() == null
              ? Interval.between(0, 1)
              : bounds;
        });
  }

  private Interval choice(List<Interval> operands) {
    Interval test = operands.get(0);
    return test.low() > 0
        ? operands.get(1)
        : test.high() < 1
            ? operands.get(2)
            : interpreter.join(test, operands.get(1), operands.get(2));
  }

  private Interval operation(Term.Primitive term, List<Interval> operands) {
    Value[] values = new Value[operands.size()];
    for (int k = 0; k < values.length; k++) {
      Value only = operands.get(k).only();
      if (only == null) {
        return term.operator() == Operator.ADD
            ? operands.get(0).plus(operands.get(1), term.type() == Type.INT)
            : interpreter.sharpened(term, interpreter.operator(term, operands));
      }
      values[k] = only;
    }
    try {
      return Interval.of(Operations.apply(term.operator(), term.type(), values));
    } catch (Failure failsIfReached) {
      return Interval.ANY;
    }
  }
}
