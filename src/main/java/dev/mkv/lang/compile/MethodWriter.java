package dev.mkv.lang.compile;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ANEWARRAY;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IF_ICMPGE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.LALOAD;
import static org.objectweb.asm.Opcodes.SIPUSH;
import static org.objectweb.asm.Opcodes.SWAP;

import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.List;
import java.util.function.IntConsumer;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** Writes the bytecode of one method of a {@link CompiledCode}: its locals, constants and calls. */
final class MethodWriter {
  static final String VALUE = "Ldev/mkv/lang/value/Value;";
  static final String REGISTER = "Ldev/mkv/lang/compile/RealRegister;";
  static final String COMPILED_CODE = "dev/mkv/lang/compile/CompiledCode";

  /** Numbers up to this size are written into the bytecode, where the JVM can exploit them. */
  private static final int MAX_INLINED = 64;

  /** The local that holds the state's valuation. */
  private static final int VALUATION = 1;

  final ConstantTable constantTable;
  private final MethodVisitor out;
  private int nextLocal = 3;

  MethodWriter(MethodVisitor out, ConstantTable constantTable) {
    this.out = out;
    this.constantTable = constantTable;
  }

  void op(int opcode) {
    out.visitInsn(opcode);
  }

  void jump(int opcode, Label label) {
    out.visitJumpInsn(opcode, label);
  }

  void mark(Label label) {
    out.visitLabel(label);
  }

  /** Pops a value into a new local, and gives its slot. */
  int store(Representation representation) {
    int slot = nextLocal;
    nextLocal += representation == Representation.LONG ? 2 : 1;
    store(representation, slot);
    return slot;
  }

  void store(Representation representation, int slot) {
    out.visitVarInsn(representation.opcode(ISTORE), slot);
  }

  void load(Representation representation, int slot) {
    out.visitVarInsn(representation.opcode(ILOAD), slot);
  }

  void loadThis() {
    load(Representation.BOXED, 0);
  }

  void loadValuation() {
    load(Representation.BOXED, VALUATION);
  }

  void pushInt(int number) {
    // A class has room for only 65,535 constants.
    if (number == (short) number) {
      out.visitIntInsn(SIPUSH, number);
    } else {
      out.visitLdcInsn(number);
    }
  }

  void pushLong(long number) {
    if (number >= -MAX_INLINED && number <= MAX_INLINED) {
      out.visitLdcInsn(number);
    } else {
      element("numbers", "J", ConstantTable.add(constantTable.numbers, number));
    }
  }

  void pushValue(Value value) {
    element("values", VALUE, ConstantTable.add(constantTable.values, value));
  }

  /** Pushes a new register that starts with this value. */
  void pushRegister(Real first) {
    element("registers", REGISTER, ConstantTable.add(constantTable.reals, first));
  }

  /** Pushes a new register for the result of an operation. */
  void pushResult() {
    pushRegister(Rational.ZERO);
  }

  void pushDomain(int axis) {
    element("domains", "Ldev/mkv/lang/eval/CellDomain;", axis);
  }

  private void element(String array, String descriptor, int index) {
    loadThis();
    out.visitFieldInsn(GETFIELD, COMPILED_CODE, array, "[" + descriptor);
    pushInt(index);
    op(descriptor.equals("J") ? LALOAD : AALOAD);
  }

  /** Pushes an empty array of values. */
  void pushValues(int length) {
    pushInt(length);
    out.visitTypeInsn(ANEWARRAY, internal(Value.class));
  }

  /** Runs a body with a counter, in the slot that it is given, from 0 to the int on the stack. */
  void repeat(IntConsumer body) {
    int limit = store(Representation.BOOLEAN);
    pushInt(0);
    int counter = store(Representation.BOOLEAN);
    var top = new Label();
    var end = new Label();
    mark(top);
    load(Representation.BOOLEAN, counter);
    load(Representation.BOOLEAN, limit);
    jump(IF_ICMPGE, end);
    body.accept(counter);
    out.visitIincInsn(counter, 1);
    jump(GOTO, top);
    mark(end);
  }

  /** Runs a body if the boolean on the stack is true. */
  void when(Runnable body) {
    var skip = new Label();
    jump(IFEQ, skip);
    body.run();
    mark(skip);
  }

  /** Runs one of two bodies: the second if the jump {@code ifNot} is taken. */
  void choose(int ifNot, Runnable then, Runnable otherwise) {
    var second = new Label();
    var end = new Label();
    jump(ifNot, second);
    then.run();
    jump(GOTO, end);
    mark(second);
    otherwise.run();
    mark(end);
  }

  /** Turns the comparison on the stack into a boolean, false if the jump {@code ifNot} is taken. */
  void truth(int ifNot) {
    choose(ifNot, () -> op(ICONST_1), () -> op(ICONST_0));
  }

  void callStatic(Class<?> owner, String name, String descriptor) {
    out.visitMethodInsn(INVOKESTATIC, internal(owner), name, descriptor, owner.isInterface());
  }

  void call(Class<?> owner, String name, String descriptor) {
    out.visitMethodInsn(
        owner.isInterface() ? INVOKEINTERFACE : INVOKEVIRTUAL,
        internal(owner),
        name,
        descriptor,
        owner.isInterface());
  }

  void callVirtual(String owner, String name, String descriptor) {
    out.visitMethodInsn(INVOKEVIRTUAL, owner, name, descriptor, false);
  }

  /** Calls an operation of the register that lies under its operands. */
  void operate(String name, int operands) {
    call(RealRegister.class, name, "(" + REGISTER.repeat(operands) + ")" + REGISTER);
  }

  /** Replaces a list and an int on the stack with that item. */
  void listItem() {
    call(List.class, "get", "(I)Ljava/lang/Object;");
    out.visitTypeInsn(CHECKCAST, internal(Value.class));
  }

  void box(Representation representation) {
    switch (representation) {
      case LONG, BOOLEAN ->
          callStatic(Value.class, "of", "(" + representation.descriptor + ")" + VALUE);
      case REGISTER -> call(RealRegister.class, "box", "()" + VALUE);
      case BOXED -> {}
    }
  }

  void unbox(Representation representation) {
    switch (representation) {
      case LONG -> call(Value.class, "asLong", "()J");
      case BOOLEAN -> call(Value.class, "asBoolean", "()Z");
      case REGISTER -> {
        pushResult();
        op(SWAP);
        call(RealRegister.class, "unbox", "(" + VALUE + ")" + REGISTER);
      }
      case BOXED -> {}
    }
  }

  private static String internal(Class<?> type) {
    return type.getName().replace('.', '/');
  }
}
