package dev.mkv.library.laws;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.check.CallSite;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Matrix;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.PartialLaw;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Invocation;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.simulation.CorrelatedNormal;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;

/** The normal law of a list, which can be drawn from. */
public record MultivariateNormal(List<Real> means, CorrelatedNormal sampler) implements PartialLaw {
  /** The type of {@code normal}: a law of lists if its first argument is a list. */
  static Type type(CallSite site) {
    if (!(site.type("mean") instanceof Type.ListOf)) {
      site.require("mean", Type.REAL);
      site.require("sd", Type.REAL);
      return new Type.Law(Type.REAL);
    }
    site.requireMembers("mean", Type.REAL);
    if (!(site.type("sd") instanceof Type.Keyed matrix
        && matrix.keys().size() == 2
        && Types.isNumber(matrix.entry()))) {
      if (!(Types.element(site.type("sd")) instanceof Type.ListOf)) {
        throw site.wrong(
            "sd", "a covariance matrix beside a list of means, such as `[[1, 0.5], [0.5, 2]]`");
      }
      site.requireMembers("sd", new Type.ListOf(Type.REAL));
    }
    return new Type.Law(new Type.ListOf(Type.REAL));
  }

  static Value of(Invocation call) {
    List<Real> means = Lists.mapped(call.items("mean"), Value::asReal);
    if (means.stream().anyMatch(Real::isInfinite)) {
      throw call.error("mean", "a mean cannot be infinite", "give finite numbers");
    }
    List<List<Real>> covariance = rows(call.value("sd"));
    return new MultivariateNormal(
        means, call.blaming("sd", () -> new CorrelatedNormal(means, covariance, call.monitor())));
  }

  private static List<List<Real>> rows(Value covariance) {
    if (covariance instanceof Matrix matrix) {
      int size = matrix.states().size();
      return Lists.lazy(size, i -> Lists.lazy(size, j -> matrix.cells().get(i, j).asReal()));
    }
    return Lists.mapped(covariance.items(), row -> Lists.mapped(row.items(), Value::asReal));
  }

  public Value draw(UniformRandomProvider random) {
    return Value.of(
        Arrays.stream(sampler.draw(random)).mapToObj(x -> Value.of(Real.within(x, 0))).toList());
  }

  @Override
  public String title() {
    return "a normal law of " + Words.count(means.size(), "number");
  }

  @Override
  public Real mass(Value outcome) {
    throw refusal();
  }

  @Override
  public Failure refusal() {
    return new Failure(
        title() + " can only be drawn from",
        "take lists from it with `draw`; one number by itself has the law `normal(mean, sd)`");
  }

  private Value listedMeans() {
    return Value.of(Lists.<Real, Value>mapped(means, Value::of));
  }

  @Override
  public List<ReportBlock> report() {
    return List.of(new ReportBlock.Remark(title() + ": mean " + Notation.of(listedMeans())));
  }

  @Override
  public Value data() {
    return RecordValue.of(List.of("law", "mean"), Value.of(title()), listedMeans());
  }
}
