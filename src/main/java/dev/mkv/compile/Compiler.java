package dev.mkv.compile;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V17;

import dev.mkv.check.Command;
import dev.mkv.check.Term;
import dev.mkv.check.Terms;
import dev.mkv.check.Type;
import dev.mkv.check.Types;
import dev.mkv.eval.Env;
import dev.mkv.eval.Evaluator;
import dev.mkv.eval.RowCompletion;
import dev.mkv.eval.StateSpace;
import dev.mkv.value.Distribution;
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
  private static final String NAME = "dev/mkv/compile/Compiled";
  private static final String RULES = "([JLdev/mkv/compile/RowWriter;)V";
  private static final String CONSTRUCTOR = "(Ldev/mkv/compile/Linkage;)V";
  private static final int MAX_CLASSES = 128;

  /** The calls of more rules would pass 8,000 bytes, beyond which the JVM optimises no method. */
  private static final int MAX_RULES = 1000;

  /** The classes that have been made, by their bytes. Compilers on several threads may share it. */
  public static final class Classes {
    private final Map<ByteBuffer, Constructor<? extends Machine>> made = new HashMap<>();

    private synchronized Constructor<? extends Machine> of(byte[] bytes) {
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
   * @param read the digits that the rules are given: those of {@code space}, and perhaps more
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
    var linkage = new Linkage(read, evaluator, env);
    ClassWriter type = begin();
    for (int k = 0; k < rules.size(); k++) {
      Command rule = rules.get(k);
      method(
          type, linkage, "rule" + k, RULES, RETURN, emitter -> new RuleEmitter(emitter).rule(rule));
    }
    MethodVisitor all = type.visitMethod(0, "rules", RULES, null, null);
    new RuleEmitter(new TermEmitter(new Code(all, linkage))).absorbing(absorbing);
    for (int k = 0; k < rules.size(); k++) {
      for (int argument = 0; argument < 3; argument++) {
        all.visitVarInsn(ALOAD, argument);
      }
      all.visitMethodInsn(INVOKEVIRTUAL, NAME, "rule" + k, RULES, false);
    }
    end(all, RETURN);
    return load(type, linkage)
        .map(machines -> () -> new CompiledRules(machines.get(), new RowWriter(space, completion)));
  }

  /** A function of the state, compiled; or nothing, if it is best interpreted. */
  public Optional<Supplier<CompiledFunction>> function(StateSpace space, Env env, Term term) {
    if (usesChains(List.of(term))) {
      return Optional.empty();
    }
    var linkage = new Linkage(space, evaluator, env);
    ClassWriter type = begin();
    method(
        type, linkage, "boxed", "([J)" + Code.VALUE, ARETURN, emitter -> emitter.emitBoxed(term));
    if (Form.of(term.type()) == Form.REGISTER) {
      method(type, linkage, "real", "([J)" + Code.REGISTER, ARETURN, emitter -> emitter.emit(term));
    }
    return load(type, linkage).map(machines -> () -> new CompiledFunction(machines.get()));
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
    type.visit(V17, ACC_FINAL, NAME, null, Code.MACHINE, null);
    MethodVisitor constructor = type.visitMethod(0, "<init>", CONSTRUCTOR, null, null);
    constructor.visitVarInsn(ALOAD, 0);
    constructor.visitVarInsn(ALOAD, 1);
    constructor.visitMethodInsn(INVOKESPECIAL, Code.MACHINE, "<init>", CONSTRUCTOR, false);
    end(constructor, RETURN);
    return type;
  }

  private static void method(
      ClassWriter type,
      Linkage linkage,
      String name,
      String descriptor,
      int exit,
      Consumer<TermEmitter> body) {
    MethodVisitor method = type.visitMethod(0, name, descriptor, null, null);
    body.accept(new TermEmitter(new Code(method, linkage)));
    end(method, exit);
  }

  private static void end(MethodVisitor method, int exit) {
    method.visitInsn(exit);
    method.visitMaxs(0, 0);
    method.visitEnd();
  }

  private Optional<Supplier<Machine>> load(ClassWriter type, Linkage linkage) {
    byte[] bytes;
    try {
      bytes = type.toByteArray();
    } catch (MethodTooLargeException | ClassTooLargeException tooLarge) {
      return Optional.empty();
    }
    Constructor<? extends Machine> constructor = classes.of(bytes);
    return Optional.of(() -> instantiate(constructor, linkage));
  }

  private static Constructor<? extends Machine> define(byte[] bytes) {
    try {
      Class<?> defined = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
      return defined.asSubclass(Machine.class).getDeclaredConstructor(Linkage.class);
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("compiled rules were refused", impossible);
    }
  }

  private static Machine instantiate(Constructor<? extends Machine> constructor, Linkage linkage) {
    try {
      return constructor.newInstance(linkage);
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("compiled rules could not start", impossible);
    }
  }
}
