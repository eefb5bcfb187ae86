package dev.mkv.lang.compile;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V17;

import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;

/** Writes the methods of one subclass of {@link CompiledCode}. */
final class ClassEmitter {
  private static final String NAME = "dev/mkv/lang/compile/Compiled";
  private static final String CONSTRUCTOR = "(Ldev/mkv/lang/compile/ConstantTable;)V";

  final ConstantTable constantTable;
  private final ClassWriter type =
      new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
        @Override
        protected String getCommonSuperClass(String first, String second) {
          // No local is reused, so where two types meet the value is never read again.
          return "java/lang/Object";
        }
      };
  private final IdentityHashMap<Term, Boolean> comprehensions = new IdentityHashMap<>();
  private int helpers;

  /** Null unless the class holds rules, whose sums are kept from the start of a row to its end. */
  @Nullable SharedSums sums;

  ClassEmitter(ConstantTable constantTable) {
    this.constantTable = constantTable;
    type.visit(V17, ACC_FINAL, NAME, null, MethodWriter.COMPILED_CODE, null);
    MethodVisitor constructor = type.visitMethod(0, "<init>", CONSTRUCTOR, null, null);
    constructor.visitVarInsn(ALOAD, 0);
    constructor.visitVarInsn(ALOAD, 1);
    constructor.visitMethodInsn(
        INVOKESPECIAL, MethodWriter.COMPILED_CODE, "<init>", CONSTRUCTOR, false);
    end(constructor, RETURN);
  }

  /** Writes a method whose body leaves its result on the stack. */
  void method(String name, String descriptor, Consumer<TermEmitter> body) {
    MethodVisitor method = type.visitMethod(0, name, descriptor, null, null);
    body.accept(new TermEmitter(new MethodWriter(method, constantTable), this));
    end(method, org.objectweb.asm.Type.getReturnType(descriptor).getOpcode(IRETURN));
  }

  /**
   * Writes some code as a method of its own, and calls it with the first arguments of the caller.
   * The JVM optimises no method of more than 8,000 bytes, so long code is split in this way.
   */
  void callApart(MethodWriter caller, String descriptor, Consumer<TermEmitter> body) {
    String name = "part" + helpers++;
    method(name, descriptor, body);
    call(caller, name, descriptor);
  }

  /** Calls a method of this class with the first arguments of the caller. */
  static void call(MethodWriter caller, String name, String descriptor) {
    for (int slot = 0; slot <= org.objectweb.asm.Type.getArgumentCount(descriptor); slot++) {
      caller.load(Representation.BOXED, slot);
    }
    caller.callVirtual(NAME, name, descriptor);
  }

  private static void end(MethodVisitor method, int exit) {
    method.visitInsn(exit);
    method.visitMaxs(0, 0);
    method.visitEnd();
  }

  /** The class file, or nothing if it is past a limit of that format. */
  Optional<byte[]> bytes() {
    try {
      return Optional.of(type.toByteArray());
    } catch (MethodTooLargeException | ClassTooLargeException tooLarge) {
      return Optional.empty();
    }
  }

  /**
   * Whether a term has a comprehension in it. Answers are kept, so that a deep term is walked only
   * once.
   */
  boolean hasComprehension(Term term) {
    if (term instanceof Term.Read || term instanceof Term.Constant) {
      return false;
    }
    Boolean known = comprehensions.get(term);
    if (known == null) {
      known = term instanceof Term.Comprehension;
      for (Term child : Terms.children(term)) {
        known = known || hasComprehension(child);
      }
      comprehensions.put(term, known);
    }
    return known;
  }
}
