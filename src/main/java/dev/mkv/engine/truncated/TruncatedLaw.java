package dev.mkv.engine.truncated;

import dev.mkv.analysis.StateLaw;
import dev.mkv.base.Effort;
import dev.mkv.engine.listed.ListedSupport;
import dev.mkv.infinite.ClassifiedTail;
import dev.mkv.infinite.Growth;
import dev.mkv.infinite.RecurrenceClass;
import dev.mkv.infinite.TruncatedValue;
import dev.mkv.infinite.Undecided;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.far.LineChain;
import dev.mkv.model.far.Truncation;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.query.LawSupport;
import dev.mkv.query.Reading;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The law of an infinite chain's state, with any condition on it, as its finite parts tell it. */
abstract class TruncatedLaw {
  final Model model;
  final Reading reading;
  private final Truncation first;

  private TruncatedLaw(Model model, Reading reading, Truncation first) {
    this.model = model;
    this.reading = reading;
    this.first = first;
  }

  /** The law on a part. */
  abstract StateLaw on(Truncation cut);

  /** A mean under that law, with what the rest of the chain can change in it. */
  abstract TruncatedValue judge(Truncation cut, Real mean, Supplier<Growth> function);

  abstract @Nullable Truncation wider(Truncation cut);

  /** The law at a time. It shares its parts with those at all times up to {@code latest}. */
  static TruncatedLaw at(
      Model model, Reading reading, SparseDistribution from, Real time, Real latest) {
    var horizon = new FiniteHorizon(model, from, time);
    return new TruncatedLaw(model, reading, horizon.first(latest)) {
      @Override
      StateLaw on(Truncation cut) {
        return cut.chain().evolution().after(cut.chain().start(from), time);
      }

      @Override
      TruncatedValue judge(Truncation cut, Real mean, Supplier<Growth> function) {
        return new TruncatedValue(
            mean, horizon.loss(cut, horizon.escape(cut, new BitSet()), function));
      }

      @Override
      @Nullable Truncation wider(Truncation cut) {
        return horizon.wider(cut);
      }
    };
  }

  /** The stationary law. Fails as {@link Undecided} unless the chain is proved to tend to one. */
  static TruncatedLaw stationary(Model model, Reading reading) {
    LineChain line = TruncatedHitting.line(model);
    List<RecurrenceClass> kinds = line.sides().stream().map(ClassifiedTail::kind).toList();
    if (!kinds.stream().allMatch(RecurrenceClass::returns)) {
      throw new Undecided("it is not sure to come back from far out");
    }
    Truncation first = line.focus().cut();
    if (first.chain().analysis().structure().closedClasses().length > 1) {
      throw new Undecided("it has several closed classes, so ask `absorb` where it ends");
    }
    if (first.segment().closedClasses().isEmpty()
        && kinds.stream().anyMatch(kind -> kind != RecurrenceClass.POSITIVE)) {
      throw new Undecided("it is not proved to have a stationary law");
    }
    return new TruncatedLaw(model, reading, first) {
      @Override
      StateLaw on(Truncation cut) {
        return cut.chain().analysis().stationary();
      }

      @Override
      TruncatedValue judge(Truncation cut, Real mean, Supplier<Growth> function) {
        return cut.segment().longRun(mean, function.get());
      }

      @Override
      @Nullable Truncation wider(Truncation cut) {
        return cut.wider();
      }
    };
  }

  /** The mean of a function that grows no faster than is said. */
  final Real mean(BiFunction<LawSupport, StateLaw, Real> onPart, Supplier<Growth> function) {
    return Refinement.worded(
        model,
        () -> Refinement.settle(model, first, this::wider, cut -> estimate(cut, onPart, function)));
  }

  private TruncatedValue estimate(
      Truncation cut, BiFunction<LawSupport, StateLaw, Real> onPart, Supplier<Growth> function) {
    var support = new ListedSupport(cut.chain());
    StateLaw law = on(cut);
    if (reading.given().isAbsent()) {
      return judge(cut, onPart.apply(support, law), function);
    }
    TruncatedValue event =
        judge(cut, law.probability(support.select(reading.given())), () -> Growth.UNIT);
    double least = event.value().plain().lower() - event.cutOff();
    if (event.cutOff() > Math.max(least, Effort.SMALLEST)) {
      return new TruncatedValue(Rational.ZERO, Double.POSITIVE_INFINITY);
    }
    Real mean = onPart.apply(support, reading.conditioned(support, law));
    double joint = judge(cut, mean.times(event.value()), function).cutOff();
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
          for (Truncation cut = first; cut != null; cut = wider(cut)) {
            double error =
                estimate(cut, (support, law) -> Rational.ONE, () -> Growth.UNIT).cutOff();
            if (error <= aim) {
              var support = new ListedSupport(cut.chain());
              return new View(support, reading.conditioned(support, on(cut)), error);
            }
          }
          throw new Undecided("too much of its mass lies beyond the states that can be listed");
        });
  }
}
