package dev.mkv.library.economics;

import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Trait;
import dev.mkv.lang.check.Type;
import dev.mkv.library.call.Builtin;
import dev.mkv.library.call.Examples;
import java.util.List;

/** Declares the built-ins of an analysis of cost-effectiveness. */
public final class Economics {
  public static final List<String> ACCEPTABILITY_COLUMNS =
      List.of("threshold", "choice", "evpi", "share");

  private static final String ARMS =
      "let arms = [{name = \"none\", cost = 0, effect = 1},\n"
          + "  {name = \"drug\", cost = 900, effect = 1.2}, {name = \"surgery\", cost = 1000,"
          + " effect = 2}]\n";

  private Economics() {}

  public static List<Builtin> all() {
    return List.of(
        Builtin.function("icers", Signature.Parameter.any("table"))
            .with(Trait.HAS_KINKS)
            .help(
                "Of rows with `name`, `cost` and `effect`: those rows by rising cost, each with its"
                    + " `status` (\"frontier\", \"dominated\" or \"extendedly dominated\") and its"
                    + " `icer` against the last one on the frontier, which is 0 for the first and"
                    + " `inf` off it. `plot` draws the frontier. See [health"
                    + " economics](health.md).")
            .example(ARMS + "icers(arms)")
            .typed(Frontier::type, Frontier::run),
        Builtin.function(
                "acceptability",
                Signature.Parameter.any("draws"),
                Signature.Parameter.of("thresholds", new Type.ListOf(Type.REAL)))
            .with(Trait.HAS_KINKS)
            .help(
                "Of a list of tables such as `icers` takes, one for each draw: for each"
                    + " `threshold`, the `choice` with the most net benefit on average, the"
                    + " expected value of perfect information `evpi`, and the `share` of the draws"
                    + " in which each strategy has the most. `plot` draws the curves.")
            .example(
                """
                let costs = [500, 800, 1400]
                acceptability([[{name = "old", cost = 0, effect = 1},
                  {name = "new", cost = c, effect = 2}] for c in costs], [600, 1000])\
                """)
            .typed(Acceptability::type, Acceptability::run),
        Builtin.function(
                "tornado",
                new Signature.Parameter(Tornado.OPERAND, Signature.Role.OPERAND, Type.REAL, true),
                Signature.Parameter.any(Tornado.RANGES))
            .help(
                "A table of `parameter`, `low` and `high`: a number with one parameter at a time at"
                    + " each end of its range, the widest swing first. A parameter belongs to a"
                    + " chain, or is a `let` or a `param` of the script. `plot` draws the tornado.")
            .example(Examples.RUIN + "tornado(reach from 2 to N, {p = (0.3, 0.6), N = (4, 8)})")
            .typed(Tornado::type, Tornado::run));
  }
}
