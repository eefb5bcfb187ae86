package dev.mkv.library.arithmetic;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.check.CallSite;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Builtin;
import dev.mkv.library.call.Examples;
import dev.mkv.library.call.Invocation;
import dev.mkv.library.call.Reevaluation;
import dev.mkv.model.NumberSystem;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The built-in {@code derivative}: it evaluates its operand anew, in {@link Dual} numbers. */
public final class Derivative implements Reevaluation, NumberSystem {
  private static final String OPERAND = "EXPR";
  private static final String PARAMETER = "parameter";

  /**
   * A derivative counts as about 0 if it is below this fraction of the answer divided by the
   * parameter.
   */
  private static final double ABOUT_ZERO = 1e-3;

  /**
   * Below this size a derivative's error is judged against this size. A horizon's derivative is
   * found as a minute share of the mass, so it meets underflow sooner than a probability does.
   */
  private static final double SMALLEST = 1e-270;

  private final ParameterEntry entry;

  /** The largest size that the parameter has in any chain, or -1 while none has it. */
  private double largest = -1;

  private Derivative(ParameterEntry entry) {
    this.entry = entry;
  }

  public static Builtin builtin() {
    return Builtin.function(
            "derivative",
            new Signature.Parameter(OPERAND, Signature.Role.OPERAND, Type.REAL, true),
            Signature.Parameter.of(PARAMETER, Type.STRING))
        .help(
            "The derivative of a number with respect to a real parameter of the chains that it asks"
                + " about, whose name is given in double quotes. An entry of a list is named as in"
                + " \"q[0]\". The `let`s that it uses are worked out again.")
        .example(Examples.RUIN + "derivative(reach from 2 to N, \"p\")")
        .typed(Derivative::type, Derivative::run);
  }

  /**
   * Checks that the name is that of a real parameter. A name that is not written out, as in a loop
   * over several, is checked when the call runs.
   */
  private static Type type(CallSite site) {
    if (!site.isWritten(PARAMETER)) {
      return Type.REAL;
    }
    ParameterEntry entry;
    try {
      entry = ParameterEntry.parse(site.written(PARAMETER).asText());
    } catch (Failure malformed) {
      throw site.error(PARAMETER, malformed.reason(), malformed.remedy());
    }
    String name = entry.name();
    Set<String> real = new LinkedHashSet<>();
    Type other = null;
    List<Type.Chain> chains = site.chainsBehind(OPERAND);
    for (Type.Chain chain : chains) {
      Type.Fields parameters = chain.parameters();
      Type own = parameters.get(name);
      Type chosen = own == null ? null : entry.typeIn(own);
      if (chosen != null && Types.isReal(chosen)) {
        return Type.REAL;
      }
      other = own == null ? other : own;
      for (int k = 0; k < parameters.names().size(); k++) {
        firstReal(parameters.names().get(k), parameters.types().get(k)).ifPresent(real::add);
      }
    }
    if (chains.isEmpty()) {
      return Type.REAL;
    }
    if (other != null) {
      throw site.error(
          PARAMETER,
          "`"
              + name
              + "` is "
              + Types.describe(other)
              + ", and a derivative needs a real parameter or a real entry of one",
          firstReal(name, other)
              .map(first -> "name one real, as in \"" + first + "\"")
              .orElse(
                  "make it a `real`, a `prob` or a `rate`, or compare the answers at two of its"
                      + " values"));
    }
    throw site.error(
        PARAMETER,
        noSuch(name),
        Words.suggest(
            name,
            real,
            real.isEmpty()
                ? "declare one, as in `chain C(" + name + ": real = 0.5)`"
                : "choose " + Words.list(real, "or")));
  }

  /** The name of a real parameter, or of the first entry of one that is a list of reals. */
  private static Optional<String> firstReal(String name, Type type) {
    return type instanceof Type.ListOf list
        ? firstReal(name + "[0]", list.element())
        : Optional.of(name).filter(any -> Types.isReal(type));
  }

  private static String noSuch(String name) {
    return "no chain that this asks about has a real parameter `" + name + "`";
  }

  private static Value run(Invocation call) {
    var derivative = new Derivative(ParameterEntry.parse(call.value(PARAMETER).asText()));
    Real answer = call.anew(OPERAND, derivative).asReal();
    if (derivative.largest >= 0
        && readsOwn(call.argument(OPERAND).term(), derivative.entry.name(), new HashSet<>())) {
      throw call.error(
          OPERAND,
          "this reads your own `"
              + derivative.entry.name()
              + "` beside the chain's, and could mean that it changes too or that it stays as it"
              + " is",
          "rename yours, which then stays as it is; to vary it, read the chain's inside a query, as"
              + " in `expect("
              + derivative.entry.name()
              + " * X)`");
    }
    if (derivative.largest < 0) {
      throw call.error(
          PARAMETER,
          noSuch(derivative.entry.toString()),
          "name a parameter from the head of a chain, and put a query of that chain in the"
              + " expression");
    }
    if (answer.isInfinite()) {
      throw call.error(
          OPERAND,
          "this is infinite, so it has no derivative",
          "ask about something finite, such as a probability");
    }
    return Value.of(derivative.checkedSlope(answer, call.workspace().settings()));
  }

  /**
   * Whether a term reads a script's variable of this name, itself or through the {@code let}s that
   * it uses, other than to give a chain's parameter that very value.
   */
  private static boolean readsOwn(Term term, String name, Set<Variable> seen) {
    if (term instanceof Term.Read read) {
      Term definition = read.variable().definition();
      return definition != null
          && (read.variable().name().equals(name)
              || (seen.add(read.variable()) && readsOwn(definition, name, seen)));
    }
    List<Term> parts = new ArrayList<>(Terms.children(term));
    if (term instanceof Term.Primitive member
        && member.operator() == Operator.MEMBER
        && parts.get(1) instanceof Term.Primitive settings
        && settings.type() instanceof Type.Fields fields) {
      parts.remove(1);
      for (int k = 0; k < fields.names().size(); k++) {
        if (!fields.names().get(k).equals(name) || !isName(settings.operands().get(k))) {
          parts.add(settings.operands().get(k));
        }
      }
    }
    return parts.stream().anyMatch(part -> readsOwn(part, name, seen));
  }

  private static boolean isName(Term term) {
    if (term instanceof Term.Primitive widened && widened.operator() == Operator.CONVERT) {
      return isName(widened.operands().get(0));
    }
    return term instanceof Term.Read;
  }

  private Real checkedSlope(Real answer, ComputeSettings settings) {
    Real slope = Dual.slope(answer);
    double unit = largest > 0 ? largest : 1;
    double leastScale = Math.max(SMALLEST, ABOUT_ZERO * Math.abs(answer.plain().value())) / unit;
    // An answer that has itself cancelled to 0 has no size, but its bound tells of its terms'.
    boolean bothVanish =
        !answer.hasSign()
            && !slope.hasSign()
            && ABOUT_ZERO * slope.bound() * unit <= answer.plain().bound();
    if (!bothVanish
        && !settings.accepts(slope.bound(), Math.max(Math.abs(slope.value()), leastScale))) {
      throw new Failure(
          "no method kept the tolerance of "
              + CorrectDigits.of(settings.tolerance())
              + " for this derivative, whose terms cancel: the best reached "
              + CorrectDigits.withBound(slope),
          "ask about the long run or a shorter time, or accept less with `--tolerance`");
    }
    return slope;
  }

  @Override
  public NumberSystem numbers(NumberSystem before) {
    if (!before.equals(NumberSystem.USUAL)) {
      throw new Failure(
          "a `derivative` cannot be taken inside another, or in another arithmetic",
          "take it by itself");
    }
    return this;
  }

  /**
   * Gives the chosen parameter the slope 1, unless its value was computed from that parameter and
   * so has a slope already.
   */
  @Override
  public Value parameter(Variable parameter, Value value) {
    return parameter.name().equals(entry.name()) ? entry.changedIn(value, this::withSlope) : value;
  }

  private Value withSlope(Value value) {
    if (!(value instanceof Num number) || number.value() instanceof Dual) {
      return value;
    }
    largest = Math.max(largest, Math.abs(number.value().value()));
    return Value.of(Dual.of(number.value(), Rational.ONE));
  }

  @Override
  public Value answer(Invocation call, Supplier<Value> before) {
    try {
      return before.get();
    } catch (Augmented.Dropped dropped) {
      throw new Failure(
          "`derivative` does not work through this `" + call.term().builtin().name() + "`",
          dropped.remedy());
    }
  }
}
