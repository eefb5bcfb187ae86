package dev.mkv.engine.reduced;

import dev.mkv.base.Failure;
import dev.mkv.engine.listed.ListedClass;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.infinite.FarPattern;
import dev.mkv.model.infinite.FarStates;
import dev.mkv.model.infinite.InfiniteBalance;
import dev.mkv.model.infinite.LevelClasses;
import dev.mkv.model.infinite.Truncation;
import dev.mkv.numeric.analysis.ClassStructure;
import dev.mkv.numeric.infinite.RecurrenceClass;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.query.ChainStructure;
import dev.mkv.query.InfiniteClass;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The structure of an infinite chain, as far as its rules prove it. Any chain can be shown to be
 * reducible or irreversible by the states near its start. All else needs a chain on levels.
 */
final class LevelStructure implements ChainStructure {
  private final BasicQuestions chain;
  private final Model model;
  private @Nullable Boolean irreducible;
  private @Nullable LevelClasses classes;
  private @Nullable LevelClasses periodic;

  LevelStructure(BasicQuestions chain) {
    this.chain = chain;
    model = chain.model();
  }

  /** Runs a proof of something named, and words its failure. */
  private <T> T proving(String what, Supplier<T> proof) {
    try {
      return proof.get();
    } catch (Undecided open) {
      throw new Failure(
          model.hasInfinitelyMany() + ", and " + what + " cannot be proved: " + open.reason(),
          Undecided.RESTRICT);
    }
  }

  private LevelClasses search(Predicate<LevelClasses> proves) {
    return LevelClasses.search(model, proves)
        .orElseThrow(
            () ->
                new Undecided(
                    "its far states are neither shown to reach each other nor shown not to"));
  }

  private LevelClasses proved() {
    if (classes == null) {
      classes = search(LevelClasses::areProved);
    }
    return classes;
  }

  /** The classes, with their periods proved in discrete time. */
  private LevelClasses withPeriods() {
    if (!chain.isDiscrete()) {
      return proved();
    }
    if (periodic == null) {
      proved();
      periodic =
          LevelClasses.search(
                  model,
                  found ->
                      found.components().stream()
                          .allMatch(LevelClasses.Component::hasListedPeriods))
              .orElseThrow(
                  () ->
                      new Undecided(
                          "cycles through its far states may have other lengths than the near"
                              + " ones"));
    }
    return periodic;
  }

  /** The states near the start, or near 0 if there is no start. */
  private Optional<Truncation> nearby() {
    long[] origin = new long[model.space().packing().cells()];
    for (StateSpace.Axis axis : model.space().axes()) {
      Arrays.fill(
          origin,
          axis.firstCell(),
          axis.firstCell() + axis.cells(),
          Math.max(0, axis.domain().ordinal(Value.of(0))));
    }
    return model
        .start()
        .map(SparseDistribution::states)
        .or(() -> Optional.of(List.of(origin)).filter(any -> model.allows(origin)))
        .map(starts -> FarStates.of(model).around(starts, Long.MAX_VALUE));
  }

  /** A fact that is refuted near the start, if its proof is left open. */
  private boolean unlessRefuted(BooleanSupplier proof, Predicate<Truncation> refutes) {
    try {
      return proof.getAsBoolean();
    } catch (Undecided open) {
      if (nearby().filter(refutes).isPresent()) {
        return false;
      }
      throw open;
    }
  }

  @Override
  public boolean irreducible() {
    if (irreducible == null) {
      irreducible =
          proving(
              "whether it is irreducible",
              () ->
                  unlessRefuted(
                      () ->
                          search(found -> found.components().size() > 1 || found.areProved())
                                  .components()
                                  .size()
                              == 1,
                      this::hasClosedClass));
    }
    return irreducible;
  }

  private boolean hasClosedClass(Truncation part) {
    ClassStructure structure = part.withAllWaysOut().chain().analysis().structure();
    boolean hasOthers = !part.fringe().isEmpty() || FarPattern.isSurelyInfinite(model);
    return hasOthers
        && Arrays.stream(structure.closedClasses())
            .anyMatch(closed -> !part.fringe().get(structure.firstState(closed)));
  }

  @Override
  public List<Integer> periods(boolean closedOnly) {
    LevelClasses found = proving("its period", this::withPeriods);
    ClassStructure listed = found.listing().analysis().structure();
    Set<Integer> periods = new TreeSet<>();
    for (LevelClasses.Component each : found.components()) {
      each.listedClasses()
          .filter(
              k ->
                  !closedOnly
                      || (each.form() == LevelClasses.Form.REPEATED
                          ? listed.closed(k)
                          : each.isClosed()))
          .forEach(k -> listed.period(k).ifPresent(periods::add));
    }
    return List.copyOf(periods);
  }

  @Override
  public List<CommunicatingClass> classes() {
    if (proving("its classes", this::proved).components().stream()
        .anyMatch(each -> each.form() == LevelClasses.Form.REPEATED)) {
      throw new Failure(
          model.title()
              + " has infinitely many classes, since from some far states it never comes back to a"
              + " level that it has left",
          "ask for its `summary`, or about a finite part with `restrict`");
    }
    LevelClasses found = proving("the periods of its classes", this::withPeriods);
    return Lists.mapped(
        found.components(),
        each ->
            each.form() == LevelClasses.Form.FINITE
                ? new ListedClass(found.listing(), each.listedClass())
                : infinite(found, each));
  }

  private CommunicatingClass infinite(LevelClasses found, LevelClasses.Component each) {
    return chain.isDiscrete()
        ? new InfiniteClass(
            each.states(),
            kind(each),
            found.listing().analysis().structure().period(each.listedClass()),
            each.cyclicSets())
        : new InfiniteClass(each.states(), kind(each), OptionalInt.empty(), List.of());
  }

  /** The kind of a component that is one class. */
  private RecurrenceClass kind(LevelClasses.Component each) {
    if (!each.isClosed()) {
      return RecurrenceClass.TRANSIENT;
    }
    if (each.form() == LevelClasses.Form.FINITE) {
      return RecurrenceClass.POSITIVE;
    }
    RecurrenceClass whole = irreducible() ? chain.verdict().kind() : RecurrenceClass.UNKNOWN;
    return whole != RecurrenceClass.UNKNOWN ? whole : each.kindFarOut();
  }

  @Override
  public boolean reversible() {
    var balance = new InfiniteBalance(model);
    return proving(
        "whether it is reversible",
        () ->
            unlessRefuted(
                balance::isInDetailedBalance,
                part ->
                    balance.isRefutedOn(
                        IntStream.range(0, part.chain().size())
                            .mapToObj(part.chain().stateSet()::valuation)
                            .toList())));
  }

  /**
   * The constant measure has infinite mass, so it is invariant on no infinite class that is
   * positive recurrent.
   */
  @Override
  public boolean doublyStochastic() {
    return proving(
        "whether it is doubly stochastic",
        () ->
            proved().components().stream()
                    .noneMatch(
                        each ->
                            each.form() == LevelClasses.Form.INFINITE
                                && kind(each) == RecurrenceClass.POSITIVE)
                && new InfiniteBalance(model).isDoublyStochastic());
  }

  @Override
  public Counts counts() {
    LevelClasses found = proving("its classes", this::proved);
    ClassStructure listed = found.listing().analysis().structure();
    double count = 0;
    double closed = 0;
    double transients = 0;
    double states = 0;
    for (LevelClasses.Component each : found.components()) {
      if (each.form() == LevelClasses.Form.REPEATED) {
        count = Double.POSITIVE_INFINITY;
        states = count;
        closed += each.listedClasses().anyMatch(listed::closed) ? count : 0;
        transients += each.listedClasses().allMatch(listed::closed) ? 0 : count;
        continue;
      }
      RecurrenceClass kind = kind(each);
      if (kind == RecurrenceClass.UNKNOWN) {
        throw new Failure(
            model.title()
                + " has a class that is not known to be recurrent or transient, so its transient"
                + " states cannot be counted",
            "ask `classes`, `irreducible` or `period`");
      }
      count++;
      closed += each.isClosed() ? 1 : 0;
      double size =
          each.form() == LevelClasses.Form.FINITE
              ? listed.size(each.listedClass())
              : Double.POSITIVE_INFINITY;
      transients += kind.returns() ? 0 : size;
      states += size;
    }
    double moves =
        FarPattern.of(model).movesFarOut()
            ? Double.POSITIVE_INFINITY
            : proving("its number of moves", () -> finitelyManyMoves(found));
    return new Counts(count(states), count(moves), count(count), count(closed), count(transients));
  }

  private double finitelyManyMoves(LevelClasses found) {
    if (model.hasUnboundedDraws()) {
      throw new Undecided("some of them may be too rare to be listed");
    }
    return found.listing().chain().moves().count();
  }

  private static OptionalLong count(double count) {
    return Double.isFinite(count) ? OptionalLong.of((long) count) : OptionalLong.empty();
  }
}
