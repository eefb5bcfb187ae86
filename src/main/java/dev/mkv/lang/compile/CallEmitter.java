package dev.mkv.lang.compile;

import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.SWAP;

import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.check.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Writes the code of the few built-ins that rules commonly use. The evaluator runs all others. */
final class CallEmitter {
  private final TermEmitter terms;
  private final MethodWriter code;
  private final Term.Call call;
  private final List<Term> arguments;
  private final Representation representation;

  CallEmitter(TermEmitter terms, Term.Call call) {
    this.terms = terms;
    this.code = terms.code;
    this.call = call;
    this.arguments = new ArrayList<>();
    for (Signature.Parameter parameter : call.builtin().arguments()) {
      Term.Argument given = call.arguments().get(parameter.name());
      if (given != null) {
        arguments.add(given.term());
      }
    }
    this.representation = Representation.of(call.type());
  }

  /** Writes the code and returns true, or writes nothing if the evaluator is to do it. */
  boolean emit() {
    switch (call.intrinsic()) {
      case ABS -> unary("abs");
      case EXP -> unary("exp");
      case LOG -> unary("log");
      case SQRT -> unary("sqrt");
      case LOG10 -> unary("log10");
      case SIN -> unary("sin");
      case COS -> unary("cos");
      case LOGISTIC -> unary("logistic");
      case LOGIT -> unary("logit");
      case FLOOR -> {
        terms.emit(arguments.get(0));
        code.call(RealRegister.class, "floor", "()J");
      }
      case MIN -> {
        return extreme("min");
      }
      case MAX -> {
        return extreme("max");
      }
      case CLAMP -> clamp();
      case SUM -> reduce(0, "add");
      case PRODUCT -> reduce(1, "multiply");
      default -> {
        return false;
      }
    }
    return true;
  }

  /**
   * Writes the min or the max of a list whose items are written out, and says whether it is one.
   */
  private boolean extreme(String method) {
    List<Term> items = Terms.listedItems(arguments.get(0));
    if (items.isEmpty()) {
      return false;
    }
    terms.emit(items.get(0));
    items.subList(1, items.size()).forEach(next -> combine(method, next));
    return true;
  }

  private void unary(String method) {
    if (representation == Representation.LONG) {
      terms.emit(arguments.get(0));
      code.callStatic(Math.class, "absExact", "(J)J");
    } else {
      code.pushResult();
      terms.emit(arguments.get(0));
      code.operate(method, 1);
    }
  }

  /** Replaces the number on the stack with the min or max of it and another. */
  private void combine(String method, Term other) {
    if (representation == Representation.LONG) {
      terms.emit(other);
      code.callStatic(Math.class, method, "(JJ)J");
    } else {
      code.pushResult();
      code.op(SWAP);
      terms.emit(other);
      code.operate(method, 2);
    }
  }

  private void clamp() {
    Term crossed =
        Term.Primitive.of(
            call.span(), Type.BOOL, Operator.LESS, arguments.get(2), arguments.get(1));
    terms.fallBackIf(crossed);
    terms.emit(arguments.get(0));
    combine("max", arguments.get(1));
    combine("min", arguments.get(2));
  }

  private void reduce(long unit, String operation) {
    Term collection = arguments.get(0);
    Type element = Objects.requireNonNull(Types.element(collection.type()));
    var item = new Variable("item", element == Type.BOOL ? element : call.type());
    boolean direct =
        collection instanceof Term.Comprehension && collection.type() instanceof Type.ListOf;
    List<Term.Loop> loops =
        direct
            ? ((Term.Comprehension) collection).loops()
            : List.of(new Term.Loop(call.span(), item, collection, Term.TRUE));
    Term each = direct ? ((Term.Comprehension) collection).element() : item.read();
    if (representation == Representation.REGISTER) {
      code.pushResult();
    }
    code.pushLong(unit);
    if (representation == Representation.REGISTER) {
      code.call(RealRegister.class, "set", "(J)" + MethodWriter.REGISTER);
    }
    int total = code.store(representation);
    terms.loops.emit(loops, masses -> accumulate(total, each, operation));
    code.load(representation, total);
  }

  private void accumulate(int total, Term each, String operation) {
    code.load(representation, total);
    if (representation == Representation.REGISTER) {
      code.op(DUP);
      terms.emit(each);
      code.operate(operation, 2);
    } else {
      terms.emit(each);
      if (each.type() == Type.BOOL) {
        code.op(I2L);
      }
      code.callStatic(Math.class, operation + "Exact", "(JJ)J");
    }
    code.store(representation, total);
  }
}
