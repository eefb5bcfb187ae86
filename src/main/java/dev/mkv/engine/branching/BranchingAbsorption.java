package dev.mkv.engine.branching;

import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.lang.value.Reportable;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.query.AbsorptionAnswer;
import dev.mkv.query.TimeDistribution;
import java.util.List;

/** Where a branching process ends. It dies out at 0, or else grows for ever. */
record BranchingAbsorption(Model model, BranchingArrival extinction) implements AbsorptionAnswer {
  private static final List<Value> CLASSES = List.of(Value.of(List.of(Value.of(0))));

  @Override
  public TimeDistribution time() {
    return extinction.law();
  }

  @Override
  public Reportable into() {
    return new Into();
  }

  /** The probability of ending at 0. */
  private final class Into implements Reportable {
    private List<Value> probabilities() {
      return List.of(Value.of(extinction.ever()));
    }

    @Override
    public Value at(List<Value> keys) {
      if (model.valuationOf(keys.get(0))[0] != 0) {
        throw AbsorptionAnswer.transientState(keys.get(0));
      }
      return probabilities().get(0);
    }

    @Override
    public String title() {
      return "the probabilities of 1 ending";
    }

    @Override
    public List<ReportBlock> report() {
      return AbsorptionAnswer.table(CLASSES, probabilities());
    }

    @Override
    public Value data() {
      return RecordValue.of(
          List.of("classes", "probabilities"), Value.of(CLASSES), Value.of(probabilities()));
    }
  }
}
