package dev.mkv.lang.compile;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.JointCommand;
import dev.mkv.lang.check.RowCompletion;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.Evaluator;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Distribution;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Turns folded terms into classes, and remembers the last few so that a sweep reuses them. */
public final class Compiler {

  private static final int MAX_CLASSES = 128;

  /** More rules than this would take longer to compile than is likely to be repaid. */
  private static final int MAX_RULES = 40_000;

  /** The classes that have been made, by their bytes. Compilers on several threads may share it. */
  public static final class Classes {
    private final Map<ByteBuffer, Constructor<? extends CompiledCode>> made = new HashMap<>();

    private synchronized Constructor<? extends CompiledCode> of(byte[] bytes) {
      if (made.size() == MAX_CLASSES) {
        made.clear();
      }
      return made.computeIfAbsent(ByteBuffer.wrap(bytes), key -> define(bytes));
    }
  }

  private final Evaluator evaluator;
  private final Classes classes;

  public Compiler(Evaluator evaluator, Classes classes) {
    this.classes = classes;
    this.evaluator = evaluator;
  }

  /**
   * The rules that have no fixed source, compiled; or nothing, if they are best interpreted.
   *
   * @param read the cells that the rules are given: those of {@code space}, and perhaps more
   */
  public Optional<Supplier<CompiledRules>> rules(
      StateSpace space,
      StateSpace read,
      Env env,
      Term absorbing,
      List<Command> rules,
      List<JointCommand> joints,
      RowCompletion completion) {
    List<Command> all = new ArrayList<>(rules);
    joints.forEach(joint -> all.addAll(joint.commands()));
    List<Term> terms = new ArrayList<>(List.of(absorbing));
    boolean writable = all.size() <= MAX_RULES;
    for (Command rule : all) {
      terms.addAll(rule.terms());
      writable &= RuleEmitter.canWrite(rule, space);
    }
    if (!writable || usesChains(terms)) {
      return Optional.empty();
    }
    var type = new ClassEmitter(new ConstantTable(read, evaluator, env));
    type.sums = new SharedSums(type);
    type.method(
        "rules",
        RuleEmitter.DESCRIPTOR,
        emitter -> new RuleEmitter(emitter).row(absorbing, rules, joints));
    List<Command.Event> events = type.constantTable.events;
    return load(type)
        .map(
            instances ->
                () -> new CompiledRules(instances.get(), new RowWriter(space, completion, events)));
  }

  /** A function of the state, compiled; or nothing, if it is best interpreted. */
  public Optional<Supplier<CompiledFunction>> function(StateSpace space, Env env, Term term) {
    if (usesChains(List.of(term))) {
      return Optional.empty();
    }
    var type = new ClassEmitter(new ConstantTable(space, evaluator, env));
    type.method("boxed", "([J)" + MethodWriter.VALUE, emitter -> emitter.emitBoxed(term));
    if (Representation.of(term.type()) == Representation.REGISTER) {
      type.method("real", "([J)" + MethodWriter.REGISTER, emitter -> emitter.emit(term));
    }
    return load(type).map(instances -> () -> new CompiledFunction(instances.get()));
  }

  /** Chains and their answers work things out when asked, which only one thread may do. */
  private static boolean usesChains(List<Term> terms) {
    for (Term term : terms) {
      if (Terms.any(term, Compiler::isSolvedLazily)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isSolvedLazily(Term term) {
    if (term.type() instanceof Type.Law) {
      return term instanceof Term.Constant law && !((Distribution) law.value()).isShareable();
    }
    return !Types.isPlain(term.type());
  }

  private Optional<Supplier<CompiledCode>> load(ClassEmitter type) {
    ConstantTable constantTable = type.constantTable;
    return type.bytes()
        .map(classes::of)
        .map(constructor -> () -> instantiate(constructor, constantTable));
  }

  private static Constructor<? extends CompiledCode> define(byte[] bytes) {
    try {
      Class<?> defined = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
      return defined.asSubclass(CompiledCode.class).getDeclaredConstructor(ConstantTable.class);
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("compiled rules were refused", impossible);
    }
  }

  private static CompiledCode instantiate(
      Constructor<? extends CompiledCode> constructor, ConstantTable constantTable) {
    try {
      return constructor.newInstance(constantTable);
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("compiled rules could not start", impossible);
    }
  }
}
