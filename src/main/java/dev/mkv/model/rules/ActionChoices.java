package dev.mkv.model.rules;

import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.compile.CompiledFunction;
import dev.mkv.lang.compile.CompiledRules;
import dev.mkv.lang.eval.CellDomain;
import dev.mkv.lang.eval.ConstantFolder;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ActionTaken;
import dev.mkv.model.ExactRow;
import dev.mkv.model.Model;
import dev.mkv.model.Workspace;
import dev.mkv.numeric.chain.ChoiceExplorer;
import dev.mkv.numeric.chain.Choices;
import dev.mkv.numeric.chain.RowBuffer;
import dev.mkv.numeric.chain.StatePacking;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The choices of a chain with an {@code action} line. Compiled rules read the action as one more
 * cell.
 */
final class ActionChoices extends ProcessRules {
  private static final List<Value> NO_ACTION = List.of(ActionTaken.NONE);

  /** A guess at the number of a state's actions, to judge whether compiling pays. */
  private static final int USUAL_ACTIONS = 4;

  /**
   * The most rare outcomes that are tried for all the choices of one listing, beside a few for
   * each.
   */
  private static final int MAX_RARE_TRIES = 2_000_000;

  private static final int TRIES_PER_CHOICE = 64;

  /** The allowed actions, as a term over the state and the step. */
  private final Term actions;

  /** The condition that the action is allowed. */
  private final Term allowed;

  /**
   * The rules under each action, which are kept only if a {@code matrix} line makes them costly.
   */
  private final Map<Value, ChainRules> byAction = new HashMap<>();

  ActionChoices(ChainRules rules, ChainDefinition.Decision decision, Term written) {
    super(rules, decision);
    ConstantFolder folder = folder(action());
    Term collection = folder.fold(written);
    Term where = folder.fold(decision.where());
    actions =
        Terms.isTrue(where)
            ? collection
            : folder()
                .fold(
                    new Term.Comprehension(
                        decision.span(),
                        new Type.ListOf(action().type()),
                        action().read(),
                        List.of(new Term.Loop(decision.span(), action(), collection, where))));
    allowed =
        Terms.allOf(
            List.of(
                Term.Primitive.of(
                    decision.span(), Type.BOOL, Operator.IN, action().read(), collection),
                where));
  }

  private ConstantFolder folder(Variable... more) {
    List<Variable> open = new ArrayList<>(rules.space.variables());
    open.add(step());
    open.addAll(List.of(more));
    return new ConstantFolder(rules.evaluator, rules.env, open);
  }

  @Override
  public List<Term> terms() {
    List<Term> terms = new ArrayList<>(super.terms());
    terms.add(actions);
    return terms;
  }

  @Override
  public List<Value> actionsIn(long[] valuation, long step) {
    return listable(evaluate(actions, valuation, step).items(), valuation, step);
  }

  private List<Value> listable(List<Value> found, long[] valuation, long step) {
    if (found instanceof IntRange range
        && (range.isEndless() || range.count() > StateSet.MAX_STATES)) {
      throw new ScriptError(
          decision.span(),
          place(valuation, step) + "there are too many actions to try them all",
          "end the range of actions at a smaller number");
    }
    return found;
  }

  @Override
  public Choice choose(long[] valuation, long step, Value action) {
    var given = new Term.Constant(action().type(), action);
    if (!evaluate(new Term.Let(action(), given, allowed), valuation, step).asBoolean()) {
      throw notAllowed(action, evaluate(actions, valuation, step).items());
    }
    return new Choice(action, -1);
  }

  @Override
  public ExactRow row(long[] valuation, long step, Choice choice) {
    return read(valuation, step, choice.action(), RowReader::row);
  }

  @Override
  List<LabelledMove> labelledMoves(long[] valuation, long step, Choice choice) {
    return read(valuation, step, choice.action(), RowReader::labelledMoves);
  }

  @Override
  public Real selfLoopRate(long[] valuation, Choice choice) {
    return read(valuation, 0, choice.action(), RowReader::selfLoopRate);
  }

  private <T> T read(long[] valuation, long step, Value action, Function<RowReader, T> reading) {
    try {
      ChainRules under =
          rules.matrix == null
              ? new ChainRules(rules, action(), action)
              : byAction.computeIfAbsent(action, value -> new ChainRules(rules, action(), value));
      return reading.apply(new RowReader(under, valuation, step));
    } catch (ScriptError error) {
      throw error.prefixed("with " + action().name() + " = " + Notation.of(action) + ", ");
    }
  }

  @Override
  public Term permits(Term policy) {
    return folder().fold(Term.or(absorbing(), new Term.Let(action(), policy, allowed)));
  }

  @Override
  public @Nullable ChainRules following(Model chain, Term policy) {
    if (policy.type() instanceof Type.Law) {
      return rules.rewritten(chain, commands -> Rewrites.drawing(commands, action(), policy));
    }
    ConstantFolder folder = folder();
    return rules.rewritten(
        chain,
        commands ->
            Optional.of(
                Rewrites.mapped(
                    commands,
                    command ->
                        folder.fold(
                            command.map(
                                term ->
                                    Terms.mentions(term, List.of(action()))
                                        ? new Term.Let(action(), policy, term)
                                        : term)))));
  }

  @Override
  public ChoiceExplorer<Value> explorer(StateSet known, double rows, long step, boolean rare) {
    Workspace workspace = rules.model.workspace;
    StateSpace timed = rules.space.withClock(step());
    double work = rows * Math.max(USUAL_ACTIONS, actionsNear(known, step));
    var offered =
        new Term.If(
            actions.type(),
            absorbing(),
            new Term.Constant(actions.type(), Value.of(List.of())),
            actions);
    Optional<Supplier<CompiledFunction>> lists =
        workspace
            .compilerFor(work)
            .flatMap(compiler -> compiler.function(timed, rules.env, offered));

    List<Value> domain =
        lists.isEmpty()
            ? List.of()
            : domain(() -> gather(known, new Reader(step, lists.get().get(), null, null)));
    Optional<Supplier<CompiledRules>> compiled =
        domain.isEmpty()
            ? Optional.empty()
            : new RuleCompilation(rules).reading(timed.with(action(), domain), work);
    CellDomain cell = compiled.isEmpty() ? null : new CellDomain(domain);

    var triesLeft = new AtomicLong(MAX_RARE_TRIES);
    return new ChoiceExplorer<>(
        () -> {
          var reader =
              new Reader(
                  step,
                  lists.map(Supplier::get).orElse(null),
                  compiled.map(Supplier::get).orElse(null),
                  cell);
          return rare ? new WithRareMoves(reader, triesLeft) : reader;
        },
        compiled.isPresent(),
        workspace.settings().monitor());
  }

  /** The number of actions in one of some states. */
  private int actionsNear(StateSet known, long step) {
    long[] middle = known.valuation(known.size() / 2);
    return isAbsorbing(middle, step) ? 0 : actionsIn(middle, step).size();
  }

  private static Set<Value> gather(StateSet known, Reader reader) {
    Set<Value> found = new LinkedHashSet<>();
    for (int state = 0; state < known.size(); state++) {
      found.addAll(reader.open(known.valuation(state)));
    }
    found.remove(ActionTaken.NONE);
    return found;
  }

  /** One thread's reading of the choices at a step. */
  private final class Reader implements Choices<Value> {
    private final long step;
    private final @Nullable CompiledFunction lists;
    private final @Nullable CompiledRules compiled;
    private final @Nullable CellDomain cell;
    private final long[] source = new long[rules.space.packing().cells()];

    /** The state's valuation, the step and the action, as compiled code reads them. */
    private final long[] point = new long[source.length + 2];

    private List<Value> open = NO_ACTION;
    private boolean absorbed;

    Reader(
        long step,
        @Nullable CompiledFunction lists,
        @Nullable CompiledRules compiled,
        @Nullable CellDomain cell) {
      this.step = step;
      this.lists = lists;
      this.compiled = compiled;
      this.cell = cell;
      point[source.length] = step;
    }

    @Override
    public List<Value> open(long[] valuation) {
      System.arraycopy(valuation, 0, source, 0, source.length);
      System.arraycopy(valuation, 0, point, 0, source.length);
      Value quick = lists == null ? null : lists.value(point);
      open = quick == null ? List.of() : listable(quick.items(), source, step);
      absorbed = open.isEmpty() && isAbsorbing(source, step);
      if (open.isEmpty()) {
        open = absorbed ? NO_ACTION : actionsIn(source, step);
      }
      if (open.isEmpty()) {
        throw new ScriptError(
            decision.span(),
            place(source, step) + "no action is allowed",
            "allow one there, or add `absorbing "
                + Notation.of(rules.space.state(source))
                + "` if the process stops there");
      }
      return open;
    }

    @Override
    public boolean quickly(int position, RowBuffer row) {
      if (compiled == null || cell == null || absorbed) {
        return false;
      }
      point[source.length + 1] = cell.ordinal(open.get(position));
      return point[source.length + 1] >= 0 && compiled.write(point, row);
    }

    @Override
    public void carefully(int position, RowBuffer row) {
      Workspace workspace = rules.model.workspace;
      workspace.settings().monitor().progress("building the process", Double.NaN);
      ExactRow exact =
          absorbed ? ExactRow.ABSORBING : read(source, step, open.get(position), RowReader::row);
      exact.in(workspace.numbers()).writeTo(row);
    }
  }

  /** Adds to each row the moves that only the {@link RareOutcomes} of its laws make. */
  private final class WithRareMoves implements Choices<Value>, RareOutcomes.Search {
    private final Reader reader;
    private final AtomicLong triesLeft;
    private final Set<long[]> listed = new TreeSet<>(Arrays::compare);
    private final List<long[]> added = new ArrayList<>();

    WithRareMoves(Reader reader, AtomicLong triesLeft) {
      this.reader = reader;
      this.triesLeft = triesLeft;
    }

    @Override
    public List<Value> open(long[] valuation) {
      return reader.open(valuation);
    }

    @Override
    public boolean quickly(int position, RowBuffer row) {
      boolean written = reader.quickly(position, row);
      if (written) {
        complete(position, row);
      }
      return written;
    }

    @Override
    public void carefully(int position, RowBuffer row) {
      reader.carefully(position, row);
      if (!reader.absorbed) {
        complete(position, row);
      }
    }

    private void complete(int position, RowBuffer row) {
      StatePacking packing = rules.space.packing();
      listed.clear();
      added.clear();
      listed.add(reader.source);
      for (int move = 0; move < row.size(); move++) {
        long[] target = new long[packing.cells()];
        packing.unpack(row.targets(), move * packing.words(), target);
        listed.add(target);
      }

      triesLeft.addAndGet(TRIES_PER_CHOICE);
      if (!read(
          reader.source,
          reader.step,
          reader.open.get(position),
          each -> each.searchRareOutcomes(this))) {
        throw RareMoves.undecided(rules.model);
      }
      added.forEach(target -> row.add(target, Distribution.VANISHED));
    }

    @Override
    public boolean covers(long[] low, long[] high) {
      return RareMoves.allBetween(low, high, listed::contains);
    }

    @Override
    public void found(long[] target) {
      if (listed.add(target)) {
        added.add(target);
      }
    }

    @Override
    public boolean proceeds() {
      return triesLeft.decrementAndGet() > 0;
    }
  }
}
