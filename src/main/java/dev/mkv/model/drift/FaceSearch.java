package dev.mkv.model.drift;

import dev.mkv.base.Monitor;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.numeric.drift.ApproximateFormula;
import dev.mkv.numeric.drift.CountDraw;
import dev.mkv.numeric.drift.Domination;
import dev.mkv.numeric.drift.ExpPolynomial;
import dev.mkv.numeric.drift.ExpRatio;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.sparse.BitSets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a function of the state is finite everywhere, and at most some -ε outside a finite
 * set. It cuts the states into faces until the function has one formula on each, and its sign
 * follows by {@link Domination} outside a box.
 */
final class FaceSearch {
  private static final int MAX_FACES = 40_000;

  /** The most times that a face with one formula is cut to find its sign. */
  private static final int MAX_CUTS = 1500;

  /** The numbers of single outcomes that are tried in turn, where two draws are compared. */
  private static final int[] EFFORTS = {0, 8, 32, 128, 512};

  /** The function on a face, or null if that has no states. It may throw {@link Face.Split}. */
  interface Reader {
    @Nullable ApproximateFormula on(Face face, int singleOutcomes);
  }

  /** What stands in the way of the proof. */
  enum Obstacle {
    NOT_NEGATIVE,
    TENDS_TO_ZERO,
    /** The mean over a draw has no finite bound. */
    INFINITE,
    UNKNOWN
  }

  /**
   * Where the proof fails: at the points of a face that are {@code first}, {@code first + 1} and so
   * on times a direction.
   *
   * @param constant the value of the function there, if it has just one
   */
  record Counterexample(
      Obstacle obstacle, Face face, BitSet direction, long first, @Nullable Real constant) {
    long[] state(long count) {
      long[] point = new long[face.dimension()];
      direction.stream().forEach(variable -> point[variable] = count);
      return face.at(point);
    }
  }

  /**
   * A face on which the function is at most some -ε wherever one variable has reached its limit.
   */
  private record Box(Face face, ApproximateFormula formula, List<Long> limits) {
    double size() {
      return limits.stream().mapToDouble(Long::doubleValue).reduce(1, (a, b) -> a * b);
    }
  }

  private final Reader reader;
  private final Deque<Face> open;
  private final List<Box> boxes = new ArrayList<>();
  private @Nullable Counterexample counterexample;
  private int cuts;

  /** The greatest value on the infinite faces, while each has a constant. */
  private @Nullable Real greatest;

  private boolean constants = true;

  FaceSearch(StateSpace space, Reader reader) {
    this.reader = reader;
    open = new ArrayDeque<>(Face.covering(space));
    for (int read = 0; counterexample == null && !open.isEmpty(); read++) {
      if (read + open.size() > MAX_FACES) {
        throw Face.tooMany();
      }
      Face face = open.remove();
      try {
        examine(face);
      } catch (Face.Split split) {
        open.addAll(split.parts);
      } catch (CountDraw.Diverges diverges) {
        counterexample = new Counterexample(Obstacle.INFINITE, face, all(face), 0, null);
      }
    }
  }

  /** Where the proof failed, or null if it is complete. */
  @Nullable Counterexample counterexample() {
    return counterexample;
  }

  /** The least bound on the function outside a finite set, if it takes only a few values there. */
  @Nullable Real greatestFarOut() {
    return constants ? greatest : null;
  }

  private static BitSet all(Face face) {
    var all = new BitSet();
    all.set(0, face.dimension());
    return all;
  }

  private void examine(Face face) {
    ApproximateFormula formula = null;
    for (int effort : EFFORTS) {
      ApproximateFormula before = formula;
      formula = reader.on(face, effort);
      if (formula == null) {
        return;
      }
      if (before != null && !isTighter(face, formula, before)) {
        break;
      }
      if (encloses(face, formula)) {
        return;
      }
      counterexample = refutation(face, formula);
      if (counterexample != null || formula.error().isZero()) {
        break;
      }
    }
    if (counterexample == null) {
      cut(face, Objects.requireNonNull(formula).upper());
    }
  }

  private static boolean isTighter(
      Face face, ApproximateFormula formula, ApproximateFormula before) {
    long[] corner = new long[face.dimension()];
    Real gain = before.error().at(corner).minus(formula.error().at(corner));
    return gain.hasSign() && gain.signum() > 0;
  }

  /** Notes the box outside which a face has no exception, and says whether there is one. */
  private boolean encloses(Face face, ApproximateFormula formula) {
    ExpRatio upper = formula.upper();
    List<Long> limits = new ArrayList<>();
    for (int variable = 0; variable < face.dimension(); variable++) {
      limits.add(Domination.shiftFor(upper, variable, Domination::isUniformlyNegative));
      if (limits.contains(-1L)) {
        return false;
      }
    }
    boxes.add(new Box(face, formula, limits));
    if (face.dimension() > 0) {
      Real constant = formula.error().isZero() ? upper.constant() : null;
      constants &= constant != null;
      greatest = greatest == null || constant == null ? constant : Reals.max(greatest, constant);
    }
    return true;
  }

  /**
   * Looks along each edge of a face, and along its diagonal, for states at which the claim is
   * false.
   */
  private static @Nullable Counterexample refutation(Face face, ApproximateFormula formula) {
    int along = face.dimension();
    for (int edge = 0; edge < along + (along > 1 ? 1 : 0); edge++) {
      BitSet direction = edge < along ? BitSets.of(new int[] {edge}) : all(face);
      ApproximateFormula ray =
          formula.map(ratio -> ratio.map(part -> onRay(part, direction, along)));
      long first =
          Domination.shiftFor(ray.lower(), along, far -> Domination.isNonnegative(far.numerator()));
      boolean exact = ray.error().isZero();
      if (first >= 0) {
        return new Counterexample(
            Obstacle.NOT_NEGATIVE, face, direction, first, exact ? ray.value().constant() : null);
      }
      if (exact && Domination.shiftFor(ray.value(), along, Domination::isUniformlyNegative) < 0) {
        first =
            Domination.shiftFor(
                ray.value(), along, far -> Domination.isPositive(far.numerator().negate()));
        return new Counterexample(
            first < 0 ? Obstacle.UNKNOWN : Obstacle.TENDS_TO_ZERO,
            face,
            direction,
            Math.max(0, first),
            null);
      }
    }
    return null;
  }

  /** A formula on a ray, in a new variable that comes after those of the face. */
  private static ExpPolynomial onRay(ExpPolynomial formula, BitSet direction, int along) {
    ExpPolynomial ray = formula;
    for (int variable = 0; variable < along; variable++) {
      ray =
          ray.substitute(
              variable,
              direction.get(variable) ? ExpPolynomial.variable(along) : ExpPolynomial.ZERO);
    }
    return ray;
  }

  /**
   * Slices off the states near a side if the rest is then settled, and otherwise halves the face by
   * a diagonal.
   */
  private void cut(Face face, ExpRatio upper) {
    if (face.dimension() == 1 || ++cuts > MAX_CUTS) {
      counterexample = new Counterexample(Obstacle.UNKNOWN, face, all(face), 0, null);
      return;
    }
    int nearest = -1;
    long least = Face.MAX_PARTS;
    for (int variable = 0; variable < face.dimension(); variable++) {
      long distance = Domination.shiftFor(upper, variable, Domination::isUniformlyNegative);
      if (distance > 0 && distance < least) {
        nearest = variable;
        least = distance;
      }
    }
    if (nearest >= 0) {
      open.addAll(face.sliced(nearest, least));
      return;
    }
    BitSet needed = all(face);
    long distance = Domination.shiftFor(upper, needed, Domination::isUniformlyNegative);
    if (distance <= 0 || distance >= Face.MAX_PARTS) {
      open.addAll(halves(face, upper.numerator()));
      return;
    }
    for (int variable = 0; variable < face.dimension(); variable++) {
      needed.clear(variable);
      needed.set(
          variable,
          !Domination.isUniformlyNegative(upper.map(part -> part.shifted(needed, distance))));
    }
    open.addAll(face.sliced(needed.nextSetBit(0), distance));
  }

  /**
   * Cuts between the shortest two directions that meet in a positive term, or else the shortest two
   * of all.
   */
  private static List<Face> halves(Face face, ExpPolynomial formula) {
    List<BitSet> positive = formula.variablesOfPositiveTerms();
    List<Face> halves = List.of();
    long least = Long.MAX_VALUE;
    for (int first = 0; first < face.dimension(); first++) {
      for (int second = 0; second < first; second++) {
        BitSet pair = BitSets.of(new int[] {first, second});
        boolean meet = positive.stream().anyMatch(term -> BitSets.difference(pair, term).isEmpty());
        long cost = face.length(first) + face.length(second) + (meet ? 0 : Integer.MAX_VALUE);
        if (cost < least) {
          least = cost;
          halves = face.ordered(first, second);
        }
      }
    }
    return halves;
  }

  /** How many states a complete proof leaves to be looked at one by one. */
  double candidates() {
    return boxes.stream().mapToDouble(Box::size).sum();
  }

  /**
   * For a complete proof, the states at which the function is not negative, in order, and a bound
   * on it at each. A value that is 0 within its bound counts.
   */
  SortedMap<long[], Real> exceptions(Monitor monitor) {
    SortedMap<long[], Real> found = new TreeMap<>(Arrays::compare);
    for (Box box : boxes) {
      long[] point = new long[box.limits.size()];
      for (long number = 0; number < box.size(); number++) {
        monitor.progress("working out the drift", Double.NaN);
        long left = number;
        for (int k = 0; k < point.length; k++) {
          point[k] = left % box.limits.get(k);
          left /= box.limits.get(k);
        }
        Real upper = upper(box, point);
        if (!isNegative(upper)) {
          found.put(box.face.at(point), upper);
        }
      }
    }
    return found;
  }

  private static boolean isNegative(Real number) {
    return number.hasSign() && number.signum() < 0;
  }

  /**
   * A bound at one point, which is read by itself if the formula of its face leaves the sign open.
   */
  private Real upper(Box box, long[] point) {
    ApproximateFormula formula = box.formula;
    for (int effort = 0; ; effort++) {
      Real value = formula.value().at(point);
      Real error = formula.error().at(point);
      Real upper = value.plus(error);
      if (error.isZero()
          || isNegative(upper)
          || isNegative(error.minus(value))
          || effort == EFFORTS.length
          || (effort > 0 && error.upper() < 1e-13)) {
        return upper;
      }
      formula = Objects.requireNonNull(reader.on(Face.point(box.face.at(point)), EFFORTS[effort]));
    }
  }
}
