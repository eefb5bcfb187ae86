package dev.mkv.model.fitted;

import dev.mkv.base.Words;
import dev.mkv.check.Type;
import dev.mkv.inference.ConfidenceInterval;
import dev.mkv.number.Digits;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.value.Block;
import dev.mkv.value.Data;
import dev.mkv.value.Fields;
import dev.mkv.value.Lists;
import dev.mkv.value.Value;
import java.util.ArrayList;
import java.util.List;

/** The fields and the report that all fits share. */
public final class FitReport {
  /** The type of an estimate with its standard error and its interval. */
  public static final Type.Fields ESTIMATE =
      Type.Fields.reals(List.of("estimate", "se", "low", "high"));

  private static final List<String> STATISTICS = List.of("n", "df", "loglik", "aic", "bic");

  private FitReport() {}

  /** The types of a fit's fields, given those of its own. */
  public static Type.Fields fields(List<String> ownNames, Type... ownTypes) {
    List<String> names = new ArrayList<>(STATISTICS);
    names.addAll(ownNames);
    List<Type> types =
        new ArrayList<>(List.of(Type.REAL, Type.INT, Type.REAL, Type.REAL, Type.REAL));
    types.addAll(List.of(ownTypes));
    return new Type.Fields(names, types);
  }

  /** An interval as an {@link #ESTIMATE}. */
  public static Fields estimate(ConfidenceInterval found) {
    return new Fields(
        ESTIMATE.names(),
        Lists.mapped(List.of(found.estimate(), found.se(), found.low(), found.high()), Value::of));
  }

  /** Records with the same names, of which there is at least one. */
  public static Block table(List<Fields> lines, String noun) {
    return new Block.Table(
        lines.get(0).names(), Lists.lazy(lines.size(), k -> lines.get(k).values()), noun);
  }

  /** The line above a table of estimates. {@code basis} is what was counted, as in "80 steps". */
  static Block heading(String basis, double level, String intervals) {
    return heading(basis, Rational.ZERO, level, intervals);
  }

  static Block heading(String basis, Real prior, double level, String intervals) {
    return new Block.Remark(
        (prior.isZero()
                ? "maximum likelihood estimates from " + basis
                : "estimates from "
                    + basis
                    + " and a prior of "
                    + Digits.of(prior)
                    + " in each cell")
            + ", with "
            + Digits.of(100 * level)
            + "% "
            + intervals);
  }

  /** What a fit that reads only single steps says of the other pairs in its data. */
  static List<Block> unused(Data data) {
    return data.distantPairs().isEmpty()
        ? List.of()
        : List.of(new Block.Remark("not used by this fit: " + data.distantPairs().describe()));
  }

  static List<Block> blocks(Fit fit) {
    List<Block> blocks = new ArrayList<>(Lists.mapped(fit.notes(), Block.Remark::new));
    blocks.addAll(fit.ownReport());
    blocks.add(
        new Block.Remark(
            "log-likelihood "
                + Digits.of(fit.loglik())
                + " with "
                + Words.count(fit.df(), "parameter")
                + ", AIC "
                + Digits.of(fit.aic())
                + (fit.n() == 0 ? "" : ", BIC " + Digits.of(fit.bic()))));
    return blocks;
  }

  static Fields data(Fit fit) {
    List<String> names = new ArrayList<>(STATISTICS);
    List<Value> values = new ArrayList<>(Lists.mapped(STATISTICS, fit::field));
    Fields own = fit.ownData();
    names.addAll(own.names());
    values.addAll(own.values());
    names.add("notes");
    values.add(Value.of(Lists.mapped(fit.notes(), Value::of)));
    return new Fields(names, values);
  }
}
