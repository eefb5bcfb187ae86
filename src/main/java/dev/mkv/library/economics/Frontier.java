package dev.mkv.library.economics;

import dev.mkv.lang.check.CallSite;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Invocation;
import dev.mkv.numeric.real.Ranking;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The built-in {@code icers}. The frontier is the lower convex hull of cost against effect, found
 * as in Andrew's monotone chain. Numbers that agree within their bounds count as equal.
 */
final class Frontier {
  private static final List<String> ADDED = List.of("status", "icer");

  private Frontier() {}

  static Type type(CallSite site) {
    Type.Fields row =
        Strategy.rowType(
            site,
            "table",
            site.type("table"),
            "a table with the columns `name`, `cost` and `effect`");
    List<String> names = kept(row.names());
    List<Type> types = Lists.mapped(names, name -> Objects.requireNonNull(row.get(name)));
    names.addAll(ADDED);
    types.addAll(List.of(Type.STRING, Type.REAL));
    return new Type.ListOf(new Type.Fields(names, types));
  }

  /** The columns less those of an earlier analysis, which are worked out again. */
  private static List<String> kept(List<String> columns) {
    List<String> kept = new ArrayList<>(columns);
    kept.removeAll(ADDED);
    return kept;
  }

  static Value run(Invocation call) {
    List<Strategy> all = call.blaming("table", () -> Strategy.of(call.value("table")));
    all.sort(Comparator.comparing(Strategy::cost, Reals::compareGuesses));
    List<Strategy> undominated = undominated(all);
    List<Strategy> hull = hull(undominated);
    Map<String, RecordValue> verdicts = new HashMap<>();
    all.forEach(each -> verdicts.put(each.name(), verdict("dominated", Real.infinity())));
    undominated.forEach(
        each -> verdicts.put(each.name(), verdict("extendedly dominated", Real.infinity())));
    for (int k = 0; k < hull.size(); k++) {
      verdicts.put(
          hull.get(k).name(),
          verdict("frontier", k == 0 ? Rational.ZERO : hull.get(k).ratioTo(hull.get(k - 1))));
    }
    List<String> columns = kept(all.get(0).row().names());
    return Value.of(
        Lists.<Strategy, Value>mapped(
            all,
            each ->
                new RecordValue(columns, Lists.mapped(columns, each.row()::field))
                    .with(Objects.requireNonNull(verdicts.get(each.name())))));
  }

  private static RecordValue verdict(String status, Real ratio) {
    return RecordValue.of(ADDED, Value.of(status), Value.of(ratio));
  }

  /** Of strategies by rising cost, those for which no other gives as much for no more. */
  private static List<Strategy> undominated(List<Strategy> all) {
    List<Strategy> kept = new ArrayList<>();
    for (Strategy next : all) {
      if (kept.isEmpty() || Ranking.compare(next.effect(), last(kept).effect()) > 0) {
        while (!kept.isEmpty() && Ranking.compare(next.cost(), last(kept).cost()) <= 0) {
          kept.remove(kept.size() - 1);
        }
        kept.add(next);
      }
    }
    return kept;
  }

  /** Of strategies by rising cost and effect, those that no mixture of two others beats. */
  private static List<Strategy> hull(List<Strategy> rising) {
    List<Strategy> hull = new ArrayList<>();
    for (Strategy next : rising) {
      while (hull.size() > 1
          && Ranking.compare(
                  last(hull).ratioTo(hull.get(hull.size() - 2)), next.ratioTo(last(hull)))
              > 0) {
        hull.remove(hull.size() - 1);
      }
      hull.add(next);
    }
    return hull;
  }

  private static Strategy last(List<Strategy> strategies) {
    return strategies.get(strategies.size() - 1);
  }
}
