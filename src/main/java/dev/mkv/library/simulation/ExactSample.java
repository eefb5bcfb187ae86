package dev.mkv.library.simulation;

import static dev.mkv.library.call.Builtin.query;

import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Words;
import dev.mkv.lang.check.CallSite;
import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.lang.value.Reportable;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Builtin;
import dev.mkv.library.call.Examples;
import dev.mkv.library.call.Invocation;
import dev.mkv.library.call.Seeds;
import dev.mkv.model.Model;
import dev.mkv.model.sampler.Coalescence;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.mcmc.CoupledCopies;
import dev.mkv.numeric.mcmc.CouplingFromThePast;
import dev.mkv.numeric.real.Rational;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The query {@code sample}, and its answer: exact draws from a stationary law. */
public final class ExactSample implements Reportable {
  private static final List<String> FIELDS = List.of("states", "times");
  private static final int BYTES_A_DRAW = 64;
  private static final int BYTES_A_CELL = 32;

  private final Model model;
  private final CouplingFromThePast draws;
  private final String method;
  private final Value[] states;
  private @Nullable Value times;

  private ExactSample(Model model, CouplingFromThePast draws, String method) {
    this.model = model;
    this.draws = draws;
    this.method = method;
    states = new Value[draws.states().size()];
    Arrays.setAll(states, k -> model.space().state(draws.states().get(k)));
  }

  public static Builtin builtin() {
    return query("sample", Signature.Parameter.of("n", Type.INT))
        .clauses(Signature.Parameter.any("between").optional(), Seeds.CLAUSE)
        .help(
            "`n` independent draws from exactly the stationary law of an ergodic chain, by coupling"
                + " from the past: `.states`, and the backward coupling `.times`. With `between"
                + " (LOW, HIGH)` only the least and the greatest state of a monotone chain are"
                + " followed, so it need not be listed.")
        .example(Examples.WEATHER + "sample(1000) seed 1")
        .typed(ExactSample::type, ExactSample::run);
  }

  private static Type type(CallSite site) {
    Type state = site.chain().state();
    if (site.has("between")) {
      site.require("between", new Type.Tuple(List.of(state, state)));
    }
    return new Type.Answer(
        "sample",
        Type.Fields.of(FIELDS, new Type.ListOf(state), new Type.ListOf(site.chain().clock())));
  }

  private static Value run(Invocation call) {
    Model model = call.model();
    long count = call.count("n");
    double cells = model.space().packing().cells();
    MemoryLimit.require(
        count < Integer.MAX_VALUE ? count * (BYTES_A_DRAW + BYTES_A_CELL * cells) : count * 1e3,
        "keeping " + Words.count(count, "draw"),
        "ask for fewer");
    var coalescence = new Coalescence(model);
    Supplier<CoupledCopies> copies;
    String method;
    if (call.has("between")) {
      List<long[]> ends =
          call.blaming("between", () -> Lists.mapped(call.items("between"), model::valuationOf));
      Coalescence.Sandwich sandwich = coalescence.between(ends.get(0), ends.get(1));
      copies = sandwich.copies();
      method =
          switch (sandwich.evidence()) {
            case VERIFIED -> "from the two extremes; monotonicity was verified";
            case VERIFIED_BY_SITE ->
                "from the two extremes; monotonicity was verified site by site, not assumed";
            case ASSUMED ->
                "from the two extremes; monotonicity was assumed, as the states are too many to"
                    + " list";
          };
    } else {
      copies = coalescence.fromAll();
      method = "from every state";
    }
    return new ExactSample(
        model, new CouplingFromThePast(copies, (int) count, call.seed(), call.monitor()), method);
  }

  @Override
  public Value field(String name) {
    if (name.equals("states")) {
      return Value.of(Arrays.asList(states));
    }
    if (times == null) {
      double[] found = draws.times(model.time());
      times =
          Value.of(
              Lists.lazy(
                  found.length,
                  k ->
                      model.time() == TimeKind.DISCRETE
                          ? Value.of((long) found[k])
                          : Value.of(Rational.of(found[k]))));
    }
    return times;
  }

  @Override
  public String title() {
    return Words.count(states.length, "exact draw");
  }

  @Override
  public List<ReportBlock> report() {
    Map<long[], Long> counts = new TreeMap<>(Arrays::compare);
    draws.states().forEach(state -> counts.merge(state, 1L, Long::sum));
    List<Map.Entry<long[], Long>> seen = new ArrayList<>(counts.entrySet());
    return List.of(
        new ReportBlock.Remark(
            title()
                + " from the stationary law, going back at most "
                + Words.count(draws.furthest(), "step")),
        new ReportBlock.Remark("coupled " + method),
        new ReportBlock.Table(
            List.of(model.space().heading(), "draws"),
            Lists.lazy(
                seen.size(),
                k ->
                    List.of(
                        model.space().state(seen.get(k).getKey()),
                        Value.of(seen.get(k).getValue()))),
            "state"));
  }

  @Override
  public Value data() {
    return RecordValue.of(
        List.of("states", "times", "coupling"), field("states"), field("times"), Value.of(method));
  }
}
