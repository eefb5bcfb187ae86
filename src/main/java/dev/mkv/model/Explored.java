package dev.mkv.model;

import dev.mkv.analysis.Analysis;
import dev.mkv.analysis.Autocorrelation;
import dev.mkv.analysis.Evolution;
import dev.mkv.analysis.Hitting;
import dev.mkv.analysis.Rewards;
import dev.mkv.analysis.Spectrum;
import dev.mkv.analysis.TimeLaw;
import dev.mkv.chain.FiniteChain;
import dev.mkv.chain.StateSet;
import dev.mkv.chain.Stride;
import dev.mkv.chain.Time;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.sparse.Transfer;
import dev.mkv.sparse.Vector;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A chain, or a part that it never leaves, with its states numbered and its solvers at hand. */
public final class Explored extends Numbered {
  public final Memo<Hitting> hittings = new Memo<>(REMEMBERED);
  public final Memo<TimeLaw> timeLaws = new Memo<>(REMEMBERED);
  public final Memo<Rewards> rewards = new Memo<>(REMEMBERED);
  public final Memo<IntFunction<Real>> invariants = new Memo<>(REMEMBERED);
  public final Memo<Autocorrelation> correlations = new Memo<>(REMEMBERED);

  private final FiniteChain chain;
  private @Nullable Analysis analysis;
  private @Nullable Evolution evolution;
  private @Nullable Spectrum spectrum;

  private final @Nullable RareMoveSearch rareMoves;

  Explored(Model model, StateSet states, FiniteChain chain, @Nullable RareMoveSearch rareMoves) {
    super(model, states);
    this.chain = chain;
    this.rareMoves = rareMoves;
  }

  /** The search that gave it moves which are too rare to be in the model's rows, if it has any. */
  public Optional<RareMoveSearch> rareMoves() {
    return Optional.ofNullable(rareMoves);
  }

  public FiniteChain chain() {
    return chain;
  }

  public Analysis analysis() {
    if (analysis == null) {
      analysis = model.analyse(this);
    }
    return analysis;
  }

  public Evolution evolution() {
    if (evolution == null) {
      evolution = new Evolution(chain, effort());
    }
    return evolution;
  }

  public Spectrum spectrum() {
    if (spectrum == null) {
      spectrum = new Spectrum(analysis(), new MatrixEntries(model));
    }
    return spectrum;
  }

  /** Whether this is all of the chain, and not only what a start reaches. */
  public boolean isWhole() {
    return model.isWhole(this);
  }

  /** Its step from all but the stopped states. In continuous time the weights are rates. */
  public Stride stride(BitSet stopped) {
    return stride(stopped, chain.stays());
  }

  private Stride stride(BitSet stopped, Vector stays) {
    return new Stride(stateSet(), stateSet(), Transfer.of(chain.moves(), stays, stopped));
  }

  /** The moves on which a reward is earned, with those from a state to itself in either time. */
  public Stride movesEarning(StepFunction reward, BitSet stopped) {
    if (chain.time() == Time.DISCRETE || !SelfLoops.possibleIn(model)) {
      return stride(stopped);
    }
    BitSet earning = reward.mayEarnByStaying(this, stopped);
    return stride(
        stopped,
        Vector.of(size(), state -> earning.get(state) ? selfLoopRate(state) : Rational.ZERO));
  }

  private Real selfLoopRate(int state) {
    effort().monitor().progress("listing the moves that stay", (double) state / size());
    return numbers().lifted(SelfLoops.rate(model, stateSet().digits(state)));
  }
}
