package dev.mkv.numeric.analysis;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.spectral.ClassSpectrum;
import dev.mkv.numeric.solve.spectral.Eigenvalue;
import dev.mkv.numeric.solve.spectral.Eigenvector;
import dev.mkv.numeric.solve.spectral.ExactMatrix;
import dev.mkv.numeric.solve.spectral.Submatrix;
import dev.mkv.numeric.sparse.MoveSums;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The eigenvalues of a transition matrix or a generator, which are those of its classes together.
 * Each answer has an absolute error of at most the tolerance, or is a failure.
 */
public final class Spectrum {
  private static final int MAX_KEPT_VECTORS = 1024;

  private final ChainAnalysis analysis;
  private final ClassStructure structure;
  private final ComputeSettings settings;
  private final ExactMatrix.Entries entries;
  private final boolean discrete;
  private final Submatrix matrix;
  private final Map<Integer, Eigenvector> vectors = new HashMap<>();
  private @Nullable List<Eigenvalue> eigenvalues;
  private @Nullable Real secondModulus;

  /** Takes the matrix's entries as the rules give them, for what rounding cannot decide. */
  public Spectrum(ChainAnalysis analysis, ExactMatrix.Entries entries) {
    analysis.chain().moves().requirePlain();
    this.analysis = analysis;
    this.entries = entries;
    structure = analysis.structure();
    settings = analysis.settings();
    FiniteChain chain = analysis.chain();
    discrete = chain.time() == TimeKind.DISCRETE;
    matrix = new Submatrix(chain.moves(), discrete ? chain.stays() : lessExits(chain.moves()));
  }

  private static Vector lessExits(Moves moves) {
    Vector exits = MoveSums.outflow(moves, Pointwise.constant(Rational.ONE, moves.size()));
    return Vector.of(moves.size(), state -> exits.finite(state).negate());
  }

  /**
   * All of them, by falling modulus or in continuous time real part, and then by falling real and
   * imaginary parts. The first are those of the closed classes, in the classes' order.
   */
  public List<Eigenvalue> eigenvalues() {
    if (eigenvalues == null) {
      List<Eigenvalue> all = new ArrayList<>();
      for (int classIndex = 0; classIndex < structure.classCount(); classIndex++) {
        for (Eigenvalue value : of(classIndex).eigenvalues()) {
          requireSharp(value.radius(), "an eigenvalue");
          all.add(value);
        }
      }
      eigenvalues = List.copyOf(sorted(all));
    }
    return eigenvalues;
  }

  private List<Eigenvalue> sorted(List<Eigenvalue> all) {
    List<Eigenvalue> sorted = new ArrayList<>();
    List<Eigenvalue> rest = new ArrayList<>();
    for (Eigenvalue value : all) {
      boolean root = value.radius() == 0 && value.re() == (discrete ? 1 : 0) && value.isReal();
      (root ? sorted : rest).add(value);
    }
    List<ToDoubleFunction<Eigenvalue>> keys =
        List.of(Eigenvalue::size, Eigenvalue::re, Eigenvalue::im);
    sort(rest, discrete ? keys : keys.subList(1, keys.size()));
    sorted.addAll(rest);
    return sorted;
  }

  /** Sorts by the first key, and by the next among those that it cannot tell apart. */
  private static void sort(List<Eigenvalue> values, List<ToDoubleFunction<Eigenvalue>> keys) {
    ToDoubleFunction<Eigenvalue> key = keys.get(0);
    values.sort(Comparator.comparingDouble(key).reversed());
    int from = 0;
    for (int k = 1; keys.size() > 1 && k <= values.size(); k++) {
      Eigenvalue first = values.get(from);
      if (k == values.size()
          || key.applyAsDouble(first) - key.applyAsDouble(values.get(k))
              > first.radius() + values.get(k).radius()) {
        if (k > from + 1) {
          sort(values.subList(from, k), keys.subList(1, keys.size()));
        }
        from = k;
      }
    }
  }

  /** The second largest modulus in discrete time, and 0 if there is one state. */
  public Real secondModulus() {
    if (secondModulus == null) {
      int[] closed = structure.closedClasses();
      boolean unit = closed.length > 1 || structure.period(closed[0]).orElseThrow() > 1;
      secondModulus = unit ? Rational.ONE : largestModulus();
    }
    return secondModulus;
  }

  private Real largestModulus() {
    double low = 0;
    double high = 0;
    for (int classIndex = 0; classIndex < structure.classCount(); classIndex++) {
      for (Eigenvalue value : of(classIndex).leading()) {
        boolean known = Double.isFinite(value.radius());
        low = known ? Math.max(low, value.modulus().lower()) : low;
        high = Math.max(high, known ? value.modulus().upper() : 1);
      }
    }
    high = Math.min(high, 1);
    double bound = low == high ? 0 : 0.501 * (high - low) + Real.ROUNDOFF * high;
    requireSharp(bound, "the second eigenvalue");
    return Real.within((low + high) / 2, bound);
  }

  private void requireSharp(double radius, String what) {
    if (!settings.accepts(radius, 1)) {
      throw new Failure(
          what
              + " of this chain is too ill-conditioned to be given within "
              + CorrectDigits.of(settings.tolerance())
              + ": rounding in its matrix "
              + (radius < 0.1
                  ? "could move it by " + CorrectDigits.of(Real.within(radius, 0), 1)
                  : "could move it anywhere"),
          discrete
              ? "ask `mixing` how fast the chain settles, or use a smaller chain"
              : "ask `mixing` how fast the chain settles; if its rates are huge, use a shorter unit"
                  + " of time");
    }
  }

  private ClassSpectrum of(int classIndex) {
    settings
        .monitor()
        .progress("finding eigenvalues", (double) classIndex / structure.classCount());
    int[] states = structure.states(classIndex);
    List<int[]> phases = discrete ? structure.cyclicClasses(classIndex) : List.of();
    for (int[] phase : phases) {
      Arrays.setAll(phase, k -> Arrays.binarySearch(states, phase[k]));
    }
    return new ClassSpectrum(
        matrix.on(states),
        structure.closed(classIndex),
        phases,
        () -> ExactMatrix.of(entries, states, settings.monitor()),
        settings);
  }

  /**
   * Whether this eigenvalue's eigenvectors are determined, by theory or by its gap to the other
   * eigenvalues.
   */
  public boolean hasVectors(int index) {
    return index < structure.closedClasses().length
        || Eigenvector.isAlone(eigenvalues(), index, eigenvalues().get(index));
  }

  /**
   * An eigenvector of one of the {@link #eigenvalues}, whose largest entry is 1. But those of a
   * closed class are its stationary law on the left, and the chance of ending there on the right.
   */
  public Eigenvector vector(int index, boolean left) {
    int key = left ? ~index : index;
    Eigenvector vector = vectors.get(key);
    if (vector == null) {
      int[] closed = structure.closedClasses();
      vector =
          index < closed.length
              ? new Eigenvector(
                  left ? lawOf(closed[index]) : endingIn(closed[index]),
                  new Vector(new double[analysis.chain().size()], 0))
              : Eigenvector.of(matrix, eigenvalues(), index, left, settings);
      if (vectors.size() == MAX_KEPT_VECTORS) {
        vectors.clear();
      }
      vectors.put(key, vector);
    }
    return vector;
  }

  private Vector lawOf(int classIndex) {
    return analysis.longRun(InitialLaw.at(structure.firstState(classIndex))).probabilities();
  }

  private Vector endingIn(int classIndex) {

    ReachAvoid goal = analysis.endingIn(classIndex);
    return Vector.of(
        analysis.chain().size(), state -> Tolerance.keep(settings, goal.hit(InitialLaw.at(state))));
  }
}
