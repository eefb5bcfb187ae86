package dev.mkv.numeric.analysis;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.RectangularMoves;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Three copies of a chain of {@link Dual} weights, whose law holds the derivative of the chain's
 * own.
 *
 * <p>The first copy leaks into the second by a factor, the leak, times the positive part of the
 * derivative of the matrix, diagonal included, and into the third by that times the negative part.
 * So the second's mass less the third's is the leak times the derivative of the law. The leak is so
 * small that it takes under {@link #DRAINED} of the first copy's mass.
 */
final class DerivativeChain {
  private static final double DRAINED = 0x1p-60;

  /** The copies' masses are subtracted, so they are followed to this share of the tolerance. */
  private static final double FINER = 1e-3;

  /**
   * A derivative whose relative error is above this is written as the difference of two numbers
   * that are each known this well.
   */
  private static final double KNOWN = 1e-13;

  /**
   * The leak is made smaller than needed by this many bits, so that it also serves later times and
   * other starts.
   */
  private static final int SPARE_BITS = 20;

  private final FiniteChain source;
  private final FiniteChain plain;
  private final int size;
  private final BitSet stops = new BitSet();

  /** How fast the logarithm of what discounting keeps, of a step or a unit of time, falls. */
  private final Real fading;

  /** For each state, the slopes of its row by rising target, its own among them. */
  private final List<List<Slope>> slopes = new ArrayList<>();

  private double steepest;
  private Rational leak = Rational.ONE;

  private record Slope(int target, Real gain, Real loss) {
    static Slope of(int target, Real slope) {
      double size = Math.abs(slope.value());
      if (slope.bound() <= KNOWN * size) {
        return slope.signum() > 0
            ? new Slope(target, slope, Rational.ZERO)
            : new Slope(target, Rational.ZERO, slope.negate());
      }
      Real cushion = Rational.of(size + slope.bound() / KNOWN);
      return new Slope(target, cushion.plus(slope), cushion);
    }

    Real into(int layer) {
      return layer == 1 ? gain : loss;
    }

    double size() {
      return gain.upper() + loss.upper();
    }
  }

  /**
   * Takes the chain with and without its derivatives, and the rate at which its future is
   * discounted.
   */
  DerivativeChain(FiniteChain source, FiniteChain plain, BitSet stopped, Real discount) {
    Real slope = Dual.slope(discount);
    fading =
        source.time() == TimeKind.DISCRETE
            ? slope.dividedBy(Rational.ONE.plus(discount.plain()))
            : slope;
    stopped.stream()
        .forEach(
            state ->
                IntStream.range(0, 3).forEach(layer -> stops.set(layer * source.size() + state)));
    this.source = source;
    this.plain = plain;
    size = source.size();
    for (int state = 0; state < size; state++) {
      slopes.add(stopped.get(state) ? List.of() : row(state));
      steepest = Math.max(steepest, total(slopes.get(state)));
    }
  }

  private List<Slope> row(int state) {
    Moves moves = source.moves();
    List<Slope> row = new ArrayList<>();
    Real leaving = Rational.ZERO;
    for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
      Real slope = slope(moves.at(move));
      row.add(Slope.of(moves.target()[move], slope));
      leaving = leaving.plus(slope);
    }
    row.add(
        Slope.of(
            state,
            source.time() == TimeKind.DISCRETE
                ? slope(source.stays().get(state))
                : leaving.plus(fading).negate()));
    row.removeIf(slope -> slope.gain.isZero() && slope.loss.isZero());
    row.sort(Comparator.comparingInt(Slope::target));
    return row;
  }

  private Real slope(Real weight) {
    Real slope = Dual.slope(weight);
    return source.time() == TimeKind.DISCRETE ? slope.minus(fading.times(weight.plain())) : slope;
  }

  private static double total(List<Slope> slopes) {
    return slopes.stream().mapToDouble(Slope::size).sum();
  }

  private static List<Slope> slopes(InitialLaw from) {
    return IntStream.range(0, from.states().length)
        .mapToObj(k -> Slope.of(from.states()[k], Dual.slope(from.masses().get(k))))
        .toList();
  }

  /** The stopped states of all three copies. */
  BitSet stops() {
    return stops;
  }

  static ComputeSettings finer(ComputeSettings settings) {
    return new ComputeSettings(FINER * settings.tolerance(), settings.monitor());
  }

  /** A function of the state, times one factor on the second copy and another on the third. */
  Vector lifted(Vector function, int second, int third) {
    var lifted = new VectorBuilder(3 * size);
    for (int state = 0; state < size; state++) {
      lifted.set(
          size + state,
          second * function.values()[state],
          Math.abs(second) * function.bound(state));
      lifted.set(
          2 * size + state,
          third * function.values()[state],
          Math.abs(third) * function.bound(state));
    }
    return lifted.vector();
  }

  /** A derivative, from the difference of two copies' answers and an upper bound on their sum. */
  Real derivative(Real difference, double sum) {
    return difference.isZero() && sum == 0
        ? difference
        : difference.ball().widen(2 * DRAINED * sum).dividedBy(leak);
  }

  /** Makes the leak small enough for a start and a time, and says whether that changed it. */
  boolean fit(InitialLaw from, Real time) {
    double drain = steepest * (time.isZero() ? 1 : time.upper()) + total(slopes(from));
    if (drain * leak.value() <= DRAINED / 2) {
      return false;
    }
    leak = Rational.of(Math.scalb(DRAINED, -Math.getExponent(drain) - SPARE_BITS));
    return true;
  }

  InitialLaw start(InitialLaw from) {
    List<Integer> states = new ArrayList<>(Arrays.stream(from.states()).boxed().toList());
    List<Real> masses = new ArrayList<>(from.plain().masses());
    leak(slopes(from), states::add, masses);
    return new InitialLaw(states.stream().mapToInt(state -> state).toArray(), masses);
  }

  private void leak(List<Slope> row, IntConsumer targets, List<Real> weights) {
    for (int layer = 1; layer <= 2; layer++) {
      for (Slope slope : row) {
        if (!slope.into(layer).isZero()) {
          targets.accept(layer * size + slope.target);
          weights.add(slope.into(layer).ball().times(leak.ball()));
        }
      }
    }
  }

  FiniteChain chain() {
    Moves moves = plain.moves();
    int[] start = new int[3 * size + 1];
    IntStream.Builder targets = IntStream.builder();
    DoubleStream.Builder weights = DoubleStream.builder();
    double error = moves.error();
    for (int state = 0; state < 3 * size; state++) {
      int own = state % size;
      for (int move = moves.start()[own]; move < moves.start()[own + 1]; move++) {
        targets.add(state - own + moves.target()[move]);
        weights.add(moves.weight()[move]);
      }
      List<Real> leaks = new ArrayList<>();
      leak(state < size ? slopes.get(state) : List.of(), targets, leaks);
      for (Real weight : leaks) {
        weights.add(Math.max(weight.value(), Moves.FAINT));
        error = Math.max(error, Moves.relativeError(weight));
      }
      start[state + 1] = start[state] + moves.start()[own + 1] - moves.start()[own] + leaks.size();
    }
    // A row that leaks is scaled back to a sum of 1, which the errors allow for.
    double[] stays = new double[3 * plain.stays().size()];
    double stayError = 0;
    for (int state = 0; state < plain.stays().size(); state++) {
      if (plain.stays().values()[state] > Moves.FAINT) {
        stayError = Math.max(stayError, Moves.relativeError(plain.stays().get(state)));
      }
      stays[state] =
          plain.stays().isZero(state) ? 0 : Math.max(plain.stays().values()[state], Moves.FAINT);
      stays[state + size] = stays[state];
      stays[state + 2 * size] = stays[state];
    }
    return new FiniteChain(
        plain.time(),
        new Moves(start, targets.build().toArray(), weights.build().toArray(), error + 2 * DRAINED),
        RectangularMoves.weights(stays, stays.length, stayError + 2 * DRAINED),
        state -> plain.names().apply(state % size));
  }
}
