package dev.mkv.model;

import dev.mkv.lang.compile.CompiledFunction;
import dev.mkv.lang.value.Lists;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.sparse.Moves;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The value on a move of a function that reads events. Several rules may lead from s to t, and the
 * value of that move is the mean of the function over them, by their weights. Every expected sum
 * over a chain's moves is then what it is with the rules told apart.
 *
 * <p>The function is read at a {@link StepFunction#point}, whose counts of events are filled in
 * here.
 */
final class EventMeans {
  /** A mean that has lost more than this to cancellation is worked out again exactly. */
  private static final double MAX_ERROR = 0x1p-42;

  private final Model model;
  private final NamedMoves moves;
  private final StateFunction function;
  private final List<String> events;
  private final int cells;

  /**
   * A label holds the count of event k in the bits from {@code shifts[k]} up to {@code shifts[k +
   * 1]}.
   */
  private final int[] shifts;

  private @Nullable Supplier<NamedMoves.Writer> writers;
  private double rowsSoFar;

  EventMeans(Model model, StateFunction function, List<String> events) {
    this.model = model;
    this.function = function;
    this.events = events;
    moves = NamedMoves.required(model);
    cells = model.space().packing().cells();
    shifts = new int[events.size() + 1];
    for (int k = 0; k < events.size(); k++) {
      shifts[k + 1] =
          shifts[k] + Integer.SIZE - Integer.numberOfLeadingZeros(moves.mostAtOnce(events.get(k)));
    }
  }

  /**
   * Announces that about this many more rows will be read, so that the rules are compiled if that
   * pays.
   */
  void expect(double rows) {
    rowsSoFar += rows;
    if (writers == null && shifts[events.size()] < Long.SIZE && !model.workspace.isAugmented()) {
      writers =
          moves
              .writers(
                  event -> events.contains(event) ? 1L << shifts[events.indexOf(event)] : 0,
                  rowsSoFar)
              .orElse(null);
    }
  }

  /** A reader for one thread. It is quick if it is asked about the moves of one state in a run. */
  StateFunction.Reader reader(@Nullable CompiledFunction compiled) {
    return new MeanReader(compiled, false);
  }

  /** A reader for a simulation, which asks about one move of each state. */
  StateFunction.Reader walkReader(@Nullable CompiledFunction compiled) {
    return new MeanReader(compiled, model.hasLongRows());
  }

  private final class MeanReader implements StateFunction.Reader {
    private final @Nullable CompiledFunction compiled;
    private final NamedMoves.@Nullable Writer writer = writers == null ? null : writers.get();
    private final LabelledRow row = new LabelledRow(model.space().packing());
    private final long[] source = new long[cells];
    private final long[] target = new long[cells];
    private long step = -1;

    /** Whether the row of the source has been tried in doubles, and whether that worked. */
    private boolean tried;

    private boolean written;

    /** The weights of the source's moves, by their targets and then the counts of their events. */
    private @Nullable Map<long[], Map<long[], Real>> exactRow;

    /** Whether it reads only the moves to the target that it is asked about. */
    private final boolean aims;

    MeanReader(@Nullable CompiledFunction compiled, boolean aims) {
      this.compiled = compiled;
      this.aims = aims;
    }

    private void turnTo(long[] point) {
      if (aims || step != point[2 * cells] || !Arrays.equals(source, 0, cells, point, 0, cells)) {
        System.arraycopy(point, 0, source, 0, cells);
        step = point[2 * cells];
        tried = false;
        exactRow = null;
      }
      System.arraycopy(point, cells, target, 0, cells);
    }

    @Override
    public double store(long[] point, double[] values, int index) {
      if (compiled == null || writer == null) {
        return Double.NaN;
      }
      turnTo(point);
      if (!tried) {
        row.start(source);
        if (aims) {
          writer.aimAt(target);
        }
        written = writer.write(source, step, row);
        tried = true;
      }
      if (!written) {
        return Double.NaN;
      }
      int first = row.firstTo(target);
      if (first < 0) {
        values[index] = 0;
        return !Arrays.equals(source, target)
            ? Double.NaN
            : model.time() == TimeKind.CONTINUOUS
                ? 0
                : compiled.store(labelled(point, 0), values, index);
      }
      double total = 0;
      boolean alike = true;
      for (int move = first; move >= 0; move = row.after(move)) {
        total += row.weight(move);
        alike &= row.label(move) == row.label(first);
      }
      return alike
          ? compiled.store(labelled(point, row.label(first)), values, index)
          : storeMean(compiled, point, first, total, values, index);
    }

    /**
     * A share is off by its weight's error and by that of the total, and each operation rounds
     * once.
     */
    private double storeMean(
        CompiledFunction each, long[] point, int first, double total, double[] values, int index) {
      double mean = 0;
      double size = 0;
      double error = 0;
      double totalError = 0;
      for (int move = first; move >= 0; move = row.after(move)) {
        double share = row.weight(move) / total;
        double own = each.store(labelled(point, row.label(move)), values, index);
        double part = share * values[index];
        if (values[index] != 0 && Math.min(share, Math.abs(part)) <= Moves.FAINT) {
          return Double.NaN;
        }
        mean += part;
        size += Math.abs(part);
        error += share * own + Math.abs(part) * row.relativeError(move);
        totalError += share * row.relativeError(move) + 3 * Real.ROUNDOFF;
      }
      values[index] = mean;
      error = 1.01 * (error + size * totalError);
      return error <= MAX_ERROR * Math.abs(mean) ? error : Double.NaN;
    }

    private long[] labelled(long[] point, long label) {
      for (int k = 0; k < events.size(); k++) {
        point[2 * cells + 1 + k] =
            (label >>> shifts[k]) & ((1L << (shifts[k + 1] - shifts[k])) - 1);
      }
      return point;
    }

    @Override
    public Real exactly(long[] point) {
      synchronized (EventMeans.this) {
        turnTo(point);
        if (exactRow == null) {
          exactRow = readRow();
        }
        Map<long[], Real> ways = exactRow.get(target);
        return ways != null ? mean(point, ways) : unnamed(point);
      }
    }

    private Map<long[], Map<long[], Real>> readRow() {
      model.workspace.settings().monitor().progress("reading the events of the moves", Double.NaN);
      Map<long[], Map<long[], Real>> byTarget = new TreeMap<>(Arrays::compare);
      for (NamedMoves.Move move :
          aims ? moves.towards(source.clone(), target, step) : moves.from(source.clone(), step)) {
        long[] counts =
            events.stream()
                .mapToLong(event -> Collections.frequency(move.events(), event))
                .toArray();
        byTarget
            .computeIfAbsent(move.target(), any -> new TreeMap<>(Arrays::compare))
            .merge(counts, move.weight(), Real::plus);
      }
      return byTarget;
    }

    private Real mean(long[] point, Map<long[], Real> ways) {
      List<Real> values = Lists.mapped(List.copyOf(ways.keySet()), counts -> at(point, counts));
      if (values.stream().allMatch(values.get(0)::equals)) {
        return values.get(0);
      }
      List<Real> weights = List.copyOf(ways.values());
      Real total = Reals.sum(weights);
      if (!total.isExact() && Moves.isFaint(total.plain())) {
        return between(values);
      }
      return Reals.sum(
          Lists.lazy(values.size(), k -> weights.get(k).dividedBy(total).times(values.get(k))));
    }

    /**
     * The value of a move that no rule was seen to make. If it is too rare for a row to list, its
     * events are not known. Otherwise it has none, as it is the stay of a state that waits, or the
     * way back from the fringe of a truncation. In continuous time such a stay is no move.
     */
    private Real unnamed(long[] point) {
      long[] none = new long[events.size()];
      if (point[point.length - 1] == 0) {
        return model.time() == TimeKind.CONTINUOUS && Arrays.equals(source, target)
            ? Rational.ZERO
            : at(point, none);
      }
      List<Real> values = new ArrayList<>(List.of(at(point, none)));
      for (int k = 0; k < none.length; k++) {
        long[] counts = none.clone();
        counts[k] = 1;
        values.add(at(point, counts));
      }
      return between(values);
    }

    private Real at(long[] point, long[] counts) {
      System.arraycopy(counts, 0, point, 2 * cells + 1, counts.length);
      return function.finite(function.at(point).asReal(), point);
    }
  }

  /** A number that is known only to lie among some others. */
  private static Real between(List<Real> values) {
    if (values.stream().allMatch(values.get(0)::equals)) {
      return values.get(0);
    }
    double low = values.stream().mapToDouble(value -> value.plain().lower()).min().orElseThrow();
    double high = values.stream().mapToDouble(value -> value.plain().upper()).max().orElseThrow();
    double centre = low / 2 + high / 2;
    return Real.within(centre, Math.nextUp(Math.max(high - centre, centre - low)));
  }
}
