package dev.mkv.compile;

import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SWAP;

import dev.mkv.check.Command;
import dev.mkv.check.Operator;
import dev.mkv.check.Term;
import dev.mkv.eval.Domain;
import dev.mkv.eval.StateSpace;
import dev.mkv.value.IntRange;
import dev.mkv.value.Sequence;
import java.util.List;

/** Writes the code that hands a rule's branches to a {@link RowWriter}. */
final class RuleEmitter {
  /** The local that holds the writer. */
  private static final int WRITER = 2;

  private final TermEmitter terms;
  private final Code code;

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
        terms.doubtIf(Term.TRUE);
      }
      target(branch);
      tell("rest");
      return;
    }
    terms.emit(weight);
    for (int mass : masses) {
      code.pushResult();
      code.op(SWAP);
      code.load(Form.REGISTER, mass);
      code.operate("multiply", 2);
    }
    int slot = code.store(Form.REGISTER);
    code.load(Form.REGISTER, slot);
    code.call(Register.class, "isZero", "()Z");
    code.truth(IFNE);
    code.when(
        () -> {
          target(branch);
          loadWriter();
          code.load(Form.REGISTER, slot);
          code.call(RowWriter.class, "add", "(" + Code.REGISTER + ")V");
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
      code.call(RowWriter.class, "setList", "(I" + Code.VALUE + ")V");
      return;
    }
    code.pushInt(axis.firstCell());
    if (update.entry() != null) {
      terms.emit(update.entry());
      code.pushInt(axis.cells());
      code.callStatic(Machine.class, "position", "(JI)I");
      code.op(IADD);
    }
    digit(update.variable(), update.value());
    code.call(RowWriter.class, axis.list() ? "setEntry" : "set", "(IJ)V");
  }

  /** Pushes the digit of a value, which is out of range if the variable cannot take it. */
  private void digit(int variable, Term value) {
    Domain domain = terms.axis(variable).domain();
    IntRange range = domain.range();
    if (value instanceof Term.Constant known) {
      code.pushLong(domain.digit(known.value()));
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
      code.call(Domain.class, "digit", "(" + Code.VALUE + ")J");
    }
  }

  private void tell(String event) {
    loadWriter();
    code.call(RowWriter.class, event, "()V");
  }

  private void loadWriter() {
    code.load(Form.BOXED, WRITER);
  }
}
