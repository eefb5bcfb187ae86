package dev.mkv.lang.compile;

import static org.objectweb.asm.Opcodes.AASTORE;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.IMUL;
import static org.objectweb.asm.Opcodes.LADD;
import static org.objectweb.asm.Opcodes.LALOAD;
import static org.objectweb.asm.Opcodes.LCMP;
import static org.objectweb.asm.Opcodes.LMUL;
import static org.objectweb.asm.Opcodes.SWAP;

import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.CellDomain;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes the code that leaves a term's value on the stack, in the {@link Representation} of its
 * type.
 */
final class TermEmitter {
  /** Once a method has this many nodes, further terms of some size get methods of their own. */
  private static final int MAX_NODES = 200;

  private static final int MIN_NODES_APART = 6;

  final MethodWriter code;
  final ClassEmitter owner;
  final LoopEmitter loops;
  private final List<StateSpace.Axis> axes;
  private final List<Variable> stateVariables;
  private final Map<Variable, Integer> locals = new HashMap<>();

  private int nodes;

  TermEmitter(MethodWriter code, ClassEmitter owner) {
    this.owner = owner;
    this.code = code;
    this.axes = code.constantTable.space.axes();
    this.stateVariables = code.constantTable.space.variables();
    this.loops = new LoopEmitter(this);
  }

  void emit(Term term) {
    SharedSums sums = owner.sums;
    if (sums != null && sums.takes(term) && canStandApart(term)) {
      sums.emit(term, code);
    } else if (++nodes > MAX_NODES && canStandApart(term)) {
      owner.callApart(
          code, "([J)" + Representation.of(term.type()).descriptor, apart -> apart.emit(term));
    } else if (term instanceof Term.Constant constant) {
      constant(constant);
    } else if (term instanceof Term.Read read) {
      read(read);
    } else if (term instanceof Term.Let let) {
      emit(let.value());
      bind(let.variable());
      emit(let.body());
    } else if (term instanceof Term.If choice) {
      emit(choice.condition());
      code.choose(IFEQ, () -> emit(choice.then()), () -> emit(choice.otherwise()));
    } else if (term instanceof Term.Primitive strict
        && strict.operands().stream().anyMatch(this::isLoop)) {
      emit(Terms.map(strict, operand -> isLoop(operand) ? held(operand) : operand));
    } else if (!(term instanceof Term.Primitive primitive
            && new OperatorEmitter(this, primitive).emit())
        && !(term instanceof Term.Call call && new CallEmitter(this, call).emit())) {
      callBack(term);
    }
  }

  private boolean canStandApart(Term term) {
    int[] seen = {0};
    return Terms.any(term, part -> ++seen[0] >= MIN_NODES_APART)
        && (locals.isEmpty() || !Terms.anyFree(term, locals::containsKey));
  }

  /** Whether a number is worked out by a loop, perhaps with arithmetic around it. */
  private boolean isLoop(Term term) {
    return Types.isNumber(term.type()) && owner.hasComprehension(term);
  }

  /**
   * Works a term out into a local, before anything is pushed for its operator. The JVM can optimise
   * a loop while it runs only if the stack is empty, and would otherwise wait for hundreds of
   * calls.
   */
  private Term held(Term term) {
    var variable = new Variable("held", term.type());
    emit(term);
    bind(variable);
    return variable.read();
  }

  void emitBoxed(Term term) {
    if (term instanceof Term.Constant constant) {
      code.pushValue(constant.value());
    } else {
      emit(term);
      code.box(Representation.of(term.type()));
    }
  }

  /** Runs a body where a condition holds. */
  void when(Term condition, Runnable body) {
    if (Terms.isTrue(condition)) {
      body.run();
    } else {
      emit(condition);
      code.when(body);
    }
  }

  /** Leaves the state to the evaluator where a condition holds. */
  void fallBackIf(Term condition) {
    emit(condition);
    code.callStatic(CompiledCode.class, "fallBackIf", "(Z)V");
  }

  /** Pops the value of a variable. */
  void bind(Variable variable) {
    locals.put(variable, code.store(Representation.of(variable.type())));
  }

  /** The position of the state variable that a term reads, or -1. */
  int axisOf(Term term) {
    return term instanceof Term.Read read ? stateVariables.indexOf(read.variable()) : -1;
  }

  StateSpace.Axis axis(int position) {
    return axes.get(position);
  }

  /** Whether a term reads a state variable that is a list of single cells. */
  boolean isCellList(Term term) {
    return axisOf(term) >= 0 && axis(axisOf(term)).shape().size() == 1;
  }

  /**
   * Pushes the value of a term such as {@code t[r][c]} if it is one cell, and says whether it is.
   */
  boolean entry(Term term) {
    List<Term> path = new ArrayList<>();
    Term list = term;
    while (list instanceof Term.Primitive index && index.operator() == Operator.INDEX) {
      path.add(0, index.operands().get(1));
      list = index.operands().get(0);
    }
    int position = axisOf(list);
    if (position < 0
        || axis(position).shape().size() != path.size()
        || path.stream().anyMatch(index -> index.type() != Type.INT)) {
      return false;
    }
    offset(position, path);
    cell(position, term.type());
    return true;
  }

  /** Pushes the position, among a variable's cells, of the first one that some indices lead to. */
  void offset(int position, List<Term> path) {
    StateSpace.Axis axis = axis(position);
    if (path.isEmpty()) {
      code.pushInt(0);
    }
    for (int depth = 0; depth < path.size(); depth++) {
      emit(path.get(depth));
      code.pushInt(axis.shape().get(depth));
      code.callStatic(CompiledCode.class, "position", "(JI)I");
      code.pushInt(axis.cellsBelow(depth + 1));
      code.op(IMUL);
      if (depth > 0) {
        code.op(IADD);
      }
    }
  }

  /** Pushes the ordinal in one of a variable's cells, whose position among them is on the stack. */
  void ordinal(int position) {
    code.pushInt(axis(position).firstCell());
    code.op(IADD);
    code.loadValuation();
    code.op(SWAP);
    code.op(LALOAD);
  }

  /** As {@link #ordinal}, but pushes the value that the ordinal stands for. */
  void cell(int position, Type type) {
    ordinal(position);
    IntRange range = axis(position).domain().range();
    if (type == Type.BOOL) {
      code.pushLong(axis(position).domain().ordinal(Value.of(true)));
      code.op(LCMP);
      code.truth(IFNE);
    } else if (range == null) {
      int ordinal = code.store(Representation.LONG);
      code.pushDomain(position);
      code.load(Representation.LONG, ordinal);
      code.call(CellDomain.class, "value", "(J)" + MethodWriter.VALUE);
      code.unbox(Representation.of(type));
    } else if (range.first() != 0 || range.step() != 1) {
      code.pushLong(range.step());
      code.op(LMUL);
      code.pushLong(range.first());
      code.op(LADD);
    }
  }

  private void constant(Term.Constant constant) {
    Value value = constant.value();
    Representation representation = Representation.of(constant.type());
    if (representation == Representation.BOOLEAN) {
      code.op(value.asBoolean() ? ICONST_1 : ICONST_0);
    } else if (representation == Representation.LONG && value instanceof Int) {
      code.pushLong(value.asLong());
    } else if (representation == Representation.REGISTER
        && Math.abs(value.asReal().value()) < 1e299) {
      code.pushRegister(value.asReal());
    } else {
      code.pushValue(value);
      code.unbox(representation);
    }
  }

  private void read(Term.Read read) {
    Integer slot = locals.get(read.variable());
    int position = axisOf(read);
    if (slot != null) {
      code.load(Representation.of(read.type()), slot);
    } else if (position < 0) {
      callBack(read);
    } else if (axis(position).list()) {
      code.loadThis();
      code.pushInt(position);
      code.loadValuation();
      code.call(CompiledCode.class, "variable", "(I[J)" + MethodWriter.VALUE);
    } else {
      code.pushInt(0);
      cell(position, read.type());
    }
  }

  /** Leaves a term to the evaluator, handing it the compiled variables that it reads. */
  private void callBack(Term term) {
    List<Variable> variables = new ArrayList<>(Terms.free(term));
    variables.removeIf(
        variable -> !locals.containsKey(variable) && !stateVariables.contains(variable));
    code.loadThis();
    code.pushInt(
        ConstantTable.add(
            code.constantTable.callbacks, new CompiledCode.Callback(term, variables)));
    code.pushValues(variables.size());
    for (int k = 0; k < variables.size(); k++) {
      code.op(DUP);
      code.pushInt(k);
      emitBoxed(variables.get(k).read());
      code.op(AASTORE);
    }
    code.call(
        CompiledCode.class, "callBack", "(I[" + MethodWriter.VALUE + ")" + MethodWriter.VALUE);
    code.unbox(Representation.of(term.type()));
  }
}
