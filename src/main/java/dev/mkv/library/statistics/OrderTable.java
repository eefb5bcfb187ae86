package dev.mkv.library.statistics;

import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.check.Type;
import dev.mkv.inference.DistantPairs;
import dev.mkv.inference.Histories;
import dev.mkv.inference.OrderFit;
import dev.mkv.model.fitted.Fit;
import dev.mkv.model.fitted.FitReport;
import dev.mkv.model.fitted.FreeModel;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.value.Abridged;
import dev.mkv.value.Answerable;
import dev.mkv.value.Block;
import dev.mkv.value.Data;
import dev.mkv.value.Fields;
import dev.mkv.value.Value;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The rows of {@code orders}: a free fit of each order, all to the same observations. */
final class OrderTable extends AbstractList<Value> implements Abridged {
  private static final List<String> COLUMNS = List.of("order", "loglik", "df", "aic", "bic");

  static final Type TYPE =
      new Type.ListOf(Type.Fields.of(COLUMNS, Type.INT, Type.REAL, Type.INT, Type.REAL, Type.REAL));

  private final List<Fields> rows = new ArrayList<>();
  private final double observations;

  OrderTable(Data data, int highest, Monitor monitor) {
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
          Fields.of(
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
  private final class Shown implements Answerable {
    @Override
    public List<Value> items() {
      return List.copyOf(rows);
    }

    @Override
    public String title() {
      return "a table of orders";
    }

    @Override
    public List<Block> report() {
      return List.of(
          FitReport.table(rows, "order"),
          new Block.Remark(
              "every order is scored on the same "
                  + Words.count((long) observations, "observation")),
          new Block.Remark(FreeModel.DF_CONVENTION));
    }

    @Override
    public Value data() {
      return Value.of(items());
    }
  }
}
