package dev.mkv.engine.truncated;

import dev.mkv.base.ComputeSettings;
import dev.mkv.engine.listed.ListedSupport;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.drift.GeometricDrift;
import dev.mkv.model.infinite.FarStates;
import dev.mkv.model.infinite.LineChain;
import dev.mkv.model.infinite.Truncation;
import dev.mkv.numeric.analysis.ConditionalLaw;
import dev.mkv.numeric.analysis.StateLaw;
import dev.mkv.numeric.infinite.ClassifiedTail;
import dev.mkv.numeric.infinite.FoldedRewards;
import dev.mkv.numeric.infinite.GrowthBound;
import dev.mkv.numeric.infinite.RecurrenceClass;
import dev.mkv.numeric.infinite.TruncatedValue;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.query.LawReading;
import dev.mkv.query.LawSupport;
import dev.mkv.query.Refusals;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The law of an infinite chain's state, possibly conditioned, as approximated by its truncations.
 */
abstract class TruncatedLaw {
  /** No part is listed for a view after one with more states than this, if an outline will do. */
  private static final int MAX_VIEWED = 20_000;

  final Model model;
  final LawReading reading;
  final Truncation first;

  TruncatedLaw(Model model, LawReading reading, Truncation first) {
    this.model = model;
    this.reading = reading;
    this.first = first;
  }

  /** The law on one truncation. */
  abstract StateLaw on(Truncation truncation);

  /**
   * A mean under the law on a truncation, with a bound on how much the rest of the chain can change
   * it.
   */
  abstract TruncatedValue judge(Truncation truncation, Real mean, Supplier<GrowthBound> function);

  /** As {@link #judge}, with a better mean if the integrand allows one, and with its derivative. */
  TruncatedValue refine(Truncation truncation, Real mean, Integrand integrand) {
    return judge(truncation, mean, integrand.growth());
  }

  /** Whether single means can be had however little of the mass a part holds. */
  boolean folds() {
    return false;
  }

  /** Whether {@link #within} bounds all that its view's numbers hold, as a derivative. */
  boolean hasViews() {
    return true;
  }

  abstract @Nullable Truncation wider(Truncation truncation);

  /** Runs some work on this law, and turns a proof that fails in it into a refusal. */
  <T> T worded(Supplier<T> work) {
    return Refinement.worded(model, work);
  }

  /**
   * A bound on an exponential moment of the law before it is conditioned, with a base above the
   * given one.
   */
  GeometricDrift.ExponentialMoment exponentialMoment(double base) {
    throw new Undecided("the exponential moments of this law are not bounded");
  }

  /** The law at a time. It shares its parts with those at all times up to {@code latest}. */
  static TruncatedLaw at(
      Model model, LawReading reading, SparseDistribution from, Real time, Real latest) {
    var horizon = new FiniteHorizon(model, from, time);
    return new TruncatedLaw(model, reading, horizon.first(latest)) {
      @Override
      StateLaw on(Truncation truncation) {
        return truncation.chain().evolution().after(truncation.chain().start(from), time);
      }

      @Override
      TruncatedValue judge(Truncation truncation, Real mean, Supplier<GrowthBound> function) {
        return new TruncatedValue(
            mean, horizon.loss(truncation, horizon.escape(truncation), function));
      }

      @Override
      @Nullable Truncation wider(Truncation truncation) {
        return horizon.wider(truncation);
      }

      @Override
      <T> T worded(Supplier<T> work) {
        return Refinement.wordedAtHorizon(model, work);
      }

      @Override
      GeometricDrift.ExponentialMoment exponentialMoment(double base) {
        return GeometricDrift.at(FarStates.of(model).rules(), from, time, base);
      }
    };
  }

  /** The stationary law. Fails as {@link Undecided} unless the chain is proved to tend to one. */
  static TruncatedLaw stationary(Model model, LawReading reading) {
    return stationary(model, TruncatedHitting.line(model), reading);
  }

  /** The same for the part of the chain that has been read. */
  static TruncatedLaw stationary(Model model, LineChain line, LawReading reading) {
    List<RecurrenceClass> kinds = line.sides().stream().map(ClassifiedTail::kind).toList();
    if (!kinds.stream().allMatch(RecurrenceClass::returns)) {
      throw new Undecided(
          "it is not sure to come back from far out",
          "ask `reach` whether it gets to a set, or " + Undecided.REMEDY);
    }
    Truncation first = line.focus().truncation();
    // The fringe's moves may join classes of phases that the chain itself keeps apart.
    boolean connected = line.sides().stream().allMatch(ClassifiedTail::isConnected);
    if (first.chain().analysis().structure().closedClasses().length > 1
        || !(connected || first.segment().hasOneLongRun())) {
      throw new Undecided("it has several closed classes, so ask `absorb` where it ends");
    }
    if (first.segment().closedClasses().isEmpty()
        && kinds.stream().anyMatch(kind -> kind != RecurrenceClass.POSITIVE)) {
      throw new Undecided("it is not proved to have a stationary law");
    }
    return new TruncatedLaw(model, reading, first) {
      @Override
      StateLaw on(Truncation truncation) {
        return truncation.chain().analysis().stationary();
      }

      @Override
      TruncatedValue judge(Truncation truncation, Real mean, Supplier<GrowthBound> function) {
        return truncation.segment().longRun(mean, function.get());
      }

      @Override
      TruncatedValue refine(Truncation truncation, Real mean, Integrand integrand) {
        return Refinement.isAugmented(model)
            ? truncation
                .segment()
                .longRun(mean, integrand.growthOn(truncation), integrand.slope(truncation))
            : integrand.improved(
                judge(truncation, mean, () -> integrand.growthOn(truncation)),
                truncation,
                FoldedRewards::longRun);
      }

      @Override
      boolean folds() {
        return FoldedRewards.of(first.segment()).isPresent();
      }

      @Override
      boolean hasViews() {
        return !Refinement.isAugmented(model);
      }

      @Override
      @Nullable Truncation wider(Truncation truncation) {
        return truncation.wider();
      }

      @Override
      GeometricDrift.ExponentialMoment exponentialMoment(double base) {
        return GeometricDrift.stationary(FarStates.of(model).rules(), base);
      }
    };
  }

  /** The mean of an integrand, given how a law on a part works it out. */
  final Real mean(BiFunction<LawSupport, StateLaw, Real> onPart, Integrand function) {
    return worded(
        () ->
            Refinement.settle(
                model, first, this::wider, truncation -> estimate(truncation, onPart, function)));
  }

  private TruncatedValue estimate(
      Truncation truncation, BiFunction<LawSupport, StateLaw, Real> onPart, Integrand function) {
    var support = new ListedSupport(truncation.chain());
    StateLaw law = on(truncation);
    if (reading.given().isAbsent()) {
      return refine(truncation, onPart.apply(support, law), function);
    }
    Integrand given = function.times(Integrand.indicator(reading.given()));
    Real chance = law.probability(support.select(reading.given()));
    TruncatedValue event = refine(truncation, chance, Integrand.indicator(reading.given()));
    double least = event.value().plain().lower() - event.cutOff();
    if (event.cutOff() > Math.max(least, ComputeSettings.SMALLEST)) {
      return new TruncatedValue(Rational.ZERO, Double.POSITIVE_INFINITY);
    }
    Real mean = onPart.apply(support, reading.conditioned(support, law));
    Real product = mean.times(chance);
    TruncatedValue joint = refine(truncation, product, given);
    if (Double.isFinite(joint.cutOff())
        && !(joint.value().equals(product) && event.value().equals(chance))) {
      // A derivative depends on the errors of both values, so those are put in.
      mean =
          Refinement.isAugmented(model)
              ? joint.real().dividedBy(event.real())
              : joint.value().dividedBy(event.value());
    }
    return new TruncatedValue(
        mean,
        (joint.cutOff() + TruncatedValue.times(event.cutOff(), Math.abs(mean.plain().value())))
            / least);
  }

  /** The law on a part, and a bound on its error in any probability. */
  record View(LawSupport support, StateLaw law, double error) {}

  /** The view from the first part whose error is at most {@code aim}. */
  final View within(double aim) {
    return worded(
        () -> {
          var forecast = new BoundForecast();
          var tail = new TailMassForecast();
          for (Truncation truncation = first; truncation != null; truncation = wider(truncation)) {
            double error = error(truncation);
            if (error > 0 && !hasViews()) {
              throw Refusals.needsAllStates();
            }
            if (error <= aim) {
              var support = new ListedSupport(truncation.chain());
              return new View(support, reading.conditioned(support, on(truncation)), error);
            }
            forecast.add(truncation, error);
            if ((model.isInfinite() && forecast.lastBound() / 10 > aim)
                || (folds() && tail.beyondWidest(truncation) > aim)) {
              break;
            }
          }
          throw new Undecided("too much of its mass lies beyond the states that can be listed");
        });
  }

  /**
   * A view with no bound, of the first part's own states, if no small part has an error of at most
   * {@code aim} and single means can be had all the same. It serves to choose which to ask for.
   */
  final Optional<View> outline(double aim) {
    if (!folds() || !reading.given().isAbsent()) {
      return Optional.empty();
    }
    for (Truncation truncation = first; truncation != null; truncation = wider(truncation)) {
      if (error(truncation) <= aim) {
        return Optional.empty();
      }
      if (truncation.chain().size() > MAX_VIEWED) {
        break;
      }
    }
    ListedChain part = first.chain();
    BitSet inner = BitSets.complement(first.fringe(), part.size());
    var law = new ConditionalLaw(on(first), inner, part.size(), part.settings());
    return Optional.of(new View(new ListedSupport(part), law, 1));
  }

  /** Bounds the error of the law on a part in any probability. */
  private double error(Truncation truncation) {
    if (reading.given().isAbsent()) {
      return judge(truncation, Rational.ONE, () -> GrowthBound.UNIT).cutOff();
    }
    Real chance =
        on(truncation).probability(new ListedSupport(truncation.chain()).select(reading.given()));
    double cutOff = judge(truncation, chance, () -> GrowthBound.UNIT).cutOff();
    double least = chance.plain().lower() - cutOff;
    return cutOff > Math.max(least, ComputeSettings.SMALLEST)
        ? Double.POSITIVE_INFINITY
        : cutOff == 0 ? 0 : 2 * cutOff / least;
  }
}
