package dev.mkv.engine.truncated;

import dev.mkv.base.Words;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.derived.ProductModel;
import dev.mkv.model.infinite.StateGrid;
import dev.mkv.model.infinite.Truncation;
import dev.mkv.numeric.analysis.ListedLaw;
import dev.mkv.numeric.analysis.StateLaw;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.infinite.GrowthBound;
import dev.mkv.numeric.infinite.TruncatedValue;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.query.LawReading;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The law of a pair of independent chains, on the product of a truncation of each. A function of
 * degree k is at most a multiple of (1 + |x|)^k (1 + |y|)^k, so the two laws can be replaced by
 * their truncated ones in turn, each with its own bound.
 */
public final class ProductLaw extends TruncatedLaw {
  private static final int MAX_PAIRS = 1_500_000;

  /** The law of one chain on a part of its states. A finite chain has no truncation. */
  private record Marginal(
      ListedChain chain, Vector masses, @Nullable TruncatedLaw law, @Nullable Truncation part) {
    static Marginal of(TruncatedLaw law) {
      return of(law, law.first);
    }

    static Marginal of(TruncatedLaw law, Truncation part) {
      return new Marginal(part.chain(), law.on(part).probabilities(), law, part);
    }

    static Marginal of(ListedChain chain, StateLaw law) {
      return new Marginal(chain, law.probabilities(), null, null);
    }

    /** Bounds (1 + |x|)^degree on the part. */
    double largest(int degree) {
      return part == null ? 1 : Math.pow(1 + part.farthest(), degree);
    }

    /** Bounds the error in the mean of any function that is at most (1 + |x|)^degree in size. */
    double error(int degree) {
      return law == null || part == null
          ? 0
          : law.judge(part, Rational.of(largest(degree)), () -> new GrowthBound(1, degree))
              .cutOff();
    }

    @Nullable Marginal wider() {
      Truncation wider = law == null || part == null ? null : law.wider(part);
      return law == null || wider == null ? null : of(law, wider);
    }
  }

  private final ProductModel product;
  private final Map<Truncation, List<Marginal>> marginals = new HashMap<>();
  private final Map<Truncation, Optional<Truncation>> widened = new HashMap<>();
  private final Map<Truncation, StateLaw> laws = new HashMap<>();

  private ProductLaw(ProductModel model, LawReading reading, List<Marginal> pair) {
    super(model, reading, grid(model, pair));
    product = model;
    marginals.put(first, pair);
  }

  /** Reads the stationary law of a product that is irreducible and positive recurrent. */
  public static Value stationary(ProductModel model, LawReading reading) {
    return read(
        model,
        reading,
        k -> {
          Model factor = model.factors().get(k);
          if (!factor.isInfinite()) {
            return Marginal.of(factor.everyRow(), factor.everyRow().analysis().stationary());
          }
          return Marginal.of(TruncatedLaw.stationary(factor, reading));
        });
  }

  /** Reads the law at a time, from a start for each of the two chains. */
  public static Value at(
      ProductModel model, LawReading reading, List<SparseDistribution> starts, Real time) {
    return read(
        model,
        reading,
        k -> {
          Model factor = model.factors().get(k);
          if (!factor.isInfinite()) {
            ListedChain chain = factor.everyRow();
            return Marginal.of(chain, chain.evolution().after(chain.start(starts.get(k)), time));
          }
          return Marginal.of(TruncatedLaw.at(factor, reading, starts.get(k), time, time));
        });
  }

  private static Value read(
      ProductModel model, LawReading reading, IntFunction<Marginal> marginal) {
    return TruncationEngine.read(
        Refinement.worded(
            model,
            () -> new ProductLaw(model, reading, List.of(marginal.apply(0), marginal.apply(1)))));
  }

  private static Truncation grid(ProductModel model, List<Marginal> pair) {
    StateSet left = pair.get(0).chain.stateSet();
    StateSet right = pair.get(1).chain.stateSet();
    if ((double) left.size() * right.size() > MAX_PAIRS) {
      throw new Undecided(
          "more than " + Words.count(MAX_PAIRS, "pair") + " of states would have to be listed",
          "ask about each chain by itself");
    }
    return StateGrid.of(
        model,
        Lists.lazy(
            left.size() * right.size(),
            k -> model.pair(left.valuation(k / right.size()), right.valuation(k % right.size()))));
  }

  private List<Marginal> pairOn(Truncation truncation) {
    return Objects.requireNonNull(marginals.get(truncation));
  }

  @Override
  StateLaw on(Truncation truncation) {
    return laws.computeIfAbsent(
        truncation,
        any ->
            new ListedLaw(
                Pointwise.times(spread(truncation, 0), spread(truncation, 1)),
                model.workspace.settings()));
  }

  /** For each pair, the mass of one of its two states. */
  private Vector spread(Truncation truncation, int factor) {
    StateSet pairs = truncation.chain().stateSet();
    Marginal marginal = pairOn(truncation).get(factor);
    int[] places = new int[pairs.size()];
    Arrays.setAll(
        places, k -> marginal.chain.stateSet().indexOf(product.part(pairs.valuation(k), factor)));
    return marginal.masses.select(places);
  }

  @Override
  TruncatedValue judge(Truncation truncation, Real mean, Supplier<GrowthBound> function) {
    GrowthBound growth = function.get();
    int degree = growth.degree();
    Marginal left = pairOn(truncation).get(0);
    Marginal right = pairOn(truncation).get(1);
    double rightError = right.error(degree);
    double error =
        TruncatedValue.times(left.error(degree), right.largest(degree) + rightError)
            + TruncatedValue.times(rightError, left.largest(degree));
    return new TruncatedValue(mean, TruncatedValue.times(error, 2 * growth.size()));
  }

  /** Widens the part of the chain whose law has the greater error, or else that of the other. */
  @Override
  @Nullable Truncation wider(Truncation truncation) {
    return widened
        .computeIfAbsent(
            truncation,
            any -> {
              List<Marginal> pair = new ArrayList<>(pairOn(truncation));
              int worse = pair.get(0).error(0) >= pair.get(1).error(0) ? 0 : 1;
              for (int factor : new int[] {worse, 1 - worse}) {
                Marginal wider = pair.get(factor).wider();
                if (wider != null) {
                  pair.set(factor, wider);
                  Truncation grid = grid(product, pair);
                  marginals.put(grid, pair);
                  return Optional.of(grid);
                }
              }
              return Optional.empty();
            })
        .orElse(null);
  }
}
