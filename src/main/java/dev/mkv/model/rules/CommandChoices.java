package dev.mkv.model.rules;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.compile.CompiledRules;
import dev.mkv.lang.compile.MoveListener;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.model.DistributionBuilder;
import dev.mkv.model.ExactRow;
import dev.mkv.model.Model;
import dev.mkv.numeric.chain.ChoiceExplorer;
import dev.mkv.numeric.chain.Choices;
import dev.mkv.numeric.chain.RowBuffer;
import dev.mkv.numeric.chain.StatePacking;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The choices of a discrete process in which each enabled command is one, as in PRISM's {@code
 * mdp}. The action is the name of the command's event. One pass over the rules gives all the
 * choices of a state.
 */
final class CommandChoices extends ProcessRules {
  private static final Value UNNAMED = Value.of("");
  private static final Value DEADLOCK = Value.of(ChainDefinition.Decision.DEADLOCK);

  CommandChoices(ChainRules rules, ChainDefinition.Decision decision) {
    super(rules, decision);
  }

  private List<LabelledMove> moves(long[] valuation) {
    return new RowReader(rules, valuation, 0).labelledMoves();
  }

  @Override
  public List<Value> actionsIn(long[] valuation, long step) {
    return actionsOf(moves(valuation));
  }

  private static List<Value> actionsOf(List<LabelledMove> moves) {
    Map<Integer, Value> actions = new TreeMap<>();
    for (LabelledMove move : moves) {
      actions.put(
          move.choice(), move.events().isEmpty() ? UNNAMED : Value.of(move.events().get(0).name()));
    }
    return moves.isEmpty() ? List.of(DEADLOCK) : List.copyOf(actions.values());
  }

  @Override
  public Choice choose(long[] valuation, long step, Value action) {
    List<Value> actions = actionsIn(valuation, step);
    int position = actions.indexOf(action);
    if (position < 0) {
      throw notAllowed(action, actions);
    }
    if (position != actions.lastIndexOf(action)) {
      throw new Failure(
          "several commands have the action " + Notation.quoted(action.asText()),
          "give them different actions in the model");
    }
    return new Choice(action, position);
  }

  @Override
  public ExactRow row(long[] valuation, long step, Choice choice) {
    return rowOf(valuation, moves(valuation), choice.position());
  }

  private static ExactRow rowOf(long[] valuation, List<LabelledMove> moves, int position) {
    var row = new DistributionBuilder();
    for (LabelledMove move : moves) {
      if (move.choice() == position) {
        row.add(move.target(), move.weight());
      }
    }
    return moves.isEmpty() ? ExactRow.ABSORBING : row.rowOf(valuation, TimeKind.DISCRETE);
  }

  @Override
  List<LabelledMove> labelledMoves(long[] valuation, long step, Choice choice) {
    return moves(valuation).stream().filter(move -> move.choice() == choice.position()).toList();
  }

  @Override
  public Real selfLoopRate(long[] valuation, Choice choice) {
    return row(valuation, 0, choice).stay();
  }

  @Override
  public @Nullable ChainRules following(Model chain, Term policy) {
    return null;
  }

  @Override
  public Term permits(Term policy) {
    return Term.FALSE;
  }

  @Override
  public ChoiceExplorer<Value> explorer(StateSet known, double rows, long step, boolean rare) {
    Optional<Supplier<CompiledRules>> compiled =
        new RuleCompilation(rules).reading(rules.space, rows);
    return new ChoiceExplorer<>(
        () -> new Reader(compiled.map(Supplier::get).orElse(null)),
        compiled.isPresent(),
        rules.model.workspace.settings().monitor());
  }

  /**
   * One thread's reading of the choices. It keeps the moves of the open state as it hears of them.
   */
  private final class Reader implements Choices<Value>, MoveListener {
    private final @Nullable CompiledRules compiled;
    private final StatePacking packing = rules.space.packing();
    private final int words = packing.words();
    private final RowBuffer unused = new RowBuffer(packing);
    private final long[] source = new long[packing.cells()];
    private final long[] sourceCode = new long[words];
    private final long[] code = new long[words];

    /** The action of each label. */
    private final List<Value> labels = new ArrayList<>(List.of(UNNAMED));

    private final List<Value> actions = new ArrayList<>();
    private long[] targets = new long[0];
    private double[] weights = new double[0];
    private int[] owners = new int[0];
    private int count;
    private double error;
    private boolean heard;
    private @Nullable List<LabelledMove> exact;

    Reader(@Nullable CompiledRules compiled) {
      this.compiled = compiled;
      if (compiled != null) {
        compiled.listen(this);
      }
    }

    @Override
    public long label(Command.Event event) {
      labels.add(Value.of(event.name()));
      return labels.size() - 1L;
    }

    @Override
    public void move(long[] target, double weight, double relativeError, int choice, long label) {
      if (count == weights.length) {
        weights = Arrays.copyOf(weights, 2 * count + 16);
        owners = Arrays.copyOf(owners, weights.length);
        targets = Arrays.copyOf(targets, weights.length * words);
      }
      StatePacking.copy(target, 0, targets, count * words, words);
      weights[count] = weight;
      owners[count++] = choice;
      error = Math.max(error, relativeError);
      heard &= weight > Moves.FAINT;
      while (actions.size() <= choice) {
        actions.add(UNNAMED);
      }
      actions.set(choice, labels.get((int) label));
    }

    @Override
    public List<Value> open(long[] valuation) {
      System.arraycopy(valuation, 0, source, 0, source.length);
      packing.pack(source, sourceCode, 0);
      actions.clear();
      unused.clear();
      count = 0;
      error = 0;
      exact = null;
      heard = true;
      boolean written = compiled != null && compiled.write(source, unused);
      heard &= written;
      if (heard && count == 0) {
        move(sourceCode, 1, 0, 0, 0);
        actions.set(0, DEADLOCK);
      }
      return heard ? actions : actionsOf(exactMoves());
    }

    private List<LabelledMove> exactMoves() {
      if (exact == null) {
        rules.model.workspace.settings().monitor().progress("building the process", Double.NaN);
        exact = moves(source);
      }
      return exact;
    }

    @Override
    public boolean quickly(int position, RowBuffer row) {
      if (!heard) {
        return false;
      }
      double stay = 0;
      int stays = 0;
      for (int move = 0; move < count; move++) {
        if (owners[move] == position) {
          StatePacking.copy(targets, move * words, code, 0, words);
          if (StatePacking.same(code, 0, sourceCode, 0, words)) {
            stay += weights[move];
            stays++;
          } else {
            row.add(code, weights[move]);
          }
        }
      }
      row.error(error);
      row.stay(stay, stays == 0 ? 0 : error + 1.01 * (stays - 1) * Real.ROUNDOFF);
      return true;
    }

    @Override
    public void carefully(int position, RowBuffer row) {
      rowOf(source, exactMoves(), position).in(rules.model.workspace.numbers()).writeTo(row);
    }
  }
}
