package dev.mkv.numeric.chain;

import dev.mkv.base.Monitor;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * Finds the states through which more than a given mass passes before a horizon, by carrying the
 * mass forward and reading a state's row only once it holds that much. This is a rough form of fast
 * adaptive uniformisation (Didier, Henzinger, Mateescu and Wolf). It only chooses states, and
 * nothing that is proved depends on its arithmetic.
 *
 * <p>In continuous time each tick has a clock just above the fastest state that holds mass. The
 * mass at a tick counts with the chance that the tick comes before the horizon.
 */
public final class LikelyStates {
  /** The whole mass, which is scaled so that a mass of 1e-320 is still a normal double. */
  private static final double UNIT = 0x1p300;

  private static final double CLOCK_MARGIN = 1.1;

  /** A move that cannot carry this share of the least mass is not followed. */
  private static final double NEGLIGIBLE = 1e-3;

  /** How many exponents Chernoff's bound tries, each twice the one before. */
  private static final int EXPONENTS = 24;

  /** Marks, in {@link #exits}, a state whose row is not read yet and one that ends the question. */
  private static final double UNREAD = -1;

  private static final double STOP = -2;

  private final StatePacking packing;
  private final Successors successors;
  private final Monitor monitor;
  private final Predicate<long[]> stops;
  private final Horizon horizon;
  private final StateIndex found;
  private final RowBuffer row;
  private final long[] valuation;

  /** For each exponent θ, the logarithm of E exp(-θ T), where T is the time of the next tick. */
  private final double[] transforms = new double[EXPONENTS];

  private double[] masses = {};
  private double[] exits = {};
  private int[] firstMove = {};
  private int[] endMove = {};
  private int[] moving = {};
  private double[] shares = {};
  private int[] targets = new int[64];
  private double[] weights = new double[64];
  private int moves;

  /** The moves of the rows that were read, with those too rare to be kept. */
  private long allMoves;

  private int inner;
  private double threshold;
  private double ticks;
  private double elapsed;
  private double clock;
  private double fastest;
  private double tickWork;
  private double work;
  private boolean finished;

  /**
   * How far the mass is followed.
   *
   * @param least the mass below which a state is left out
   */
  public record Horizon(TimeKind kind, double time, double least) {}

  /**
   * How far the search has come.
   *
   * @param elapsed the mean time of its ticks
   * @param clock the rate of the last tick
   * @param tickWork the multiplications of the last tick, if it had followed every move
   * @param states how many states have had their rows read
   * @param moves the moves of those states
   */
  public record Progress(
      double ticks, double elapsed, double clock, double tickWork, int states, long moves) {}

  /** The mass never leaves a state that meets {@code stops}. */
  public LikelyStates(
      Explorer explorer,
      List<long[]> starts,
      double[] startMasses,
      Predicate<long[]> stops,
      Horizon horizon) {
    this.stops = stops;
    this.horizon = horizon;
    packing = explorer.packing;
    monitor = explorer.monitor;
    successors = explorer.successors();
    found = new StateIndex(packing);
    row = new RowBuffer(packing);
    valuation = new long[packing.cells()];
    threshold = horizon.least * UNIT;
    for (int k = 0; k < starts.size(); k++) {
      int state = number(packing.pack(starts.get(k)), 0);
      masses[state] = startMasses[k] * UNIT;
    }
  }

  public Progress progress() {
    double unkept = (allMoves + 1.0) / (moves + 1.0);
    return new Progress(ticks, elapsed, clock, tickWork * unkept, inner, allMoves);
  }

  /** Goes on until its work in all is {@code limit}, and says whether it reached the horizon. */
  public boolean follow(double limit) {
    while (!finished && work < limit) {
      double before = work;
      tick();
      monitor.spending(work - before);
      monitor.progress("following the mass", Math.min(1, elapsed / horizon.time));
    }
    return finished;
  }

  private void tick() {
    int count = 0;
    double most = 0;
    for (int state = 0, size = found.size(); state < size; state++) {
      if (masses[state] > threshold) {
        double exit = exits[state] == UNREAD ? read(state) : exits[state];
        if (exit > 0) {
          moving[count++] = state;
          most = exit > most ? exit : most;
        }
      }
    }
    boolean discrete = horizon.kind == TimeKind.DISCRETE;
    clock = discrete ? 1 : CLOCK_MARGIN * most;
    fastest = Math.max(fastest, most);
    tickWork = spread(count);
    work += tickWork + found.size() / 4.0 + 10 * EXPONENTS;
    ticks++;
    elapsed += 1 / clock;
    if (!discrete) {
      threshold = horizon.least * UNIT / chanceInTime();
    }
    finished = count == 0 || threshold > UNIT || (discrete && ticks >= horizon.time);
  }

  /** Moves the mass of the first states of {@link #moving}, and gives the work that this took. */
  private double spread(int count) {
    double perTick = 1 / clock;
    for (int k = 0; k < count; k++) {
      int state = moving[k];
      shares[k] = masses[state] * perTick;
      masses[state] -= shares[k] * exits[state];
    }
    long done = count;
    for (int k = 0; k < count; k++) {
      done += send(moving[k], shares[k]);
    }
    return (double) done;
  }

  private int send(int state, double share) {
    int end = endMove[state];
    for (int move = firstMove[state]; move < end; move++) {
      masses[targets[move]] += share * weights[move];
    }
    return end - firstMove[state];
  }

  /** Chernoff's bound on the chance that all the ticks so far come before the horizon. */
  private double chanceInTime() {
    double least = 0;
    double exponent = 1;
    for (int k = 0; k < EXPONENTS; k++, exponent *= 2) {
      double ratio = exponent / (horizon.time * clock);
      transforms[k] -= ratio < 1e-3 ? ratio * (1 - ratio / 2) : Math.log1p(ratio);
      least = Math.min(least, exponent + transforms[k]);
    }
    return Math.exp(least);
  }

  /** The number of a state, which is added if it is new. */
  private int number(long[] codes, int offset) {
    if (!found.add(codes, offset)) {
      return found.find(codes, offset);
    }
    int state = found.size() - 1;
    if (state == masses.length) {
      int length = Math.max(64, 2 * state);
      masses = Arrays.copyOf(masses, length);
      exits = Arrays.copyOf(exits, length);
      firstMove = Arrays.copyOf(firstMove, length);
      endMove = Arrays.copyOf(endMove, length);
      moving = Arrays.copyOf(moving, length);
      shares = Arrays.copyOf(shares, length);
    }
    exits[state] = UNREAD;
    return state;
  }

  private double read(int state) {
    return read(state, Double.POSITIVE_INFINITY);
  }

  /** Reads a state's row, and keeps it unless the state is left faster than {@code limit}. */
  private double read(int state, double limit) {
    packing.unpack(found.codes(), state * packing.words(), valuation);
    if (stops.test(valuation)) {
      exits[state] = STOP;
      return STOP;
    }
    boolean quick = successors.write(valuation, row);
    work += (quick ? 1 : 20) * Monitor.COST_OF_MOVE * (1 + row.size());
    double exit = 0;
    for (int k = 0; k < row.size(); k++) {
      exit += row.weights()[k];
    }
    if (exit > limit) {
      return UNREAD;
    }
    if (moves + row.size() > targets.length) {
      targets = Arrays.copyOf(targets, 2 * (moves + row.size()));
      weights = Arrays.copyOf(weights, targets.length);
    }
    firstMove[state] = moves;
    long[] target = new long[valuation.length];
    for (int k = 0; k < row.size(); k++) {
      if (row.weights()[k] * horizon.time < NEGLIGIBLE * horizon.least) {
        continue;
      }
      int known = found.size();
      targets[moves] = number(row.targets(), k * packing.words());
      weights[moves++] = row.weights()[k];
      if (found.size() > known) {
        packing.unpack(row.targets(), k * packing.words(), target);
        successors.check(valuation, target, packing);
      }
    }
    endMove[state] = moves;
    allMoves += row.size();
    exits[state] = exit;
    inner++;
    return exit;
  }

  /**
   * Adds the states around those found, nearest first, until there are so many states or moves. It
   * adds none that is left more than {@code speed} times as fast as the fastest that held mass.
   */
  public void surround(int mostStates, long mostMoves, double speed) {
    double limit = horizon.kind == TimeKind.DISCRETE ? 2 : speed * fastest;
    for (int state = 0;
        state < found.size() && inner < mostStates && allMoves < mostMoves;
        state++) {
      if (exits[state] == UNREAD) {
        monitor.progress("finding the nearest states", (double) inner / mostStates);
        monitor.spending(Monitor.COST_OF_MOVE * (1 + row.size()));
        read(state, limit);
      }
    }
  }

  /** The states whose rows have been read. */
  public StateSet states() {
    var taken = new StateIndex(packing);
    for (int state = 0; state < found.size(); state++) {
      if (exits[state] >= 0) {
        taken.add(found.codes(), state * packing.words());
      }
    }
    return StateSet.of(packing, taken);
  }
}
