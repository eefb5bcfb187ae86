package dev.mkv.library.queries;

import static dev.mkv.library.call.Builtin.query;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.lang.value.Reportable;
import dev.mkv.lang.value.Text;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Builtin;
import dev.mkv.library.call.Invocation;
import dev.mkv.model.drift.FosterProof;
import dev.mkv.model.infinite.FosterCriterion;
import dev.mkv.numeric.infinite.RecurrenceVerdict;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.query.Question;
import java.util.List;
import java.util.Objects;

/** Queries about whether a chain is recurrent or transient. */
public final class RecurrenceQueries {
  private static final String WALK = "chain Walk { states n in 0..inf; birth 0.3; death 0.7 }\n";
  private static final List<String> FIELDS = List.of("proved", "exceptions");

  private RecurrenceQueries() {}

  public static List<Builtin> all() {
    return List.of(
        query("recurrence")
            .help(
                "Whether an irreducible chain is \"positive recurrent\", \"null recurrent\" or"
                    + " \"transient\", with the reason. It is \"unknown\" for an infinite chain"
                    + " that no criterion settles.")
            .example(WALK + "recurrence")
            .gives(Type.STRING, RecurrenceQueries::recurrence),
        query("foster", Signature.Parameter.of("H", Signature.Role.QUANTITY))
            .help(
                "Foster's criterion. `.proved` says that H is bounded below, and that its drift is"
                    + " at most some -ε outside a finite set. `.exceptions` are the states where"
                    + " the drift is not negative. H may have polynomials and exponentials in"
                    + " several variables.")
            .example(WALK + "foster(n)")
            .typed(
                site ->
                    new Type.Answer(
                        "answer of `foster`",
                        Type.Fields.of(FIELDS, Type.BOOL, new Type.ListOf(site.chain().state()))),
                RecurrenceQueries::foster));
  }

  private static Value recurrence(Invocation call) {
    RecurrenceVerdict verdict = call.ask(new Question.Recurrence(call.model()));
    return new Text(verdict.kind().label(), verdict.reason());
  }

  private static Value foster(Invocation call) {
    try {
      return new Proof(FosterCriterion.of(call.model(), call.quantity("H").function()));
    } catch (Undecided undecided) {
      throw new Failure(
          "the drift in " + call.model().title() + " cannot be read far out: " + undecided.reason(),
          "`foster` takes functions and rules that are made of polynomials, exponentials, ratios"
              + " and choices; otherwise "
              + undecided.remedy());
    }
  }

  private record Proof(FosterProof foster) implements Reportable {
    @Override
    public Value field(String name) {
      return name.equals("proved") ? Value.of(foster.proved()) : Value.of(foster.exceptions());
    }

    @Override
    public String title() {
      return foster.proved() ? "proved" : "not proved";
    }

    @Override
    public List<ReportBlock> report() {
      String exceptions =
          Objects.requireNonNullElseGet(
              foster.unlistedExceptions(), () -> Notation.of(field("exceptions")));
      return List.of(
          new ReportBlock.Remark(title() + ": " + foster.reason()),
          new ReportBlock.Remark("exceptions: " + exceptions));
    }

    @Override
    public Value data() {
      return foster.unlistedExceptions() == null
          ? RecordValue.of(FIELDS, field("proved"), field("exceptions"))
          : RecordValue.of(List.of("proved"), field("proved"));
    }
  }
}
