package dev.mkv.model.derived;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.value.CartesianPower;
import dev.mkv.model.DistributionBuilder;
import dev.mkv.model.ExactRow;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.SelfLoops;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.chain.Explorer;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.ListedRows;
import dev.mkv.numeric.chain.StatePacking;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The chain of another's last few states. Its states are the paths that the base can take, and each
 * cell of a path holds the index of a state of the base.
 */
final class SnakeModel extends RestatedModel implements SelfLoops {
  /** The longest snake, in steps. */
  static final int MAX_STEPS = 1000;

  private static final String SHORTER = "use a shorter snake, or `lump` the chain first";

  private final Model base;
  private final int steps;
  private final StateSet members;
  private final Moves moves;

  /** Gives the graph, and the shortcut that only the usual arithmetic takes. */
  private final ListedRows listed;

  /** {@code state} is the type of its own states. */
  SnakeModel(Model base, Type state, int steps) {
    super(
        base,
        "snake(" + steps + ") of " + named(base),
        new Variable("state", state),
        new CartesianPower(base.stateValues(), steps + 1L));
    this.base = base;
    this.steps = steps;
    ListedChain whole = base.everyRow();
    members = whole.stateSet();
    FiniteChain chain = whole.chain().plain();
    moves = chain.moves();
    listed = new ListedRows(chain);
  }

  private static long[] shifted(long[] path, int next) {
    long[] shifted = Arrays.copyOfRange(path, 1, path.length + 1);
    shifted[path.length - 1] = next;
    return shifted;
  }

  @Override
  public ExactRow row(long[] valuation) {
    return onward(valuation).rowOf(valuation, time());
  }

  @Override
  public boolean mayLoop() {
    return SelfLoops.possibleIn(base);
  }

  @Override
  public Real selfLoopRate(long[] path) {
    return SelfLoops.rate(base, members.valuation((int) path[steps]));
  }

  private DistributionBuilder onward(long[] path) {
    long[] last = members.valuation((int) path[steps]);
    SparseDistribution next = DistributionBuilder.of(last, base.row(last), time());
    var row = new DistributionBuilder();
    for (int k = 0; k < next.size(); k++) {
      row.add(shifted(path, members.indexOf(next.states().get(k))), next.weights().get(k));
    }
    return row;
  }

  /** The law of the first states. In continuous time they fill no fixed time, so there is none. */
  @Override
  public Optional<SparseDistribution> start() {
    return base.start()
        .filter(any -> time() == TimeKind.DISCRETE || steps == 0)
        .map(this::firstPaths);
  }

  private SparseDistribution firstPaths(SparseDistribution start) {
    // Listing refuses at once if the paths are too many.
    states();
    var law = new DistributionBuilder();
    for (int k = 0; k < start.size(); k++) {
      law.add(
          shifted(new long[steps + 1], members.indexOf(start.states().get(k))),
          start.weights().get(k));
    }
    for (int step = 0; step < steps; step++) {
      SparseDistribution paths = law.build();
      law = new DistributionBuilder();
      for (int k = 0; k < paths.size(); k++) {
        monitor().progress("finding the start", (double) step / steps);
        law.add(onward(paths.states().get(k)).build(), paths.weights().get(k));
      }
    }
    return law.build();
  }

  @Override
  public boolean allows(long[] valuation) {
    for (int k = 0; k < steps; k++) {
      int from = (int) valuation[k];
      int to = (int) valuation[k + 1];
      if (from == to ? listed.stay(from) == 0 : moves.find(from, to) < 0) {
        return false;
      }
    }
    return true;
  }

  @Override
  public String whyNoState(long[] valuation) {
    return "its states are the paths that " + base.title() + " can take, and this is not one";
  }

  @Override
  public boolean listedWhole() {
    return true;
  }

  /** The states that can follow one. */
  private int[] after(int state) {
    int first = moves.start()[state];
    int count = moves.start()[state + 1] - first;
    int[] next = new int[count + (listed.stay(state) > 0 ? 1 : 0)];
    Arrays.setAll(next, k -> k < count ? moves.target()[first + k] : state);
    return next;
  }

  private double countPaths() {
    double[] paths = new double[members.size()];
    Arrays.fill(paths, 1);
    for (int step = 0; step < steps; step++) {
      monitor().progress("counting paths", (double) step / steps);
      double[] longer = new double[paths.length];
      for (int state = 0; state < paths.length; state++) {
        for (int next : after(state)) {
          longer[state] += paths[next];
        }
      }
      paths = longer;
    }
    double count = 0;
    for (double from : paths) {
      count += from;
    }
    return count;
  }

  @Override
  public StateSet declaredStates() {
    double count = countPaths();
    if (count == 0) {
      throw new Failure(base.title() + " never makes " + Words.count(steps, "jump"), SHORTER);
    }
    try {
      StateSet.checkSize(count, space().packing().words(), StateSet.count(count));
    } catch (Failure tooMany) {
      throw new Failure(title() + " is too large: " + tooMany.reason(), SHORTER);
    }
    return StateSet.gathered(
        space().packing(),
        add -> {
          long[] path = new long[steps + 1];
          for (int first = 0; first < members.size(); first++) {
            path[0] = first;
            extend(path, 0, add);
          }
        });
  }

  private void extend(long[] path, int end, Consumer<long[]> add) {
    if (end == steps) {
      add.accept(path);
      return;
    }
    monitor().progress("listing states", Double.NaN);
    for (int next : after((int) path[end])) {
      path[end + 1] = next;
      extend(path, end + 1, add);
    }
  }

  @Override
  public Explorer explorer(double rows) {
    StatePacking packing = space().packing();
    return explorer(
        () ->
            (path, row) -> {
              int last = (int) path[steps];
              listed.copy(last, next -> packing.pack(shifted(path, next)), row);
              long[] waited = shifted(path, last);
              if (listed.stay(last) > 0 && !Arrays.equals(waited, path)) {
                row.add(packing.pack(waited), listed.stay(last));
                row.error(listed.error());
                row.stay(0, 0);
              }
              return true;
            });
  }
}
