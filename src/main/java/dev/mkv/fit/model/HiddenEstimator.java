package dev.mkv.fit.model;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.fit.hidden.HiddenFamily;
import dev.mkv.fit.hidden.HiddenFit;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Observations;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.model.HiddenMarkov;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Estimates a family with an {@code emit} line, from its emissions. The first data get a global
 * search. Later data are resamples, and get a local climb from the first result.
 */
public final class HiddenEstimator implements FamilyModel.Method {
  /** The laws of a chain with more states are not shown. */
  private static final int MAX_SHOWN = 20;

  private final TracedFamily family;
  private @Nullable List<EmissionLaws.Form> forms;
  private volatile HiddenFit.@Nullable Result first;

  public HiddenEstimator(Model chain) {
    family = TracedFamily.of(chain, this::numbers);
  }

  /** What the likelihood needs of a member beside its rows, as {@link HiddenFamily} lays it out. */
  private List<Real> numbers(Model member) {
    List<Real> numbers = new ArrayList<>(declaredStart(member));
    EmissionLaws laws = EmissionLaws.of(member);
    if (forms != null && !forms.equals(laws.forms())) {
      throw new Failure(
          "the kind of law that a state emits changes with the parameters",
          "keep the unknown parameters inside the law's arguments");
    }
    forms = laws.forms();
    numbers.addAll(laws.numbers());
    return numbers;
  }

  /** The probability of each state at the chain's own start, or none if it has no start. */
  static List<Real> declaredStart(Model chain) {
    SparseDistribution start = chain.start().orElse(null);
    if (start == null) {
      return List.of();
    }
    List<Real> masses = new ArrayList<>(Collections.nCopies(chain.states().size(), Rational.ZERO));
    for (int k = 0; k < start.size(); k++) {
      masses.set(chain.states().indexOf(start.states().get(k)), start.weights().get(k));
    }
    return masses;
  }

  @Override
  public FamilyModel.Estimates solve(Observations data) {
    Model specimen = family.specimen();
    EmittedData shown;
    HiddenFamily hidden;
    synchronized (this) {
      shown = new EmittedData(data, specimen);
      hidden =
          new HiddenFamily(
              family::copy,
              specimen.time(),
              specimen.start().isPresent(),
              EmissionLaws.of(specimen).against(shown));
    }
    var fit =
        new HiddenFit(
            hidden, shown.series(), shown::impossible, specimen.workspace.settings().monitor());
    HiddenFit.Result earlier = first;
    HiddenFit.Result result = earlier == null ? fit.search() : fit.follow(earlier);
    if (earlier == null) {
      first = result;
    }
    return new FamilyModel.Estimates(
        family,
        result.maximum(),
        shown.series().observations(),
        shown.describe(),
        new SparseDistribution(List.of(), List.of()),
        () -> checks(hidden, result));
  }

  private List<ReportBlock> checks(HiddenFamily hidden, HiddenFit.Result result) {
    List<ReportBlock> blocks = new ArrayList<>();
    if (hidden.size() <= MAX_SHOWN) {
      Model fitted = family.member(result.maximum()::estimate);
      blocks.add(
          new ReportBlock.Table(
              List.of("hidden state", "emits"),
              Lists.mapped(
                  fitted.stateValues(),
                  state ->
                      List.of(state, HiddenMarkov.emission(fitted, fitted.valuationOf(state)))),
              "state"));
    }
    blocks.add(
        new ReportBlock.Remark(
            "the hidden chain begins "
                + (hidden.ownStart() ? "at its `start`" : "in its stationary law")
                + "; this maximum, the highest found, was reached "
                + (result.hits() == 0
                    ? "by a scan along a parameter"
                    : "from "
                        + result.hits()
                        + " of "
                        + Words.count(result.starts(), "starting point"))));
    if (result.collapsed() >= 0) {
      blocks.add(
          new ReportBlock.Remark(
              "passed over: a higher but degenerate likelihood, where the law of state "
                  + family.name(result.collapsed())
                  + " shrinks onto one value or a few observations"));
    }
    return blocks;
  }
}
