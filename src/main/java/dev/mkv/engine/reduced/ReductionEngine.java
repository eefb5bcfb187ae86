package dev.mkv.engine.reduced;

import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.infinite.InfiniteRows;
import dev.mkv.numeric.infinite.RecurrenceClass;
import dev.mkv.numeric.infinite.RecurrenceVerdict;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.ChainStructure;
import dev.mkv.query.Planner;
import dev.mkv.query.Question;
import dev.mkv.query.Refusals;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Answers questions about the structure, the matrices and the mixing of an infinite chain from its
 * rules, its laws and its passages, whichever engines give those.
 */
public final class ReductionEngine extends ReducingEngine {

  /** Takes the planner that it is part of. */
  public ReductionEngine(Supplier<Planner> planner) {
    super(planner, Model.class);
  }

  private BasicQuestions about(Question<?> question) {
    return new BasicQuestions(planner(), question.model());
  }

  @Override
  public Optional<ChainStructure> structure(Question.Structure question) {
    return Optional.of(
        question
            .model()
            .attachment(LevelStructure.class, () -> new LevelStructure(about(question))));
  }

  @Override
  public Optional<Value> transitions(Question.Transitions question) {
    Model model = question.model();
    var rows = new InfiniteRows(model);
    return Optional.of(
        about(question)
            .matrix((from, to) -> rows.entry(model.valuationOf(from), model.valuationOf(to))));
  }

  @Override
  public Optional<Value> matrixAt(Question.MatrixAt question) {
    BasicQuestions chain = about(question);
    return Optional.of(chain.matrix((from, to) -> chain.transition(from, to, question.time())));
  }

  @Override
  public Optional<Value> limit(Question.Limit question) {
    BasicQuestions chain = about(question);
    ChainStructure structure = chain.structure();
    if (!structure.irreducible()) {
      if (chain.isDiscrete() && structure.periods(true).stream().anyMatch(period -> period > 1)) {
        structure.classes().forEach(ReductionEngine::requireLimit);
      }
      return Optional.of(chain.matrix((from, to) -> limitEntry(chain, from, to)));
    }
    RecurrenceVerdict verdict = chain.verdict();
    if (verdict.kind() == RecurrenceClass.NULL || verdict.kind() == RecurrenceClass.TRANSIENT) {
      return Optional.of(chain.matrix((from, to) -> Rational.ZERO));
    }
    chain.requireStationary("a limit other than 0");
    if (chain.period() > 1) {
      throw Refusals.noLimit(chain.model().title(), chain.period());
    }
    return Optional.of(chain.matrix((from, to) -> chain.share(to)));
  }

  private static void requireLimit(ChainStructure.CommunicatingClass each) {
    int period = each.period().orElse(1);
    if (period > 1
        && each.kind() != RecurrenceClass.NULL
        && each.kind() != RecurrenceClass.TRANSIENT) {
      throw Refusals.noLimit("the class " + Notation.of(each.states()), period);
    }
  }

  /**
   * By the renewal theorem, the chance of reaching a state times its mean stay over its mean return
   * time.
   */
  private static Real limitEntry(BasicQuestions chain, Value from, Value to) {
    SparseDistribution moves = chain.model().row(chain.model().valuationOf(to)).moves();
    Real share = Rational.ONE;
    if (moves.size() > 0) {
      Real cycle = chain.meanReturn(to);
      if (cycle.isInfinite()) {
        return Rational.ZERO;
      }
      share = share.dividedBy(chain.isDiscrete() ? cycle : cycle.times(moves.sum()));
    }
    return share.times(chain.reach(from, List.of(to), List.of()));
  }

  @Override
  public Optional<Real> mixing(Question.Mixing question) {
    return Optional.of(new MixingSearch(about(question), question).time());
  }
}
