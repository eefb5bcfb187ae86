package dev.mkv.model.fitted;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.chain.Time;
import dev.mkv.check.Type;
import dev.mkv.eval.Env;
import dev.mkv.inference.CellFit;
import dev.mkv.inference.DistantPairs;
import dev.mkv.inference.OrderFit;
import dev.mkv.inference.Sampling;
import dev.mkv.inference.SearchedFit;
import dev.mkv.model.Explored;
import dev.mkv.model.ListedModel;
import dev.mkv.model.MissingRows;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.Transitions;
import dev.mkv.model.Workspace;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.value.Block;
import dev.mkv.value.Data;
import dev.mkv.value.Fields;
import dev.mkv.value.Lists;
import dev.mkv.value.Matrix;
import dev.mkv.value.Notation;
import dev.mkv.value.Sequence;
import dev.mkv.value.Tuple;
import dev.mkv.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A free transition matrix of some order, fitted to data. */
public final class FreeModel extends ListedModel implements Fit, MissingRows {
  public static final String DF_CONVENTION =
      "parameters are counted for each history that was seen, and each move seen from its last"
          + " state";

  private final Request request;
  private final Data data;
  private final OrderFit layout;
  private final CellFit fit;
  private final FreeRows rows;

  /** Its own states, and their positions. */
  private final Data listed;

  /**
   * What was asked for.
   *
   * @param state the type of the fit's states
   * @param lists whether those are lists of the data's
   * @param absorbing the data's states that are final
   * @param level the confidence of the intervals
   */
  public record Request(
      String title,
      Type state,
      int order,
      boolean lists,
      Rational prior,
      BitSet absorbing,
      boolean stationary,
      double level) {}

  private FreeModel(
      Workspace workspace,
      Request request,
      Data data,
      Data listed,
      OrderFit layout,
      CellFit fit,
      FreeRows rows) {
    super(workspace, request.title, request.state, listed.states());
    this.request = request;
    this.data = data;
    this.listed = listed;
    this.layout = layout;
    this.fit = fit;
    this.rows = rows;
  }

  public static FreeModel fit(Workspace workspace, Request request, Data data) {
    Monitor monitor = workspace.effort().monitor();
    OrderFit layout =
        switch (request.order) {
          case 0 -> OrderFit.independent(data.counts(), data.distantPairs(), request.prior);
          case 1 -> OrderFit.markov(data.counts(), request.prior, request.absorbing);
          default ->
              OrderFit.of(data.histories(request.order, monitor), request.prior, request.absorbing);
        };
    DistantPairs distant = data.distantPairs();
    boolean throughGaps =
        request.order == 1
            && request.prior.isZero()
            && !distant.isEmpty()
            && (request.stationary || SearchedFit.canSearch(layout.cells(), distant));
    if (request.order > 0 && !throughGaps) {
      data.requireStepsSuffice(
          request.order > 1
              ? "a fit of order " + request.order
              : request.prior.isZero() ? "a free fit of this size" : "a fit with a `prior`");
    }
    CellFit fit =
        request.stationary || throughGaps
            ? new SearchedFit(layout.cells(), distant, request.stationary, monitor)
            : layout.cells();
    Data listed = request.lists ? Data.of(lists(layout, data), fit.counts()) : data;
    return new FreeModel(
        workspace, request, data, listed, layout, fit, FreeRows.fitted(fit, layout.openings()));
  }

  private static List<Value> lists(OrderFit layout, Data data) {
    return Lists.mapped(
        layout.histories(),
        history -> Value.of(Arrays.stream(history).mapToObj(data.states()::get).toList()));
  }

  OrderFit layout() {
    return layout;
  }

  /** Whether its likelihood counts more than the steps in its {@link #layout}. */
  public boolean isSearched() {
    return fit instanceof SearchedFit;
  }

  /** The data's states that are declared final. Nobody may change the set. */
  BitSet absorbing() {
    return request.absorbing;
  }

  /** The type of a fit whose states are of a type. */
  public static Type.Chain type(Type state) {
    Type cell = new Type.Tuple(List.of(state, state));
    return Type.Chain.plain(
        state,
        Time.DISCRETE,
        FitReport.fields(
            List.of("estimates", "covariance"),
            new Type.Keyed("table of estimates", List.of(state, state), FitReport.ESTIMATE),
            new Type.Keyed("matrix", List.of(cell, cell), Type.REAL)));
  }

  @Override
  public Time time() {
    return Time.DISCRETE;
  }

  @Override
  public Transitions row(long[] digits) {
    SparseDistribution law = rows.rows().apply(estimated((int) digits[0]));
    List<long[]> targets = new ArrayList<>();
    List<Real> weights = new ArrayList<>();
    Real stay = Rational.ZERO;
    for (int k = 0; k < law.size(); k++) {
      if (law.states().get(k)[0] == digits[0]) {
        stay = law.weights().get(k);
      } else {
        targets.add(law.states().get(k));
        weights.add(law.weights().get(k));
      }
    }
    return new Transitions(new SparseDistribution(targets, weights), stay);
  }

  /** The row that a state follows, which must be estimated. */
  private int estimated(int state) {
    int row = layout.row(state);
    if (!fit.estimated(row)) {
      throw fit.unestimated(row);
    }
    return row;
  }

  @Override
  public Transitions listedRow(long[] digits) {
    return fit.estimated(layout.row((int) digits[0])) ? row(digits) : Transitions.ABSORBING;
  }

  @Override
  public boolean lacksRows() {
    return !unestimated().isEmpty();
  }

  @Override
  public void requireRows(Explored explored, Supplier<BitSet> inUse) {
    if (lacksRows()) {
      inUse.get().stream().forEach(index -> estimated((int) explored.stateSet().digits(index)[0]));
    }
  }

  private List<String> unestimated() {
    List<String> names = new ArrayList<>();
    for (int state = 0; state < layout.rows(); state++) {
      if (!fit.estimated(state)) {
        names.add(Notation.of(listed.states().get(state)));
      }
    }
    return names;
  }

  @Override
  public Optional<SparseDistribution> start() {
    return Starts.of(layout.openings(), rows.firsts(), first -> new long[] {layout.state(first)});
  }

  @Override
  public Data observations() {
    return data;
  }

  @Override
  public Real loglik() {
    return fit.loglik();
  }

  @Override
  public long df() {
    return isSearched() ? fit.df() : layout.df();
  }

  @Override
  public double n() {
    return fit.n();
  }

  @Override
  public int listLength() {
    return request.lists ? Math.max(1, request.order) : 0;
  }

  @Override
  public boolean startsStationary() {
    return request.stationary;
  }

  @Override
  public boolean hasPrior() {
    return !request.prior.isZero();
  }

  @Override
  public Sampling sampling() {
    return rows.sampling(fit);
  }

  @Override
  public Fit at(Workspace other, Env script, List<Real> estimates) {
    return new FreeModel(other, request, data, listed, layout, fit, rows.at(fit, estimates));
  }

  @Override
  public @Nullable Failure boundary() {
    for (int row = 0; row < layout.rows(); row++) {
      if (layout.unseen(row, fit.targets(row), Integer.MAX_VALUE).length > 0) {
        return new Failure(
            "zero counts, of moves that " + title() + " never saw",
            "if such moves can happen, fit with `prior 0.5`; if not, declare final states"
                + " `absorbing`, or fit `to` a chain that lacks them");
      }
    }
    return null;
  }

  @Override
  public Fit eased(Workspace other, Env script) {
    return new FreeModel(other, request, data, listed, layout, fit, rows.eased(layout, fit));
  }

  @Override
  public Fit refit(Data other) {
    return fit(workspace, request, other);
  }

  @Override
  public Value ownField(String name) {
    return name.equals("estimates")
        ? new Matrix(
            "estimates",
            listed.states(),
            listed::indexOf,
            rows.moved() ? this::movedEstimate : this::estimate)
        : covariance();
  }

  private Fields estimate(int from, int to) {
    return FitReport.estimate(fit.interval(estimated(from), to, request.level));
  }

  private Fields movedEstimate(int from, int to) {
    return estimate(from, to)
        .replacing("estimate", Value.of(rows.probability(estimated(from), to)));
  }

  /** Its rows and columns are the pairs (from, to). */
  private Matrix covariance() {
    List<Value> states = listed.states();
    int size = states.size();
    Sequence.checkLength((double) size * size);
    return new Matrix(
        "covariance",
        Lists.lazy(
            size * size,
            cell -> new Tuple(List.of(states.get(cell / size), states.get(cell % size)))),
        cell -> listed.indexOf(cell.items().get(0)) * size + listed.indexOf(cell.items().get(1)),
        (a, b) ->
            Value.of(fit.covariance(estimated(a / size), a % size, estimated(b / size), b % size)));
  }

  /** A record for each move that has a positive estimate. */
  private List<Fields> moves() {
    List<int[]> cells = new ArrayList<>();
    for (int from = 0; from < layout.rows(); from++) {
      for (int to : fit.absorbing(from) ? new int[0] : fit.targets(from)) {
        cells.add(new int[] {from, to});
      }
    }
    return Lists.lazy(cells.size(), k -> move(cells.get(k)[0], cells.get(k)[1]));
  }

  /** At order 0 a move has no source, and at any order its target is one of the data's states. */
  private Fields move(int from, int to) {
    Fields count =
        Fields.of(
            List.of("to", "count"),
            data.states().get(layout.last(to)),
            Value.of(Rational.of(fit.counts().get(from, to))));
    Fields move =
        request.order == 0
            ? count
            : Fields.of(List.of("from"), listed.states().get(from)).with(count);
    return move.with(estimate(from, to));
  }

  @Override
  public List<Block> report() {
    return FitReport.blocks(this);
  }

  @Override
  public Value data() {
    return FitReport.data(this);
  }

  @Override
  public List<Block> ownReport() {
    List<Block> blocks = new ArrayList<>();
    List<Fields> moves = moves();
    blocks.add(FitReport.heading(fit.basis(), request.prior, request.level, fit.intervals()));
    if (!moves.isEmpty()) {
      blocks.add(FitReport.table(moves, "move"));
    }
    if (request.order > 1 && request.prior.isZero()) {
      blocks.add(new Block.Remark(DF_CONVENTION));
    }
    if (request.order > 0 && !isSearched()) {
      blocks.addAll(FitReport.unused(data));
    }
    blocks.addAll(Starts.report(layout.openings()));
    if (!unestimated().isEmpty()) {
      blocks.add(
          new Block.Remark(
              "no step was seen from "
                  + Words.list(unestimated(), "or")
                  + ", so nothing is estimated there"));
    }
    return blocks;
  }

  @Override
  public Fields ownData() {
    List<Fields> moves = moves();
    return Fields.of(
        List.of("states", "estimates"),
        Value.of(listed.states()),
        Value.of(Lists.lazy(moves.size(), moves::get)));
  }
}
