package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Roundoff;
import dev.mkv.numeric.sparse.BoundedSum;
import dev.mkv.numeric.sparse.IntList;
import java.util.BitSet;

/**
 * A distribution that is carried forward by {@link Slice}s on a region that only grows.
 *
 * <p>Mass that comes to rest is kept apart, and is never dropped however little it is. So all that
 * is lost or wrong was moving, and is charged only what a moving state can still be paid. For the
 * sink of a reward, that is far less than the payoff of the sink itself.
 */
final class SlicedMass {
  /** Exceeds the effect of underflow and of faint weights, as a share of the top payoff. */
  private static final double UNDERFLOW = 1e-250;

  /** Building a region costs about as much as this many products on it. */
  private static final double BUILD_PRODUCTS = 25;

  private final Propagator propagator;
  private final StoppedMoves kernel;
  private final BitSet members = new BitSet();

  /** The mass at rest in each state of the whole chain, and its absolute error. */
  private final double[] rested;

  private final double[] restedError;
  private KilledChain chain;
  private double[] moving;
  private Rational time = Rational.ZERO;
  private double relative;
  private double absolute;
  private double workBefore;

  /** Takes an origin that has lost nothing, and has some moving state. */
  SlicedMass(Propagator propagator, MassVector origin) {
    this.propagator = propagator;
    kernel = propagator.kernel;
    rested = new double[kernel.size()];
    restedError = new double[kernel.size()];
    double[] held = origin.byState(kernel.size());
    for (int state : origin.states()) {
      held[state] *= MassVector.PER_UNIT;
      members.set(state, kernel.exit(state) > 0);
      rested[state] = members.get(state) ? 0 : held[state];
    }
    relative = origin.held().relative();
    chain = build();
    moving = gather(held);
  }

  private KilledChain build() {
    LocalRegion region = propagator.finder.around(members.stream().toArray(), 0, 0);
    return new KilledChain(kernel, region, propagator.settings.monitor());
  }

  private double[] gather(double[] byState) {
    return members.stream().mapToDouble(state -> byState[state]).toArray();
  }

  KilledChain chain() {
    return chain;
  }

  /** The mass in each state of the {@link #chain}. */
  double[] moving() {
    return moving;
  }

  Rational time() {
    return time;
  }

  /** The ticks of the present clock from now to a later time. */
  double ticksTo(Rational later) {
    return chain.clock * later.subtract(time).value();
  }

  /** The multiplications so far. */
  double work() {
    return workBefore + chain.products() * chain.productWork();
  }

  /** The mass that a slice sends to moving states beyond the region. */
  double leak(Slice slice) {
    return leak(chain.outflow(slice.occupancy()));
  }

  private double leak(double[] flows) {
    double sum = 0;
    for (int k = 0; k < flows.length; k++) {
      sum += kernel.exit(rimState(k)) > 0 ? flows[k] : 0;
    }
    return sum;
  }

  private int rimState(int k) {
    return chain.region.states()[chain.size() + k];
  }

  /** Goes on to the end of a slice that began now. */
  void advance(Slice slice, Rational end) {
    double[] flows = chain.outflow(slice.occupancy());
    double[] errors =
        slice.occupancyError().length == 0
            ? new double[flows.length]
            : chain.outflow(slice.occupancyError());
    for (int k = 0; k < flows.length; k++) {
      int state = rimState(k);
      if (kernel.exit(state) == 0) {
        rested[state] += flows[k];
        restedError[state] += errors[k] + chain.outflowError() * flows[k];
      }
    }
    absolute += slice.absolute() + 1.01 * (leak(flows) + leak(errors));
    relative = Roundoff.compound(relative, slice.relative() + ROUNDOFF);
    moving = slice.mass();
    time = end;
  }

  /**
   * Adds the states into which a slice sent most of its leak, and those that this would go on to.
   *
   * @param allowed about the leak that the slice should have on the wider region
   */
  void widen(Slice slice, double allowed) {
    double[] flows = chain.outflow(slice.occupancy());
    double least = allowed / (flows.length + 16);
    double[] entering = new double[kernel.size()];
    var added = new IntList();
    for (int k = 0; k < flows.length; k++) {
      enter(rimState(k), flows[k], least, entering, added);
    }
    int most = 2 * chain.size() + 1000;
    for (int next = 0; next < added.size() && added.size() < most; next++) {
      int state = added.get(next);
      double share = entering[state] / kernel.exit(state);
      for (int move = kernel.firstMove(state); move < kernel.endMove(state); move++) {
        double flow = share * kernel.moves.weight()[move];
        enter(kernel.moves.target()[move], flow, least, entering, added);
      }
    }
    double[] held = new double[kernel.size()];
    for (int place = 0; place < moving.length; place++) {
      held[chain.region.states()[place]] = moving[place];
    }
    workBefore = work() + kernel.size();
    chain = build();
    workBefore += BUILD_PRODUCTS * chain.productWork();
    moving = gather(held);
  }

  private void enter(int state, double flow, double least, double[] entering, IntList added) {
    entering[state] += flow;
    if (entering[state] > least && !members.get(state) && kernel.exit(state) > 0) {
      members.set(state);
      added.add(state);
    }
  }

  /**
   * The mean of a payoff at the end of a slice with no error of its occupancy, which begins now.
   *
   * @param worth the most that the mean can be from any moving state, at any time until then
   */
  Real meanAfter(Slice slice, Payoff payoff, double worth) {
    var sum = new BoundedSum();
    for (int state = 0; state < rested.length; state++) {
      if (rested[state] + restedError[state] > 0) {
        sum.add(rested[state] * payoff.at(state), 1.01 * restedError[state] * payoff.at(state));
      }
    }
    double[] flows = chain.outflow(slice.occupancy());
    for (int k = 0; k < flows.length; k++) {
      double paid = kernel.exit(rimState(k)) == 0 ? flows[k] * payoff.at(rimState(k)) : 0;
      sum.add(paid, chain.outflowError() * paid);
    }
    for (int place = 0; place < moving.length; place++) {
      sum.add(slice.mass()[place] * payoff.at(chain.region.states()[place]), 0);
    }
    double share = Roundoff.compound(relative, slice.relative() + 2 * ROUNDOFF);
    double doubt = sum.bound() + worth * (absolute + slice.absolute() + leak(flows));
    double bound = share * sum.value() + doubt + UNDERFLOW * payoff.top() + 1e-310;
    return Real.within(sum.value(), share < 1e-3 ? 1.01 * bound : payoff.top() + sum.value());
  }
}
