package dev.mkv.compile;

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
import static org.objectweb.asm.Opcodes.SWAP;

import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.value.Value;
import java.util.List;
import java.util.function.IntConsumer;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** One method of a {@link Machine} being written: its locals, constants and calls. */
final class Code {
  static final String VALUE = "Ldev/mkv/value/Value;";
  static final String REGISTER = "Ldev/mkv/compile/Register;";
  static final String MACHINE = "dev/mkv/compile/Machine";

  /** Numbers up to this size are written into the bytecode, where the JVM can exploit them. */
  private static final int MAX_INLINED = 64;

  /** The local that holds the state's digits. */
  private static final int DIGITS = 1;

  final Linkage linkage;
  private final MethodVisitor out;
  private int nextLocal = 3;

  Code(MethodVisitor out, Linkage linkage) {
    this.out = out;
    this.linkage = linkage;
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
  int store(Form form) {
    int slot = nextLocal;
    nextLocal += form == Form.LONG ? 2 : 1;
    store(form, slot);
    return slot;
  }

  void store(Form form, int slot) {
    out.visitVarInsn(form.opcode(ISTORE), slot);
  }

  void load(Form form, int slot) {
    out.visitVarInsn(form.opcode(ILOAD), slot);
  }

  void loadMachine() {
    load(Form.BOXED, 0);
  }

  void loadDigits() {
    load(Form.BOXED, DIGITS);
  }

  void pushInt(int number) {
    out.visitLdcInsn(number);
  }

  void pushLong(long number) {
    if (number >= -MAX_INLINED && number <= MAX_INLINED) {
      out.visitLdcInsn(number);
    } else {
      element("numbers", "J", Linkage.add(linkage.numbers, number));
    }
  }

  void pushValue(Value value) {
    element("values", VALUE, Linkage.add(linkage.values, value));
  }

  /** Pushes a new register that starts with this value. */
  void pushRegister(Real first) {
    element("registers", REGISTER, Linkage.add(linkage.reals, first));
  }

  /** Pushes a new register for the result of an operation. */
  void pushResult() {
    pushRegister(Rational.ZERO);
  }

  void pushDomain(int axis) {
    element("domains", "Ldev/mkv/eval/Domain;", axis);
  }

  private void element(String array, String descriptor, int index) {
    loadMachine();
    out.visitFieldInsn(GETFIELD, MACHINE, array, "[" + descriptor);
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
    int limit = store(Form.BOOLEAN);
    pushInt(0);
    int counter = store(Form.BOOLEAN);
    var top = new Label();
    var end = new Label();
    mark(top);
    load(Form.BOOLEAN, counter);
    load(Form.BOOLEAN, limit);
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

  /** Calls an operation of the register that lies under its operands. */
  void operate(String name, int operands) {
    call(Register.class, name, "(" + REGISTER.repeat(operands) + ")" + REGISTER);
  }

  /** Replaces a list and an int on the stack with that item. */
  void listItem() {
    call(List.class, "get", "(I)Ljava/lang/Object;");
    out.visitTypeInsn(CHECKCAST, internal(Value.class));
  }

  void box(Form form) {
    switch (form) {
      case LONG, BOOLEAN -> callStatic(Value.class, "of", "(" + form.descriptor + ")" + VALUE);
      case REGISTER -> call(Register.class, "box", "()" + VALUE);
      case BOXED -> {}
    }
  }

  void unbox(Form form) {
    switch (form) {
      case LONG -> call(Value.class, "asLong", "()J");
      case BOOLEAN -> call(Value.class, "asBoolean", "()Z");
      case REGISTER -> {
        pushResult();
        op(SWAP);
        call(Register.class, "unbox", "(" + VALUE + ")" + REGISTER);
      }
      case BOXED -> {}
    }
  }

  private static String internal(Class<?> type) {
    return type.getName().replace('.', '/');
  }
}
