package dev.mkv.library.call;

import dev.mkv.lang.check.Intrinsic;
import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Trait;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.value.Value;
import java.util.List;
import java.util.Set;

/**
 * A built-in: all that the checker, the evaluator and the reference know of it.
 *
 * @param example a script that runs by itself
 */
public record Builtin(
    Signature signature, String help, String example, Implementation implementation) {
  /** Works out one call. */
  public interface Implementation {
    Value run(Invocation call);
  }

  public static Draft function(String name, Signature.Parameter... arguments) {
    return new Draft(name, false, arguments);
  }

  /** A built-in that is asked of a chain. */
  public static Draft query(String name, Signature.Parameter... arguments) {
    return new Draft(name, true, arguments);
  }

  /** A built-in being declared. */
  public static final class Draft {
    private final String name;
    private final boolean query;
    private final List<Signature.Parameter> arguments;
    private List<Signature.Parameter> clauses = List.of();
    private boolean anyChain;
    private Intrinsic intrinsic = Intrinsic.NONE;
    private Set<Trait> traits = Set.of();
    private String help = "";
    private String example = "";

    private Draft(String name, boolean query, Signature.Parameter... arguments) {
      this.name = name;
      this.query = query;
      this.arguments = List.of(arguments);
    }

    public Draft clauses(Signature.Parameter... given) {
      clauses = List.of(given);
      return this;
    }

    /** Allows a chain that changes with the step, though no horizon is given. */
    public Draft onAnyChain() {
      anyChain = true;
      return this;
    }

    /** Tells the compiler and the analyses of terms what it computes. */
    public Draft is(Intrinsic meaning) {
      intrinsic = meaning;
      return this;
    }

    public Draft with(Trait... declared) {
      traits = Set.of(declared);
      return this;
    }

    public Draft help(String text) {
      help = text;
      return this;
    }

    public Draft example(String script) {
      example = script;
      return this;
    }

    public Builtin gives(Type type, Implementation implementation) {
      return typed(site -> type, implementation);
    }

    public Builtin typed(Signature.Typing typing, Implementation implementation) {
      return new Builtin(
          new Signature(name, query, anyChain, arguments, clauses, typing, intrinsic, traits),
          help,
          example,
          implementation);
    }
  }
}
