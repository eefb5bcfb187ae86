package dev.mkv.fit.model;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.fit.likelihood.ConfidenceInterval;
import dev.mkv.fit.likelihood.Maximum;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Matrix;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.lang.value.Reportable;
import dev.mkv.lang.value.Value;
import dev.mkv.model.declared.DeclaredModel;
import dev.mkv.numeric.optimise.Parameter;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** A fitted family's parameters, each with its standard error and interval. */
final class ParameterTable implements Reportable {
  private final TracedFamily family;
  private final Maximum maximum;
  private final double level;
  private final List<String> names;
  private final Map<String, RecordValue> known = new ConcurrentHashMap<>();

  ParameterTable(TracedFamily family, Maximum maximum, double level) {
    this.family = family;
    this.maximum = maximum;
    this.level = level;
    names = Lists.mapped(maximum.parameters(), Parameter::name);
  }

  double level() {
    return level;
  }

  @Override
  public RecordValue field(String name) {
    return known.computeIfAbsent(name, this::summary);
  }

  /** The table with these values in place of the estimates. */
  Value at(Map<Variable, Value> values) {
    return new Value() {
      @Override
      public Value field(String name) {
        return ParameterTable.this
            .field(name)
            .replacing("estimate", Objects.requireNonNull(values.get(variable(name))));
      }
    };
  }

  private Variable variable(String name) {
    return family.family().parameters().keySet().stream()
        .filter(parameter -> parameter.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private RecordValue summary(String name) {
    return FitReport.estimate(
        names.contains(name)
            ? maximum.interval(names.indexOf(name), level)
            : maximum.spanning(level, (top, own) -> dependent(name, top, own)));
  }

  /** The interval of a parameter that was given, or whose default depends on the estimated ones. */
  private ConfidenceInterval dependent(String name, Maximum top, double confidence) {
    Variable variable = variable(name);
    double[] gradient = new double[names.size()];
    Real value = Rational.ZERO;
    for (int k = 0; k < gradient.length; k++) {
      int moving = k;
      DeclaredModel member =
          family.member(
              j -> j == moving ? Dual.of(top.estimate(j), Rational.ONE) : top.estimate(j));
      value = Objects.requireNonNull(member.parameters().get(variable)).asReal();
      gradient[k] = Dual.slope(value).value();
    }
    return ConfidenceInterval.wald(
        TracedFamily.range(variable),
        value.plain(),
        top.covarianceOf(gradient, gradient),
        confidence);
  }

  /** The covariance matrix, whose rows and columns are the names of the estimated parameters. */
  Matrix covariance() {
    return new Matrix(
        "covariance",
        Lists.mapped(names, Value::of),
        this::indexOf,
        (i, j) -> Value.of(maximum.covarianceOf(i, j)));
  }

  private int indexOf(Value name) {
    if (!names.contains(name.asText())) {
      throw new Failure(
          "no parameter `" + name.asText() + "` was estimated",
          Words.suggest(name.asText(), names, "choose " + Words.list(names, "or")));
    }
    return names.indexOf(name.asText());
  }

  @Override
  public String title() {
    return "estimates of " + Words.list(names, "and");
  }

  @Override
  public List<ReportBlock> report() {
    List<String> header = new ArrayList<>(List.of("parameter"));
    header.addAll(FitReport.ESTIMATE.names());
    List<ReportBlock> blocks = new ArrayList<>();
    blocks.add(new ReportBlock.Table(header, Lists.lazy(names.size(), this::line), "parameter"));
    List<String> held = new ArrayList<>(names);
    held.removeIf(name -> !maximum.covarianceOf(names.indexOf(name), names.indexOf(name)).isZero());
    if (maximum.onConstraint()) {
      blocks.add(
          new ReportBlock.Remark(
              "the maximum lies where a weight is 0, and the errors take it to be 0"));
    }
    if (!held.isEmpty()) {
      blocks.add(
          new ReportBlock.Remark(
              "on the boundary, with no standard error and a profile likelihood interval: "
                  + Words.list(held, "and")));
    }
    for (Maximum competitor : maximum.plausibleOthers(level)) {
      blocks.add(
          new ReportBlock.Remark(
              "the intervals also span another maximum that fits nearly as well: "
                  + competitor.describe()));
    }
    return blocks;
  }

  private List<Value> line(int k) {
    List<Value> line = new ArrayList<>(List.of(Value.of(names.get(k))));
    line.addAll(field(names.get(k)).values());
    return line;
  }

  @Override
  public Value data() {
    return new RecordValue(names, Lists.mapped(names, this::field));
  }
}
