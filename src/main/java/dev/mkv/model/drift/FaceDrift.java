package dev.mkv.model.drift;

import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.ConstantFolder;
import dev.mkv.lang.value.Bool;
import dev.mkv.model.StateFunction;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.numeric.drift.ApproximateFormula;
import dev.mkv.numeric.drift.CountDraw;
import dev.mkv.numeric.drift.ExpRatio;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The drift of one function on the faces of one chain: the mean change of the function in a step or
 * a unit of time.
 */
final class FaceDrift {
  /** The most moves that one proof may read. */
  private static final int MAX_MOVES = 150_000;

  /** Smaller bases give weaker Chernoff bounds, but let a law have a heavier tail. */
  private static final List<Real> CHERNOFF_BASES =
      List.of(
          Rational.of(7, 4),
          Rational.of(7, 5),
          Rational.of(5, 4),
          Rational.of(9, 8),
          Rational.of(33, 32),
          Rational.of(257, 256));

  /** A function of the state, as a formula on a face. */
  interface Height {
    ExpRatio at(List<FaceValue> variables, FaceComparisons comparisons);
  }

  final ChainRules rules;
  final Height function;
  private long moves;

  FaceDrift(ChainRules rules, Height function) {
    this.rules = rules;
    this.function = function;
  }

  /** A function that a script has written. */
  static FaceDrift of(ChainRules rules, StateFunction function) {
    List<Variable> variables = rules.space.variables();
    Term term =
        new ConstantFolder(rules.evaluator, function.env(), variables).fold(function.term());
    return new FaceDrift(
        rules,
        (values, comparisons) -> {
          var terms = new FaceInterpreter(rules.evaluator, comparisons);
          FaceValue value = terms.interpret(term, terms.bindAll(variables, values, function.env()));
          return value instanceof FaceValue.Fixed fixed && fixed.value() instanceof Bool truth
              ? ExpRatio.of(Real.of(truth.asBoolean() ? 1 : 0))
              : value.formula();
        });
  }

  /** The function on a face, or null if the face has no states. It may throw {@link Face.Split}. */
  @Nullable ExpRatio height(Face face) {
    tick();
    var row = new FaceRow(this, new FaceComparisons(face, 0), CHERNOFF_BASES.get(0));
    return row.hasStates() ? row.height() : null;
  }

  /**
   * The drift on a face, or null if the face has no states. It may throw {@link Face.Split} or
   * {@link CountDraw.Diverges}.
   *
   * @param singleOutcomes where two draws are compared, the number of outcomes that are taken one
   *     by one. More give tighter bounds.
   */
  @Nullable ApproximateFormula drift(Face face, int singleOutcomes) {
    for (int k = 0; ; k++) {
      var row = new FaceRow(this, new FaceComparisons(face, singleOutcomes), CHERNOFF_BASES.get(k));
      try {
        return row.hasStates() ? row.drift() : null;
      } catch (CountDraw.Diverges diverges) {
        if (!row.hasForked() || k == CHERNOFF_BASES.size() - 1) {
          throw diverges;
        }
      }
    }
  }

  /**
   * Reads the row of a face's corner in the ordinary way, which fails with a plain message if it is
   * faulty.
   */
  void checkRow(Face face) {
    rules.model.row(face.corner());
  }

  /** Lets as much work be done again. */
  void renewBudget() {
    moves = 0;
  }

  void tick() {
    if (++moves % 64 == 0) {
      rules.model.workspace.settings().monitor().progress("working out the drift", Double.NaN);
    }
    if (moves > MAX_MOVES) {
      throw Face.tooMany();
    }
  }
}
