package dev.mkv.engine.truncated;

import dev.mkv.base.ComputeSettings;
import dev.mkv.engine.listed.ListedSupport;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.drift.GeometricDrift;
import dev.mkv.model.infinite.FarStates;
import dev.mkv.model.infinite.LineChain;
import dev.mkv.model.infinite.Truncation;
import dev.mkv.numeric.analysis.StateLaw;
import dev.mkv.numeric.infinite.ClassifiedTail;
import dev.mkv.numeric.infinite.GrowthBound;
import dev.mkv.numeric.infinite.RecurrenceClass;
import dev.mkv.numeric.infinite.TruncatedValue;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.LawReading;
import dev.mkv.query.LawSupport;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The law of an infinite chain's state, possibly conditioned, as approximated by its truncations.
 */
abstract class TruncatedLaw {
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

  abstract @Nullable Truncation wider(Truncation truncation);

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
      throw new Undecided("it is not sure to come back from far out");
    }
    Truncation first = line.focus().truncation();
    if (first.chain().analysis().structure().closedClasses().length > 1) {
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
      @Nullable Truncation wider(Truncation truncation) {
        return truncation.wider();
      }

      @Override
      GeometricDrift.ExponentialMoment exponentialMoment(double base) {
        return GeometricDrift.stationary(FarStates.of(model).rules(), base);
      }
    };
  }

  /** The mean of a function whose growth has the given bound. */
  final Real mean(BiFunction<LawSupport, StateLaw, Real> onPart, Supplier<GrowthBound> function) {
    return Refinement.worded(
        model,
        () ->
            Refinement.settle(
                model, first, this::wider, truncation -> estimate(truncation, onPart, function)));
  }

  private TruncatedValue estimate(
      Truncation truncation,
      BiFunction<LawSupport, StateLaw, Real> onPart,
      Supplier<GrowthBound> function) {
    var support = new ListedSupport(truncation.chain());
    StateLaw law = on(truncation);
    if (reading.given().isAbsent()) {
      return judge(truncation, onPart.apply(support, law), function);
    }
    TruncatedValue event =
        judge(truncation, law.probability(support.select(reading.given())), () -> GrowthBound.UNIT);
    double least = event.value().plain().lower() - event.cutOff();
    if (event.cutOff() > Math.max(least, ComputeSettings.SMALLEST)) {
      return new TruncatedValue(Rational.ZERO, Double.POSITIVE_INFINITY);
    }
    Real mean = onPart.apply(support, reading.conditioned(support, law));
    double joint = judge(truncation, mean.times(event.value()), function).cutOff();
    return new TruncatedValue(
        mean,
        (joint + TruncatedValue.times(event.cutOff(), Math.abs(mean.plain().value()))) / least);
  }

  /** The law on a part, and a bound on its error in any probability. */
  record View(LawSupport support, StateLaw law, double error) {}

  /** The view from the first part whose error is at most {@code aim}. */
  final View within(double aim) {
    return Refinement.worded(
        model,
        () -> {
          for (Truncation truncation = first; truncation != null; truncation = wider(truncation)) {
            double error =
                estimate(truncation, (support, law) -> Rational.ONE, () -> GrowthBound.UNIT)
                    .cutOff();
            if (error <= aim) {
              var support = new ListedSupport(truncation.chain());
              return new View(support, reading.conditioned(support, on(truncation)), error);
            }
          }
          throw new Undecided("too much of its mass lies beyond the states that can be listed");
        });
  }
}
