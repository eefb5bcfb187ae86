package dev.mkv.library;

import dev.mkv.base.Parallel;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.Evaluator;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Reevaluation;
import dev.mkv.library.call.Seeds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/**
 * Runs a sweep of a family on all cores: a list comprehension over a table or over reals, in which
 * each row asks about a chain of its own.
 *
 * <p>A workspace is for one thread, and its history can touch an answer's last digits. So the rows
 * are cut into batches by their count alone, and each batch has a new library.
 */
final class Sweep {
  private static final int ROWS_PER_BATCH = 16;
  private static final int MAX_BATCHES = 64;
  private static final int MAX_ROWS = 1_000_000;

  /** A chain with more states and moves than this keeps the cores busy by itself. */
  private static final long MAX_WEIGHT = 200_000;

  private final Library library;
  private final Term.Comprehension list;
  private final Env env;

  Sweep(Library library, Term.Comprehension list, Env env) {
    this.library = library;
    this.list = list;
    this.env = env;
  }

  static boolean isOne(Term.Comprehension list) {
    Variable row = list.loops().get(0).variable();
    return (row.type() instanceof Type.Fields || Types.isReal(row.type()))
        && list.type() instanceof Type.ListOf
        && Terms.any(
            list.element(), term -> term instanceof Term.Call call && call.builtin().query())
        && Types.isPlain(list.type())
        && Types.isPlain(row.type())
        && asksOwnChain(list, new HashSet<>(Set.of(row)))
        && !Terms.any(withSource(list, List.of()), Sweep::needsTheScriptsLibrary);
  }

  /**
   * Whether a term has a query of a chain that depends on the {@code varying} variables. Each
   * {@code let} that depends on them is added to the set.
   */
  private static boolean asksOwnChain(Term term, Set<Variable> varying) {
    if (term instanceof Term.Call call && call.builtin().query()) {
      return Terms.mentions(Objects.requireNonNull(call.arguments().get("of")).term(), varying);
    }
    if (term instanceof Term.Let let && Terms.mentions(let.value(), varying)) {
      varying.add(let.variable());
    }
    return Terms.children(term).stream().anyMatch(child -> asksOwnChain(child, varying));
  }

  /**
   * Whether a term cannot run in a batch: a random call with no seed, since seeds are chosen in
   * order, or a call that re-evaluates its operand, since that goes back to the source of the rows.
   */
  private static boolean needsTheScriptsLibrary(Term term) {
    return Seeds.choosesOwn(term)
        || (term instanceof Term.Call call && call.builtin().evaluatesAnew());
  }

  private static Term withSource(Term.Comprehension list, List<Value> rows) {
    List<Term.Loop> loops = new ArrayList<>(list.loops());
    Term.Loop first = loops.get(0);
    Term source = new Term.Constant(first.source().type(), Value.of(rows));
    loops.set(0, new Term.Loop(first.span(), first.variable(), source, first.filter()));
    return new Term.Comprehension(list.span(), list.type(), list.element(), loops);
  }

  /** Gives each item to an action, in order. */
  void forEach(Consumer<Value> action) {
    Evaluator evaluator = library.workspace().evaluator();
    List<Value> rows = evaluator.evaluate(list.loops().get(0).source(), env).items();
    // The first row shows how large the chains are.
    int done = Math.min(1, rows.size());
    evaluator.forEach(withSource(list, rows.subList(0, done)), env, action);
    if (rows.size() >= 2 * ROWS_PER_BATCH
        && rows.size() <= MAX_ROWS
        && library.workspace().latestWeight() <= MAX_WEIGHT) {
      library.caption().noteOthers();
      done += inBatches(List.copyOf(rows.subList(done, rows.size())), action);
    }
    evaluator.forEach(withSource(list, rows.subList(done, rows.size())), env, action);
  }

  /**
   * Evaluates rows in parallel batches, and returns how many it has done. It stops before the first
   * batch that fails, so that the script's own library evaluates those rows and reports any error.
   */
  private int inBatches(List<Value> rows, Consumer<Value> action) {
    int batches = Math.min(MAX_BATCHES, rows.size() / ROWS_PER_BATCH);
    IntUnaryOperator start = batch -> (int) ((long) rows.size() * batch / batches);
    Value[] results = new Value[batches];
    Map<Variable, Term> known = numbers();
    try {
      Parallel.forEach(
          batches,
          batch -> {
            library.workspace().settings().monitor().progress("sweeping", (double) batch / batches);
            Term part =
                withSource(
                    list, rows.subList(start.applyAsInt(batch), start.applyAsInt(batch + 1)));
            results[batch] =
                library.anew(Terms.substitute(part, known), env, new Reevaluation() {}, false);
          });
    } catch (ScriptError leftToTheScript) {
      library.workspace().settings().monitor().progress("sweeping", Double.NaN);
    }
    int finished = 0;
    for (; finished < batches && results[finished] != null; finished++) {
      results[finished].items().forEach(action);
    }
    return start.applyAsInt(finished);
  }

  /**
   * The variables of basic type that the sweep reads, as constants, so that no batch works them out
   * again.
   */
  private Map<Variable, Term> numbers() {
    Map<Variable, Term> known = new HashMap<>();
    for (Variable variable : Terms.free(list)) {
      if (variable.type() instanceof Type.Basic) {
        known.put(variable, new Term.Constant(variable.type(), env.get(variable)));
      }
    }
    return known;
  }
}
