package dev.mkv.numeric.solve.spectral;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.numeric.sparse.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Chooses how to find the eigenvalues of one communicating class. Whether their radii are small
 * enough is for the caller to judge.
 *
 * @param phases the places of each cyclic set, in turn; none in continuous time
 */
public record ClassSpectrum(
    Submatrix block,
    boolean closed,
    List<int[]> phases,
    Supplier<Optional<ExactMatrix>> exact,
    ComputeSettings settings) {
  /** Beyond this size one modulus comes sooner by iteration than with all the others. */
  private static final int FEW_STATES = 300;

  private static final int TINY = 32;

  /** The share of the tolerance within which an answer is not worth another method. */
  private static final double SHARP = 1e-3;

  /** The multiplications that the power method may take. */
  private static final double POWER_WORK = 1e9;

  /** All the eigenvalues. Those that theory gives for a closed class are exact. */
  public List<Eigenvalue> eigenvalues() {
    if (block.size() == 1) {
      return List.of(
          closed ? root() : Eigenvalue.real(block.diagonal().values()[0], block.diagonalError()));
    }
    Optional<Symmetrisation> form = Symmetrisation.of(block);
    if (form.isPresent()) {
      requireSize(form.get().mostStates(), "a reversible class like this");
      return pinned(form.get().eigenvalues(settings.monitor()));
    }
    List<Eigenvalue> best = phases.size() > 1 ? byPeriod() : Gershgorin.unknown(block.size());
    if (!isSharp(best) && block.size() <= Gershgorin.MAX_STATES) {
      best = sharper(best, pinned(Gershgorin.eigenvalues(block.dense(), settings.monitor())));
    }
    List<Eigenvalue> doubtful = new ArrayList<>(best);
    doubtful.removeIf(this::isSettled);
    if (!doubtful.isEmpty()) {
      List<Eigenvalue> deflated = deflated(doubtful);
      best = isSharp(deflated) ? deflated : sharper(best, deflated);
    }
    if (Eigenvalue.widest(best) > settings.tolerance()) {
      requireSize(Gershgorin.MAX_STATES, "a class that is not reversible");
    }
    return best;
  }

  /**
   * Eigenvalues among which is the largest in modulus, leaving out the 1 of a closed class. The
   * time is discrete, and a closed class is aperiodic.
   */
  public List<Eigenvalue> leading() {
    int size = block.size();
    Optional<Symmetrisation> form = size == 1 ? Optional.empty() : Symmetrisation.of(block);
    if (form.isPresent() && form.get().isTridiagonal()) {
      return form.get().ranked(new int[] {0, size - (closed ? 2 : 1)}, settings.monitor());
    }
    if (form.isPresent() && size > FEW_STATES) {
      Eigenvalue modulus = Lanczos.modulus(form.get(), closed, settings);
      if (modulus.radius() <= settings.tolerance()) {
        return List.of(modulus);
      }
      if (size > form.get().mostStates()) {
        throw new Failure(
            "the eigenvalues of these "
                + Words.count(size, "state")
                + " lie too close together to bound the second within minutes",
            "use a smaller chain, or accept less with `--tolerance`");
      }
    }
    if (form.isEmpty() && !closed && size > 1) {
      List<Eigenvalue> root = List.of(perronRoot());
      if (isSharp(root)) {
        return root;
      }
    }
    List<Eigenvalue> values = new ArrayList<>(eigenvalues());
    for (int k = 0; closed && k < values.size(); k++) {
      if (values.get(k).re() == 1 && values.get(k).radius() == 0) {
        values.remove(k);
        break;
      }
    }
    return values;
  }

  private Eigenvalue root() {
    return Eigenvalue.real(phases.isEmpty() ? 0 : 1, 0);
  }

  private void requireSize(int most, String kind) {
    if (block.size() > most) {
      throw new Failure(
          "the eigenvalues of "
              + kind
              + " are verified for up to "
              + Words.count(most, "state")
              + ", and this one has "
              + Words.grouped(block.size()),
          "use a smaller chain; `slem` takes larger ones that are reversible, and `mixing` from a"
              + " start larger ones that mix soon");
    }
  }

  private boolean isSharp(List<Eigenvalue> values) {
    return Eigenvalue.widest(values) <= SHARP * settings.tolerance();
  }

  private static List<Eigenvalue> sharper(List<Eigenvalue> first, List<Eigenvalue> second) {
    return Eigenvalue.widest(first) < Eigenvalue.widest(second) ? first : second;
  }

  private List<Eigenvalue> pinned(List<Eigenvalue> values) {
    if (closed) {
      Eigenvalue.pin(values, root());
      for (int turn = 1; turn < phases.size(); turn++) {
        Eigenvalue.pin(values, Eigenvalue.rootOfUnity(turn, phases.size()));
      }
    }
    return values;
  }

  /** In a tiny class it is also worth proving that an eigenvalue is real, or is 0. */
  private boolean isSettled(Eigenvalue value) {
    boolean vague = Math.abs(value.isReal() ? value.re() : value.im()) < value.radius();
    return isSharp(List.of(value)) && !(vague && block.size() <= TINY);
  }

  private List<Eigenvalue> deflated(List<Eigenvalue> doubtful) {
    Optional<ExactMatrix> matrix = exact.get();
    List<Eigenvalue> values = matrix.isPresent() ? matrix.get().deflate(doubtful) : List.of();
    if (matrix.isEmpty() || values.isEmpty()) {
      return Gershgorin.unknown(block.size());
    }
    settings.monitor().used("exact deflation", block.size());
    if (values.size() < block.size()) {
      values.addAll(Gershgorin.eigenvalues(matrix.get().dense(), settings.monitor()));
    }
    return pinned(values);
  }

  /** With period d, the d-th roots of the eigenvalues of P^d on one cyclic set, and else zeros. */
  private List<Eigenvalue> byPeriod() {
    int first = 0;
    for (int phase = 0; phase < phases.size(); phase++) {
      first = phases.get(phase).length < phases.get(first).length ? phase : first;
    }
    if (phases.get(first).length > Gershgorin.MAX_STATES) {
      return Gershgorin.unknown(block.size());
    }
    List<Eigenvalue> powers = Gershgorin.eigenvalues(roundTrip(first), settings.monitor());
    if (closed) {
      Eigenvalue.pin(powers, root());
    }
    List<Eigenvalue> values = new ArrayList<>();
    for (Eigenvalue power : powers) {
      values.addAll(power.roots(phases.size()));
    }
    while (values.size() < block.size()) {
      values.add(Eigenvalue.real(0, 0));
    }
    return values;
  }

  private DenseEnclosure roundTrip(int phase) {
    int[] places = phases.get(phase);
    int period = phases.size();
    double share = Math.expm1(1.01 * period * block.productError());
    var power = new DenseEnclosure(places.length);
    double[] column = new double[block.size()];
    var moves = block.moves();
    for (int j = 0; j < places.length; j++) {
      settings.monitor().progress(DenseEnclosure.STAGE, (double) j / places.length);
      for (int i = 0; i < places.length; i++) {
        column[places[i]] = i == j ? 1 : 0;
      }
      for (int back = period - 1; back >= 0; back--) {
        for (int state : phases.get((phase + back) % period)) {
          column[state] = 0;
          for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
            column[state] += moves.weight()[move] * column[moves.target()[move]];
          }
        }
      }
      for (int i = 0; i < places.length; i++) {
        power.set(i, j, column[places[i]], share * column[places[i]] + 1e-290);
      }
    }
    return power;
  }

  /** For any positive x, the largest eigenvalue lies between the extremes of (Px)[i] / x[i]. */
  private Eigenvalue perronRoot() {
    double[] x = new double[block.size()];
    double[] product = new double[x.length];
    Arrays.fill(x, 1);
    double low = 0;
    double high = 2;
    double steps =
        Math.min(100.0 * x.length, POWER_WORK / (block.moves().count() + 4.0 * x.length));
    for (int step = 0; step < steps && high - low > 64 * ROUNDOFF; step++) {
      settings.monitor().progress(DenseEnclosure.STAGE, Double.NaN);
      block.times(x, product);
      double least = 2;
      double most = 0;
      double scale = Vectors.largest(x);
      for (int i = 0; i < x.length; i++) {
        least = Math.min(least, product[i] / x[i]);
        most = Math.max(most, product[i] / x[i]);
        // Half a step, so that a period does no harm.
        x[i] = Math.max(1e-200, (product[i] + high * x[i]) / scale);
      }
      low = Math.max(low, least);
      high = Math.min(high, most);
    }
    double error = high * block.productError() + block.diagonalError() + 1e-90;
    return Eigenvalue.real((low + high) / 2, Math.abs(high - low) / 2 + error);
  }
}
