package dev.mkv.model.drift;

import dev.mkv.lang.check.Type;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Lists;
import dev.mkv.numeric.drift.ExpPolynomial;
import dev.mkv.numeric.drift.ExpRatio;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The states of a face as values of the chain's variables, and the states that updates make of
 * them.
 */
final class FaceStates {
  private final StateSpace space;
  private final Face face;

  FaceStates(StateSpace space, Face face) {
    this.space = space;
    this.face = face;
  }

  /** The value of each variable. */
  List<FaceValue> variables() {
    return Lists.mapped(space.axes(), this::variable);
  }

  private FaceValue variable(StateSpace.Axis axis) {
    if (!axis.domain().isEndless()) {
      return FaceValue.of(axis.value(face.corner()));
    }
    if (axis.list()) {
      return FaceValue.of(
          IntStream.range(0, axis.shape().get(0))
              .mapToObj(k -> variable(axis.entry(k, axis.variable())))
              .toList(),
          false);
    }
    long step = Objects.requireNonNull(axis.domain().range()).step();
    ExpPolynomial atCorner = ExpPolynomial.of(axis.value(face.corner()).asReal());
    return FaceValue.of(
        ExpRatio.of(atCorner.plus(face.displacement(axis.firstCell()).times(Real.of(step)))),
        Type.INT);
  }

  /** A value with the part at a path replaced, or null if it has no such part. */
  static @Nullable FaceValue replaced(FaceValue whole, List<FaceValue> path, FaceValue part) {
    if (path.isEmpty()) {
      return part;
    }
    if (!(path.get(0) instanceof FaceValue.Fixed index)) {
      throw new Undecided("the entry that a rule sets changes with an unbounded number");
    }
    List<FaceValue> items = new ArrayList<>(whole.items());
    long position = index.value().asLong();
    FaceValue entry =
        position < 0 || position >= items.size()
            ? null
            : replaced(items.get((int) position), path.subList(1, path.size()), part);
    if (entry == null) {
      return null;
    }
    items.set((int) position, entry);
    return FaceValue.of(items, false);
  }

  /** Whether a variable can take a value. */
  static boolean fits(StateSpace.Axis axis, FaceValue value, FaceInterpreter terms) {
    if (axis.list()) {
      List<FaceValue> items = value.items();
      return items.size() == axis.shape().get(0)
          && items.stream().allMatch(item -> fits(axis.entry(0, axis.variable()), item, terms));
    }
    if (value instanceof FaceValue.Fixed fixed) {
      return axis.domain().ordinal(fixed.value()) >= 0;
    }
    IntRange range = axis.domain().range();
    return terms.isIn(value, range != null ? range : axis.domain().indexed());
  }
}
