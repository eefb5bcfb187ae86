package dev.mkv.query;

import dev.mkv.base.Failure;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.NumberedStates;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.TermCache;
import dev.mkv.numeric.analysis.InitialLaw;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a question starts: at its {@code from} clause, or else at the chain's own start, if any.
 */
public final class StartingPoint {
  private final Model model;
  private final @Nullable Span clause;
  private final Supplier<Optional<SparseDistribution>> source;
  private final Supplier<TermCache.Key> key;
  private @Nullable SparseDistribution law;
  private boolean mattered;
  private boolean own;

  private StartingPoint(
      Model model,
      @Nullable Span clause,
      Supplier<Optional<SparseDistribution>> source,
      Supplier<TermCache.Key> key) {
    this.model = model;
    this.clause = clause;
    this.source = source;
    this.key = key;
  }

  /** The chain's own start, which it may lack. */
  public static StartingPoint own(Model model) {
    var start = new StartingPoint(model, null, model::start, TermCache.Key::of);
    start.own = true;
    return start;
  }

  /** The start that a clause gives. It is worked out when it is first needed. */
  public static StartingPoint given(
      Model model, Span clause, Supplier<SparseDistribution> law, Supplier<TermCache.Key> key) {
    return new StartingPoint(
        model, clause, () -> Optional.of(ScriptError.placing(clause, law)), key);
  }

  /** The same start, for an inner question whose use of it is not to be shown. */
  public StartingPoint copy() {
    return new StartingPoint(model, clause, this::find, key);
  }

  public boolean isGiven() {
    return clause != null;
  }

  public Optional<SparseDistribution> find() {
    mattered = true;
    if (law == null) {
      law = source.get().orElse(null);
    }
    return Optional.ofNullable(law);
  }

  /** The start of a question that needs one. */
  public SparseDistribution require() {
    return find().orElseThrow(this::missing);
  }

  /** Takes this law for a chain's own start, which spares the chain working it out. */
  public void knowOwn(Model chain, SparseDistribution known) {
    if (own && law == null && model.equals(chain)) {
      law = known;
    }
  }

  private Failure missing() {
    Value first = model.space().state(new long[model.space().packing().cells()]);
    return new Failure(
        "this query needs to know where " + model.title() + " starts",
        "add a clause such as `from " + Notation.of(first) + "`, or give the chain a `start` line");
  }

  /** The initial law over some numbered states, which must include those of this start. */
  public InitialLaw in(NumberedStates states) {
    SparseDistribution from = require();
    return blaming(() -> states.start(from));
  }

  /** Notes that the answer is the same from any start. */
  public void markImmaterial() {
    mattered = false;
  }

  /** Whether the answer rests on the chain's own start, so that its heading should show that. */
  public boolean restsOnOwnStart() {
    return mattered && !isGiven();
  }

  public TermCache.Key key() {
    return key.get();
  }

  /** Runs some work, and reports its failure as an error of this start. */
  public <T> T blaming(Supplier<T> work) {
    return ScriptError.placing(clause, work);
  }

  /** An error at the clause, if there is one. */
  public RuntimeException error(String reason, String remedy) {
    return ScriptError.placed(clause, new Failure(reason, remedy));
  }

  /** A single state that no script has written. */
  public static StartingPoint at(Model model, Value state) {
    return new StartingPoint(
        model,
        null,
        () -> Optional.of(SparseDistribution.at(model.valuationOf(state))),
        () -> TermCache.Key.of(state));
  }

  /** An initial law that no script has written. */
  public static StartingPoint at(Model model, SparseDistribution law) {
    return new StartingPoint(model, null, () -> Optional.of(law), () -> TermCache.Key.UNREPEATABLE);
  }
}
