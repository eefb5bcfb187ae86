package dev.mkv.numeric.solve.evolution;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Vector;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The distributions that follow from one start.
 *
 * <p>A first pass drops the states with very little mass. If what it lost is too much for the size
 * of the answer, the cut-off is lowered and the work redone. Answers aim at a hundredth of the
 * tolerance. Their bounds are proved, and whether those are good enough is for the caller to check.
 */
public final class Trajectory {
  /** On a chain with fewer moves than this, a finer first pass costs next to nothing. */
  private static final int FEW_MOVES = 10_000;

  /** After less work than this, a finer pass will not keep the user waiting. */
  private static final double LIGHT_WORK = 2e8;

  /** A pass whose cut-off is this share of a loss seldom loses more than that. */
  private static final double CUTOFF_PER_LOSS = 1e-8;

  private final Propagator propagator;
  private final MassVector origin;
  private final TransientSupport support;
  private MethodChooser chooser;

  Trajectory(Propagator propagator, MethodChooser.Origin start) {
    this.propagator = propagator;
    origin = start.mass();
    StoppedMoves kernel = propagator.kernel;
    support = new TransientSupport(kernel, origin.states(), propagator.settings.monitor());
    double share =
        Math.min(1e-8, propagator.aim) * (kernel.moves.count() < FEW_MOVES ? 1e-22 : 1e-7);
    chooser =
        new MethodChooser(propagator, start, Math.max(MassVector.FINEST, share * MassVector.UNIT));
  }

  /** Whether the last question took so little work that more digits can be had for the asking. */
  public boolean light() {
    return chooser.work() < LIGHT_WORK;
  }

  /**
   * The mean of a payoff, which is exactly 0 if it pays at no state that is possible then.
   *
   * @param scale a size to judge the error against, where the mean is smaller
   */
  public Real mean(Rational time, Payoff payoff, double scale) {
    var question = new PayoffQuery(time, payoff, scale);
    PayoffMean estimate = chooser.mean(question);
    if ((estimate == null || !estimate.mean().hasSign()) && payoff.vanishesOn(support.at(time))) {
      return Rational.ZERO;
    }
    if (estimate == null) {
      throw refusal();
    }
    while (true) {
      double size = question.share(estimate.mean().value());
      if (estimate.loss() <= (light() ? 1 : 10) * propagator.aim * size) {
        return estimate.mean();
      }
      if (chooser.cutoff == MassVector.FINEST) {
        MassVector bracketed = propagator.bracket(origin, time, estimate.loss());
        return (bracketed == null ? estimate : bracketed.mean(payoff)).mean();
      }
      MethodChooser finer = finer(estimate.loss(), size);
      PayoffMean better = finer.mean(question);
      if (better == null) {
        return estimate.mean();
      }
      chooser = finer;
      estimate = better;
    }
  }

  /**
   * An upper bound on the chance of an event. No finer pass is made to lower it by less than {@code
   * slack}, so states with far less mass than that never set the clock.
   */
  public double atMost(Rational time, Payoff event, double slack) {
    double cutoff = Math.max(MassVector.FINEST, CUTOFF_PER_LOSS * slack * MassVector.UNIT);
    if (slack > 0 && cutoff < chooser.cutoff) {
      chooser = chooser.finer(cutoff);
    }
    return mean(time, event, Math.min(1, slack / propagator.aim)).upper();
  }

  /** The probability of every state, which is exactly 0 for those that are impossible then. */
  public Vector probabilities(Rational time) {
    MassVector mass = chooser.mass(time);
    if (mass == null) {
      throw refusal();
    }
    BitSet possible = support.at(time);
    while (true) {
      Vector all = mass.spread(propagator.kernel.size(), possible);
      double least = 1;
      for (int state = possible.nextSetBit(0); state >= 0; state = possible.nextSetBit(state + 1)) {
        least = Math.min(least, Math.max(all.values()[state], ComputeSettings.SMALLEST));
      }
      MassVector better = mass.loss() <= propagator.aim * least ? null : improve(mass, least);
      if (better == null || better.lost() >= mass.lost()) {
        return all;
      }
      mass = better;
    }
  }

  private @Nullable MassVector improve(MassVector mass, double size) {
    if (chooser.cutoff == MassVector.FINEST) {
      return propagator.bracket(origin, mass.time(), mass.loss());
    }
    MethodChooser finer = finer(mass.loss(), size);
    MassVector better = finer.mass(mass.time());
    if (better == null) {
      return null;
    }
    chooser = finer;
    return better.lost() < mass.lost() ? better : improve(better, size);
  }

  /**
   * A chooser with a lower cut-off, which should lose little enough for a probability of this size.
   */
  private MethodChooser finer(double loss, double size) {
    double factor = 1e-6 * propagator.aim * size / loss;
    // An answer far below the loss is mostly missing, so its size is not yet known.
    double share = chooser.cutoff * MassVector.PER_UNIT;
    return chooser.finer(
        Math.max(MassVector.FINEST, chooser.cutoff * Math.max(factor, share * share * share)));
  }

  private Failure refusal() {
    return propagator.refusal(chooser.work());
  }
}
