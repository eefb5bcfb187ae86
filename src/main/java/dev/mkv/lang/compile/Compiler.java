package dev.mkv.lang.compile;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V17;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.Evaluator;
import dev.mkv.lang.eval.RowCompletion;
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
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;

/** Turns folded terms into classes, and remembers the last few so that a sweep reuses them. */
public final class Compiler {
  private static final String NAME = "dev/mkv/lang/compile/Compiled";
  private static final String RULES = "([JLdev/mkv/lang/compile/RowWriter;)V";
  private static final String CONSTRUCTOR = "(Ldev/mkv/lang/compile/ConstantTable;)V";
  private static final int MAX_CLASSES = 128;

  /** The calls of more rules would pass 8,000 bytes, beyond which the JVM optimises no method. */
  private static final int MAX_RULES = 1000;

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
      RowCompletion completion) {
    List<Term> terms = new ArrayList<>(List.of(absorbing));
    boolean writable = rules.size() <= MAX_RULES;
    for (Command rule : rules) {
      terms.addAll(rule.terms());
      writable &= RuleEmitter.canWrite(rule, space);
    }
    if (!writable || usesChains(terms)) {
      return Optional.empty();
    }
    var constantTable = new ConstantTable(read, evaluator, env);
    ClassWriter type = begin();
    for (int k = 0; k < rules.size(); k++) {
      Command rule = rules.get(k);
      method(
          type,
          constantTable,
          "rule" + k,
          RULES,
          RETURN,
          emitter -> new RuleEmitter(emitter).rule(rule));
    }
    MethodVisitor all = type.visitMethod(0, "rules", RULES, null, null);
    new RuleEmitter(new TermEmitter(new MethodWriter(all, constantTable))).absorbing(absorbing);
    for (int k = 0; k < rules.size(); k++) {
      for (int argument = 0; argument < 3; argument++) {
        all.visitVarInsn(ALOAD, argument);
      }
      all.visitMethodInsn(INVOKEVIRTUAL, NAME, "rule" + k, RULES, false);
    }
    end(all, RETURN);
    return load(type, constantTable)
        .map(
            instances ->
                () -> new CompiledRules(instances.get(), new RowWriter(space, completion)));
  }

  /** A function of the state, compiled; or nothing, if it is best interpreted. */
  public Optional<Supplier<CompiledFunction>> function(StateSpace space, Env env, Term term) {
    if (usesChains(List.of(term))) {
      return Optional.empty();
    }
    var constantTable = new ConstantTable(space, evaluator, env);
    ClassWriter type = begin();
    method(
        type,
        constantTable,
        "boxed",
        "([J)" + MethodWriter.VALUE,
        ARETURN,
        emitter -> emitter.emitBoxed(term));
    if (Representation.of(term.type()) == Representation.REGISTER) {
      method(
          type,
          constantTable,
          "real",
          "([J)" + MethodWriter.REGISTER,
          ARETURN,
          emitter -> emitter.emit(term));
    }
    return load(type, constantTable).map(instances -> () -> new CompiledFunction(instances.get()));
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

  private static ClassWriter begin() {
    ClassWriter type =
        new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
          @Override
          protected String getCommonSuperClass(String first, String second) {
            // No local is reused, so where two types meet the value is never read again.
            return "java/lang/Object";
          }
        };
    type.visit(V17, ACC_FINAL, NAME, null, MethodWriter.COMPILED_CODE, null);
    MethodVisitor constructor = type.visitMethod(0, "<init>", CONSTRUCTOR, null, null);
    constructor.visitVarInsn(ALOAD, 0);
    constructor.visitVarInsn(ALOAD, 1);
    constructor.visitMethodInsn(
        INVOKESPECIAL, MethodWriter.COMPILED_CODE, "<init>", CONSTRUCTOR, false);
    end(constructor, RETURN);
    return type;
  }

  private static void method(
      ClassWriter type,
      ConstantTable constantTable,
      String name,
      String descriptor,
      int exit,
      Consumer<TermEmitter> body) {
    MethodVisitor method = type.visitMethod(0, name, descriptor, null, null);
    body.accept(new TermEmitter(new MethodWriter(method, constantTable)));
    end(method, exit);
  }

  private static void end(MethodVisitor method, int exit) {
    method.visitInsn(exit);
    method.visitMaxs(0, 0);
    method.visitEnd();
  }

  private Optional<Supplier<CompiledCode>> load(ClassWriter type, ConstantTable constantTable) {
    byte[] bytes;
    try {
      bytes = type.toByteArray();
    } catch (MethodTooLargeException | ClassTooLargeException tooLarge) {
      return Optional.empty();
    }
    Constructor<? extends CompiledCode> constructor = classes.of(bytes);
    return Optional.of(() -> instantiate(constructor, constantTable));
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
