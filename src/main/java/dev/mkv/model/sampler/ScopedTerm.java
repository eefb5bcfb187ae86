package dev.mkv.model.sampler;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Intrinsic;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A folded term of a chain, with what its {@code let} and loop variables stand for. It can be taken
 * apart through functions and loops, and made <em>ground</em>: a term that reads only the state, in
 * which {@code s[17]} has become the variable of one cell.
 */
final class ScopedTerm {
  /** An inner sum of more terms than this stays a loop. */
  private static final int MAX_SPELT_OUT = 32;

  private static final int MAX_TURNS = 1 << 22;

  /** One iteration of some loops. It is taken where the ground {@code guard} holds. */
  record Turn(ScopedTerm inside, Term guard, Real probability) {}

  private record Binding(Variable variable, ScopedTerm value, @Nullable Binding outer) {}

  final Term term;
  private final CellVariables cells;
  private final @Nullable Binding bindings;
  private @Nullable Term ground;

  ScopedTerm(CellVariables cells, Term term) {
    this(cells, term, null);
  }

  private ScopedTerm(CellVariables cells, Term term, @Nullable Binding bindings) {
    this.cells = cells;
    this.term = term;
    this.bindings = bindings;
  }

  /** Another term with the same bindings. */
  ScopedTerm at(Term other) {
    return new ScopedTerm(cells, other, bindings);
  }

  ScopedTerm operand(int k) {
    return at(((Term.Primitive) term).operands().get(k));
  }

  boolean is(Operator operator) {
    return term instanceof Term.Primitive primitive && primitive.operator() == operator;
  }

  boolean calls(Intrinsic function) {
    return term instanceof Term.Call call && call.intrinsic() == function;
  }

  ScopedTerm argument(int k) {
    return at(((Term.Call) term).argument(k));
  }

  private ScopedTerm with(Variable variable, ScopedTerm value) {
    return new ScopedTerm(cells, term, new Binding(variable, value, bindings));
  }

  private ScopedTerm with(Variable variable, Term value) {
    return with(variable, new ScopedTerm(cells, value));
  }

  private @Nullable ScopedTerm meaning(Term part) {
    if (part instanceof Term.Read read) {
      for (Binding binding = bindings; binding != null; binding = binding.outer) {
        if (binding.variable.equals(read.variable())) {
          return binding.value;
        }
      }
    }
    return null;
  }

  /**
   * The same number, after looking through names, function calls, widening conversions and choices
   * whose condition is constant.
   */
  ScopedTerm unwrapped() {
    ScopedTerm meaning = meaning(term);
    if (meaning != null) {
      return meaning.unwrapped();
    }
    if (term instanceof Term.Let let) {
      return with(let.variable(), at(let.value())).at(let.body()).unwrapped();
    }
    if (term instanceof Term.If choice
        && at(choice.condition()).ground() instanceof Term.Constant known) {
      return at(known.value().asBoolean() ? choice.then() : choice.otherwise()).unwrapped();
    }
    boolean widens =
        is(Operator.CONVERT)
            && term.type() == Type.REAL
            && (operand(0).term.type() == Type.INT || Types.isReal(operand(0).term.type()));
    return widens ? operand(0).unwrapped() : this;
  }

  /** Whether it reads a variable that has a cell for each entry. */
  boolean readsList() {
    return Terms.any(
        term,
        part -> {
          ScopedTerm meaning = meaning(part);
          return meaning != null ? meaning.readsList() : cells.isInList(part);
        });
  }

  /**
   * The terms of a call of {@code sum}, {@code prod} or {@code mean}, or null if the state decides
   * them.
   */
  @Nullable List<Turn> terms(int most) {
    ScopedTerm list = argument(0).unwrapped();
    if (list.term instanceof Term.Comprehension made && made.type() instanceof Type.ListOf) {
      return list.at(made.element()).turns(made.loops(), most);
    }
    List<ScopedTerm> items = list.items();
    return items == null || items.size() > most
        ? null
        : Lists.mapped(items, item -> new Turn(item, Term.TRUE, Rational.ONE));
  }

  private @Nullable List<ScopedTerm> items() {
    if (!(term.type() instanceof Type.ListOf || term.type() instanceof Type.SetOf)) {
      return null;
    }
    if (is(Operator.LIST)) {
      return Lists.mapped(((Term.Primitive) term).operands(), this::at);
    }
    Term list = ground();
    List<Term> items = cells.entries(list);
    if (list instanceof Term.Constant known) {
      Type element = Objects.requireNonNull(Types.element(known.type()));
      List<Value> values = known.value().items();
      items = Lists.lazy(values.size(), k -> new Term.Constant(element, values.get(k)));
    }
    List<Term> found = items;
    return found == null
        ? null
        : Lists.lazy(found.size(), k -> new ScopedTerm(cells, found.get(k)));
  }

  /** This term at each iteration of some loops, or null if the state decides what they run over. */
  @Nullable List<Turn> turns(List<Term.Loop> loops) {
    return turns(loops, MAX_TURNS);
  }

  private @Nullable List<Turn> turns(List<Term.Loop> loops, int most) {
    List<Turn> turns = new ArrayList<>();
    try {
      return unroll(loops, new Turn(this, Term.TRUE, Rational.ONE), turns, most) ? turns : null;
    } catch (Failure failsIfReached) {
      cells.tick();
      return null;
    }
  }

  private boolean unroll(List<Term.Loop> loops, Turn outer, List<Turn> turns, int most) {
    if (loops.isEmpty()) {
      turns.add(outer);
      return turns.size() <= most;
    }
    Term.Loop loop = loops.get(0);
    ScopedTerm source = outer.inside.at(loop.source());
    Distribution.Support law =
        loop.weighted() && source.ground() instanceof Term.Constant known
            ? ((Distribution) known.value()).support()
            : null;
    List<ScopedTerm> items =
        law == null
            ? source.items()
            : Lists.mapped(
                law.outcomes(),
                outcome ->
                    new ScopedTerm(cells, new Term.Constant(loop.variable().type(), outcome)));
    for (int k = 0; items != null && k < items.size(); k++) {
      if (k % 256 == 1) {
        cells.tick();
      }
      ScopedTerm inside = outer.inside.with(loop.variable(), items.get(k));
      Term filter = inside.at(loop.filter()).ground();
      Real mass = law == null ? outer.probability : outer.probability.times(law.masses().get(k));
      boolean never = filter instanceof Term.Constant && !Terms.isTrue(filter);
      Term guard = Terms.isTrue(filter) ? outer.guard : Term.and(outer.guard, filter);
      if (!never
          && !unroll(loops.subList(1, loops.size()), new Turn(inside, guard, mass), turns, most)) {
        return false;
      }
    }
    return items != null;
  }

  Term ground() {
    if (ground == null) {
      ground = term instanceof Term.Constant ? term : grounded();
    }
    return ground;
  }

  private Term grounded() {
    if (term instanceof Term.Read) {
      ScopedTerm meaning = meaning(term);
      return meaning == null ? term : meaning.ground();
    }
    if (term instanceof Term.Let let) {
      Term value = at(let.value()).ground();
      if (value instanceof Term.Constant || value instanceof Term.Read) {
        return with(let.variable(), value).at(let.body()).ground();
      }
      var fresh = new Variable(let.variable().name(), let.variable().type());
      return new Term.Let(fresh, value, with(let.variable(), fresh.read()).at(let.body()).ground());
    }
    if (term instanceof Term.If choice) {
      Term condition = at(choice.condition()).ground();
      return condition instanceof Term.Constant known
          ? at(known.value().asBoolean() ? choice.then() : choice.otherwise()).ground()
          : new Term.If(
              choice.type(),
              condition,
              at(choice.then()).ground(),
              at(choice.otherwise()).ground());
    }
    if (term instanceof Term.Comprehension list) {
      return settled(comprehension(list));
    }
    Term made = Terms.map(term, part -> at(part).ground());
    List<Term> entries =
        calls(Intrinsic.LENGTH) ? cells.entries(Terms.children(made).get(0)) : null;
    if (entries != null) {
      return new Term.Constant(Type.INT, Value.of(entries.size()));
    }
    Term cell = cells.entry(made);
    return cell != null ? cell : settled(made);
  }

  /** A short list is spelt out, so that it is plain which cells it reads. */
  private Term comprehension(Term.Comprehension list) {
    List<Turn> turns =
        list.type() instanceof Type.ListOf && readsList()
            ? at(list.element()).turns(list.loops(), MAX_SPELT_OUT)
            : null;
    if (turns != null && turns.stream().allMatch(turn -> Terms.isTrue(turn.guard))) {
      return new Term.Primitive(
          list.span(),
          list.type(),
          Operator.LIST,
          Lists.mapped(turns, turn -> turn.inside.ground()));
    }
    ScopedTerm inside = this;
    List<Term.Loop> loops = new ArrayList<>();
    for (Term.Loop loop : list.loops()) {
      Term source = inside.at(loop.source()).ground();
      var fresh = new Variable(loop.variable().name(), loop.variable().type());
      inside = inside.with(loop.variable(), fresh.read());
      loops.add(new Term.Loop(loop.span(), fresh, source, inside.at(loop.filter()).ground()));
    }
    return new Term.Comprehension(
        list.span(), list.type(), inside.at(list.element()).ground(), loops);
  }

  /** A term's value if it reads nothing. One that fails is left, as it may never be reached. */
  private Term settled(Term made) {
    boolean closed = true;
    if (made instanceof Term.Primitive primitive) {
      for (Term operand : primitive.operands()) {
        closed &= operand instanceof Term.Constant;
      }
    } else {
      closed = Terms.free(made).isEmpty();
    }
    try {
      return closed ? new Term.Constant(made.type(), cells.evaluate(made)) : made;
    } catch (ScriptError failsIfReached) {
      return made;
    }
  }
}
