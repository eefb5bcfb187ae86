package dev.mkv.engine.lattice;

import dev.mkv.base.Lazy;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.StateFunction;
import dev.mkv.model.infinite.LatticeWalk;
import dev.mkv.numeric.infinite.RecurrenceClass;
import dev.mkv.numeric.lattice.GreenFunction;
import dev.mkv.numeric.lattice.LatticePoint;
import dev.mkv.numeric.lattice.StepLaw;
import dev.mkv.numeric.lattice.Sublattice;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.Quantity;
import dev.mkv.query.StateCondition;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The values at a walk's state of the linear forms that a question reads. They make a walk of their
 * own, in which a line or a plane of the lattice is one point.
 */
final class Projection {
  private static final int MAX_MEMBERS = 20_000;

  private final Model model;
  private final LatticeWalk walk;
  private final List<LatticePoint> forms;

  /** The values that the forms can have. */
  private final Sublattice image;

  private final GreenFunction green;
  private final Supplier<Model> chain;

  /** The projections of one chain, which keep their values of Green's function. */
  private record Kept(Map<List<LatticePoint>, Optional<Projection>> byForms) {}

  private Projection(Model model, LatticeWalk walk, List<LatticePoint> forms, StepLaw law) {
    this.model = model;
    this.walk = walk;
    this.forms = forms;
    image = new Sublattice(Lists.mapped(axes(walk), axis -> axis.under(forms)));
    green = new GreenFunction(law);
    chain =
        Lazy.of(
            () -> forms.size() == walk.dimension() ? model : new ProjectedModel(model, walk, this));
  }

  private static List<LatticePoint> axes(LatticeWalk walk) {
    return IntStream.range(0, walk.dimension())
        .mapToObj(axis -> LatticePoint.unit(walk.dimension(), axis))
        .toList();
  }

  /** The walk itself, if it is proved recurrent or transient. */
  static Optional<Projection> whole(Model model, LatticeWalk walk) {
    return onto(model, walk, axes(walk));
  }

  /** The projection that keeps what some sets and functions read, if it is of a known kind. */
  static Optional<Projection> keeping(
      Model model, LatticeWalk walk, List<StateCondition> sets, List<Quantity> functions) {
    if (sets.stream().anyMatch(set -> !set.isAbsent() && set.test().isEmpty())) {
      return whole(model, walk);
    }
    Set<LatticePoint> read = new TreeSet<>(Comparator.reverseOrder());
    for (Quantity quantity : functions) {
      var coordinates = new CoordinateTerms(model, quantity.span());
      coordinates.collectForms(coordinates.of(quantity.function()), read);
    }
    List<LatticePoint> forms = List.copyOf(read);
    if (new Sublattice(forms).rank() < forms.size()) {
      forms =
          axes(walk).stream()
              .filter(axis -> read.stream().anyMatch(form -> form.get(axis.leadingAxis()) != 0))
              .toList();
    }
    return onto(model, walk, forms);
  }

  private static Optional<Projection> onto(
      Model model, LatticeWalk walk, List<LatticePoint> forms) {
    return model
        .attachment(Kept.class, () -> new Kept(new HashMap<>()))
        .byForms()
        .computeIfAbsent(
            forms,
            any -> {
              StepLaw law = walk.law().mapped(forms.size(), step -> step.under(forms));
              return !law.steps().isEmpty() && law.verdict().kind() == RecurrenceClass.UNKNOWN
                  ? Optional.empty()
                  : Optional.of(new Projection(model, walk, forms, law));
            });
  }

  GreenFunction green() {
    return green;
  }

  /** A chain with as few states as can be, which answers as the walk does of what is kept. */
  Model chain() {
    return chain.get();
  }

  LatticePoint point(long[] valuation) {
    return walk.point(valuation).under(forms);
  }

  /** One of the states that a point stands for. */
  long[] state(LatticePoint point) {
    return walk.valuation(image.multiples(point));
  }

  /**
   * The points of a set, if they are few. On a line it leaves out those that lie so deep inside the
   * set that the walk cannot step to them from outside.
   */
  Optional<Set<LatticePoint>> points(StateCondition set) {
    if (set.test().isEmpty()) {
      List<Value> members = set.members();
      long count = members instanceof IntRange range ? range.count() : members.size();
      return set.isComplemented() || count > MAX_MEMBERS
          ? Optional.empty()
          : Optional.of(
              new LinkedHashSet<>(
                  set.blaming(
                      () -> Lists.mapped(members, state -> point(model.valuationOf(state))))));
    }
    long longest =
        green.law().steps().stream().mapToLong(step -> Math.abs(step.get(0))).max().orElse(0);
    Quantity test = set.test().orElseThrow();
    StateFunction function = test.function();
    return candidates(test, set.isComplemented(), forms.size() == 1 ? longest : 0)
        .map(
            found ->
                found.stream()
                    .filter(point -> function.at(state(point)).asBoolean() != set.isComplemented())
                    .collect(Collectors.toCollection(LinkedHashSet::new)));
  }

  /** The values of a function other than 0, if it has them at only a few points. */
  Optional<Map<LatticePoint, Real>> values(Quantity quantity) {
    StateFunction function = quantity.function();
    return candidates(quantity, false, 0)
        .map(
            found -> {
              Map<LatticePoint, Real> values = new LinkedHashMap<>();
              found.forEach(point -> values.put(point, function.at(state(point)).asReal()));
              values.values().removeIf(Real::isZero);
              return values;
            });
  }

  private Optional<List<LatticePoint>> candidates(
      Quantity quantity, boolean complemented, long depth) {
    Map<LatticePoint, Variable> variables = new LinkedHashMap<>();
    forms.forEach(form -> variables.put(form, new Variable("form", Type.INT)));
    StateFunction function = quantity.function();
    var coordinates = new CoordinateTerms(model, quantity.span());
    return new SupportSearch(
            model.workspace.evaluator(),
            coordinates.inForms(coordinates.of(function), variables),
            function.env(),
            List.copyOf(variables.values()),
            complemented,
            depth)
        .points()
        .map(found -> found.stream().filter(image::contains).toList());
  }
}
