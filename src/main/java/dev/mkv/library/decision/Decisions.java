package dev.mkv.library.decision;

import static dev.mkv.library.call.Builtin.function;
import static dev.mkv.library.call.Builtin.query;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.engine.decision.DecisionEngine;
import dev.mkv.lang.check.CallSite;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Trait;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.Evaluator;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Builtin;
import dev.mkv.library.call.Invocation;
import dev.mkv.model.Model;
import dev.mkv.model.decision.FollowedModel;
import dev.mkv.model.decision.OptimalModel;
import dev.mkv.model.declared.DecisionProcess;
import dev.mkv.model.derived.PendingModel;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.decision.Direction;
import dev.mkv.query.Planner;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The built-ins that choose a policy for a decision process, or follow a given one. */
public final class Decisions {
  private static final String QUERY = "QUERY";
  private static final String POLICY = "A";
  private static final Type.Fields NONE = Type.Fields.of(List.of());

  private static final String FOREST =
      """
      chain Forest {
        states age in 0..2
        start 0
        action act in {wait, cut}
        let gain = if act == cut then age else if age == 2 then 4 else 0
        when act == cut -> 0
        when act == wait -> 0 : 0.1, min(age + 1, 2) : 0.9
      }
      """;

  private Decisions() {}

  public static List<Builtin> all() {
    return List.of(
        function("minimize", Signature.Parameter.any(QUERY))
            .help(
                "The chain that a decision process becomes under a policy that makes the query"
                    + " least. The query is `reach`, `total`, `flow`, `expect`, `probability` or"
                    + " the `.mean` of a `passage`. The chain has `.value`, `.values[s]` and"
                    + " `.policy[s]`, or `.policy[s, k]` with a horizon. See"
                    + " [decisions](decisions.md).")
            .example(FOREST + "minimize((passage to 2).mean)")
            .typed(Decisions::bestType, call -> best(call, Direction.MINIMUM)),
        function("maximize", Signature.Parameter.any(QUERY))
            .help("As `minimize`, for the greatest value.")
            .example(FOREST + "maximize(total(gain) factor 0.9)")
            .typed(Decisions::bestType, call -> best(call, Direction.MAXIMUM)),
        query("follow", Signature.Parameter.of(POLICY, Signature.Role.POLICY))
            .onAnyChain()
            .with(Trait.TAKES_PROCESS)
            .help(
                "The chain that a decision process becomes when it takes the action A, which may"
                    + " read the state and the step. In discrete time A may be a law of actions.")
            .example(FOREST + "expect(gain) of follow(if age == 0 then wait else cut)")
            .typed(Decisions::followType, Decisions::follow));
  }

  /** The type of a process under a policy, in which the action is a function of the state. */
  private static Type underPolicy(Type.Chain process, Type.Fields fields) {
    Map<String, Type.Member> members = new LinkedHashMap<>(process.members());
    members.replaceAll(
        (name, member) ->
            member.kind() == Type.Kind.ACTION
                ? new Type.Member(member.type(), Type.Kind.STATE_FUNCTION, member.optional())
                : member);
    return new Type.Chain(process.state(), process.time(), members, NONE, fields, process.events());
  }

  private static Failure noActions(String chain, String builtin) {
    return new Failure(
        chain + " has no actions, so `" + builtin + "` has nothing to choose",
        "ask it `of` a chain that has an `action` line, or of one that is loaded with `action ="
            + " \"COLUMN\"`");
  }

  private static Type actionType(CallSite site, Type.Chain chain, String argument) {
    Type action = chain.action();
    if (action == null && chain.fields().names().equals(OptimalModel.FIELDS)) {
      throw site.error(
          argument,
          "this chain is already under its best policy, so `"
              + site.name()
              + "` has nothing to choose",
          "name the decision process with `of`, since `let` makes such a result the current chain");
    }
    if (action == null) {
      Failure failure = noActions("this chain", site.name());
      throw site.error(argument, failure.reason(), failure.remedy());
    }
    return action;
  }

  /** The query that a term asks, alone or for its mean, or null if it is anything else. */
  private static Term.@Nullable Call optimised(Term term) {
    if (term instanceof Term.Let let) {
      return optimised(let.body());
    }
    Term asked =
        term instanceof Term.Primitive field
                && field.operator() == Operator.FIELD
                && field.operands().get(0).type() instanceof Type.Law
                && field.operands().get(1) instanceof Term.Constant name
                && name.value().asText().equals("mean")
            ? field.operands().get(0)
            : term;
    return Types.isReal(term.type())
            && asked instanceof Term.Call query
            && query.builtin().has(Trait.HAS_OPTIMUM)
        ? query
        : null;
  }

  private static Term chainOf(Term.Call query) {
    return Objects.requireNonNull(query.arguments().get("of")).term();
  }

  private static Type bestType(CallSite site) {
    Term.Call query = optimised(site.term(QUERY));
    if (query == null) {
      throw site.error(
          QUERY,
          "`"
              + site.name()
              + "` chooses a policy for one query with one number as its answer, and "
              + site.span(QUERY).quoted()
              + " is not that",
          "give it `reach`, `total`, `flow`, `expect`, `probability` or `(passage ...).mean`, with"
              + " any arithmetic inside the reward; to choose a parameter, use `argmin` or"
              + " `argmax`");
    }

    var process = (Type.Chain) chainOf(query).type();
    boolean timed =
        query.builtin().clauses().stream()
            .anyMatch(
                clause ->
                    clause.role() == Signature.Role.TIMES
                        && query.arguments().containsKey(clause.name()));
    Type policy = Type.Keyed.policy(process.state(), actionType(site, process, QUERY), timed);
    Type values = new Type.Keyed("table of values", List.of(process.state()), Type.REAL);
    return underPolicy(process, Type.Fields.of(OptimalModel.FIELDS, Type.REAL, values, policy));
  }

  private static Value best(Invocation call, Direction direction) {
    Evaluator evaluator = call.workspace().evaluator();
    Term term = call.argument(QUERY).term();
    Env env = call.env();
    for (; term instanceof Term.Let let; term = let.body()) {
      env = env.with(let.variable(), evaluator.evaluate(let.value(), env), let.value());
    }
    Term.Call query = optimised(term);
    if (query == null) {
      // Only a query of a chain with no actions can have been worked out early.
      throw noActions("this chain", call.term().builtin().name());
    }

    var model = (Model) evaluator.evaluate(chainOf(query), env);
    if (PendingModel.lacksValues(model)) {
      return pending(call, model);
    }
    var engine = new DecisionEngine(process(call, model), direction);
    try {
      call.answer(query, model, env, Planner.solving(engine));
    } catch (Failure failure) {
      if (!engine.lacksStart()) {
        throw new ScriptError(query.span(), failure);
      }
    }
    return engine.chain(call.term().span());
  }

  private static Model pending(Invocation call, Model model) {
    return new PendingModel(model, call.term().span().excerpt(80), model.time());
  }

  private static DecisionProcess process(Invocation call, Model model) {
    if (model instanceof DecisionProcess process) {
      return process;
    }
    throw noActions(model.title(), call.term().builtin().name());
  }

  private static Type followType(CallSite site) {
    Type action = actionType(site, site.chain(), "of");
    if (action instanceof Type.Named named
        && (Types.isReal(site.type(POLICY))
            || site.type(POLICY) == Type.INT
            || site.type(POLICY) == Type.BOOL)) {
      throw site.error(
          POLICY,
          "an action is needed here, but "
              + site.span(POLICY).quoted()
              + " is "
              + Types.describe(site.type(POLICY)),
          "the actions are " + Words.list(named.names(), "and"));
    }
    if (!(site.type(POLICY) instanceof Type.Law law)) {
      site.require(POLICY, action);
    } else if (site.chain().time() == TimeKind.CONTINUOUS) {
      throw site.error(
          POLICY,
          "in continuous time an action that is drawn on entering a state makes the stay there a"
              + " mixture of exponentials, so the result is no Markov chain",
          "give one action for each state, or make the drawn action a state variable");
    } else if (!Types.fits(law.outcome(), action)) {
      throw site.error(
          POLICY,
          "an action is "
              + Types.describe(action)
              + ", but this law draws "
              + Types.describe(law.outcome()),
          action == Type.BOOL
              ? "write `categorical([true, false], [p, 1 - p])`"
              : "draw from the actions, with `uniform` or `categorical`");
    }
    return underPolicy(site.chain(), NONE);
  }

  private static Value follow(Invocation call) {
    if (PendingModel.lacksValues(call.model())) {
      return pending(call, call.model());
    }
    DecisionProcess process = process(call, call.model());
    if (call.quantity(POLICY).readsAction()) {
      throw call.error(
          POLICY,
          "a policy chooses the action, so it cannot read it",
          "write it in terms of the state");
    }
    return call.workspace()
        .derived(
            call.term().builtin().name(),
            call.key("of", POLICY),
            () ->
                new FollowedModel(
                    process, call.argument(POLICY), call.stateVariables(), call.env()));
  }
}
