package dev.mkv.engine.family;

import dev.mkv.base.Lazy;
import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.declared.DeclaredModel;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.small.SmallPass;
import dev.mkv.query.ArrivalTime;
import dev.mkv.query.Engine;
import dev.mkv.query.LawReading;
import dev.mkv.query.Planner;
import dev.mkv.query.Question;
import dev.mkv.query.StartingPoint;
import dev.mkv.query.StateCondition;
import dev.mkv.query.TotalAnswer;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Takes the questions with a horizon about a small discrete family, once several of its members
 * have been asked about. Each reading that it is not sure of goes to the later engines.
 */
public final class FamilyEngine implements Engine {
  private final Supplier<Planner> planner;

  public FamilyEngine(Supplier<Planner> planner) {
    this.planner = planner;
  }

  @Override
  public boolean appliesTo(Question<?> question) {
    return mayCompile(question.model());
  }

  /**
   * Whether a compiled family shows that each state of a start surely holds more than a share of
   * its first mass a step later. It is false if that is not known, as for any other chain.
   */
  public static boolean keepsItsStart(Model model, StartingPoint start, double share) {
    if (!mayCompile(model)) {
      return false;
    }
    CompiledFamily family = CompiledFamilies.of(model.workspace).turnedTo((DeclaredModel) model);
    if (family == null || !family.run(start, 1, StateCondition.NONE, StateCondition.NONE)) {
      return false;
    }
    for (int state = 0; state < family.states.size(); state++) {
      SmallPass.Sum first = family.pass.massOn(state, 0);
      SmallPass.Sum later = family.pass.massOn(state, 1);
      double wanted = share * (first.value() + first.bound());
      if (first.value() > 0 && !(later.value() - 2 * later.bound() > wanted)) {
        return false;
      }
    }
    return true;
  }

  private static boolean mayCompile(Model chain) {
    if (!(chain instanceof DeclaredModel model) || model.workspace.isAugmented()) {
      return false;
    }
    ChainDefinition definition = model.definition();
    return definition.time() == TimeKind.DISCRETE
        && definition.decision() == null
        && !definition.parameters().isEmpty()
        && !definition.hasParts()
        && !definition.states().reachableOnly()
        && definition.dynamics().joints().isEmpty()
        && definition.dynamics().sampler() == null;
  }

  private static Optional<MemberQuestion> compiled(Question<?> question) {
    var member = (DeclaredModel) question.model();
    CompiledFamilies families = CompiledFamilies.of(member.workspace);
    families.noteQuestion();
    return families.turnedTo(member) == null
        ? Optional.empty()
        : Optional.of(new MemberQuestion(member, families));
  }

  /** The answer of the later engines, which are asked only if it is needed. */
  private <A> Supplier<A> later(Question<A> question) {
    return Lazy.of(() -> planner.get().after(this).answer(question));
  }

  @Override
  public Optional<Function<Real, Value>> atTime(Question.AtTime question) {
    LawReading reading = question.reading();
    if (!reading.given().isAbsent()
        || reading.readsMoves()
        || (reading.subject() instanceof LawReading.Law law && law.observable() != null)) {
      return Optional.empty();
    }
    Supplier<Function<Real, Value>> later = later(question);
    return compiled(question)
        .map(
            quick -> time -> quick.atTime(question, time).orElseGet(() -> later.get().apply(time)));
  }

  @Override
  public Optional<ArrivalTime> arrival(Question.Arrival question) {
    return question.kind() == Question.Arrival.Kind.PASSAGE
        ? compiled(question).map(quick -> new Arrival(question, quick, later(question)))
        : Optional.empty();
  }

  @Override
  public Optional<TotalAnswer> accumulation(Question.Accumulation question) {
    return compiled(question).map(quick -> new Total(question, quick, later(question)));
  }

  private record Arrival(
      Question.Arrival question, MemberQuestion quick, Supplier<ArrivalTime> later)
      implements ArrivalTime {
    @Override
    public Distribution law() {
      return later.get().law();
    }

    @Override
    public Real ever() {
      return later.get().ever();
    }

    @Override
    public Real within(Real time) {
      return quick.arrival(question, time).orElseGet(() -> later.get().within(time));
    }
  }

  private record Total(
      Question.Accumulation question, MemberQuestion quick, Supplier<TotalAnswer> later)
      implements TotalAnswer {
    @Override
    public Real forever() {
      return later.get().forever();
    }

    @Override
    public Real within(Real horizon) {
      return quick.total(question, horizon).orElseGet(() -> later.get().within(horizon));
    }
  }
}
