package dev.mkv.model.sampler;

import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.Observables;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.numeric.mcmc.FactorGraph;
import dev.mkv.numeric.mcmc.RunningSum;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.simulation.Observable;
import dev.mkv.numeric.simulation.Walker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/**
 * A condition that ends the runs of a large sampler. Each comparison in it is kept as a running sum
 * of local terms, and the whole state is read only when those leave the condition undecided.
 */
public final class LocalCondition implements Supplier<Observable> {
  /** With no more cells than this, it is as quick to read them all. */
  private static final int FEW_CELLS = 64;

  private final Supplier<Observable> whole;
  private final CellVariables cells;
  private final Factoriser factoriser;
  private final List<Difference> differences = new ArrayList<>();
  private final Verdict verdict;

  /** The left side of a comparison, less the right. */
  private record Difference(FactorGraph graph, LocalFormulas<Summand> terms) {}

  /** Gives 1 for true, -1 for false and 0 for undecided. */
  private interface Verdict {
    int of(List<RunningSum> sums);
  }

  private record Summand(Term term) implements LocalFormula {
    @Override
    public void describe(Consumer<Term> terms, FormulaKey key) {
      terms.accept(term);
    }

    @Override
    public double number(Function<Term, Value> values) {
      Real value = values.apply(term).asReal();
      return value.bound() <= 0x1p-44 * Math.abs(value.value()) ? value.value() : Double.NaN;
    }

    @Override
    public ToDoubleFunction<long[]> quickly(Function<Term, ToDoubleFunction<long[]>> terms) {
      return terms.apply(term);
    }
  }

  private LocalCondition(Supplier<Observable> whole, ChainRules rules, Term condition, Span span) {
    this.whole = whole;
    cells = new CellVariables(rules);
    factoriser = new Factoriser(span);
    verdict = verdict(condition);
  }

  /**
   * The observables of a condition that is read at every step, made faster by running sums where
   * the condition allows that.
   */
  public static Supplier<Observable> around(Observables whole, Span span) {
    Model model = whole.model;
    Term term = whole.stepFunction.function().term();
    boolean fits =
        term.type() == Type.BOOL
            && !whole.stepFunction.usesStep()
            && model.space().packing().cells() > FEW_CELLS
            && model.space().variables().containsAll(Terms.free(term));
    Sampler sampler = fits ? Sampler.of(model) : null;
    return sampler == null ? whole : new LocalCondition(whole, sampler.rules, term, span);
  }

  private Verdict verdict(Term term) {
    if (term instanceof Term.Constant known) {
      return sums -> known.value().asBoolean() ? 1 : -1;
    }
    if (term instanceof Term.If choice) {
      Verdict condition = verdict(choice.condition());
      Verdict then = verdict(choice.then());
      Verdict otherwise = verdict(choice.otherwise());
      return sums -> {
        int chosen = condition.of(sums);
        return chosen == 0 ? 0 : (chosen > 0 ? then : otherwise).of(sums);
      };
    }
    return term instanceof Term.Primitive primitive ? verdict(primitive) : sums -> 0;
  }

  private Verdict verdict(Term.Primitive test) {
    Operator operator = test.operator();
    if (operator == Operator.NOT) {
      Verdict opposite = verdict(test.operands().get(0));
      return sums -> -opposite.of(sums);
    }
    if (!List.of(Operator.LESS, Operator.AT_MOST, Operator.EQUAL).contains(operator)
        || !test.operands().stream()
            .allMatch(side -> side.type() == Type.INT || Types.isReal(side.type()))) {
      return sums -> 0;
    }
    var terms = new LocalFormulas<Summand>(cells);
    factoriser
        .summands(cells.bind(test.operands().get(0)))
        .forEach(term -> terms.add(new Summand(term)));
    factoriser
        .negated(cells.bind(test.operands().get(1)))
        .forEach(term -> terms.add(new Summand(term)));
    int index = differences.size();
    differences.add(new Difference(terms.graph(), terms));
    return operator == Operator.EQUAL
        ? sums -> -Math.abs(sums.get(index).sign())
        : sums -> -sums.get(index).sign();
  }

  @Override
  public Observable get() {
    Observable plain = whole.get();
    List<RunningSum> sums =
        Lists.mapped(differences, each -> new RunningSum(each.graph, each.terms.reader()));
    return new Observable() {
      @Override
      public double on(long[] from, long[] to, long step) {
        return plain.on(from, to, step);
      }

      @Override
      public boolean isMetBy(Walker walker, long step) {
        for (RunningSum sum : sums) {
          if (step == 0) {
            sum.startAt(walker.valuation());
          } else {
            sum.follow(walker);
          }
        }
        int found = verdict.of(sums);
        return found == 0 ? plain.holds(walker.valuation(), step) : found > 0;
      }
    };
  }
}
