package dev.mkv.query;

import static dev.mkv.query.TestQuestions.at;
import static dev.mkv.query.TestQuestions.quantity;
import static dev.mkv.query.TestQuestions.states;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.base.Failure;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.TestChains;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PlannerTest {
  private static final String WALK = "states n in 0..4\nbirth 0.3\ndeath 0.5\nlet high = n >= 3\n";

  /** Answers the long run with its own name, and no other question. */
  private record Named(String name, boolean applies) implements Engine {
    @Override
    public boolean appliesTo(Question<?> question) {
      return applies;
    }

    @Override
    public Optional<Value> longRun(Question.LongRun question) {
      return name.isEmpty() ? Optional.empty() : Optional.of(Value.of(name));
    }
  }

  private static Question.LongRun share(Model model, StateCondition event) {
    return new Question.LongRun(
        model,
        StartingPoint.own(model),
        new LawReading(new LawReading.Probability(event), StateCondition.NONE));
  }

  @Test
  void theFirstEngineThatAppliesAndAnswersIsTaken() {
    Planner planner =
        Planner.solving(
            new Named("a", false), new Named("", true), new Named("c", true), new Named("d", true));
    assertEquals("c", planner.answer(share(TestChains.discrete(WALK), states(0))).asText());
  }

  @Test
  void aRefusalNamesWhatStandsInTheWay() {
    Planner none = Planner.solving();
    Model infinite = TestChains.discrete("states n in 0..inf\nbirth 0.3\ndeath 0.5");
    Failure unlisted =
        assertThrows(Failure.class, () -> none.answer(new Question.WholeChain(infinite, true)));
    assertTrue(
        unlisted.reason().contains("infinitely many states")
            && unlisted.reason().contains("positive recurrent"));

    Model changing = TestChains.discrete("states n in 0..4\nbirth 0.3 / (1 + step)");
    assertTrue(
        assertThrows(Failure.class, () -> none.answer(share(changing, states(0))))
            .reason()
            .contains("changes with `step`"));

    Model steady = TestChains.discrete(WALK + "let late = n > step");
    Question.LongRun late = share(steady, StateCondition.where(quantity(steady, "late")));
    assertTrue(
        assertThrows(ScriptError.class, () -> none.answer(late))
            .reason()
            .contains("depends on `step`"));

    Planner simulating = Planner.simulating(new Named("", true), "kemeny");
    assertEquals(
        "`estimate` cannot simulate `kemeny`",
        assertThrows(Failure.class, () -> simulating.answer(share(steady, states(0)))).reason());
  }

  @Test
  void aSetAndItsComplementAreRememberedApart() {
    Model model = TestChains.discrete(WALK);
    for (StateCondition high :
        List.of(StateCondition.where(quantity(model, "high")), states(3, 4))) {
      assertEquals("{3, 4}", high.in(model.whole()).toString());
      assertEquals("{0, 1, 2}", high.complement().in(model.whole()).toString());
      assertEquals("{3, 4}", high.complement().complement().in(model.whole()).toString());
    }
  }

  @Test
  void aStayMustBeginInItsSet() {
    Model model = TestChains.discrete(WALK);
    StateCondition outside = states(3, 4).complement();
    var inside =
        new Question.Arrival(
            model, at(model, 3), outside, StateCondition.NONE, Question.Arrival.Kind.EXIT);
    assertEquals(3, inside.startAtHome().orElseThrow().states().get(0)[0]);
    var stray =
        new Question.Arrival(
            model, at(model, 1), outside, StateCondition.NONE, Question.Arrival.Kind.EXIT);
    assertThrows(ScriptError.class, stray::startAtHome);
    var typical =
        new Question.Arrival(
            model,
            StartingPoint.own(model),
            outside,
            StateCondition.NONE,
            Question.Arrival.Kind.EXIT);
    assertFalse(typical.startAtHome().isPresent());
  }
}
