package dev.mkv.library.queries;

import static dev.mkv.library.call.Builtin.query;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.check.CallSite;
import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Trait;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Matrix;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Builtin;
import dev.mkv.library.call.Examples;
import dev.mkv.library.call.Invocation;
import dev.mkv.model.BalanceCheck;
import dev.mkv.model.ListedChain;
import dev.mkv.model.MatrixEntries;
import dev.mkv.model.Model;
import dev.mkv.numeric.analysis.ClassStructure;
import dev.mkv.numeric.analysis.ListedLaw;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.query.Question;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;

/** Queries about a chain's states, moves and classes. */
public final class StructureQueries {
  private static final String RECURRENT = "positive recurrent";
  private static final List<String> SUMMARY =
      List.of(
          "time",
          "states",
          "moves",
          "classes",
          "closed_classes",
          "transient_states",
          "irreducible",
          "ergodic",
          "reversible",
          "doubly_stochastic",
          "periods");

  private StructureQueries() {}

  public static List<Builtin> all() {
    return List.of(
        query("states")
            .onAnyChain()
            .help("The list of states, in their order.")
            .example(Examples.WEATHER + "states")
            .typed(
                site -> new Type.ListOf(site.chain().state()),
                call -> Value.of(call.model().stateValues())),
        query("size")
            .onAnyChain()
            .help("The number of states.")
            .example(Examples.RUIN + "size")
            .gives(Type.INT, call -> Value.of(call.model().size())),
        query("matrix")
            .clauses(Signature.Parameter.of("after", Signature.Role.TIME).optional())
            .with(Trait.TRANSITION_MATRIX)
            .help(
                "The transition matrix, or the generator in continuous time. With `after`, the"
                    + " probabilities over that many steps or that much time. `m[i, j]` reads it by"
                    + " state.")
            .example(Examples.WEATHER + "matrix after 2")
            .typed(StructureQueries::matrixType, StructureQueries::matrix),
        query("classes")
            .help(
                "A table of the communicating classes, in the order of their first states: `states`"
                    + " and `kind`, and in discrete time `period` (`inf` with no return) and the"
                    + " `cyclic` sets.")
            .example(Examples.RUIN + "classes")
            .typed(site -> new Type.ListOf(classType(site.chain())), StructureQueries::classes),
        query("irreducible")
            .help("Whether every state can reach every other.")
            .example(Examples.RUIN + "irreducible")
            .gives(
                Type.BOOL,
                call -> Value.of(call.everyRow().analysis().structure().classCount() == 1)),
        query("ergodic")
            .help("Whether the chain is irreducible and, in discrete time, aperiodic.")
            .example(Examples.WEATHER + "ergodic")
            .gives(Type.BOOL, call -> Value.of(isErgodic(call.everyRow()))),
        query("period")
            .help("The period of a discrete chain. If its classes differ in period, ask `classes`.")
            .example("import urns\nperiod of Ehrenfest")
            .typed(StructureQueries::periodType, StructureQueries::period),
        query("summary")
            .help(
                "A record of the chain's size and structure. `periods` are those of the closed"
                    + " classes.")
            .example(Examples.RUIN + "summary")
            .typed(site -> summaryType(site.chain()), StructureQueries::summary));
  }

  static Type matrixType(CallSite site) {
    Type state = site.chain().state();
    return new Type.Keyed("matrix", List.of(state, state), Type.REAL);
  }

  private static Value matrix(Invocation call) {
    Model model = call.model();
    if (call.has("after")) {
      List<Vector> rows =
          call.ask(new Question.MatrixAt(model, call.time("after", call.value("after"))));
      return new Matrix(
          "a matrix",
          model.stateValues(),
          model::indexOf,
          (i, j) -> Value.of(ListedLaw.entry(rows.get(i), j)));
    }
    // Building the chain finds a mistake in any row, though only some are read.
    call.ask(new Question.WholeChain(model, false));
    var entries = new MatrixEntries(model);
    return new Matrix(
        "a matrix", model.stateValues(), model::indexOf, (i, j) -> Value.of(entries.get(i, j)));
  }

  private static Type.Fields classType(Type.Chain chain) {
    Type states = new Type.ListOf(chain.state());
    return chain.time() == TimeKind.DISCRETE
        ? Type.Fields.of(
            List.of("states", "kind", "period", "cyclic"),
            states,
            Type.STRING,
            Type.INT,
            new Type.ListOf(states))
        : Type.Fields.of(List.of("states", "kind"), states, Type.STRING);
  }

  private static Value classes(Invocation call) {
    ListedChain chain = call.everyRow();
    ClassStructure structure = chain.analysis().structure();
    List<String> columns = classType((Type.Chain) call.type("of")).names();
    return Value.of(
        Lists.lazy(
            structure.classCount(),
            k -> {
              List<Value> row =
                  new ArrayList<>(
                      List.of(
                          chain.states(structure.states(k)),
                          Value.of(structure.closed(k) ? RECURRENT : "transient")));
              if (chain.chain().time() == TimeKind.DISCRETE) {
                OptionalInt period = structure.period(k);
                row.add(
                    period.isPresent() ? Value.of(period.getAsInt()) : Value.of(Real.infinity()));
                row.add(Value.of(Lists.mapped(structure.cyclicClasses(k), chain::states)));
              }
              return new RecordValue(columns, row);
            }));
  }

  private static boolean isErgodic(ListedChain chain) {
    ClassStructure structure = chain.analysis().structure();
    return structure.classCount() == 1
        && (chain.chain().time() == TimeKind.CONTINUOUS || structure.period(0).orElseThrow() == 1);
  }

  private static Type periodType(CallSite site) {
    if (site.chain().time() == TimeKind.CONTINUOUS) {
      throw site.error("of", "a continuous chain has no period", "ask `irreducible` or `classes`");
    }
    return Type.INT;
  }

  private static Value period(Invocation call) {
    List<Value> periods = periods(call.everyRow().analysis().structure(), false);
    if (periods.size() > 1) {
      throw new Failure(
          call.model().title()
              + " is reducible, and its classes have the periods "
              + Words.list(Lists.mapped(periods, Notation::of), "and"),
          "ask `classes`, which gives each one's");
    }
    return periods.get(0);
  }

  private static List<Value> periods(ClassStructure structure, boolean closedOnly) {
    Set<Integer> periods = new TreeSet<>();
    for (int k = 0; k < structure.classCount(); k++) {
      if (structure.closed(k) || !closedOnly) {
        structure.period(k).ifPresent(periods::add);
      }
    }
    return Lists.mapped(List.copyOf(periods), period -> Value.of((long) period));
  }

  private static Type.Fields summaryType(Type.Chain chain) {
    List<Type> types =
        List.of(
            Type.STRING,
            Type.INT,
            Type.INT,
            Type.INT,
            Type.INT,
            Type.INT,
            Type.BOOL,
            Type.BOOL,
            Type.BOOL,
            Type.BOOL,
            new Type.ListOf(Type.INT));
    int count = SUMMARY.size() - (chain.time() == TimeKind.DISCRETE ? 0 : 1);
    return new Type.Fields(SUMMARY.subList(0, count), types.subList(0, count));
  }

  private static Value summary(Invocation call) {
    ListedChain chain = call.everyRow();
    ClassStructure structure = chain.analysis().structure();
    long recurrent = 0;
    for (int closed : structure.closedClasses()) {
      recurrent += structure.size(closed);
    }
    var symmetries = new BalanceCheck(chain);
    List<Value> facts =
        new ArrayList<>(
            List.of(
                Value.of(chain.chain().time().word()),
                Value.of(chain.size()),
                Value.of(chain.chain().moves().count()),
                Value.of(structure.classCount()),
                Value.of(structure.closedClasses().length),
                Value.of(chain.size() - recurrent),
                Value.of(structure.classCount() == 1),
                Value.of(isErgodic(chain)),
                Value.of(symmetries.reversible()),
                Value.of(symmetries.doublyStochastic())));
    if (chain.chain().time() == TimeKind.DISCRETE) {
      facts.add(Value.of(periods(structure, true)));
    }
    return new RecordValue(SUMMARY.subList(0, facts.size()), facts);
  }
}
