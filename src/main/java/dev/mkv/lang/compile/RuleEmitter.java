package dev.mkv.lang.compile;

import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SWAP;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.JointCommand;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.RowCompletion;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.eval.CellDomain;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Sequence;
import dev.mkv.lang.value.Value;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the code that hands a rule's branches to a {@link RowWriter}. */
final class RuleEmitter {
  /** That of a method which takes a valuation and a writer. */
  static final String DESCRIPTOR = "([JLdev/mkv/lang/compile/RowWriter;)V";

  /** A method calls at most this many others in a row, or has this many branches. */
  private static final int MAX_IN_ROW = 32;

  /** Commands with this many branches and updates in all are short enough to share a method. */
  private static final int MAX_SHARING = 24;

  /** Among many branches, one with more updates than this gets a method of its own. */
  private static final int MAX_UPDATES_INLINE = 3;

  private static final int MAX_IN_FIRST_TEST = 5;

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
        if (update.path().size() > space.axes().get(update.variable()).shape().size()) {
          return false;
        }
      }
    }
    return true;
  }

  /** Writes the code of a whole row. */
  void row(Term absorbing, List<Command> commands, List<JointCommand> joints) {
    terms.when(
        absorbing,
        () -> {
          tell("absorb");
          code.op(RETURN);
        });
    commands(commands, joints);
  }

  private void commands(List<Command> commands, List<JointCommand> joints) {
    boolean many = commands.size() + joints.size() > MAX_IN_ROW;
    if (many) {
      each(CommandGroup.of(commands), RuleEmitter::group);
    } else {
      commands.forEach(command -> apart(own -> own.command(command)));
    }
    each(
        joints,
        (emitter, joint) ->
            emitter.apartIf(many ? firstTest(joint.guard()) : Term.TRUE, own -> own.joint(joint)));
  }

  private void group(CommandGroup group) {
    Command first = group.commands().get(0);
    if (group.commands().size() == 1) {
      apartIf(firstTest(first.guard()), own -> own.command(first));
    } else if (group.commands().stream().mapToInt(RuleEmitter::length).sum() <= MAX_SHARING) {
      apartIf(group.shared(), own -> group.commands().forEach(own::command));
    } else {
      apartIf(
          group.shared(), own -> own.each(CommandGroup.of(group.commands()), RuleEmitter::group));
    }
  }

  /**
   * A short condition that a guard starts with. Among many commands, it saves calling most of them.
   */
  private static Term firstTest(Term guard) {
    int[] nodes = {0};
    if (!Terms.any(guard, part -> ++nodes[0] > MAX_IN_FIRST_TEST)) {
      return guard;
    }
    return guard instanceof Term.If both && both.otherwise().equals(Term.FALSE)
        ? firstTest(both.condition())
        : Term.TRUE;
  }

  private void apartIf(Term condition, Consumer<RuleEmitter> body) {
    terms.when(condition, () -> apart(body));
  }

  /** Writes the code of each item in order, in several methods if they are many. */
  private <T> void each(List<T> items, BiConsumer<RuleEmitter, T> write) {
    if (items.size() <= MAX_IN_ROW) {
      items.forEach(item -> write.accept(this, item));
      return;
    }
    int length = Math.max(MAX_IN_ROW, (items.size() - 1) / MAX_IN_ROW + 1);
    for (int from = 0; from < items.size(); from += length) {
      List<T> some = items.subList(from, Math.min(items.size(), from + length));
      apart(own -> own.each(some, write));
    }
  }

  private void apart(Consumer<RuleEmitter> body) {
    terms.owner.callApart(code, DESCRIPTOR, emitter -> body.accept(new RuleEmitter(emitter)));
  }

  private void command(Command command) {
    terms.when(
        command.guard(),
        () -> {
          tell("applies", command.event());
          boolean lengthy = length(command) > 2 * MAX_IN_ROW;
          each(
              command.branches(),
              (own, branch) -> {
                if (lengthy && branch.updates().size() > MAX_UPDATES_INLINE) {
                  own.apart(alone -> alone.outcomes(branch));
                } else {
                  own.outcomes(branch);
                }
              });
        });
  }

  /** A measure of the length of a command's code, apart from its terms. */
  private static int length(Command command) {
    return 1 + command.branches().stream().mapToInt(branch -> 1 + branch.updates().size()).sum();
  }

  private void outcomes(Command.Branch branch) {
    terms.loops.emit(branch.loops(), masses -> branch(branch, masses));
  }

  private void joint(JointCommand joint) {
    terms.when(
        joint.guard(),
        () -> {
          tell("beginJoint", joint.event());
          each(joint.parts(), RuleEmitter::part);
          tell("endJoint");
        });
  }

  private void part(JointCommand.Part part) {
    apart(own -> own.commands(part.commands(), part.joints()));
    Term copies = part.copies();
    if (copies != null) {
      loadWriter();
      terms.emit(copies);
      code.call(RowWriter.class, "endCopies", "(J)V");
      return;
    }
    RowCompletion step = part.step();
    if (step == null) {
      tell("endPart");
      return;
    }
    loadWriter();
    code.pushInt(step.normalizes() ? 1 : 0);
    code.pushInt(step.restStays() ? 1 : 0);
    code.call(RowWriter.class, "endStep", "(ZZ)V");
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
      code.operate("weighted", 2);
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
    if (branch.loops().isEmpty()) {
      each(branch.updates(), RuleEmitter::update);
    } else {
      // The variables of the loops are locals of this method.
      branch.updates().forEach(this::update);
    }
  }

  private void update(Command.Update update) {
    StateSpace.Axis axis = terms.axis(update.variable());
    loadWriter();
    terms.offset(update.variable(), update.path());
    code.pushInt(axis.firstCell());
    code.op(IADD);
    if (update.path().size() < axis.shape().size()) {
      code.pushInt(update.variable());
      code.pushInt(update.path().size());
      terms.emit(update.value());
      code.call(RowWriter.class, "setList", "(III" + MethodWriter.VALUE + ")V");
      return;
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
    } else if (value.type() == Type.BOOL) {
      terms.emit(value);
      code.choose(
          IFEQ,
          () -> code.pushLong(domain.ordinal(Value.of(true))),
          () -> code.pushLong(domain.ordinal(Value.of(false))));
    } else if (range != null && range.first() == 0 && range.step() == 1) {
      terms.emit(value);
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

  private void tell(String method) {
    loadWriter();
    code.call(RowWriter.class, method, "()V");
  }

  private void tell(String method, Command.@Nullable Event event) {
    loadWriter();
    code.pushInt(code.constantTable.number(event));
    code.call(RowWriter.class, method, "(I)V");
  }

  private void loadWriter() {
    code.load(Representation.BOXED, WRITER);
  }
}
