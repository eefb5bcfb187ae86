package dev.mkv.model.sampler;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.compile.CompiledFunction;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Workspace;
import dev.mkv.numeric.mcmc.FactorGraph;
import dev.mkv.numeric.mcmc.LocalValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Many numbered formulas, each of a few cells. Those that differ only in which cells they read have
 * one <em>shape</em>, and share its table of values and its compiled code.
 */
final class LocalFormulas<F extends LocalFormula> {
  private static final int MAX_TABLED = 1 << 22;

  /** A shape with no more values than this is never compiled. */
  private static final int MAX_INTERPRETED = 64;

  private static final double UNKNOWN = Double.MAX_VALUE;

  /** The first formula of a shape, on a state that has only the cells that it reads. */
  private final class Shape {
    final int number = shapes.size();
    final F formula;
    final StateSpace space;
    final int[] radices;

    /** Where its table starts, or -1. */
    final int table;

    final IdentityHashMap<Term, Optional<Supplier<CompiledFunction>>> code =
        new IdentityHashMap<>();

    Shape(F formula, List<StateSpace.Axis> read) {
      this.formula = formula;
      space = StateSpace.of(read);
      double size = space.packing().boxSize();
      table = tabled + size <= MAX_TABLED ? tabled : -1;
      tabled += table < 0 ? 0 : (int) size;
      radices = new int[table < 0 ? 0 : space.packing().cells()];
      Arrays.setAll(radices, cell -> (int) space.packing().radix(cell));
    }

    int entry(int[] read, long[] valuation) {
      int index = 0;
      for (int k = 0; k < read.length; k++) {
        index = index * radices[k] + (int) valuation[read[k]];
      }
      return table + index;
    }

    Function<Term, Value> values(long[] own) {
      Env env = space.bind(own, cells.rules.env);
      return term -> cells.rules.evaluator.evaluate(term, env);
    }
  }

  private final CellVariables cells;
  private final Workspace workspace;
  private final Map<FormulaKey, Shape> shapes = new HashMap<>();
  private final List<Shape> shapeOf = new ArrayList<>();
  private final List<int[]> cellsOf = new ArrayList<>();
  private int tabled;

  LocalFormulas(CellVariables cells) {
    this.cells = cells;
    workspace = cells.rules.model.workspace;
  }

  /** Gives a formula the next number. */
  int add(F formula) {
    var outline = new FormulaScope(cells, formula);
    shapeOf.add(shapes.computeIfAbsent(outline.key, any -> new Shape(formula, outline.read)));
    cellsOf.add(outline.cells());
    if (size() % 256 == 0) {
      cells.tick();
    }
    return size() - 1;
  }

  int size() {
    return shapeOf.size();
  }

  /** The cells that each formula reads, in the order of its shape. A cell may come twice. */
  FactorGraph graph() {
    return new FactorGraph(
        cells.rules.space.packing(),
        cellsOf.toArray(new int[0][]),
        shapeOf.stream().mapToInt(shape -> shape.number).toArray());
  }

  /** A number that two formulas share at a state only if their values are the same; or -1. */
  int entry(int formula, long[] valuation) {
    Shape shape = shapeOf.get(formula);
    return shape.table < 0 ? -1 : shape.entry(cellsOf.get(formula), valuation);
  }

  /**
   * Applies {@code work} to a formula's shape and the exact values of that shape's terms at a
   * state.
   */
  <T> T exactly(int formula, long[] valuation, BiFunction<F, Function<Term, Value>, T> work) {
    Shape shape = shapeOf.get(formula);
    int[] read = cellsOf.get(formula);
    return work.apply(shape.formula, shape.values(gather(read, valuation, new long[read.length])));
  }

  private static long[] gather(int[] read, long[] valuation, long[] own) {
    for (int k = 0; k < read.length; k++) {
      own[k] = valuation[read[k]];
    }
    return own;
  }

  /** A reader of the formulas' values, for one thread. */
  LocalValues reader() {
    return new Reader();
  }

  private final class Reader implements LocalValues {
    private final double[] table = new double[tabled];
    private final List<@Nullable ToDoubleFunction<long[]>> functions =
        new ArrayList<>(Collections.nCopies(shapes.size(), null));
    private final long[] own;

    /**
     * For each formula in turn, its shape's table or -1, and then pairs of a cell and its radix. A
     * large lattice would otherwise spend its time fetching small objects.
     */
    private final int[] recipes;

    private final int[] starts = new int[size() + 1];

    Reader() {
      Arrays.fill(table, UNKNOWN);
      own = new long[cellsOf.stream().mapToInt(read -> read.length).max().orElse(0)];
      for (int formula = 0; formula < size(); formula++) {
        starts[formula + 1] = starts[formula] + 1 + 2 * shapeOf.get(formula).radices.length;
      }
      recipes = new int[starts[size()]];
      for (int formula = 0; formula < size(); formula++) {
        Shape shape = shapeOf.get(formula);
        recipes[starts[formula]] = shape.table;
        for (int k = 0; k < shape.radices.length; k++) {
          recipes[starts[formula] + 1 + 2 * k] = cellsOf.get(formula)[k];
          recipes[starts[formula] + 2 + 2 * k] = shape.radices[k];
        }
      }
    }

    @Override
    public double at(int formula, long[] valuation) {
      int start = starts[formula];
      if (recipes[start] < 0) {
        return workOut(formula, valuation);
      }
      int index = 0;
      for (int k = start + 1; k < starts[formula + 1]; k += 2) {
        index = index * recipes[k + 1] + (int) valuation[recipes[k]];
      }
      int entry = recipes[start] + index;
      if (table[entry] == UNKNOWN) {
        table[entry] = workOut(formula, valuation);
      }
      return table[entry];
    }

    private double workOut(int formula, long[] valuation) {
      Shape shape = shapeOf.get(formula);
      gather(cellsOf.get(formula), valuation, own);
      double value =
          shape.space.packing().boxSize() <= MAX_INTERPRETED
              ? Double.NaN
              : compiled(shape).applyAsDouble(own);
      if (!Double.isNaN(value)) {
        return value;
      }
      synchronized (workspace) {
        try {
          return shape.formula.number(shape.values(own));
        } catch (ScriptError | Failure failsIfReached) {
          cells.tick();
          return Double.NaN;
        }
      }
    }

    private ToDoubleFunction<long[]> compiled(Shape shape) {
      ToDoubleFunction<long[]> function = functions.get(shape.number);
      if (function == null) {
        synchronized (workspace) {
          cells.tick();
          function = shape.formula.quickly(term -> compiled(shape, term));
        }
        functions.set(shape.number, function);
      }
      return function;
    }

    private ToDoubleFunction<long[]> compiled(Shape shape, Term term) {
      if (term instanceof Term.Constant known && !known.value().asReal().isInfinite()) {
        double value = known.value().asReal().plain().value();
        return valuation ->
            Math.abs(value) >= Double.MIN_NORMAL || known.value().asReal().isZero()
                ? value
                : Double.NaN;
      }
      Optional<Supplier<CompiledFunction>> code =
          shape.code.computeIfAbsent(
              term,
              any ->
                  workspace
                      .compilerFor(MAX_TABLED)
                      .flatMap(compiler -> compiler.function(shape.space, cells.rules.env, term)));
      if (code.isEmpty()) {
        return valuation -> Double.NaN;
      }
      CompiledFunction function = code.get().get();
      return function::roughly;
    }
  }
}
