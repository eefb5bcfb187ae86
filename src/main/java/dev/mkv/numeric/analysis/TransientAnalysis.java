package dev.mkv.numeric.analysis;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Words;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.solve.evolution.Payoff;
import dev.mkv.numeric.sparse.Vector;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The laws of one chain at finite times, for one thread at a time.
 *
 * <p>A time is finite and nonnegative, and in discrete time whole. Asking for rising times from one
 * start continues the work rather than repeating it.
 */
public final class TransientAnalysis {
  /** The solver for ordinary numbers. */
  final FloatingTransientSolver floating;

  private final FiniteChain chain;
  private final BitSet stopped;
  private final ComputeSettings settings;
  private @Nullable TransientSolver augmented;

  public TransientAnalysis(FiniteChain chain, ComputeSettings settings) {
    this(chain, new BitSet(), settings);
  }

  /** The stopped states keep what reaches them. */
  TransientAnalysis(FiniteChain chain, BitSet stopped, ComputeSettings settings) {
    this.chain = chain;
    this.stopped = stopped;
    this.settings = settings;
    floating = new FloatingTransientSolver(chain, stopped, settings);
  }

  /** The law of the state at a time, worked out only as precisely as it is asked. */
  public StateLaw after(InitialLaw start, Real time) {
    return new Law(start, time);
  }

  /** Refuses a dense matrix that would not fit in memory. */
  public static void requireRoomForMatrix(int size) {
    MemoryLimit.require(
        32.0 * size * size,
        "the matrix of " + Words.count(size, "state"),
        "ask for one row, with `distribution from … after …`");
  }

  /** The rows of P^n, or of exp(Qt). */
  public List<Vector> matrixAfter(Real time) {
    requireRoomForMatrix(chain.size());
    List<Vector> rows =
        isAugmented(InitialLaw.at(0), time)
            ? IntStream.range(0, chain.size())
                .mapToObj(InitialLaw::at)
                .map(start -> augmented(start).probabilities(start, time))
                .toList()
            : floating.propagator(time).matrix(Reals.guess(time));
    rows.forEach(row -> Tolerance.keep(settings, row));
    return rows;
  }

  /**
   * An upper bound on the probability of some states at a time. It is meant to be above that by no
   * more than a small share of it, or else by about {@code slack}.
   */
  public double atMost(InitialLaw start, Real time, BitSet states, double slack) {
    return floating.atMost(start, time, new Payoff.Indicator((BitSet) states.clone(), true), slack);
  }

  /** The mean of a function, as a term of an answer that is held to the tolerance as a whole. */
  Real term(InitialLaw start, Real time, Vector function) {
    return isAugmented(start, time) || function.isAugmented()
        ? augmented(start).expect(start, time, function)
        : floating.signedMean(start, time, function).value();
  }

  /** Whether the law from this start at this time is augmented. */
  private boolean isAugmented(InitialLaw start, Real time) {
    return chain.isAugmented() || time instanceof Augmented || start.isAugmented();
  }

  private TransientSolver augmented(InitialLaw start) {
    if (augmented == null) {
      augmented =
          chain.isExact() || start.isExact()
              ? new ExactTransientSolver(chain, stopped, settings.monitor())
              : new DualTransientSolver(chain, stopped, settings);
    }
    return augmented;
  }

  private final class Law implements StateLaw {
    private final InitialLaw start;
    private final Real time;
    private @Nullable Vector all;

    Law(InitialLaw start, Real time) {
      this.start = start;
      this.time = time;
    }

    private TransientSolver solver() {
      return isAugmented(start, time) ? augmented(start) : floating;
    }

    @Override
    public Real probability(int state) {
      return solver().probability(start, time, state);
    }

    @Override
    public Real probability(BitSet states) {
      return solver().probability(start, time, states);
    }

    @Override
    public Real expect(Vector function) {
      return (function.isAugmented() ? augmented(start) : solver()).expect(start, time, function);
    }

    @Override
    public Vector probabilities() {
      if (all == null) {
        all = Tolerance.keep(settings, solver().probabilities(start, time));
      }
      return all;
    }
  }
}
