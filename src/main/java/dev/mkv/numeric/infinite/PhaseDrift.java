package dev.mkv.numeric.infinite;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The drift of a tail's level, averaged over its phases.
 *
 * <p>Each phase's weights are divided by the power of t that the fastest of them grows as, which
 * changes only the time that the chain spends there. As t grows they then tend to the rates of a
 * {@link PhaseProcess}, each of whose closed classes has a mean drift. An <em>offset</em> u for
 * each phase, from the Poisson equation, makes t + u drift at that mean rate in every phase of the
 * class. A tail with one phase has the offset 0.
 */
final class PhaseDrift {
  /** Up to this many phases are solved for in fractions, whether that is needed or not. */
  private static final int ALWAYS_EXACT = 12;

  final TailMoves tail;
  final PhasePaths paths;

  /** The moves of each phase. */
  final List<List<TailMoves.Move>> rows;

  /** The power of t that each phase's total weight grows as. */
  final int[] orders;

  /** The phases in which one of the fastest moves is not local, so that they have no mean drift. */
  private final BitSet leaping = new BitSet();

  /** Each phase's own drift in the limit. */
  private final Real[] drifts;

  private final PhaseProcess process;
  private final List<ClosedClass> classes = new ArrayList<>();
  private Real @Nullable [] offsets;

  /** A closed class of the limit, with its number in the {@link PhaseProcess}. */
  record ClosedClass(int number, int[] phases, Real drift) {
    /** The sign of the drift. Fails as {@link Undecided} if it is not proved. */
    int sign() {
      return TailFunction.of(drift).sign();
    }
  }

  PhaseDrift(TailMoves tail, ComputeSettings settings) {
    this.tail = tail;
    rows = tail.rows();
    paths = new PhasePaths(rows, settings.monitor());
    orders = new int[tail.phases()];
    drifts = Vectors.zeros(tail.phases());
    List<SortedMap<Integer, Real>> limit = new ArrayList<>();
    boolean fractions = true;
    for (int phase = 0; phase < tail.phases(); phase++) {
      orders[phase] = rows.get(phase).stream().mapToInt(m -> m.weight().degree()).max().orElse(0);
      SortedMap<Integer, Real> row = new TreeMap<>();
      fractions &= readLimit(phase, row);
      limit.add(row);
    }
    boolean exact = fractions && tail.phases() <= ALWAYS_EXACT;
    PhaseProcess found = new PhaseProcess(limit, exact, settings);
    findClasses(found);
    if (fractions && !exact && !classes.stream().allMatch(each -> each.drift.hasSign())) {
      found = new PhaseProcess(limit, true, settings);
      findClasses(found);
    }
    process = found;
  }

  /** Finds a phase's rates and drift in the limit, and says whether they are plain fractions. */
  private boolean readLimit(int phase, SortedMap<Integer, Real> row) {
    List<TailMoves.Move> fastest = fastest(phase);
    if (!fastest.stream().allMatch(move -> move.target().isLocal())) {
      leaping.set(phase);
      return true;
    }
    boolean fractions = true;
    Real drift = Rational.ZERO;
    for (TailMoves.Move move : fastest) {
      Real rate = move.weight().lead();
      Real jump = Objects.requireNonNull(move.target().jump().moment(1).constant());
      fractions &= rate instanceof Rational && jump instanceof Rational;
      drift = drift.plus(rate.times(jump));
      if (move.destination() != phase) {
        row.merge(move.destination(), rate.plain(), Real::plus);
      }
    }
    drifts[phase] = drift.plain();
    return fractions;
  }

  private void findClasses(PhaseProcess found) {
    classes.clear();
    for (int number = 0; number < found.classes().size(); number++) {
      int[] phases = found.classes().get(number);
      if (!leaping.get(phases[0])) {
        classes.add(new ClosedClass(number, phases, found.mean(number, drifts)));
      }
    }
  }

  /** The moves of a phase that are left in the limit. */
  List<TailMoves.Move> fastest(int phase) {
    return rows.get(phase).stream().filter(m -> m.weight().degree() == orders[phase]).toList();
  }

  /** The closed classes that have a mean drift. */
  List<ClosedClass> classes() {
    return classes;
  }

  PhaseProcess process() {
    return process;
  }

  /** Each phase's own drift in the limit. Nobody may change the array. */
  Real[] ownDrifts() {
    return drifts;
  }

  /** The phases that lead only to closed classes with an outward drift. */
  BitSet outward() {
    var others = (BitSet) leaping.clone();
    for (ClosedClass each : classes) {
      if (each.drift.signum() <= 0) {
        others.or(BitSets.of(each.phases));
      }
    }
    return BitSets.complement(paths.leadingTo(others), tail.phases());
  }

  /**
   * The offsets. Outside the closed classes any drift can be had. There it is 0 if a class with no
   * drift leads to the phase, and else it is the weakest of the classes' drifts.
   */
  Real[] offsets() {
    if (offsets == null) {
      double weakest =
          classes.stream()
              .filter(each -> !each.drift.isZero())
              .mapToDouble(each -> Math.abs(each.drift.value()))
              .min()
              .orElse(1);
      BitSet outward = outward();
      Real[] wanted = new Real[tail.phases()];
      Arrays.setAll(wanted, phase -> Rational.of(outward.get(phase) ? weakest : -weakest));
      BitSet balanced = balanced();
      balanced.stream().forEach(phase -> wanted[phase] = Rational.ZERO);
      for (ClosedClass each : classes) {
        Arrays.stream(each.phases).forEach(phase -> wanted[phase] = each.drift);
      }
      Real[] excess = new Real[tail.phases()];
      Arrays.setAll(excess, phase -> drifts[phase].minus(wanted[phase]));
      Real[] solved = process.potential(excess);
      // With a drift to spare, any number near the offset does as well, and a double is quicker.
      Arrays.setAll(solved, k -> balanced.get(k) ? solved[k] : Rational.of(solved[k].value()));
      offsets = solved;
    }
    return offsets;
  }

  /** The phases that communicate with a closed class that has no drift. */
  BitSet balanced() {
    var balanced = new BitSet();
    for (ClosedClass each : classes) {
      if (each.drift.isZero()) {
        balanced.or(paths.communicatingWith(each.phases[0]));
      }
    }
    return balanced;
  }

  /** The greatest size of an offset. */
  double spread() {
    return Arrays.stream(offsets()).mapToDouble(offset -> offset.abs().upper()).max().orElse(0);
  }

  /** Where a move takes t plus the offset, as if its target had no floor. */
  TailValue corrected(TailMoves.Move move) {
    TailFunction base = move.target().base().plus(TailFunction.of(offsets()[move.destination()]));
    return new TailValue(base, move.target().draws(), null, null);
  }

  /** How far a move takes t plus the offset. */
  TailValue correctedJump(TailMoves.Move move) {
    return corrected(move).jump().plus(TailValue.of(offset(move.source()).times(Real.of(-1))));
  }

  TailFunction offset(int phase) {
    return TailFunction.of(offsets()[phase]);
  }

  /** The sum over a phase's moves of their weights times a function of them. */
  TailFunction sum(int phase, Function<TailMoves.Move, TailFunction> function) {
    TailFunction sum = TailFunction.ZERO;
    for (TailMoves.Move move : rows.get(phase)) {
      sum = sum.plus(move.weight().times(function.apply(move)));
    }
    return sum;
  }

  /**
   * The limit of a function over t^degree times the power of t that a phase's weights grow as. The
   * function must grow no faster than that.
   */
  Real limit(int phase, TailFunction function, int degree) {
    if (function.isZero() || function.degree() < orders[phase] + degree) {
      return Rational.ZERO;
    }
    if (function.degree() > orders[phase] + degree) {
      throw new Undecided("the mean drift of its phases is 0 in numbers that are not exact");
    }
    return function.lead();
  }
}
