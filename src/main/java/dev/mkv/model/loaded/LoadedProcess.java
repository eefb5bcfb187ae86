package dev.mkv.model.loaded;

import dev.mkv.base.Failure;
import dev.mkv.io.ProcessTable;
import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Composition;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.CellDomain;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Label;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ExactRow;
import dev.mkv.model.RowSum;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Writes the table of a decision process as the definition of a chain. Its one command goes through
 * the table's rows for the state and the action.
 */
public final class LoadedProcess {
  /** The name under which queries read the action. */
  public static final String ACTION = "action";

  /** The name under which queries read the mean reward of a step, or of a unit of time. */
  public static final String REWARD = "reward";

  private final ProcessTable table;
  private final TimeKind time;
  private final ChainDefinition.Scaling scaling;
  private final Span span;
  private final Variable state = new Variable("state", Type.LABEL);
  private final Variable action = new Variable(ACTION, Type.LABEL);
  private final List<Value> states;

  /** The actions of each state, which are none if it is absorbing. */
  private final List<List<Value>> offered = new ArrayList<>();

  /** The rows of each state and action. */
  private final List<List<ProcessTable.Move>> choices = new ArrayList<>();

  private final int[] firstChoice;

  /** Fails if any row is unsound. What goes wrong later is placed at {@code span}. */
  public LoadedProcess(
      ProcessTable table,
      TimeKind time,
      ChainDefinition.Scaling scaling,
      BitSet absorbing,
      Span span) {
    this.table = table;
    this.time = time;
    this.scaling = scaling;
    this.span = span;
    states = Label.states(table.states());
    firstChoice = new int[states.size()];

    List<Value> actions = Label.states(table.actions());
    List<ProcessTable.Move> moves = table.moves();
    states.forEach(each -> offered.add(new ArrayList<>()));
    for (int first = 0, end = 0; first < moves.size(); first = end) {
      ProcessTable.Move head = moves.get(first);
      while (end < moves.size()
          && moves.get(end).from() == head.from()
          && moves.get(end).action() == head.action()) {
        end++;
      }
      if (!absorbing.get(head.from())) {
        firstChoice[head.from()] = choices.size() - offered.get(head.from()).size();
        offered.get(head.from()).add(actions.get(head.action()));
        choices.add(moves.subList(first, end));
      }
    }
    requireActions(absorbing);
    choices.forEach(this::check);
  }

  private void requireActions(BitSet absorbing) {
    for (int k = absorbing.nextClearBit(0); k < states.size(); k = absorbing.nextClearBit(k + 1)) {
      if (offered.get(k).isEmpty()) {
        String name = Notation.quoted(table.states().get(k));
        throw new Failure(
            table.file() + " has no action for the state " + name,
            "add its rows, or `absorbing = " + name + "` if the process stops there");
      }
    }
  }

  private void check(List<ProcessTable.Move> rows) {
    if (time == TimeKind.DISCRETE) {
      var weights =
          new SparseDistribution(
              Lists.mapped(rows, row -> new long[] {row.to()}),
              Lists.mapped(rows, ProcessTable.Move::weight));
      new RowSum(new Place(rows.get(0)), false).balance(new ExactRow(weights, Rational.ZERO));
    }
  }

  /** The mean reward of a choice in a step, or in a unit of time. */
  private Real reward(List<ProcessTable.Move> rows) {
    Real earned =
        Reals.sum(
            Lists.mapped(rows, row -> row.weight().times(Objects.requireNonNull(row.reward()))));
    return time == TimeKind.DISCRETE
        ? earned.dividedBy(Reals.sum(Lists.mapped(rows, ProcessTable.Move::weight)))
        : earned;
  }

  /** The process, under a title. */
  public ChainDefinition definition(String title) {
    Term domain =
        new Term.Constant(new Type.ListOf(Type.LABEL), Value.of(new CellDomain(states).indexed()));
    Term position = Term.Primitive.of(span, Type.INT, Operator.POSITION, domain, state.read());
    Term actions = lookUp(new Type.ListOf(Type.LABEL), Lists.mapped(offered, Value::of), position);
    Term choice =
        Term.Primitive.of(
            span,
            Type.INT,
            Operator.ADD,
            lookUp(Type.INT, Lists.lazy(states.size(), k -> Value.of(firstChoice[k])), position),
            Term.Primitive.of(span, Type.INT, Operator.POSITION, actions, action.read()));

    Map<String, Term> members = new HashMap<>(Map.of("state", state.read(), ACTION, action.read()));
    if (table.moves().get(0).reward() != null) {
      members.put(
          REWARD, lookUp(Type.REAL, Lists.mapped(choices, rows -> Value.of(reward(rows))), choice));
    }
    Term absorbing =
        offered.stream().noneMatch(List::isEmpty)
            ? Term.FALSE
            : lookUp(Type.BOOL, Lists.mapped(offered, own -> Value.of(own.isEmpty())), position);
    return new ChainDefinition(
        span,
        title,
        time,
        List.of(),
        List.of(),
        new ChainDefinition.States(
            span,
            List.of(new ChainDefinition.StateVariable(state, domain)),
            state.read(),
            new Variable("states", domain.type()),
            Term.TRUE,
            List.of(),
            false),
        new ChainDefinition.Dynamics(
            List.of(new Term.Argument(span, absorbing)),
            List.of(command(choice)),
            List.of(),
            null,
            scaling,
            table.decimals(),
            false,
            false,
            new Variable("step", Type.INT),
            false,
            null),
        members,
        new ChainDefinition.Decision(span, action, actions, Term.TRUE),
        Composition.NONE);
  }

  private Command command(Term choice) {
    List<ProcessTable.Move> rows = new ArrayList<>();
    List<Value> ranges = new ArrayList<>();
    for (List<ProcessTable.Move> own : choices) {
      ranges.add(Value.of(new IntRange(rows.size(), rows.size() + own.size() - 1L, 1)));
      rows.addAll(own);
    }

    var row = new Variable("row", Type.INT);
    var branch =
        new Command.Branch(
            span,
            List.of(
                new Term.Loop(
                    span, row, lookUp(new Type.ListOf(Type.INT), ranges, choice), Term.TRUE)),
            List.of(
                new Command.Update(
                    0,
                    lookUp(
                        Type.LABEL,
                        Lists.mapped(rows, move -> states.get(move.to())),
                        row.read()))),
            lookUp(Type.REAL, Lists.mapped(rows, move -> Value.of(move.weight())), row.read()));
    return Command.always(span, null, List.of(branch));
  }

  private Term lookUp(Type type, List<Value> items, Term position) {
    return Term.Primitive.of(
        span,
        type,
        Operator.INDEX,
        new Term.Constant(new Type.ListOf(type), Value.of(items)),
        position);
  }

  /** The rows of one state and action, by the first of them. */
  private final class Place implements RowSum.Origin {
    private final ProcessTable.Move first;

    Place(ProcessTable.Move first) {
      this.first = first;
    }

    @Override
    public ChainDefinition.Scaling scaling() {
      return scaling;
    }

    @Override
    public int decimals() {
      return table.decimals();
    }

    @Override
    public int width() {
      return 0;
    }

    @Override
    public boolean looksTransposed(double gap) {
      return false;
    }

    @Override
    public RowSum.Advice advice() {
      return LoadedRows.advice("remove these rows");
    }

    @Override
    public Failure error(String reason, String remedy) {
      return table.failure(first, reason, remedy);
    }
  }
}
