package dev.mkv.model.sampler;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.mcmc.FactorGraph;
import dev.mkv.numeric.mcmc.LogWeight;
import dev.mkv.numeric.real.Magnitude;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The weight that a sampler aims at, as a product of factors that each read few cells. It is 0
 * outside the chain's {@code where}.
 */
final class TargetWeight {
  private static final int MAX_KEPT = 1 << 18;

  final FactorGraph graph;
  private final ChainRules rules;
  private final Span span;
  private final LocalFormulas<WeightFactor> factors;
  private final int[] all;
  private final Map<Integer, Magnitude> known = new HashMap<>();

  TargetWeight(CellVariables cells, Term weight, Span span) {
    this.rules = cells.rules;
    this.span = span;
    var factoriser = new Factoriser(span);
    List<WeightFactor> parts = new ArrayList<>();
    if (rules.hasWhere()) {
      parts.addAll(factoriser.factors(cells.bind(rules.definition.states().where())));
    }
    parts.addAll(factoriser.factors(cells.bind(weight)));
    Map<IntBuffer, List<WeightFactor>> byCells = new LinkedHashMap<>();
    for (WeightFactor part : parts) {
      int[] read = new FormulaScope(cells, part).cells();
      Arrays.sort(read);
      byCells.computeIfAbsent(IntBuffer.wrap(read), any -> new ArrayList<>()).add(part);
    }
    factors = new LocalFormulas<>(cells);
    byCells.values().forEach(alike -> factors.add(WeightFactor.product(alike)));
    graph = factors.graph();
    all = new int[factors.size()];
    Arrays.setAll(all, factor -> factor);
  }

  /** The weight of a state, which is never negative. */
  Magnitude at(long[] valuation) {
    Magnitude weight = product(all, valuation);
    if (weight.signum() < 0) {
      throw negative(valuation);
    }
    return weight;
  }

  /** Fails if all of these states have the weight 0. */
  void requireMass(StateSet states) {
    for (int state = 0; state < states.size(); state++) {
      if (at(states.valuation(state)).signum() > 0) {
        return;
      }
    }
    throw new ScriptError(
        span,
        "the weight is 0 at every state, so there is no law to sample",
        "check the formula and the chain's parameters");
  }

  /** The weight of a state divided by that of {@code base}, whose weight is positive. */
  Magnitude ratio(long[] valuation, long[] base) {
    int[] touched = graph.between(valuation, base);
    Magnitude ratio = product(touched, valuation).dividedBy(product(touched, base));
    if (ratio.signum() < 0) {
      throw negative(valuation);
    }
    return ratio;
  }

  private Magnitude product(int[] some, long[] valuation) {
    try {
      return WeightFactor.Product.of(Lists.lazy(some.length, k -> factor(some[k], valuation)));
    } catch (ScriptError error) {
      throw error.prefixed(place(valuation));
    } catch (Failure failure) {
      throw new ScriptError(span, failure).prefixed(place(valuation));
    }
  }

  private Magnitude factor(int factor, long[] valuation) {
    int entry = factors.entry(factor, valuation);
    Magnitude value = known.get(entry);
    if (value == null) {
      value = factors.exactly(factor, valuation, WeightFactor::exactly);
      if (entry >= 0 && known.size() < MAX_KEPT) {
        known.put(entry, value);
      }
    }
    return value;
  }

  private ScriptError negative(long[] valuation) {
    return new ScriptError(
        span,
        place(valuation) + "the weight is negative",
        "a sampler needs weights that are at least 0; if this is their logarithm, write"
            + " `exp(...)`");
  }

  private String place(long[] valuation) {
    return "in state " + Notation.of(rules.space.state(valuation)) + ", ";
  }

  /** An evaluator of the weight's logarithm in doubles, for one thread. */
  LogWeight logarithm() {
    return new LogWeight(
        graph,
        factors.reader(),
        valuation -> {
          synchronized (rules.model.workspace) {
            return at(valuation).size();
          }
        });
  }
}
