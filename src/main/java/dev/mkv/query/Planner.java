package dev.mkv.query;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Gives each question to the first of its engines that can answer it, or else refuses it. */
public final class Planner {
  private final List<Engine> engines;
  private final Function<Question<?>, RuntimeException> refusal;

  private Planner(List<Engine> engines, Function<Question<?>, RuntimeException> refusal) {
    this.engines = engines;
    this.refusal = refusal;
  }

  /**
   * A planner whose engines give answers with a proved bound, in the order in which they are tried.
   */
  public static Planner solving(Engine... engines) {
    return new Planner(List.of(engines), Refusals::unsolved);
  }

  /** A planner that simulates the questions of the query with this name. */
  public static Planner simulating(Engine engine, String query) {
    return new Planner(List.of(engine), question -> Refusals.notSimulated(query));
  }

  /** A planner with only the engines that this one tries after one of its own. */
  public Planner after(Engine engine) {
    return new Planner(engines.subList(engines.indexOf(engine) + 1, engines.size()), refusal);
  }

  public <A> A answer(Question<A> question) {
    for (Engine engine : engines) {
      Optional<A> answer = engine.appliesTo(question) ? question.putTo(engine) : Optional.empty();
      if (answer.isPresent()) {
        return answer.get();
      }
    }
    throw refusal.apply(question);
  }
}
