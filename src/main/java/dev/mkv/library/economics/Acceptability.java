package dev.mkv.library.economics;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.check.CallSite;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.value.Categorical;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Invocation;
import dev.mkv.numeric.real.Ranking;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The built-in {@code acceptability}. A strategy's net benefit is the threshold times its effect,
 * less its cost. The value of perfect information is the mean, over the draws, of what the strategy
 * that is best on average loses against the best of that draw.
 */
final class Acceptability {
  private static final List<String> COLUMNS = Economics.ACCEPTABILITY_COLUMNS;

  /** With more draws than this, fractions are given up for bounds, which is much quicker. */
  private static final int MAX_EXACT_DRAWS = 100;

  private final List<String> names;

  /** The draws, each with its strategies in the order of the names. */
  private final List<List<Strategy>> draws = new ArrayList<>();

  private Acceptability(List<Value> tables) {
    if (tables.isEmpty()) {
      throw new Failure("there is no draw here", "give at least one table of strategies");
    }
    names = Lists.mapped(Strategy.of(tables.get(0)), Strategy::name);
    for (Value table : tables) {
      List<Strategy> draw = Strategy.of(table);
      List<String> own = Lists.mapped(draw, Strategy::name);
      if (own.size() != names.size() || !own.containsAll(names)) {
        throw new Failure(
            "the first draw has "
                + Words.list(names, "and")
                + ", and another has "
                + Words.list(own, "and"),
            "give every draw the same strategies");
      }
      draw.sort(Comparator.comparingInt(each -> names.indexOf(each.name())));
      if (tables.size() > MAX_EXACT_DRAWS) {
        draw.replaceAll(
            each ->
                new Strategy(each.row(), each.name(), quick(each.cost()), quick(each.effect())));
      }
      draws.add(draw);
    }
  }

  private static Real quick(Real number) {
    return number.isExact() ? number : number.rounded();
  }

  static Type type(CallSite site) {
    Strategy.rowType(
        site,
        "draws",
        Types.element(site.type("draws")),
        "a list of tables, each with the columns `name`, `cost` and `effect`");
    return new Type.ListOf(
        Type.Fields.of(COLUMNS, Type.REAL, Type.STRING, Type.REAL, new Type.Law(Type.STRING)));
  }

  static Value run(Invocation call) {
    List<Value> tables = call.items("draws");
    Acceptability analysis = call.blaming("draws", () -> new Acceptability(tables));
    return Value.of(
        Lists.<Value, Value>mapped(
            call.items("thresholds"),
            threshold -> {
              if (threshold.asReal().isInfinite() || threshold.asReal().signum() < 0) {
                throw call.error(
                    "thresholds",
                    "a threshold cannot be " + Notation.of(threshold),
                    "give what a unit of effect is worth, which is finite and at least 0");
              }
              call.monitor().progress("comparing strategies", Double.NaN);
              return analysis.at(threshold.asReal());
            }));
  }

  private Value at(Real threshold) {
    Real count = Real.of(draws.size());
    List<Real> wins = new ArrayList<>(Collections.nCopies(names.size(), Rational.ZERO));
    List<Real> losses = new ArrayList<>(wins);
    for (List<Strategy> draw : draws) {
      List<Real> benefits =
          Lists.mapped(draw, each -> threshold.times(each.effect()).minus(each.cost()));
      List<Integer> best = Ranking.highest(benefits);
      Real most = best.stream().map(benefits::get).reduce(Reals::max).orElseThrow();
      for (int k = 0; k < names.size(); k++) {
        if (best.contains(k)) {
          wins.set(k, wins.get(k).plus(Rational.of(1, best.size())));
        }
        if (!best.equals(List.of(k))) {
          losses.set(k, losses.get(k).plus(most.minus(benefits.get(k))));
        }
      }
    }
    int choice = Ranking.highest(Lists.mapped(losses, Real::negate)).get(0);
    Real leastLoss = losses.stream().reduce(Reals::min).orElseThrow();
    Map<Value, Real> shares = new LinkedHashMap<>();
    for (int k = 0; k < names.size(); k++) {
      shares.put(Value.of(names.get(k)), wins.get(k).dividedBy(count));
    }
    return RecordValue.of(
        COLUMNS,
        Value.of(threshold),
        Value.of(names.get(choice)),
        Value.of(leastLoss.dividedBy(count)),
        new Categorical(() -> "the share of the draws that each strategy wins", shares));
  }
}
