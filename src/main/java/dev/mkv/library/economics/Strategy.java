package dev.mkv.library.economics;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.check.CallSite;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One row of a table of strategies. */
record Strategy(RecordValue row, String name, Real cost, Real effect) {
  /** Checks the type of a table of strategies, and gives that of its rows. */
  static Type.Fields rowType(CallSite site, String argument, @Nullable Type table, String wanted) {
    if (!(table instanceof Type.ListOf list && list.element() instanceof Type.Fields row)) {
      throw site.wrong(argument, wanted);
    }
    for (String column : List.of("name", "cost", "effect")) {
      Type type = row.get(column);
      boolean text = column.equals("name");
      if (type == null || !(text ? Types.isText(type) : Types.isNumber(type))) {
        throw site.error(
            argument,
            "a table of strategies needs a column `"
                + column
                + "` of "
                + (text ? "strings" : "numbers")
                + ", and this has "
                + Words.list(row.names(), "and"),
            "write each row as in `{name = \"drug\", cost = 900, effect = 1.2}`");
      }
    }
    return row;
  }

  /** Reads a table, which must have some rows, distinct names and finite numbers. */
  static List<Strategy> of(Value table) {
    if (table.items().isEmpty()) {
      throw new Failure("this table has no strategy", "give it at least one row");
    }
    Set<String> names = new HashSet<>();
    List<Strategy> strategies = new ArrayList<>();
    for (Value row : table.items()) {
      var strategy =
          new Strategy(
              (RecordValue) row,
              row.field("name").asText(),
              row.field("cost").asReal(),
              row.field("effect").asReal());
      if (!names.add(strategy.name)) {
        throw new Failure(
            "two strategies are named " + Notation.quoted(strategy.name), "give each its own name");
      }
      if (strategy.cost.isInfinite() || strategy.effect.isInfinite()) {
        throw new Failure(
            "the cost or the effect of " + Notation.quoted(strategy.name) + " is infinite",
            "give its totals a horizon or a discount");
      }
      strategies.add(strategy);
    }
    return strategies;
  }

  /** The incremental cost-effectiveness ratio against a strategy with less effect. */
  Real ratioTo(Strategy other) {
    return cost.minus(other.cost).dividedBy(effect.minus(other.effect));
  }
}
