package dev.mkv.model.rules;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.ConstantFolder;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The rows of a small discrete family, in which each weight is a term over the step and the {@link
 * FamilyInputs}.
 *
 * <p>Where {@link RowReader} would give a row, these weights are that row's, but for a division by
 * their sum. Where it would fail, some weight has no value or is negative, or a move leads out of
 * the states, or the weights do not sum to 1.
 */
public final class RowFormulas {
  private static final int MAX_STATES = 256;
  private static final int MAX_ROW = 256;
  private static final Term ZERO = Term.real(Rational.ZERO);
  private static final Term ONE = Term.real(Rational.ONE);

  /** A move to the state with this number, or to none if that is -1. */
  public record Move(int target, Term weight) {}

  /** The moves of a state. If it is {@code complete}, their form makes them sum to exactly 1. */
  public record Row(List<Move> moves, boolean complete) {}

  public final ChainRules rules;
  private final FamilyInputs inputs;
  private final Span span;
  private final Variable step;
  private final List<Variable> open;
  private final List<Term> matrixRows = new ArrayList<>();

  private RowFormulas(ChainRules rules, FamilyInputs inputs) {
    this.rules = rules;
    this.inputs = inputs;
    span = rules.definition.span();
    step = rules.dynamics.step();
    open = new ArrayList<>(inputs.variables());
    open.add(step);
  }

  /** Lowers a declaration with its inputs left open. Fails if it is not of a form that is read. */
  public static RowFormulas of(
      Model sample, ChainDefinition definition, Env parameters, FamilyInputs inputs) {
    var rules = new ChainRules(sample, definition, parameters, inputs.variables());
    require(
        !rules.space.isEndless()
            && rules.space.packing().boxSize() <= MAX_STATES
            && !rules.hasUnboundedDraws());
    inputs.fix(definition.states().where());
    for (ChainDefinition.StateVariable variable : definition.states().variables()) {
      Optional.ofNullable(variable.domain()).ifPresent(inputs::fix);
    }
    for (Command command : definition.dynamics().rules()) {
      Optional.ofNullable(command.source()).ifPresent(inputs::fix);
    }
    for (Term.Argument absorbing : definition.dynamics().absorbing()) {
      if (absorbing.term().type() != Type.BOOL && !inputs.readBy(absorbing.term()).isEmpty()) {
        // The states that it names are checked when the chain is lowered with their values.
        inputs.fix(absorbing.term());
        sample.space();
      }
    }
    return new RowFormulas(rules, inputs);
  }

  /** Gives up on a family, which is then left to the methods that take one member at a time. */
  public static void require(boolean supported) {
    if (!supported) {
      throw new Failure("this family cannot be compiled", "ask about each member by itself");
    }
  }

  /** The start, if there is one and all the admitted members have it. */
  public Optional<SparseDistribution> commonStart() {
    List<Term> terms = Command.always(span, null, rules.definition.states().start()).terms();
    return terms.stream().allMatch(term -> inputs.readBy(term).isEmpty())
        ? rules.start()
        : Optional.empty();
  }

  public Row row(int state) {
    return new Builder(state).row();
  }

  private Term combine(Operator operator, Term a, Term b) {
    return Term.Primitive.of(span, Type.REAL, operator, a, b);
  }

  private Term sum(List<Move> moves) {
    return Terms.joined(
        Lists.mapped(moves, Move::weight), ZERO, (a, b) -> combine(Operator.ADD, a, b));
  }

  private static Term choice(Term condition, Term then, Term otherwise) {
    return condition instanceof Term.Constant known
        ? known.value().asBoolean() ? then : otherwise
        : new Term.If(then.type(), condition, then, otherwise);
  }

  private static boolean isZero(Term weight) {
    return weight instanceof Term.Constant known && known.value().asReal().isZero();
  }

  /** The items of a matrix or of one of its rows, of which there must be one for each state. */
  private List<Term> items(Term list, Type item) {
    int size = rules.declaredStates().size();
    if (list instanceof Term.If either) {
      List<Term> then = items(either.then(), item);
      List<Term> otherwise = items(either.otherwise(), item);
      return Lists.lazy(size, k -> choice(either.condition(), then.get(k), otherwise.get(k)));
    }
    if (list instanceof Term.Let let) {
      return Lists.mapped(
          items(let.body(), item), entry -> new Term.Let(let.variable(), let.value(), entry));
    }
    List<Term> items = Terms.listedItems(list);
    if (items.isEmpty()) {
      items = Lists.mapped(known(list, rules.env).items(), own -> new Term.Constant(item, own));
    }
    require(items.size() == size);
    return items;
  }

  /** The value of a term that decides the shape of the rows. */
  private Value known(Term term, Env env) {
    settle(term);
    require(Terms.free(term).stream().allMatch(variable -> env.find(variable) != null));
    return rules.evaluator.evaluate(term, env);
  }

  private void settle(Term term) {
    require(!Terms.mentions(term, List.of(step)));
    inputs.fix(term);
  }

  /** Reads one row, as {@link RowReader} does. */
  private final class Builder {
    private final int state;
    private final long[] source;
    private final Env env;
    private final List<Move> moves = new ArrayList<>();

    /** The branches that take the rest, each with the condition of its command for a weight. */
    private final List<Move> rests = new ArrayList<>();

    private final List<Term> guards = new ArrayList<>();

    Builder(int state) {
      this.state = state;
      source = rules.declaredStates().valuation(state);
      env = rules.space.bind(source, rules.env);
    }

    private Term fold(Term term, Env known) {
      Term folded = new ConstantFolder(rules.evaluator, known, open).fold(term);
      require(open.containsAll(Terms.free(folded)));
      return folded;
    }

    Row row() {
      Term absorbing = fold(rules.commands.absorbing(), env);
      readMatrix(absorbing);
      if (Terms.isTrue(absorbing)) {
        return new Row(List.of(new Move(state, ONE)), true);
      }
      rules.commands.candidates(rules.space.state(source)).forEach(this::command);
      boolean complete = placeRest();
      if (!complete && rules.commands.completion().normalizes()) {
        require(rests.isEmpty());
        Term sum = sum(moves);
        moves.replaceAll(move -> new Move(move.target, combine(Operator.DIVIDE, move.weight, sum)));
        // A negative sum would turn negative weights into positive ones.
        Term negative = Term.Primitive.of(span, Type.BOOL, Operator.LESS, sum, ZERO);
        moves.add(new Move(-1, choice(negative, ONE, ZERO)));
      }
      moves.replaceAll(move -> new Move(move.target, choice(absorbing, ZERO, move.weight)));
      add(state, choice(absorbing, ONE, ZERO));
      return new Row(moves, complete);
    }

    private void readMatrix(Term absorbing) {
      Term.Argument matrix = rules.dynamics.matrix();
      if (matrix == null) {
        return;
      }
      if (matrixRows.isEmpty()) {
        matrixRows.addAll(items(fold(matrix.term(), rules.env), new Type.ListOf(Type.REAL)));
      }
      List<Term> entries = items(matrixRows.get(state), Type.REAL);
      guards.add(Term.TRUE);
      for (int target = 0; target < entries.size(); target++) {
        // Even the entries of an absorbing state are evaluated, and so could fail.
        require(
            entries.get(target) instanceof Term.Constant
                || (absorbing instanceof Term.Constant && !Terms.isTrue(absorbing)));
        add(target, entries.get(target));
      }
    }

    private void command(Command command) {
      Term guard = fold(command.guard(), env);
      if (guard instanceof Term.Constant && !Terms.isTrue(guard)) {
        return;
      }
      guards.add(guard);
      // The guard is evaluated even if all its branches have the weight 0.
      add(-1, choice(guard, ZERO, ZERO));
      for (Command.Branch branch : command.branches()) {
        for (Term.Loop loop : branch.loops()) {
          settle(loop.source());
          settle(loop.filter());
        }
        rules.evaluator.loop(
            branch.loops(), env, (inner, probability) -> branch(branch, guard, inner, probability));
      }
    }

    private void branch(Command.Branch branch, Term guard, Env inner, Real probability) {
      require(moves.size() + rests.size() < MAX_ROW);
      Term written = branch.weight();
      if (written == null) {
        rests.add(new Move(target(branch, inner), guard));
        return;
      }
      Term weight = fold(written, inner);
      if (!isZero(weight)) {
        Term drawn =
            probability.equals(Rational.ONE)
                ? weight
                : combine(Operator.MULTIPLY, weight, Term.real(probability));
        add(target(branch, inner), choice(guard, drawn, ZERO));
      }
    }

    private int target(Command.Branch branch, Env inner) {
      for (Command.Update update : branch.updates()) {
        settle(update.value());
        update.path().forEach(RowFormulas.this::settle);
      }
      try {
        return rules
            .declaredStates()
            .indexOf(new BranchTargets(rules, source).target(branch, inner, false, false));
      } catch (ScriptError failsIfTaken) {
        return -1;
      }
    }

    private void add(int target, Term weight) {
      if (!isZero(weight)) {
        moves.add(new Move(target, weight));
      }
    }

    /** Adds the moves that take what is left over, and says whether one of them always does. */
    private boolean placeRest() {
      if (rests.isEmpty() && rules.commands.completion().restStays()) {
        rests.add(
            new Move(
                state, guards.stream().anyMatch(Terms::isTrue) ? Term.TRUE : Terms.anyOf(guards)));
      }
      Term left = combine(Operator.SUBTRACT, ONE, sum(moves));
      for (int k = 0; k < rests.size(); k++) {
        Move rest = rests.get(k);
        add(rest.target, choice(rest.weight, left, ZERO));
        for (Move earlier : rests.subList(0, k)) {
          add(-1, choice(rest.weight, choice(earlier.weight, ONE, ZERO), ZERO));
        }
        require(moves.size() < MAX_ROW);
      }
      return rests.size() == 1 && Terms.isTrue(rests.get(0).weight);
    }
  }
}
