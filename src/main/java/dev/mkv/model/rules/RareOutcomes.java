package dev.mkv.model.rules;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.Interval;
import dev.mkv.lang.eval.IntervalInterpreter;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.Sequence;
import dev.mkv.lang.value.Tuple;
import dev.mkv.lang.value.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Finds where one branch of one state leads on the outcomes of a law such as {@code poisson} that
 * are too rare for a double, and that no row lists.
 *
 * <p>There are infinitely many, so they are gone through by ranges. A range is finished if its
 * targets repeat with a period, or if all of them lie among states that the search has no use for.
 * Any other range is halved.
 */
final class RareOutcomes {
  /** What is being looked for. */
  interface Search {
    /**
     * Whether the search needs no move to any state whose ordinals lie between these, cell by cell.
     */
    boolean covers(long[] low, long[] high);

    /** Takes the target of a rare outcome. */
    void found(long[] target);

    /** Counts one more outcome or range, and says whether the search may go on. */
    boolean proceeds();
  }

  /** Stands for the end of a range that has none. */
  private static final long ENDLESS = Long.MAX_VALUE;

  private static final long FARTHEST = 1L << 52;

  private record Range(long first, long last) {}

  private final ChainRules rules;
  private final Command.Branch branch;
  private final long[] source;
  private final Search search;
  private final Consumer<Env> take;
  private boolean finished = true;

  /** {@code take} follows the branch with all its loop variables bound. */
  RareOutcomes(
      ChainRules rules, Command.Branch branch, long[] source, Search search, Consumer<Env> take) {
    this.rules = rules;
    this.branch = branch;
    this.source = source;
    this.search = search;
    this.take = take;
  }

  /** Whether a branch may draw from a law that has no last outcome. */
  static boolean mayHave(Command.Branch branch) {
    return branch.weight() != null && mayHave(branch.loops());
  }

  private static boolean mayHave(List<Term.Loop> loops) {
    for (Term.Loop loop : loops) {
      if (loop.weighted() && Terms.any(loop.source(), RareOutcomes::isEndless)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isEndless(Term term) {
    return term instanceof Term.Call call
        ? call.intrinsic().isUnboundedLaw()
        : term instanceof Term.Constant known
            && !Types.isPlain(known.type())
            && isEndless(known.value());
  }

  private static boolean isEndless(Value value) {
    if (value instanceof Distribution law) {
      return law.isEndless();
    }
    List<Value> parts =
        value instanceof RecordValue fields
            ? fields.values()
            : value instanceof Sequence || value instanceof Tuple ? value.items() : List.of();
    return !(parts instanceof IntRange) && parts.stream().anyMatch(RareOutcomes::isEndless);
  }

  /** Says whether all the rare outcomes were accounted for. */
  boolean run(Env env) {
    loop(0, env, false);
    return finished;
  }

  /** Goes through the loops from a depth on. {@code rare} says that an outer outcome was rare. */
  private void loop(int depth, Env env, boolean rare) {
    List<Term.Loop> loops = branch.loops();
    if (depth == loops.size()) {
      take.accept(env);
      return;
    }
    Term.Loop loop = loops.get(depth);
    if (rare || mayHave(loops.subList(depth + 1, loops.size()))) {
      rules.evaluator.loop(List.of(loop), env, (inner, mass) -> next(depth, inner, rare));
    }
    if (finished
        && rules.evaluator.evaluate(loop.source(), env) instanceof Distribution law
        && law.isEndless()) {
      List<Value> listed = law.support().outcomes();
      beyond(depth, env, listed.get(listed.size() - 1).asLong());
    }
  }

  private void next(int depth, Env env, boolean rare) {
    finished = finished && search.proceeds();
    if (finished) {
      loop(depth + 1, env, rare);
    }
  }

  private void beyond(int depth, Env env, long lastListed) {
    Deque<Range> open = new ArrayDeque<>(List.of(new Range(lastListed + 1, ENDLESS)));
    while (finished && !open.isEmpty()) {
      Range range = open.pop();
      finished = search.proceeds() && range.first < FARTHEST;
      long needed = outcomesNeeded(depth, env, range);
      if (needed >= 0 && needed <= range.last - range.first) {
        for (long z = range.first; finished && z < range.first + needed; z++) {
          follow(depth, env, z);
        }
      } else if (range.first == range.last) {
        follow(depth, env, range.first);
      } else {
        follow(depth, env, range.first);
        long middle = range.last == ENDLESS ? 2 * range.first : (range.first + range.last + 1) / 2;
        if (middle < range.last) {
          open.push(new Range(middle + 1, range.last));
        }
        open.push(new Range(range.first + 1, middle));
      }
    }
  }

  private void follow(int depth, Env env, long outcome) {
    Term.Loop loop = branch.loops().get(depth);
    Env inner = env.with(loop.variable(), Value.of(outcome));
    if (rules.evaluator.holds(loop.filter(), inner)) {
      next(depth, inner, true);
    }
  }

  /** How many of the first outcomes of a range stand for all of it, or -1 if that is not known. */
  private long outcomesNeeded(int depth, Env env, Range range) {
    var terms = new IntervalInterpreter(rules.evaluator);
    Env inner = env;
    double last = range.last == ENDLESS ? Double.POSITIVE_INFINITY : (double) range.last;
    List<Interval> parts = new ArrayList<>();
    for (int k = depth; k < branch.loops().size(); k++) {
      Term.Loop loop = branch.loops().get(k);
      Interval items =
          k == depth
              ? Interval.between((double) range.first, last).repeating(1, 1)
              : terms.items(loop, inner);
      inner = terms.bind(loop.variable(), items, inner);
      Interval filter = terms.interpret(loop.filter(), inner);
      if (filter.high() == 0) {
        return 0;
      }
      parts.addAll(k == depth ? List.of(filter) : List.of(filter, items));
    }
    Interval weight = terms.interpret(Objects.requireNonNull(branch.weight()), inner);
    if (weight.low() == 0 && weight.high() == 0) {
      return 0;
    }
    if (weight.low() <= 0) {
      parts.add(weight);
    }
    if (isCovered(terms, inner, parts, range.first == range.last)) {
      return 0;
    }
    long period = Interval.commonPeriod(parts);
    return period > 0 ? period : -1;
  }

  /**
   * Reads the updates, adds them to {@code parts}, and says whether the search covers their
   * targets. A target that runs past the end of its variable's range is no state, and is left out.
   */
  private boolean isCovered(
      IntervalInterpreter terms, Env env, List<Interval> parts, boolean oneOutcome) {
    long[] low = source.clone();
    long[] high = source.clone();
    boolean valid = true;
    for (Command.Update update : branch.updates()) {
      StateSpace.Axis axis = rules.space.axes().get(update.variable());
      Interval value = terms.interpret(update.value(), env);
      parts.add(value);
      for (Term index : update.path()) {
        parts.add(terms.interpret(index, env));
      }
      Value only = value.only();
      IntRange range = axis.domain().range();
      int cell = axis.firstCell();
      Arrays.fill(low, cell, cell + axis.cells(), 0);
      Arrays.fill(high, cell, cell + axis.cells(), axis.domain().size() - 1);
      if (only != null && update.isWhole()) {
        valid &= axis.write(only, low) && axis.write(only, high);
      } else if (range != null && !axis.list()) {
        long one = ordinal(range, value.low());
        long other = ordinal(range, value.high());
        low[cell] = Math.max(0, Math.min(one, other));
        high[cell] = Math.min(high[cell], Math.max(one, other));
        if (low[cell] > high[cell]) {
          return true;
        }
      }
    }
    // Many outcomes that all lead to the same invalid state are a mistake, which is reported when
    // they are followed.
    return valid ? search.covers(low, high) : oneOutcome;
  }

  /** The position of a number in a range, rounded down, which may lie outside the range. */
  private static long ordinal(IntRange range, double value) {
    long held = (long) Math.max(-0x1p61, Math.min(0x1p61, value));
    return Math.floorDiv(held - range.first(), range.step());
  }
}
