package dev.mkv.library;

import dev.mkv.base.Parallel;
import dev.mkv.engine.family.CompiledFamilies;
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
import dev.mkv.model.Model;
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
 * Runs a sweep of a family on all cores: a list comprehension in which each row asks about a chain
 * of its own. The rows must be reals or those of a table, unless the family is compiled, since an
 * int is often a size, and then the later chains may be far larger than the first.
 *
 * <p>A workspace is for one thread, and its history can touch an answer's last digits. So the rows
 * are cut into batches by counts alone, and each batch has a new library.
 */
final class Sweep {
  private static final int ROWS_PER_BATCH = 16;
  private static final int MAX_BATCHES = 64;
  private static final int MAX_ROWS = 1_000_000;

  /** A chain with more states and moves than this keeps the cores busy by itself. */
  private static final long MAX_WEIGHT = 200_000;

  /** This many queries of a compiled family repay compiling it again for a batch. */
  private static final int COMPILED_QUERIES_PER_BATCH = 8192;

  /** Threads slow each other down until the JVM has optimised the code that they share. */
  private static final int BATCHES_BEFORE_THREADS = 4;

  private static final Reevaluation COMPILING_AT_ONCE =
      new Reevaluation() {
        @Override
        public void asked(Model chain) {
          CompiledFamilies.of(chain.workspace).expectMany(true);
        }
      };

  private final Library library;
  private final Term.Comprehension list;
  private final Env env;

  Sweep(Library library, Term.Comprehension list, Env env) {
    this.library = library;
    this.list = list;
    this.env = env;
  }

  static boolean isOverSettings(Term.Comprehension list) {
    Type row = list.loops().get(0).variable().type();
    return row instanceof Type.Fields || Types.isReal(row);
  }

  static boolean isOne(Term.Comprehension list) {
    Variable row = list.loops().get(0).variable();
    return list.type() instanceof Type.ListOf
        && Terms.any(
            list.element(), term -> term instanceof Term.Call call && call.builtin().query())
        && Types.isPlain(list.type())
        && Types.isPlain(row.type())
        && asksOwnChain(
            list, new HashSet<>(isOverSettings(list) ? List.of(row) : Terms.bound(list)))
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

  private static Term.Comprehension withSource(Term.Comprehension list, List<Value> rows) {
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
    int size = ScriptError.placing(list.loops().get(0).span(), rows::size);
    if (size < 2 * ROWS_PER_BATCH) {
      inOrder(rows, 0, size, action);
      return;
    }
    CompiledFamilies families = CompiledFamilies.of(library.workspace());
    families.expectMany(true);
    try {
      sweep(rows, families, action);
    } finally {
      families.expectMany(false);
    }
  }

  private void sweep(List<Value> rows, CompiledFamilies families, Consumer<Value> action) {
    int size = rows.size();
    // The first row shows how large the chains are, and whether their family may be compiled.
    long asked = families.questions();
    int done = inOrder(rows, 0, 1, action);
    long compiled = 0;
    if (families.questions() > asked) {
      long queries = library.queries();
      long answers = families.answers();
      done = inOrder(rows, done, 1, action);
      queries = library.queries() - queries;
      compiled = families.answers() - answers >= queries ? queries : 0;
    }
    if (compiled > 0 && size <= MAX_ROWS) {
      int each = (int) Math.max(1, COMPILED_QUERIES_PER_BATCH / compiled);
      done = inOrder(rows, done, BATCHES_BEFORE_THREADS * each, action);
      if (size - done >= 2 * each) {
        done += inBatches(rows.subList(done, size), each, COMPILING_AT_ONCE, action);
      }
    } else if (isOverSettings(list)
        && size <= MAX_ROWS
        && library.workspace().latestWeight() <= MAX_WEIGHT) {
      done += inBatches(rows.subList(done, size), ROWS_PER_BATCH, new Reevaluation() {}, action);
    }
    inOrder(rows, done, size - done, action);
  }

  /**
   * Evaluates up to {@code count} rows in the script's own library, and returns where it stopped.
   * Where the rows are few, the later loops may be a sweep of their own.
   */
  private int inOrder(List<Value> rows, int from, int count, Consumer<Value> action) {
    Evaluator evaluator = library.workspace().evaluator();
    int to = from + Math.min(count, rows.size() - from);
    List<Term.Loop> loops = withSource(list, rows.subList(from, to)).loops();
    if (loops.size() > 1 && rows.size() < 2 * ROWS_PER_BATCH) {
      var later =
          new Term.Comprehension(
              list.span(), list.type(), list.element(), loops.subList(1, loops.size()));
      evaluator.loop(
          loops.subList(0, 1), env, (inner, chance) -> evaluator.forEach(later, inner, action));
    } else {
      evaluator.loop(
          loops, env, (inner, chance) -> action.accept(evaluator.evaluate(list.element(), inner)));
    }
    return to;
  }

  /**
   * Evaluates rows in parallel batches, and returns how many it has done. It stops before the first
   * batch that fails, so that the script's own library evaluates those rows and reports any error.
   */
  private int inBatches(
      List<Value> source, int rowsPerBatch, Reevaluation how, Consumer<Value> action) {
    library.caption().noteOthers();
    List<Value> rows = List.copyOf(source);
    int batches = Math.min(MAX_BATCHES, rows.size() / rowsPerBatch);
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
            results[batch] = library.anew(Terms.substitute(part, known), env, how, false);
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
