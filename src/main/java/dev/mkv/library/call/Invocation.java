package dev.mkv.library.call;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.check.Conversion;
import dev.mkv.check.Term;
import dev.mkv.check.Terms;
import dev.mkv.check.Type;
import dev.mkv.check.Variable;
import dev.mkv.eval.Env;
import dev.mkv.infinite.Envelope;
import dev.mkv.model.Explored;
import dev.mkv.model.Memo;
import dev.mkv.model.Model;
import dev.mkv.model.Numbered;
import dev.mkv.model.Spread;
import dev.mkv.model.StateFunction;
import dev.mkv.model.StepFunction;
import dev.mkv.model.Workspace;
import dev.mkv.model.derived.PendingModel;
import dev.mkv.number.Carried;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.simulation.Seed;
import dev.mkv.sparse.Vector;
import dev.mkv.syntax.ScriptError;
import dev.mkv.value.Distribution;
import dev.mkv.value.Notation;
import dev.mkv.value.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call of a built-in. Its arguments are evaluated when they are asked for. */
public final class Invocation {
  private final Host host;
  private final Term.Call call;
  private final Map<String, Value> values = new HashMap<>();
  private final List<Variable> ofState = new ArrayList<>();
  private Env env;
  private boolean usedOwnStart;
  private boolean usedFile;
  private volatile boolean captioned;

  public Invocation(Host host, Term.Call call, Env env) {
    this.host = host;
    this.call = call;
    this.env = env;
  }

  /** Gives the arguments of a query the constants of its chain. */
  public void bindChain() {
    Model model = model();
    if (!workspace().owns(model)) {
      throw new Failure(
          model.title() + " was made outside this expression, and cannot be made again here",
          "name it with a `let` of the script");
    }
    if (call.type() instanceof Type.Chain && PendingModel.lacksValues(model)) {
      // The chain that this gives is pending too, and its arguments are not read.
      return;
    }
    for (Term.Rival rival : call.rivals()) {
      Rivals.requireAgreement(rival, workspace().evaluator().evaluate(rival.term(), env), model);
    }
    var type = (Type.Chain) argument("of").term().type();
    for (Variable member : call.members()) {
      Type.Member declared = type.members().get(member.name());
      if (declared != null && declared.kind() == Type.Kind.CONSTANT) {
        env =
            env.with(
                member,
                Conversion.convert(StateFunction.constant(model, member.name()), member.type()));
      } else {
        ofState.add(member);
      }
    }
  }

  /** The same query, asked of a part of its chain. */
  public Invocation on(Model part) {
    var other = new Invocation(host, call, env);
    other.values.putAll(values);
    other.values.put("of", part);
    other.ofState.addAll(ofState);
    return other;
  }

  public Term.Call term() {
    return call;
  }

  /** The variables that its arguments see. */
  public Env env() {
    return env;
  }

  public Workspace workspace() {
    return host.workspace();
  }

  public TableIndexes tableIndexes() {
    return host.tableIndexes();
  }

  public Monitor monitor() {
    return workspace().effort().monitor();
  }

  public boolean has(String name) {
    return call.arguments().containsKey(name);
  }

  public Term.Argument argument(String name) {
    return Objects.requireNonNull(call.arguments().get(name), name);
  }

  public Type type(String name) {
    return argument(name).term().type();
  }

  public Value value(String name) {
    Value value = values.get(name);
    if (value == null) {
      value = workspace().evaluator().evaluate(argument(name).term(), env);
      values.put(name, value);
    }
    return value;
  }

  /**
   * Evaluates an operand on other terms, with the {@code let}s and chains that it uses, in a
   * workspace of its own.
   *
   * <p>The first evaluation gives the caption. Once it has returned, several threads may make
   * others at once.
   */
  public Value anew(String name, Variation variation) {
    boolean first = !captioned;
    captioned = true;
    return host.anew(argument(name).term(), env, variation, first);
  }

  public boolean usedFile() {
    return usedFile;
  }

  /** The arguments that have been evaluated. */
  public Map<String, Value> evaluated() {
    return Map.copyOf(values);
  }

  public Real real(String name) {
    return value(name).asReal();
  }

  /** The 1 from which to build a number that {@code exact} must not see rounded. */
  public Real one() {
    return workspace().numbers().isExact() ? Rational.ONE.exactly() : Rational.ONE;
  }

  public long integer(String name) {
    return value(name).asLong();
  }

  /** A whole number that is at least 0. */
  public long count(String name) {
    if (integer(name) < 0) {
      throw error(
          name,
          "`" + name + "` cannot be " + integer(name),
          "give a whole number that is at least 0");
    }
    return integer(name);
  }

  /** The seed of its {@link Seeds#CLAUSE}, or else one that is chosen, and printed. Ask once. */
  public Seed seed() {
    return has("seed") ? new Seed(integer("seed")) : host.seeds().choose(call.span());
  }

  public @Nullable String optionalText(String name) {
    return has(name) ? value(name).asText() : null;
  }

  public boolean flag(String name) {
    return has(name) && value(name).asBoolean();
  }

  public List<Value> items(String name) {
    return value(name).items();
  }

  /** Goes through a collection, without holding it if it is a comprehension. */
  public void forEach(String name, Consumer<Value> action) {
    workspace().evaluator().forEach(argument(name).term(), env, action);
  }

  /**
   * The file that an argument names for reading, relative to the script in which the call stands.
   */
  public Path file(String name) {
    usedFile = true;
    Path file = resolve(name);
    host.filesRead().add(file, value(name).asText());
    return file;
  }

  /** The file that an argument names for writing, which must not be one that was read. */
  public Path fileToReplace(String name) {
    Path file = resolve(name);
    host.filesRead().requireUnread(file, value(name).asText());
    return file;
  }

  private Path resolve(String name) {
    return host.files().resolve(call.span().source().directory(), value(name).asText());
  }

  public ScriptError error(String name, String reason, String remedy) {
    return new ScriptError(argument(name).span(), reason, remedy);
  }

  /** Does something whose failure is the fault of one argument. */
  public <T> T blaming(String name, Supplier<T> work) {
    try {
      return work.get();
    } catch (Failure failure) {
      throw has(name) ? new ScriptError(argument(name).span(), failure) : failure;
    }
  }

  public Model model() {
    return (Model) value("of");
  }

  /** The whole chain, for a query that needs every row. */
  public Explored everyRow() {
    return model().everyRow();
  }

  /** Where the query starts: at its {@code from}, or else at the chain's own start. */
  public Optional<Spread> start() {
    if (!has("from")) {
      usedOwnStart = true;
      return model().start();
    }
    Value from = value("from");
    return Optional.of(
        blaming(
            "from",
            () ->
                from instanceof Distribution law
                    ? spread(law)
                    : Spread.at(model().digitsOf(from))));
  }

  private Spread spread(Distribution law) {
    Type state = ((Type.Chain) type("of")).state();
    Distribution.Support support = law.support();
    List<long[]> states = new ArrayList<>();
    List<Real> masses = new ArrayList<>();
    for (int k = 0; k < support.size(); k++) {
      Carried.requireSettled(support.masses().get(k), "where the chain can start");
      if (!support.masses().get(k).isZero()) {
        states.add(model().digitsOf(Conversion.convert(support.outcomes().get(k), state)));
        masses.add(support.masses().get(k));
      }
    }
    return new Spread(states, masses);
  }

  /** Notes that the answer is the same from any start. */
  public void startIsImmaterial() {
    usedOwnStart = false;
  }

  public boolean usedOwnStart() {
    return usedOwnStart;
  }

  /** A time or a number of steps, which must be finite and at least 0. */
  public Real time(String name, Value given) {
    Real time = given.asReal();
    if (time.isInfinite() || time.signum() < 0) {
      throw error(
          name,
          "`" + name + "` cannot be " + Notation.of(time),
          time.signum() < 0
              ? "give a time that is at least 0"
              : "leave the clause out to ask about all time");
    }
    return time;
  }

  public StateFunction function(String name) {
    return StateFunction.of(model(), argument(name), ofState, env);
  }

  /** An argument that may read the step, or the next state. */
  public StepFunction stepFunction(String name) {
    return new StepFunction(model(), argument(name), ofState, env);
  }

  /** Bounds on an argument at all the states of an infinite chain. */
  public Envelope envelope(String name) {
    return model().farStates().envelope(argument(name), ofState, env);
  }

  public boolean usesStep(String name) {
    return has(name) && StateFunction.usesStep(model(), argument(name), ofState);
  }

  /** The states that an argument picks out, or none if it is absent. Nobody may change the set. */
  public BitSet states(String name, Numbered explored) {
    if (!has(name)) {
      return new BitSet();
    }
    return explored.selections.get(
        key(name),
        () -> type(name) == Type.BOOL ? function(name).select(explored) : members(name, explored));
  }

  /** The members of an argument that is a collection of states. */
  public BitSet members(String name, Numbered explored) {
    Value collection = value(name);
    return blaming(name, () -> explored.members(collection));
  }

  public Vector quantity(String name, Numbered explored) {
    return explored.measures.get(key(name), () -> function(name).measure(explored));
  }

  /**
   * What some arguments come to, for remembering the work done with them. A `let` is the same term
   * wherever it stands, so the key also has the names of the built-in and of the arguments.
   */
  public Memo.Key key(String... names) {
    List<Term> terms = new ArrayList<>();
    List<Value> read = new ArrayList<>(List.of(Value.of(call.builtin().name())));
    for (String name : names) {
      if (has(name)) {
        if (Terms.any(argument(name).term(), Seeds::choosesOwn)) {
          return Memo.Key.UNREPEATABLE;
        }
        terms.add(argument(name).term());
        read.add(Value.of(name));
        read.addAll(read(name));
      }
    }
    return new Memo.Key(terms, read);
  }

  /** The values of the variables that an argument reads, other than those of the state. */
  public List<Value> read(String name) {
    List<Value> read = new ArrayList<>();
    for (Variable variable : Terms.free(argument(name).term())) {
      if (!ofState.contains(variable)) {
        read.add(env.get(variable));
      }
    }
    return read;
  }
}
