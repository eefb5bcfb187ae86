package dev.mkv.library.decision;

import dev.mkv.lang.check.QueryNames;
import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Trait;
import dev.mkv.library.call.Invocation;
import dev.mkv.model.ActionTaken;
import dev.mkv.model.Model;
import dev.mkv.model.declared.DecisionProcess;
import dev.mkv.query.Quantity;

/** Refuses the queries that have no meaning until an action is chosen. */
public final class PolicyChecks {
  private PolicyChecks() {}

  /** Checks a query that is bound to its chain. */
  public static void check(Invocation query) {
    Model model = query.model();
    if (model instanceof DecisionProcess process) {
      if (!query.term().builtin().has(Trait.TAKES_PROCESS)) {
        throw process.needsPolicy();
      }
      return;
    }

    ActionTaken taken = model.actionTaken();
    if (taken != null && taken.isRandom()) {
      query.term().builtin().parameters().stream()
          .filter(parameter -> parameter.role().seesState() && query.has(parameter.name()))
          .forEach(parameter -> requireMean(query, parameter));
    }
  }

  /** An action that is drawn at random is no function of the state, so only a mean can read it. */
  private static void requireMean(Invocation query, Signature.Parameter parameter) {
    Quantity quantity = query.quantity(parameter.name());
    boolean isMean =
        query.term().builtin().has(Trait.HAS_OPTIMUM) && parameter.role() != Signature.Role.STATES;
    boolean readsMove =
        query.stateVariables().stream()
            .anyMatch(
                member ->
                    member.name().startsWith(QueryNames.NEXT)
                        || QueryNames.eventOf(member) != null);
    if (quantity.readsAction() && (!isMean || readsMove)) {
      throw query.error(
          parameter.name(),
          "this reads an action that is drawn at random, so it is no function of "
              + (isMean ? "the move" : "the state"),
          isMean
              ? "write the reward in terms of the state and the action, or of the state, `next` and"
                  + " the events"
              : "give it to `expect` or `total`, which take its mean and count a condition as 0 or"
                  + " 1");
    }
  }
}
