package dev.mkv.numeric.analysis;

import dev.mkv.base.Failure;
import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Words;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.solve.PlanCache;
import dev.mkv.numeric.solve.Solver;
import dev.mkv.numeric.solve.evolution.Ensemble;
import dev.mkv.numeric.solve.evolution.Propagator;
import dev.mkv.numeric.solve.spectral.ExactMatrix;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The first time at which the total variation distance from stationary is at most a level. */
public final class MixingTime {
  /** Two distributions of so many bytes a state are held for each start, and a power or two. */
  private static final double BYTES_AN_ENTRY = 48;

  /** Exact fractions are tried only on ties within so many steps. */
  private static final int MAX_EXACT_STEPS = 4096;

  /** The most error of a coarse distance, as a share of the level. */
  private static final double COARSEST = 1e-6;

  private final ChainAnalysis analysis;
  private final ExactMatrix.Entries entries;
  private final Propagator propagator;
  private final boolean discrete;
  private final Real level;
  private final int size;

  /** Fails unless the chain is ergodic. The level is positive. */
  public MixingTime(ChainAnalysis analysis, ExactMatrix.Entries entries, Real level) {
    analysis.chain().moves().requirePlain();
    this.analysis = analysis;
    this.entries = entries;
    this.level = level;
    propagator =
        new FloatingTransientSolver(analysis.chain(), new BitSet(), analysis.settings())
            .propagator(Rational.ONE);
    discrete = analysis.chain().time() == TimeKind.DISCRETE;
    size = analysis.chain().size();
    ClassStructure structure = analysis.structure();
    if (structure.classCount() > 1) {
      throw new Failure(
          "a mixing time needs an irreducible chain, and this one is reducible, with "
              + Words.count(structure.classCount(), "class"),
          "ask `absorb` for the time to reach a closed class, or `restrict` the chain to one");
    }
    int period = discrete ? structure.period(0).orElseThrow() : 1;
    if (period > 1) {
      throw new Failure(
          "this chain never mixes, since it is periodic, with period " + period,
          "ask it of the lazy chain, with `of lazy`");
    }
  }

  public Real from(InitialLaw start) {
    return isImmediate() ? Rational.ZERO : search(List.of(start), 1, Rational.ZERO);
  }

  /**
   * The time from the worst start. The rarest state is tried first, since it tends to be the worst.
   */
  public Real worst() {
    if (isImmediate()) {
      return Rational.ZERO;
    }
    MemoryLimit.require(
        BYTES_AN_ENTRY * size * size,
        "following each of " + Words.count(size, "start"),
        "give one start with `from`");
    double[] masses = analysis.shares(InitialLaw.at(0)).values();
    List<InitialLaw> starts = new ArrayList<>();
    int rarest = 0;
    for (int state = 0; state < size; state++) {
      starts.add(InitialLaw.at(state));
      rarest = masses[state] < masses[rarest] ? state : rarest;
    }
    Real least = search(List.of(starts.get(rarest)), size, Rational.ZERO);
    double before = least.lower() * (1 - 1e-6);
    return search(starts, 1, Rational.of(discrete ? Math.floor(before) : before));
  }

  /** The refusal of a search that meets a distance whose bound holds the level. */
  public static Failure tooNear(Rational time, Real level) {
    return new Failure(
        "the distance at time "
            + CorrectDigits.of(time)
            + " is too near "
            + CorrectDigits.of(level)
            + " to tell which is larger",
        "ask for a slightly different distance");
  }

  /** Searches with coarse bounds, which are cheaper, and again if they do not settle the time. */
  private Real search(List<InitialLaw> starts, int copies, Rational early) {
    var coarse =
        new Search(
            starts, copies, level.value() * Math.min(COARSEST, analysis.settings().tolerance()));
    try {
      Real time = coarse.time(early);
      if (!discrete || time instanceof Rational || !coarse.ensemble.coarsened()) {
        return time;
      }
    } catch (Failure failure) {
      if (!coarse.ensemble.coarsened()) {
        throw failure;
      }
    }
    return new Search(starts, copies, 0).time(early);
  }

  private boolean isImmediate() {
    return size == 1 || level.lower() >= 1;
  }

  /** The search for the time at which all of some starts have mixed. */
  private final class Search {
    private final List<InitialLaw> starts;
    private final Ensemble ensemble;
    private final Map<Rational, Real> surpluses = new HashMap<>();

    /** The latest time that is surely too early, and the earliest that is surely late enough. */
    private @Nullable Rational tooEarly;

    private @Nullable Rational lateEnough;

    Search(List<InitialLaw> starts, int copies, double coarseError) {
      this.starts = starts;
      List<int[]> states = new ArrayList<>();
      List<Vector> masses = new ArrayList<>();
      for (InitialLaw start : starts) {
        states.add(start.states());
        masses.add(Vector.of(start.masses()));
      }
      Vector stationary = analysis.shares(InitialLaw.at(0));
      ensemble = new Ensemble(propagator, states, masses, stationary, copies, coarseError);
    }

    /** Searches on from a time that is known to be too early, or from 0. */
    Real time(Rational early) {
      if (early.isZero() && decided(early).signum() >= 0) {
        return early;
      }
      if (!early.isZero()) {
        lookJustAfter(early);
      }
      Real time =
          new QuantileSearch(analysis.chain(), analysis.settings(), this::surplus).find(early);
      if (discrete && time instanceof Rational step) {
        decided(step);
      }
      return time;
    }

    /** Tries times ever further beyond an early one, since the answer is often close behind it. */
    private void lookJustAfter(Rational early) {
      surplus(early);
      for (double share = 0x1p-18; share < 1 && lateEnough == null; share *= 32) {
        double time = early.value() * (1 + share);
        surplus(Rational.of(discrete ? Math.ceil(time) : time));
      }
    }

    private Real decided(Rational time) {
      Real surplus = surplus(time);
      if (!isDecided(surplus)) {
        throw tooNear(time, level);
      }
      return surplus;
    }

    /** The level less the distance at a time, or at a time that settles the sign of that. */
    private Real surplus(Rational time) {
      if (lateEnough != null && time.compareTo(lateEnough) > 0) {
        return surplus(lateEnough);
      }
      if (tooEarly != null && time.compareTo(tooEarly) < 0) {
        return surplus(tooEarly);
      }
      Real surplus = surpluses.get(time);
      if (surplus == null) {
        surplus = ensemble.surplus(time, level);
        if (!isDecided(surplus) && discrete && time.value() <= MAX_EXACT_STEPS) {
          surplus = exactSurplus((int) time.value()).orElse(surplus);
        }
        if (!isDecided(surplus) && surplus.bound() > level.value() / 4) {
          throw new Failure(
              "a distance of "
                  + CorrectDigits.of(level)
                  + " is too small to tell from the error of the computation",
              "ask for a larger distance, such as 1e-6");
        }
        surpluses.put(time, surplus);
        if (surplus.hasSign() && surplus.signum() < 0) {
          tooEarly = time;
        } else if (isDecided(surplus)) {
          lateEnough = time;
        }
      }
      return surplus;
    }

    private Optional<Real> exactSurplus(int steps) {
      int[] all = IntStream.range(0, size).toArray();
      ExactMatrix matrix = ExactMatrix.of(entries, all, analysis.settings().monitor()).orElse(null);
      if (matrix == null) {
        return Optional.empty();
      }
      List<Rational[]> laws = new ArrayList<>();
      for (InitialLaw start : starts) {
        var law = new Rational[size];
        Arrays.fill(law, Rational.ZERO);
        for (int k = 0; k < start.states().length; k++) {
          if (!(start.masses().get(k) instanceof Rational mass) || matrix.isSpent()) {
            return Optional.empty();
          }
          law[start.states()[k]] = mass;
        }
        for (int step = 0; step < steps; step++) {
          law = matrix.after(law);
        }
        laws.add(law);
      }
      if (matrix.isSpent()) {
        return Optional.empty();
      }
      Vector stationary =
          new Solver(matrix.moves(), analysis.settings(), new PlanCache()).classLaw(all).law();
      Real worst = Rational.ZERO;
      for (Rational[] law : laws) {
        worst = Reals.max(worst, distance(law, stationary));
      }
      return Optional.of(level.minus(((Rational) worst.simplest()).plain()));
    }
  }

  private static Real distance(Rational[] law, Vector other) {
    Real distance = Rational.ZERO;
    for (int state = 0; state < law.length; state++) {
      Real excess = law[state].minus(other.get(state));
      distance = excess.signum() > 0 ? distance.plus(excess) : distance;
    }
    return distance;
  }

  private static boolean isDecided(Real surplus) {
    return surplus.hasSign() || surplus.isZero();
  }
}
