package dev.mkv.lang.compile;

import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;

/** How compiled code holds a value of each type. */
enum Representation {
  LONG("J"),
  BOOLEAN("Z"),
  REGISTER(MethodWriter.REGISTER),
  BOXED(MethodWriter.VALUE);

  final String descriptor;

  Representation(String descriptor) {
    this.descriptor = descriptor;
  }

  static Representation of(Type type) {
    return type == Type.INT
        ? LONG
        : type == Type.BOOL ? BOOLEAN : Types.isReal(type) ? REGISTER : BOXED;
  }

  /** The variant for this representation of an instruction on ints, such as ILOAD. */
  int opcode(int onInts) {
    return org.objectweb.asm.Type.getType(descriptor).getOpcode(onInts);
  }
}
