package dev.mkv.model;

import dev.mkv.numeric.analysis.Autocorrelation;
import dev.mkv.numeric.analysis.ChainAnalysis;
import dev.mkv.numeric.analysis.ExpectedReward;
import dev.mkv.numeric.analysis.HittingTime;
import dev.mkv.numeric.analysis.Spectrum;
import dev.mkv.numeric.analysis.TimeLaw;
import dev.mkv.numeric.analysis.TransientAnalysis;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.chain.StepTransitions;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.RectangularMoves;
import dev.mkv.numeric.sparse.Vector;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A chain, or a closed part of one, whose states are numbered and whose moves are stored, together
 * with its solvers.
 */
public final class ListedChain extends NumberedStates {
  public final TermCache<HittingTime> hittings = new TermCache<>(REMEMBERED);
  public final TermCache<TimeLaw> timeLaws = new TermCache<>(REMEMBERED);
  public final TermCache<ExpectedReward> rewards = new TermCache<>(REMEMBERED);
  public final TermCache<IntFunction<Real>> invariants = new TermCache<>(REMEMBERED);
  public final TermCache<Autocorrelation> correlations = new TermCache<>(REMEMBERED);

  private final FiniteChain chain;
  private @Nullable ChainAnalysis analysis;
  private @Nullable TransientAnalysis evolution;
  private @Nullable Spectrum spectrum;

  private final @Nullable RareMoveSearch rareMoves;

  ListedChain(Model model, StateSet states, FiniteChain chain, @Nullable RareMoveSearch rareMoves) {
    super(model, states);
    this.chain = chain;
    this.rareMoves = rareMoves;
  }

  /** The search that added moves too rare to be in the model's rows, if this listing has any. */
  public Optional<RareMoveSearch> rareMoves() {
    return Optional.ofNullable(rareMoves);
  }

  public FiniteChain chain() {
    return chain;
  }

  public ChainAnalysis analysis() {
    if (analysis == null) {
      analysis = model.analyse(this);
    }
    return analysis;
  }

  public TransientAnalysis evolution() {
    if (evolution == null) {
      evolution = new TransientAnalysis(chain, settings());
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

  /**
   * The transitions of one step from all but the stopped states. In continuous time the weights are
   * rates.
   */
  public StepTransitions transitions(BitSet stopped) {
    return transitions(stopped, chain.stays());
  }

  private StepTransitions transitions(BitSet stopped, Vector stays) {
    return new StepTransitions(
        stateSet(), stateSet(), RectangularMoves.of(chain.moves(), stays, stopped));
  }

  /** The moves on which a reward is earned, with those from a state to itself in either time. */
  public StepTransitions movesEarning(StepFunction reward, BitSet stopped) {
    if (chain.time() == TimeKind.DISCRETE || !SelfLoops.possibleIn(model)) {
      return transitions(stopped);
    }
    BitSet earning = reward.mayEarnByStaying(this, stopped);
    NamedMoves.Writer writer =
        model.workspace.isAugmented()
            ? null
            : NamedMoves.of(model)
                .flatMap(moves -> moves.writers(event -> 0, earning.cardinality()))
                .map(Supplier::get)
                .orElse(null);
    var row = new LabelledRow(stateSet().packing());
    return transitions(
        stopped,
        Vector.of(
            size(),
            state -> earning.get(state) ? selfLoopRate(state, writer, row) : Rational.ZERO));
  }

  private Real selfLoopRate(int state, NamedMoves.@Nullable Writer writer, LabelledRow row) {
    settings().monitor().progress("listing the moves that stay", (double) state / size());
    long[] valuation = stateSet().valuation(state);
    row.start(valuation);
    Real quick = writer != null && writer.write(valuation, 0, row) ? row.weightTo(valuation) : null;
    return quick != null ? quick : numbers().lifted(SelfLoops.rate(model, valuation));
  }
}
