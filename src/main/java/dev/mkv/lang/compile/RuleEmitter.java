package dev.mkv.lang.compile;

import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SWAP;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.eval.CellDomain;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Sequence;
import java.util.List;

/** Writes the code that hands a rule's branches to a {@link RowWriter}. */
final class RuleEmitter {
  /** The local that holds the writer. */
  private static final int WRITER = 2;

  private final TermEmitter terms;
  private final MethodWriter code;

  RuleEmitter(TermEmitter terms) {
    this.terms = terms;
    this.code = terms.code;
  }

  /** Whether every update can be written cell by cell. */
  static boolean canWrite(Command rule, StateSpace space) {
    for (Command.Branch branch : rule.branches()) {
      for (Command.Update update : branch.updates()) {
        if (update.entry() != null && !space.axes().get(update.variable()).list()) {
          return false;
        }
      }
    }
    return true;
  }

  /** Tells the writer, and returns from the method, if the state is absorbing. */
  void absorbing(Term condition) {
    terms.when(
        condition,
        () -> {
          tell("absorb");
          code.op(RETURN);
        });
  }

  void rule(Command rule) {
    terms.when(
        rule.guard(),
        () -> {
          tell("applies");
          for (Command.Branch branch : rule.branches()) {
            terms.loops.emit(branch.loops(), masses -> branch(branch, masses));
          }
        });
  }

  private void branch(Command.Branch branch, List<Integer> masses) {
    Term weight = branch.weight();
    if (weight == null) {
      if (!masses.isEmpty()) {
        terms.fallBackIf(Term.TRUE);
      }
      target(branch);
      tell("rest");
      return;
    }
    terms.emit(weight);
    for (int mass : masses) {
      code.pushResult();
      code.op(SWAP);
      code.load(Representation.REGISTER, mass);
      code.operate("multiply", 2);
    }
    int slot = code.store(Representation.REGISTER);
    code.load(Representation.REGISTER, slot);
    code.call(RealRegister.class, "isZero", "()Z");
    code.truth(IFNE);
    code.when(
        () -> {
          target(branch);
          loadWriter();
          code.load(Representation.REGISTER, slot);
          code.call(RowWriter.class, "add", "(" + MethodWriter.REGISTER + ")V");
        });
  }

  private void target(Command.Branch branch) {
    tell("begin");
    branch.updates().forEach(this::update);
  }

  private void update(Command.Update update) {
    StateSpace.Axis axis = terms.axis(update.variable());
    loadWriter();
    if (axis.list() && update.entry() == null) {
      code.pushInt(update.variable());
      terms.emit(update.value());
      code.call(RowWriter.class, "setList", "(I" + MethodWriter.VALUE + ")V");
      return;
    }
    code.pushInt(axis.firstCell());
    if (update.entry() != null) {
      terms.emit(update.entry());
      code.pushInt(axis.cells());
      code.callStatic(CompiledCode.class, "position", "(JI)I");
      code.op(IADD);
    }
    ordinal(update.variable(), update.value());
    code.call(RowWriter.class, axis.list() ? "setEntry" : "set", "(IJ)V");
  }

  /** Pushes the ordinal of a value, which is out of range if the variable cannot take it. */
  private void ordinal(int variable, Term value) {
    CellDomain domain = terms.axis(variable).domain();
    IntRange range = domain.range();
    if (value instanceof Term.Constant known) {
      code.pushLong(domain.ordinal(known.value()));
    } else if (value instanceof Term.Primitive item
        && item.operator() == Operator.INDEX
        && item.operands().get(0) instanceof Term.Constant list
        && list.value() instanceof Sequence values
        && domain.isListedBy(values.items())) {
      terms.emit(item.operands().get(1));
    } else if (range != null) {
      terms.emit(value);
      code.pushLong(range.first());
      code.callStatic(Math.class, "subtractExact", "(JJ)J");
      code.pushLong(range.step());
      code.callStatic(RowWriter.class, "steps", "(JJ)J");
    } else {
      code.pushDomain(variable);
      terms.emitBoxed(value);
      code.call(CellDomain.class, "ordinal", "(" + MethodWriter.VALUE + ")J");
    }
  }

  private void tell(String event) {
    loadWriter();
    code.call(RowWriter.class, event, "()V");
  }

  private void loadWriter() {
    code.load(Representation.BOXED, WRITER);
  }
}
