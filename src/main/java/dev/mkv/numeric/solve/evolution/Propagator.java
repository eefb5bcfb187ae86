package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.solve.evolution.Stepper.Budget;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Computes the distributions of one chain at later times, by a {@link Trajectory} for each start.
 * Its trajectories share its scratch space.
 */
public final class Propagator {
  final StoppedMoves kernel;
  final LocalRegion.Finder finder;
  final Stepper stepper;
  final ComputeSettings settings;

  /** The relative error that answers aim at. */
  final double aim;

  private @Nullable Squaring shared;
  private @Nullable BandSquaring banded;

  /** The list last looked in, and the place there of each of its states. */
  private int[] indexed = {};

  private int[] places = {};

  /**
   * The self-loop probabilities, {@code stays}, are null for a chain in continuous time.
   *
   * @param stopped the states whose moves are ignored, so that they keep what reaches them
   * @param drift the share by which a continuous time may differ from the one that is asked for
   */
  public Propagator(
      Moves moves, @Nullable Vector stays, BitSet stopped, double drift, ComputeSettings settings) {
    this.settings = settings;
    aim = settings.tolerance() / 100;
    // A span of time is rounded once on its own and once as a number of ticks.
    kernel = new StoppedMoves(moves, stays, stopped, stays == null ? drift + 3 * ROUNDOFF : 0);
    finder = new LocalRegion.Finder(kernel);
    stepper = new Stepper(kernel, finder, settings.monitor(), 0);
  }

  /**
   * The course of the distribution that starts with these masses on these distinct states.
   *
   * @param longRun solves for the long-run share of each state from this start, if that can be done
   */
  public Trajectory from(int[] states, Vector masses, @Nullable Supplier<Vector> longRun) {
    MassVector mass = MassVector.initial(states, masses);
    return new Trajectory(
        this,
        new MethodChooser.Origin(mass, squaring(states), new SlicedMeans(this, mass), longRun));
  }

  /** A squaring on what these states reach, with the powers already found if they serve. */
  Squaring squaring(int[] states) {
    if (shared != null && shared.region.closed() && shared.knows(states)) {
      return shared;
    }
    LocalRegion region = finder.around(states, Squaring.MAX_STATES, Double.MAX_VALUE);
    shared = new Squaring(kernel, region, settings.monitor());
    return shared;
  }

  /** The squaring with absolute errors, on a region that holds every state. */
  BandSquaring bandSquaring(LocalRegion whole) {
    if (banded == null) {
      banded = new BandSquaring(this, whole);
    }
    return banded;
  }

  /** The error at which stepping gives way to a squaring of this cost, which keeps more digits. */
  double steppingError(double dense) {
    return dense < 1e6 ? 1e-4 * aim : dense < 1e9 ? aim : settings.tolerance() / 2;
  }

  /** The distribution from each state. Rows are stepped one by one until squaring is cheaper. */
  public List<Vector> matrix(Rational time) {
    int size = kernel.size();
    int[] all = new int[size];
    List<MassVector> origins = new ArrayList<>();
    for (int state = 0; state < size; state++) {
      all[state] = state;
      origins.add(MassVector.at(state));
    }
    Squaring squaring = squaring(all);
    double dense = squaring.cost(time.value(), size);
    double share = Math.min(dense, MethodChooser.MAX_WORK) / size;
    var budget = new Budget(share / 16, share, steppingError(dense));
    List<Vector> rows = new ArrayList<>();
    for (MassVector origin : origins) {
      MassVector mass = stepper.advance(origin, time, MassVector.FINEST, budget);
      if (!mass.time().equals(time)) {
        break;
      }
      rows.add(row(origin, mass));
    }
    if (rows.size() == size) {
      settings.monitor().used(kernel.stepping(), size);
    } else if (dense > MethodChooser.MAX_WORK) {
      throw refusal(Math.min(dense, size * stepper.forecast()));
    } else {
      for (MassVector mass : squaring.advance(origins.subList(rows.size(), size), time)) {
        rows.add(row(origins.get(rows.size()), mass));
      }
    }
    return rows;
  }

  private Vector row(MassVector origin, MassVector mass) {
    BitSet possible = mass.holders();
    if (possible.cardinality() < kernel.size()) {
      possible = new TransientSupport(kernel, origin.states(), settings.monitor()).at(mass.time());
    }
    Vector row = mass.spread(kernel.size(), possible);
    for (int state = 0; state < row.size(); state++) {
      double value = row.values()[state];
      if (possible.get(state) && !settings.accepts(2 * mass.loss(), value)) {
        MassVector bracketed = bracket(origin, mass.time(), mass.loss());
        return bracketed == null ? row : bracketed.spread(kernel.size(), possible);
      }
    }
    return row;
  }

  /**
   * The mass between those of two chains that have every ill-known weight at its least and at its
   * most, or null if they cannot be had. It charges such weights only to the states that they feed,
   * where a single pass charged {@code loss} to every state.
   */
  @Nullable MassVector bracket(MassVector origin, Rational time, double loss) {
    if (loss > 1e-3 || origin.lost() > 0) {
      return null;
    }
    var budget = new Budget(0, MethodChooser.MAX_WORK, settings.tolerance());
    List<MassVector> extremes = new ArrayList<>();
    for (int side = -1; side <= 1; side += 2) {
      MassVector mass =
          new Stepper(kernel, finder, settings.monitor(), side)
              .advance(origin, time, MassVector.FINEST, budget);
      if (!mass.time().equals(time)) {
        return null;
      }
      extremes.add(mass);
    }
    return MassVector.between(extremes.get(0), extremes.get(1), kernel.size());
  }

  /** Where a state is in a list, or -1. Asking again about the same list takes no time. */
  int place(int[] states, int state) {
    if (states != indexed || places.length == 0) {
      places = places.length == 0 ? new int[kernel.size()] : places;
      for (int place = 0; place < states.length; place++) {
        places[states[place]] = place;
      }
      indexed = states;
    }
    return places[state] < states.length && states[places[state]] == state ? places[state] : -1;
  }

  Failure refusal(double work) {
    long order = Math.round(Math.min(308, Math.log10(work)));
    return new Failure(
        "following the "
            + Words.count(kernel.size(), "state")
            + " so far ahead would take about 10^"
            + order
            + " operations, and no shortcut could be proved",
        "ask about a shorter time, or about the long run with `stationary` or `absorb`");
  }
}
