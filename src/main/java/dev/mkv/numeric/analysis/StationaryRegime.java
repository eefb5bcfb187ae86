package dev.mkv.numeric.analysis;

import dev.mkv.base.Failure;
import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Words;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.Vector;
import org.jspecify.annotations.Nullable;

/** Questions about a chain with one closed class, in its stationary regime. */
public final class StationaryRegime {
  /**
   * The approximate bytes per state that the vectors of a variance or a correlation take, with the
   * chain and its factors.
   */
  private static final double BYTES_A_STATE = 300;

  private static final double BYTES_A_MOVE = 24;

  private final ChainAnalysis analysis;
  private @Nullable RegenerationState regeneration;

  StationaryRegime(ChainAnalysis analysis) {
    this.analysis = analysis;
    int closed = analysis.structure().closedClasses().length;
    if (closed > 1) {
      throw new Failure(
          "the chain has no single stationary regime, since it has "
              + Words.count(closed, "closed class"),
          "ask about one of its `classes`, with `restrict`");
    }
  }

  /** The mean time to a target drawn from the stationary law, for an irreducible chain. */
  public Real kemeny() {
    Real constant = regeneration().kemeny();
    if (!analysis.solver().isSharp(constant)) {
      Real other = regeneration().moved().kemeny();
      constant = other.plain().bound() < constant.plain().bound() ? other : constant;
    }
    return Tolerance.keep(analysis.settings(), constant);
  }

  /** An entry of (I - P + 1π)⁻¹, or of (1π - Q)⁻¹, for an irreducible chain. */
  public Real fundamental(int from, int to) {
    return regeneration().fundamental(from, to);
  }

  /** The limit of the variance of the sum of a function over a span of time, over that span. */
  public Real asymptoticVariance(Vector function) {
    requireRoom("an asymptotic variance");
    return new AsymptoticVariance(analysis, regeneration(), function).variance();
  }

  public Autocorrelation autocorrelation(Vector function) {
    requireRoom("an autocorrelation");
    return new Autocorrelation(
        analysis, regeneration().law, regeneration().nearlyCentred(function));
  }

  private void requireRoom(String answer) {
    FiniteChain chain = analysis.chain();
    MemoryLimit.require(
        BYTES_A_STATE * chain.size() + BYTES_A_MOVE * chain.moves().count(),
        answer + " on " + Words.count(chain.size(), "state"),
        "use fewer states, or allow more memory with MKV_JAVA_OPTS=-Xmx...");
  }

  private RegenerationState regeneration() {
    if (regeneration == null) {
      Vector law = analysis.shares(InitialLaw.at(0));
      regeneration = new RegenerationState(analysis, law, Pointwise.placeOfLargest(law));
    }
    return regeneration;
  }
}
