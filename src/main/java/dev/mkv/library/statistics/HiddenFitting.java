package dev.mkv.library.statistics;

import dev.mkv.fit.model.FamilyModel;
import dev.mkv.fit.model.Fit;
import dev.mkv.fit.model.HiddenEstimator;
import dev.mkv.lang.check.CallSite;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.value.Observations;
import dev.mkv.library.call.Invocation;
import dev.mkv.model.Model;
import java.util.List;

/** {@code fit DATA to FAMILY}, where the family has an {@code emit} line. */
final class HiddenFitting implements Fitting.Kind {
  @Override
  public String name() {
    return "a fit to a hidden chain";
  }

  @Override
  public List<String> clauses() {
    return List.of("to", "level");
  }

  @Override
  public Type.Chain type(CallSite site, Type state) {
    var family = (Type.Chain) site.type("to");
    HiddenQueries.requireEmitted(site, family);
    return FamilyModel.type(family);
  }

  @Override
  public Fit fit(Invocation call, Observations data) {
    var method = new HiddenEstimator((Model) call.value("to"));
    return FamilyModel.fit(Fitting.title(call), data, method, Fitting.level(call));
  }
}
