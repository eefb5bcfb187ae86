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
 * is lost or wrong was moving, and is charged only its {@link PayoffCeiling}. For the sink of a
 * reward, that is far less than the payoff of the sink itself.
 */
final class SlicedMass {
  /** Exceeds the effect of underflow and of faint weights, as a share of the top payoff. */
  private static final double UNDERFLOW = 1e-250;

  /** Building a region costs about as much as this many products on it. */
  private static final double BUILD_PRODUCTS = 25;

  private final Propagator propagator;
  private final StoppedMoves kernel;
  private final BitSet members = new BitSet();

  /** The mass at rest in each state of the whole chain. */
  private final double[] rested;

  /** For a state at rest, the error of its mass. For any other, all that was misplaced there. */
  private final double[] errors;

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
    errors = new double[kernel.size()];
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
    double[] flows = chain.outflow(slice.occupancy());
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
    double[] doubts = chain.outflow(slice.occupancyError());
    for (int k = 0; k < flows.length; k++) {
      int state = rimState(k);
      if (kernel.exit(state) == 0) {
        rested[state] += flows[k];
        errors[state] += doubts[k] + chain.outflowError() * flows[k];
      } else {
        errors[state] += doubts[k] + flows[k];
      }
    }
    for (int place = 0; place < moving.length; place++) {
      errors[chain.region.states()[place]] += slice.misplaced()[place];
    }
    absolute += slice.absolute();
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

  /** The state that holds the most moving mass. */
  int commonest() {
    int best = 0;
    for (int place = 1; place < moving.length; place++) {
      best = moving[place] > moving[best] ? place : best;
    }
    return chain.region.states()[best];
  }

  /** About what the roundings of a {@link ChebyshevSeries} up to a time would do to an answer. */
  double rounding(PayoffCeiling ceiling, Rational end) {
    double sum = 0;
    double horizon = end.value();
    for (int place = 0; place < moving.length; place++) {
      double worth = ceiling.at(chain.region.states()[place], horizon);
      sum -= chain.diagonal[place] * moving[place] * worth;
    }
    return 2 * chain.generatorError * sum * ticksTo(end);
  }

  /**
   * The mean of a payoff at the {@code horizon}, which is reached from now by a slice with no error
   * of its occupancy.
   */
  Real meanAfter(Slice slice, PayoffCeiling ceiling, double horizon) {
    Payoff payoff = ceiling.payoff;
    var sum = new BoundedSum();
    double doubt = ceiling.largest(horizon) * (absolute + slice.absolute());
    for (int state = 0; state < rested.length; state++) {
      if (rested[state] + errors[state] > 0) {
        sum.add(rested[state] * payoff.at(state), 0);
        boolean moves = kernel.exit(state) > 0;
        doubt += errors[state] * (moves ? ceiling.at(state, horizon) : payoff.at(state));
      }
    }
    double[] flows = chain.outflow(slice.occupancy());
    for (int k = 0; k < flows.length; k++) {
      int state = rimState(k);
      if (kernel.exit(state) == 0) {
        double paid = flows[k] * payoff.at(state);
        sum.add(paid, chain.outflowError() * paid);
      } else {
        doubt += flows[k] * ceiling.at(state, horizon);
      }
    }
    for (int place = 0; place < moving.length; place++) {
      int state = chain.region.states()[place];
      sum.add(slice.mass()[place] * payoff.at(state), 0);
      doubt += slice.misplaced()[place] * ceiling.at(state, horizon);
    }
    double share = Roundoff.compound(relative, slice.relative() + 2 * ROUNDOFF);
    double bound = share * sum.value() + sum.bound() + doubt + UNDERFLOW * payoff.top() + 1e-310;
    return Real.within(sum.value(), share < 1e-3 ? 1.01 * bound : payoff.top() + sum.value());
  }
}
