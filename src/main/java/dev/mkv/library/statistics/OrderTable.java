package dev.mkv.library.statistics;

import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.data.DistantPairs;
import dev.mkv.data.Histories;
import dev.mkv.fit.likelihood.OrderFit;
import dev.mkv.fit.model.Fit;
import dev.mkv.fit.model.FitReport;
import dev.mkv.fit.model.FreeModel;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.value.AbridgedTable;
import dev.mkv.lang.value.Observations;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.lang.value.Reportable;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The rows of {@code orders}: a free fit of each order, all to the same observations. */
final class OrderTable extends AbstractList<Value> implements AbridgedTable {
  private static final List<String> COLUMNS = List.of("order", "loglik", "df", "aic", "bic");

  static final Type TYPE =
      new Type.ListOf(Type.Fields.of(COLUMNS, Type.INT, Type.REAL, Type.INT, Type.REAL, Type.REAL));

  private final List<RecordValue> rows = new ArrayList<>();
  private final double observations;

  OrderTable(Observations data, int highest, Monitor monitor) {
    Histories seen = data.histories(Math.max(1, highest), monitor);
    data.requireStepsSuffice("`orders`");
    observations = seen.total();
    for (int order = highest; order >= 0; order--) {
      monitor.progress("fitting each order", Double.NaN);
      seen = seen.shortened(Math.max(1, order));
      OrderFit fit =
          order == 0
              ? OrderFit.independent(seen.paths().counts(), DistantPairs.NONE, Rational.ZERO)
              : OrderFit.of(seen, Rational.ZERO, new BitSet());
      Real loglik = fit.cells().loglik();
      long df = fit.df();
      rows.add(
          0,
          RecordValue.of(
              COLUMNS,
              Value.of(order),
              Value.of(loglik),
              Value.of(df),
              Value.of(Fit.aic(loglik, df)),
              Value.of(Fit.bic(loglik, df, observations))));
    }
  }

  @Override
  public Value get(int order) {
    return rows.get(order);
  }

  @Override
  public int size() {
    return rows.size();
  }

  @Override
  public Value shown() {
    return new Shown();
  }

  /** The table with its conventions. */
  private final class Shown implements Reportable {
    @Override
    public List<Value> items() {
      return List.copyOf(rows);
    }

    @Override
    public String title() {
      return "a table of orders";
    }

    @Override
    public List<ReportBlock> report() {
      return List.of(
          FitReport.table(rows, "order"),
          new ReportBlock.Remark(
              "every order is scored on the same "
                  + Words.count((long) observations, "observation")),
          new ReportBlock.Remark(FreeModel.DF_CONVENTION));
    }

    @Override
    public Value data() {
      return Value.of(items());
    }
  }
}
