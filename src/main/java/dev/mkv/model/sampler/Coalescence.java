package dev.mkv.model.sampler;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.syntax.ChainLine;
import dev.mkv.lang.value.Notation;
import dev.mkv.model.DerivedModel;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.model.rules.RuleBased;
import dev.mkv.numeric.analysis.ClassStructure;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.mcmc.AllStateCopies;
import dev.mkv.numeric.mcmc.CoupledCopies;
import dev.mkv.numeric.mcmc.DisplacementCoupling;
import dev.mkv.numeric.mcmc.ExtremeCopies;
import dev.mkv.numeric.mcmc.HastingsCoupling;
import dev.mkv.numeric.mcmc.HeatBathCoupling;
import dev.mkv.numeric.mcmc.Monotonicity;
import dev.mkv.numeric.mcmc.QuantileCoupling;
import dev.mkv.numeric.simulation.Coupling;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Prepares coupling from the past: chooses the copies of a chain that are followed, and how they
 * are coupled.
 */
public final class Coalescence {
  /** Monotonicity is checked state by state in a chain of up to this many. */
  private static final int MAX_CHECKED = 1 << 18;

  /** The same for a sweep, whose rows are full. */
  private static final int MAX_CHECKED_SWEPT = 1 << 10;

  private static final double MAX_SEARCHED = 1 << 24;

  private static final String REORDER =
      "list each variable's values so that higher states lead to higher states, or use `estimate`";

  /** What is known of a coupling's monotonicity. */
  public enum Evidence {
    VERIFIED,
    /** Verified from each cell's neighbours, in a chain that is too large to list. */
    VERIFIED_BY_SITE,
    ASSUMED
  }

  /**
   * The copies from the least and the greatest state, for each thread, with the evidence that they
   * enclose all others.
   */
  public record Sandwich(Supplier<CoupledCopies> copies, Evidence evidence) {}

  private final Model model;
  private final Monitor monitor;
  private final @Nullable ChainRules rules;
  private final @Nullable Sampler sampler;

  public Coalescence(Model model) {
    this.model = model;
    monitor = model.workspace.settings().monitor();
    sampler = Sampler.of(model);
    rules =
        sampler != null
            ? sampler.rules
            : model instanceof DerivedModel ? null : RuleBased.rulesOf(model);
  }

  /** Makes, for each thread, copies that start from every state. */
  public Supplier<CoupledCopies> fromAll() {
    boolean huge =
        !model.listedWhole()
            && model.space().packing().boxSize() > StateSet.MAX_STATES
            && rules != null
            && !rules.hasWhere();
    if (huge && !model.isInfinite()) {
      throw new Failure(
          model.title() + " has too many states to follow a copy from each",
          "if it is monotone, give its least and greatest states: `between (LOW, HIGH)`");
    }
    ListedChain whole = model.everyRow();
    BitSet support = support(whole);
    var rows = new QuantileCoupling(whole.chain(), whole.stateSet());
    return () -> new AllStateCopies(rows, whole.stateSet(), support);
  }

  /** The states of an ergodic chain. A sampler may have others, of weight 0, which it leaves. */
  private BitSet support(ListedChain whole) {
    ClassStructure structure = whole.analysis().structure();
    int[] closed = structure.closedClasses();
    int classes = sampler == null ? structure.classCount() : closed.length;
    if (classes > 1) {
      throw new Failure(
          "exact sampling needs an ergodic chain, and this one is reducible, with "
              + Words.count(classes, "class"),
          "ask `classes` to see them, and `restrict` the chain to a closed one");
    }
    int period = model.time() == TimeKind.DISCRETE ? structure.period(closed[0]).orElseThrow() : 1;
    if (period > 1) {
      throw new Failure(
          "exact sampling needs an ergodic chain, and this one has period "
              + period
              + ", so its copies never meet",
          "sample `of lazy`, which has the same stationary law");
    }
    var support = new BitSet();
    for (int state : structure.states(closed[0])) {
      support.set(state);
    }
    return support;
  }

  /** The copies from the least and the greatest state. */
  public Sandwich between(long[] low, long[] high) {
    if (model.isInfinite()) {
      throw new Failure(
          model.hasInfinitelyMany() + ", so no two hold all others between them",
          "`restrict` it to a finite part");
    }
    if (!Monotonicity.inOrder(low, high)) {
      throw new Failure(
          name(low) + " is not below " + name(high) + " in every variable",
          "give the least state first, with each variable's values ordered as `states` lists them");
    }
    for (long[] extreme : List.of(low, high)) {
      if (sampler != null && sampler.target.at(extreme).signum() == 0) {
        throw new Failure(
            name(extreme) + " has the weight 0",
            "give the least and the greatest state of positive weight");
      }
    }
    List<Supplier<Coupling>> own = ownCouplings();
    boolean listable = isListable();
    Supplier<Coupling> chosen;
    Evidence evidence = listable ? Evidence.VERIFIED : Evidence.ASSUMED;
    HeatBathCoupling tabled =
        !own.isEmpty()
                && own.get(0).get() instanceof HeatBathCoupling bath
                && bath.tabulate(monitor)
            ? bath
            : null;
    Optional<Monotonicity.Breach> bySite = tabled == null ? Optional.empty() : tabled.breach();
    if (tabled != null && bySite.isEmpty()) {
      chosen = own.get(0);
      evidence = listable ? evidence : Evidence.VERIFIED_BY_SITE;
    } else if (listable) {
      model.indexOf(model.space().state(low));
      model.indexOf(model.space().state(high));
      chosen = monotone(own);
    } else if (own.isEmpty()) {
      throw new Failure(
          model.title()
              + " is too large to list, and its moves give no way for two copies to share random"
              + " numbers",
          "declare it with `gibbs`, or with rules whose weights do not depend on the state");
    } else if (bySite.isPresent()) {
      throw notMonotone(bySite.get(), REORDER);
    } else {
      chosen = spotChecked(own, low, high);
    }
    requireExtremes(chosen.get(), low, high);
    return new Sandwich(() -> new ExtremeCopies(chosen.get(), low, high), evidence);
  }

  /** The couplings that the chain's declaration suggests, the quickest first. */
  private List<Supplier<Coupling>> ownCouplings() {
    List<Supplier<Coupling>> couplings = new ArrayList<>();
    if (sampler != null) {
      sampler
          .updates()
          .ifPresent(updates -> couplings.add(() -> updates.apply(sampler.target.logarithm())));
    } else if (rules != null) {
      var cells = new CellVariables(rules);
      var allowed = new TargetWeight(cells, Term.TRUE, rules.definition.span());
      FixedProposals.of(cells, allowed.graph, HastingsCoupling.Acceptance.ALWAYS)
          .ifPresent(updates -> couplings.add(() -> updates.apply(allowed.logarithm())));
      if (rules.isDiscrete()) {
        couplings.add(() -> new InversionCoupling(rules));
      }
    }
    return couplings;
  }

  private boolean isListable() {
    int most =
        sampler != null && sampler.method() == ChainLine.Method.SWEEP
            ? MAX_CHECKED_SWEPT
            : MAX_CHECKED;
    double box = model.space().packing().boxSize();
    if (box <= most) {
      return true;
    }
    if (model.reachableOnly()) {
      double affordable =
          Math.min(most, MAX_SEARCHED / Math.pow(model.space().packing().cells(), 2));
      return model
          .explorer(most)
          .reachable(model.start().orElseThrow().states(), affordable)
          .isPresent();
    }
    return box <= MAX_SEARCHED && model.states().size() <= most;
  }

  /** The first coupling that keeps the order of all the states. */
  private Supplier<Coupling> monotone(List<Supplier<Coupling>> own) {
    ListedChain whole = model.everyRow();
    BitSet support = support(whole);
    var quantiles = new QuantileCoupling(whole.chain(), whole.stateSet());
    List<Supplier<Coupling>> couplings = new ArrayList<>();
    if (model.space().packing().cells() > 1) {
      couplings.addAll(own);
      DisplacementCoupling.of(whole.chain(), whole.stateSet())
          .ifPresent(found -> couplings.add(() -> found));
    }
    couplings.add(() -> quantiles);
    return firstInOrder(
        couplings,
        order -> order.among(whole.stateSet(), support),
        "leave out `between`, to follow a copy from every state");
  }

  /** The first coupling that keeps the order of some of the states. */
  private Supplier<Coupling> spotChecked(List<Supplier<Coupling>> own, long[] low, long[] high) {
    if (model.reachableOnly()) {
      // It cannot be told whether a neighbour of a state is a state too.
      return own.get(0);
    }
    Predicate<long[]> isState =
        sampler == null ? model::allows : sampler.target.logarithm()::isPositive;
    return firstInOrder(own, order -> order.alongWalks(low, high, isState), REORDER);
  }

  private Supplier<Coupling> firstInOrder(
      List<Supplier<Coupling>> couplings,
      Function<Monotonicity, Optional<Monotonicity.Breach>> search,
      String remedy) {
    List<Monotonicity.Breach> breaches = new ArrayList<>();
    for (Supplier<Coupling> coupling : couplings) {
      Optional<Monotonicity.Breach> breach =
          search.apply(new Monotonicity(coupling.get(), monitor));
      if (breach.isEmpty()) {
        return coupling;
      }
      breaches.add(breach.get());
    }
    throw notMonotone(breaches.get(0), remedy);
  }

  private Failure notMonotone(Monotonicity.Breach breach, String remedy) {
    return new Failure(
        "this chain is not monotone: "
            + name(breach.low())
            + " is below "
            + name(breach.high())
            + ", but the same random numbers can send them to "
            + name(breach.lowNext())
            + " and "
            + name(breach.highNext()),
        remedy);
  }

  /** If neither can step outside them, then by monotonicity no state between them can. */
  private void requireExtremes(Coupling coupling, long[] low, long[] high) {
    var order = new Monotonicity(coupling, monitor);
    for (long[] extreme : List.of(low, high)) {
      Optional<long[]> outside = order.escape(extreme, low, high);
      if (outside.isPresent()) {
        throw new Failure(
            "the chain can move from "
                + name(extreme)
                + " to "
                + name(outside.get())
                + ", which is not between the two states given",
            "give the least and the greatest of all its states");
      }
    }
  }

  private String name(long[] valuation) {
    return Notation.of(model.space().state(valuation));
  }
}
