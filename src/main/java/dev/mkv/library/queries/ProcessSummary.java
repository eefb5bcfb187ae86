package dev.mkv.library.queries;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.lang.value.Reportable;
import dev.mkv.lang.value.Value;
import dev.mkv.model.decision.NumberedProcess;
import dev.mkv.model.declared.DecisionProcess;
import dev.mkv.numeric.decision.ListedProcess;
import java.util.List;

/**
 * The answer of {@code summary} for a decision process, whose classes and periods depend on the
 * policy.
 */
record ProcessSummary(@Override RecordValue data) implements Reportable {
  private static final List<String> FIELDS =
      List.of("time", "states", "choices", "moves", "absorbing_states");

  static final Type TYPE =
      new Type.Answer(
          "summary of a decision process",
          Type.Fields.of(FIELDS, Type.STRING, Type.INT, Type.INT, Type.INT, Type.INT));

  static ProcessSummary of(DecisionProcess process) {
    NumberedProcess listing = NumberedProcess.of(process, List.of());
    ListedProcess listed = listing.listed();
    int absorbing = listing.absorbing().cardinality();
    return new ProcessSummary(
        RecordValue.of(
            FIELDS,
            Value.of(process.time().word()),
            Value.of(listed.size()),
            Value.of(listed.choices() - absorbing),
            Value.of(listed.moves().count()),
            Value.of(absorbing)));
  }

  /**
   * Only a file shows that a loaded chain takes decisions, so the checker may have allowed other
   * fields.
   */
  @Override
  public Value field(String name) {
    if (!FIELDS.contains(name)) {
      throw new Failure(
          "`" + name + "` of a decision process depends on the policy",
          "give one with `follow`, `minimize` or `maximize`");
    }
    return data.field(name);
  }

  @Override
  public String title() {
    return Notation.of(data);
  }

  @Override
  public List<ReportBlock> report() {
    return List.of(ReportBlock.facts(data));
  }
}
