package dev.mkv.model.drift;

import dev.mkv.lang.eval.CellDomain;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.IntRange;
import dev.mkv.numeric.drift.ExpPolynomial;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The valuations that are a corner plus a sum of whole multiples of some directions. The multiples
 * t(0), t(1) and so on are the variables of the formulas on the face, and are at least 0. The
 * directions are independent, so a face is infinite unless it has none.
 */
final class Face {
  /** The most faces that one cut may make. */
  static final int MAX_PARTS = 20_000;

  /** Says that a face has no one formula, and gives the faces that it falls into. */
  static final class Split extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final transient List<Face> parts;

    Split(List<Face> parts) {
      super(null, null, false, false);
      this.parts = parts;
    }
  }

  private final long[] corner;
  private final List<long[]> directions;

  private Face(long[] corner, List<long[]> directions) {
    this.corner = corner;
    this.directions = directions;
  }

  static Face point(long[] valuation) {
    return new Face(valuation, List.of());
  }

  /**
   * Faces that hold each valuation of a space once: an orthant for each value of the finite cells.
   */
  static List<Face> covering(StateSpace space) {
    List<Face> faces = List.of(point(new long[space.packing().cells()]));
    for (StateSpace.Axis axis : space.axes()) {
      for (int k = 0; k < axis.cells(); k++) {
        int cell = axis.firstCell() + k;
        requireFew((double) faces.size() * (axis.domain().isEndless() ? 1 : axis.domain().size()));
        faces =
            faces.stream().flatMap(face -> face.extended(cell, axis.domain()).stream()).toList();
      }
    }
    return faces;
  }

  private static void requireFew(double parts) {
    if (parts > MAX_PARTS) {
      throw tooMany();
    }
  }

  static Undecided tooMany() {
    return new Undecided("its states fall into too many cases");
  }

  private List<Face> extended(int cell, CellDomain domain) {
    IntRange range = domain.range();
    if (range == null || !range.isEndless()) {
      return LongStream.range(0, domain.size())
          .mapToObj(ordinal -> extended(cell, ordinal, 0))
          .toList();
    }
    if (range.lacksFirst() && range.lacksLast()) {
      long middle = -range.first() / range.step();
      return List.of(extended(cell, middle, 1), extended(cell, middle - 1, -1));
    }
    return List.of(
        range.lacksLast() ? extended(cell, 0, 1) : extended(cell, range.count() - 1, -1));
  }

  private Face extended(int cell, long ordinal, int sense) {
    long[] moved = corner.clone();
    moved[cell] = ordinal;
    List<long[]> more = new ArrayList<>(directions);
    if (sense != 0) {
      long[] direction = new long[corner.length];
      direction[cell] = sense;
      more.add(direction);
    }
    return new Face(moved, more);
  }

  int dimension() {
    return directions.size();
  }

  long[] corner() {
    return corner;
  }

  /** The valuation at some values of the variables. */
  long[] at(long[] point) {
    long[] valuation = corner;
    for (int k = 0; k < dimension(); k++) {
      valuation = plus(valuation, point[k], directions.get(k));
    }
    return valuation;
  }

  /** How far a cell's ordinal is from that of the corner, as a formula. */
  ExpPolynomial displacement(int cell) {
    ExpPolynomial sum = ExpPolynomial.ZERO;
    for (int k = 0; k < dimension(); k++) {
      sum = sum.plus(ExpPolynomial.variable(k).times(Real.of(directions.get(k)[cell])));
    }
    return sum;
  }

  long length(int variable) {
    return Arrays.stream(directions.get(variable)).map(Math::abs).sum();
  }

  private static long[] plus(long[] from, long times, long[] direction) {
    long[] sum = new long[from.length];
    Arrays.setAll(sum, cell -> from[cell] + times * direction[cell]);
    return sum;
  }

  /**
   * The face with its corner moved along one direction, and that direction replaced or left out.
   */
  private Face changed(int variable, long distance, long @Nullable [] direction) {
    List<long[]> others = new ArrayList<>(directions);
    if (direction == null) {
      others.remove(variable);
    } else if (Arrays.stream(direction).anyMatch(step -> Math.abs(step) > MAX_PARTS)) {
      throw tooMany();
    } else {
      others.set(variable, direction);
    }
    return new Face(plus(corner, distance, directions.get(variable)), others);
  }

  /** The faces on which a variable has each value below a count, and the face of all the rest. */
  List<Face> sliced(int variable, long count) {
    requireFew((double) count);
    List<Face> parts = new ArrayList<>();
    for (long value = 0; value < count; value++) {
      parts.add(changed(variable, value, null));
    }
    parts.add(changed(variable, count, directions.get(variable)));
    return parts;
  }

  /** The face on which one variable is at least another, and the face on which it is less. */
  List<Face> ordered(int first, int second) {
    long[] diagonal = plus(directions.get(first), 1, directions.get(second));
    return List.of(
        changed(second, 0, diagonal),
        changed(second, 1, directions.get(second)).changed(first, 0, diagonal));
  }

  /** The faces on which a variable has each remainder. */
  List<Face> byRemainder(int variable, long modulus) {
    requireFew((double) modulus);
    long[] longer = plus(new long[corner.length], modulus, directions.get(variable));
    return LongStream.range(0, modulus)
        .mapToObj(remainder -> changed(variable, remainder, longer))
        .toList();
  }
}
