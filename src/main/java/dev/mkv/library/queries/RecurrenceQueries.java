package dev.mkv.library.queries;

import static dev.mkv.library.call.Builtin.query;

import dev.mkv.base.Failure;
import dev.mkv.check.Signature;
import dev.mkv.check.Type;
import dev.mkv.infinite.Undecided;
import dev.mkv.infinite.Verdict;
import dev.mkv.library.call.Builtin;
import dev.mkv.library.call.Invocation;
import dev.mkv.model.far.Foster;
import dev.mkv.query.Question;
import dev.mkv.value.Answerable;
import dev.mkv.value.Block;
import dev.mkv.value.Fields;
import dev.mkv.value.Notation;
import dev.mkv.value.Text;
import dev.mkv.value.Value;
import java.util.List;

/** Queries about whether a chain comes back. */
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
                    + " the drift is not negative.")
            .example(WALK + "foster(n)")
            .typed(
                site ->
                    new Type.Answer(
                        "answer of `foster`",
                        Type.Fields.of(FIELDS, Type.BOOL, new Type.ListOf(site.chain().state()))),
                RecurrenceQueries::foster));
  }

  private static Value recurrence(Invocation call) {
    Verdict verdict = call.ask(new Question.Recurrence(call.model()));
    return new Text(verdict.kind().label(), verdict.reason());
  }

  private static Value foster(Invocation call) {
    try {
      return new Proof(new Foster(call.model(), call.quantity("H").function()));
    } catch (Undecided undecided) {
      throw new Failure(
          "the drift in " + call.model().title() + " cannot be read far out: " + undecided.reason(),
          "`foster` takes a ratio of polynomials in one whole-number variable; otherwise "
              + undecided.remedy());
    }
  }

  private record Proof(Foster foster) implements Answerable {
    @Override
    public Value field(String name) {
      return name.equals("proved") ? Value.of(foster.proved()) : Value.of(foster.exceptions());
    }

    @Override
    public String title() {
      return foster.proved() ? "proved" : "not proved";
    }

    @Override
    public List<Block> report() {
      String exceptions =
          foster.hasFewExceptions() ? Notation.of(field("exceptions")) : "infinitely many";
      return List.of(
          new Block.Remark(title() + ": " + foster.reason()),
          new Block.Remark("exceptions: " + exceptions));
    }

    @Override
    public Value data() {
      return foster.hasFewExceptions()
          ? Fields.of(FIELDS, field("proved"), field("exceptions"))
          : Fields.of(List.of("proved"), field("proved"));
    }
  }
}
