package dev.mkv.numeric.solve.elimination;

import dev.mkv.base.Monitor;
import dev.mkv.base.Parallel;
import dev.mkv.numeric.solve.elimination.FrontSchedule.Batch;
import dev.mkv.numeric.solve.ordering.FrontTree;
import dev.mkv.numeric.sparse.Moves;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The multifrontal method: assembles each front, eliminates its pivots, and passes the rest up. */
final class Multifrontal implements Consumer<Batch> {
  private static final double[] EMPTY = {};
  private static final double WORK_BETWEEN_REPORTS = 2e7;
  private static final int MAX_STACKED = 200;

  private final FrontSchedule schedule;
  private final FrontTree fronts;
  private final Equations equations;
  private final int @Nullable [] scale;
  private final @Nullable UpdateLoop loop;
  private final boolean keepUpper;
  private final Monitor monitor;
  private final TriangularFactor lower;
  private final TriangularFactor upper;

  /** What a front leaves on its border waits in pages, or else on its thread's stack. */
  private final double[][][] paged;

  private final int[] stackedAt;
  private final PagePool pages;
  private final ArrayDeque<Worker> idle = new ArrayDeque<>(1);
  private double done;
  private boolean lossy;
  private volatile boolean failed;

  /** Factors in doubles if there is a {@code scale} for the rows, and otherwise in wide numbers. */
  Multifrontal(
      FrontSchedule schedule,
      Equations equations,
      int @Nullable [] scale,
      boolean keepUpper,
      Monitor monitor) {
    this.schedule = schedule;
    this.equations = equations;
    this.scale = scale;
    this.keepUpper = keepUpper;
    this.monitor = monitor;
    EliminationPlan.requireMemory(schedule.bytes(keepUpper ? 2 : 1, scale == null ? 16 : 8));
    loop = scale == null ? null : UpdateLoop.of(schedule);
    fronts = schedule.fronts();
    lower = new TriangularFactor(schedule, scale == null);
    upper = new TriangularFactor(schedule, scale == null);
    paged = new double[fronts.count()][][];
    pages = new PagePool(2 * schedule.widest());
    stackedAt = new int[fronts.count()];
  }

  /**
   * The triangles of A.
   *
   * @param scale the {@link PlainFront}'s, or null for wide numbers
   * @param lossy whether weights may have been lost to underflow
   */
  record Result(
      TriangularFactor lower, TriangularFactor upper, int @Nullable [] scale, boolean lossy) {}

  /** Returns null if doubles proved too narrow. */
  @Nullable Result run() {
    schedule.run(true, this);
    return failed ? null : new Result(lower, upper, scale, lossy);
  }

  @Override
  public void accept(Batch batch) {
    if (!failed) {
      Worker worker = hire();
      worker.factor(batch);
      release(worker);
    }
  }

  private synchronized Worker hire() {
    return idle.isEmpty() ? new Worker() : idle.pop();
  }

  private synchronized void release(Worker worker) {
    lossy |= worker.front.lossy();
    idle.push(worker);
  }

  private synchronized double advance(double work) {
    done += work;
    return Math.min(1, done / schedule.totalWork());
  }

  /** One thread's work space. As a monitor, it turns progress in a front into progress overall. */
  private final class Worker implements Monitor {
    private final Front front = scale == null ? new WideFront() : new PlainFront(scale, loop);

    /** The slot of each state in the front in hand, and 0 for all others. */
    private final int[] slot = new int[equations.size() + 1];

    private int[] childSlots = new int[0];
    private double[] stack = EMPTY;
    private int stacked;
    private double frontWork;
    private double frontReported;
    private double unreported;

    @Override
    public void progress(String stage, double fraction) {
      unreported += (fraction - frontReported) * frontWork;
      frontReported = fraction;
      if (unreported >= WORK_BETWEEN_REPORTS || fraction < 1) {
        monitor.progress(stage, advance(unreported));
        unreported = 0;
      }
    }

    void factor(Batch batch) {
      front.reserve(batch.widest(), schedule.widest());
      childSlots = new int[batch.widest()];
      double[] columns = lower.allocate(batch);
      double[] rows = keepUpper ? upper.allocate(batch) : EMPTY;
      int at = 0;
      for (int f = batch.from(); f < batch.to() && !failed; f++) {
        frontWork = schedule.work(f);
        frontReported = 0;
        assemble(f);
        if (!front.eliminate(fronts.border(f), columns, rows, at, this)) {
          failed = true;
        }
        if (fronts.parent()[f] != FrontTree.NONE) {
          passUp(f, fronts.parent()[f] < batch.to());
        }
        at += (int) FrontSchedule.entries(fronts, f);
        progress(Elimination.STAGE, 1);
      }
    }

    private void assemble(int f) {
      int[] states = fronts.states();
      int first = fronts.start()[f];
      int size = fronts.size(f);
      int border = fronts.border(f);
      front.open(size);
      for (int k = 1; k < size; k++) {
        slot[states[first + k]] = k;
      }
      if (size - border >= Front.LEAST_SHARED) {
        Parallel.forEach(size - border, k -> addWeights(states[first + border + k], border));
      } else {
        for (int k = border; k < size; k++) {
          addWeights(states[first + k], border);
        }
      }
      for (int child = schedule.firstChild(f);
          child != FrontTree.NONE;
          child = schedule.nextSibling(child)) {
        addChild(child);
      }
      for (int k = 1; k < size; k++) {
        slot[states[first + k]] = 0;
      }
    }

    /** Adds the moves from a pivot to this front's states, and those from the border to it. */
    private void addWeights(int state, int border) {
      Moves moves = equations.moves();
      int[] target = moves.target();
      double[] weight = moves.weight();
      int pin = equations.pin();
      int own = state == pin ? 0 : slot[state];
      // The pin's own slot is cut off from the rest, and any exit keeps its pivot positive.
      double exit =
          state == pin
              ? Math.min(equations.leaving(pin), Double.MAX_VALUE)
              : equations.exit()[state];
      front.add(slot[state], 0, exit, state);
      for (int e = moves.start()[state], end = moves.start()[state + 1]; e < end; e++) {
        int column = slot[target[e]];
        if (column > 0) {
          front.add(own, target[e] == pin ? 0 : column, weight[e], state);
        }
      }
      int[] neighbour = fronts.graph().neighbour();
      for (int e = fronts.graph().start()[state]; e < fronts.graph().start()[state + 1]; e++) {
        int other = neighbour[e];
        if (slot[other] > 0 && slot[other] < border) {
          front.add(other == pin ? 0 : slot[other], own, equations.weight(other, state), other);
        }
      }
    }

    private void addChild(int child) {
      int border = fronts.border(child);
      int length = border * front.width;
      for (int k = 0; k < border; k++) {
        childSlots[k] = slot[fronts.states()[fronts.start()[child] + k]];
      }
      if (paged[child] == null) {
        addRows(0, border, border, stack, stackedAt[child]);
        stacked = Math.min(stacked, stackedAt[child]);
        return;
      }
      int row = 0;
      for (double[] page : paged[child]) {
        int end = Math.min(border, row + page.length / length);
        addRows(row, end, border, page, 0);
        row = end;
      }
      pages.giveBack(paged[child]);
    }

    private void addRows(int from, int to, int border, double[] saved, int at) {
      for (int k = from; k < to; k++) {
        int offset = at + (k - from) * border * front.width;
        front.addRow(childSlots[k], saved, offset, childSlots, border);
      }
    }

    private void passUp(int f, boolean staysInBatch) {
      int border = fronts.border(f);
      int length = border * front.width;
      if (staysInBatch && border <= MAX_STACKED) {
        stackedAt[f] = stacked;
        stacked += border * length;
        if (stack.length < stacked) {
          stack = Arrays.copyOf(stack, stacked + stacked / 2);
        }
        front.save(0, border, border, stack, stackedAt[f]);
        return;
      }
      paged[f] = pages.take(border, length);
      int row = 0;
      for (double[] page : paged[f]) {
        int end = Math.min(border, row + page.length / length);
        front.save(row, end, border, page, 0);
        row = end;
      }
    }
  }
}
