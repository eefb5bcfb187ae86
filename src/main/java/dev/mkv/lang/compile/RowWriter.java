package dev.mkv.lang.compile;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.RowCompletion;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.chain.RowBuffer;
import dev.mkv.numeric.chain.RowGap;
import dev.mkv.numeric.chain.StatePacking;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;
import org.jspecify.annotations.Nullable;

/**
 * Collects the branches of one state from compiled code into a row. A row that is faulty or not
 * accurate enough is left to the evaluator.
 */
final class RowWriter {
  /** A weight that has lost more than this to cancellation is worked out again exactly. */
  private static final double MAX_WEIGHT_ERROR = 0x1p-47;

  /** The stay enters no linear system, so it may be rougher. */
  private static final double MAX_STAY_ERROR = 0x1p-42;

  /** A sum that is further than this from 1, or is less certain, is left to the evaluator. */
  private static final double MAX_GAP = 1e-12;

  private final RowCompletion completion;
  private final BranchCode branch;
  private final long[] sourceCode;
  private final long[] targetCode;
  private final long[] restCode;

  private final RealRegister one = new RealRegister().set(1);
  private final RealRegister moved = new RealRegister();
  private final RealRegister stay = new RealRegister();
  private final RealRegister total = new RealRegister();
  private final RealRegister left = new RealRegister();
  private RowBuffer row;
  private double error;

  private boolean absorbed;
  private boolean hasRest;

  private final List<Command.Event> events;
  private final PartialMoves partial;
  private final List<OpenJoint> open = new ArrayList<>();
  private int depth;

  /** Whether the row is one step of several parts, and so sums to 1 already. */
  private boolean stepped;

  private @Nullable MoveListener listener;
  private long[] eventLabels;

  /** The one target that is wanted, if there is one. */
  private long @Nullable [] aim;

  /** Draws the outcome of each joint move, if these are not to be listed. */
  @Nullable UniformRandomProvider random;

  /**
   * The enabled commands so far, of the chain or of the open part, and the current one's labels.
   */
  private int choices;

  private int choice;
  private long label;
  private int restChoice;
  private long restLabel;

  /** A joint command whose parts are being gathered. */
  private static final class OpenJoint {
    /** Where its product, and the moves of its current part, start among the partial moves. */
    int product;

    int part;
    int choices;
    int outerChoices;

    /** Where the cells that its current part sets start among the touched ones. */
    int touched;
  }

  RowWriter(StateSpace space, RowCompletion completion, List<Command.Event> events) {
    this.events = events;
    eventLabels = new long[events.size() + 1];
    StatePacking packing = space.packing();
    this.completion = completion;
    branch = new BranchCode(space);
    sourceCode = branch.sourceCode;
    targetCode = branch.targetCode;
    restCode = new long[packing.words()];
    row = new RowBuffer(packing);
    partial = new PartialMoves(packing.words());
  }

  void listen(MoveListener other) {
    listener = other;
    eventLabels = new long[events.size() + 1];
    for (int k = 0; k < events.size(); k++) {
      eventLabels[k + 1] = other.label(events.get(k));
    }
  }

  void start(long[] valuation, RowBuffer into) {
    row = into;
    moved.set(0);
    stay.set(0);
    error = 0;

    absorbed = false;
    hasRest = false;
    stepped = false;
    choices = 0;
    depth = 0;
    partial.size = 0;
    aim = listener == null ? null : listener.aim();
    branch.start(valuation, aim != null);
  }

  void absorb() {
    absorbed = true;
  }

  /** Starts an enabled command. Events are numbered from 1, and 0 is none. */
  void applies(int event) {
    choice = choices++;
    label = eventLabels[event];
  }

  /** Starts an enabled joint command. */
  void beginJoint(int event) {
    if (depth == open.size()) {
      open.add(new OpenJoint());
    }
    OpenJoint joint = open.get(depth++);
    joint.product = partial.size;
    joint.choices = 1;
    joint.outerChoices = choices;
    joint.touched = branch.touches();
    partial.pushStay(sourceCode, eventLabels[event]);
    joint.part = partial.size;
    choices = 0;
  }

  /** Ends a part that must have an enabled command. */
  void endPart() {
    OpenJoint joint = open.get(depth - 1);
    joint.choices = random != null || aim != null ? 1 : Math.multiplyExact(joint.choices, choices);
    keepAimed(joint);
    multiplyPart(joint, choices);
  }

  /** Ends a part that stands for some alike ones. */
  void endCopies(long copies) {
    OpenJoint joint = open.get(depth - 1);
    if (copies == 0) {
      partial.size = joint.part;
      partial.pushStay(sourceCode, 0);
    } else if (partial.size > joint.part && random != null) {
      partial.drawCopies(joint.part, (int) copies, random);
    } else if (partial.size > joint.part) {
      partial.listCopies(joint.part, (int) copies);
    }
    multiplyPart(joint, 0);
  }

  /** Ends a part that takes a step of its own, and makes its weights sum to 1. */
  void endStep(boolean normalizes, boolean restStays) {
    OpenJoint joint = open.get(depth - 1);
    total.set(partial.sum(joint.part));
    if (choices == 0) {
      partial.pushStay(sourceCode, 0);
    } else if (!normalizes && (hasRest || restStays)) {
      if (!placeRest()) {
        throw new FallbackToEvaluator();
      }
    } else if (!total.isOne()) {
      if (!normalizes && (total.isExact() || total.error() > MAX_GAP || !isRounding())) {
        throw new FallbackToEvaluator();
      }
      partial.divide(joint.part, total);
    }
    hasRest = false;
    stepped = true;
    keepAimed(joint);
    multiplyPart(joint, 0);
    if (aim != null && depth == 1) {
      partial.merge(joint.product);
      joint.part = partial.size;
    }
  }

  /**
   * Drops the moves of a part that miss the aim in one of its own cells. A joint move inside a step
   * is kept whole, since the step is scaled by its sum.
   */
  private void keepAimed(OpenJoint joint) {
    if (aim == null || (depth > 1 && completion.discrete())) {
      return;
    }
    branch.setChangeTo(aim, joint.touched);
    partial.keep(joint.part, targetCode);
    partial.merge(joint.part);
  }

  private void multiplyPart(OpenJoint joint, int partChoices) {
    if (random == null) {
      partial.multiply(joint.product, joint.part, partChoices);
    } else {
      partial.multiplyByDrawing(joint.product, joint.part, random);
    }
    joint.touched = branch.touches();
    joint.part = partial.size;
    choices = 0;
  }

  /** Ends a joint command, whose moves go to the row, or to the part that it lies in. */
  void endJoint() {
    OpenJoint joint = open.get(--depth);
    for (int k = joint.product; k < partial.size; k++) {
      partial.choices[k] += joint.outerChoices;
    }
    choices = joint.outerChoices + joint.choices;
    if (depth > 0) {
      return;
    }
    for (int k = 0; k < partial.size; k++) {
      targetCode[0] = sourceCode[0] + partial.changes[k * targetCode.length];
      for (int word = 1; word < targetCode.length; word++) {
        targetCode[word] = sourceCode[word] + partial.changes[k * targetCode.length + word];
      }
      choice = partial.choices[k];
      label = partial.labels[k];
      write(partial.weights[k], MAX_STAY_ERROR);
    }
    partial.size = 0;
  }

  /** Starts a branch, whose target the next three methods set as {@link BranchCode} does. */
  void begin() {
    branch.begin();
  }

  void set(int cell, long ordinal) {
    branch.set(cell, ordinal);
  }

  void setEntry(int cell, long ordinal) {
    branch.setEntry(cell, ordinal);
  }

  void setList(int cell, int variable, int depth, Value list) {
    branch.setList(cell, variable, depth, list);
  }

  /** How many steps make a distance, or -1 if no whole number does. */
  static long steps(long distance, long step) {
    return distance % step == 0 ? distance / step : -1;
  }

  void rest() {
    if (hasRest) {
      throw new FallbackToEvaluator();
    }
    hasRest = true;
    restChoice = choice;
    restLabel = label;
    BranchCode.copy(targetCode, restCode);
  }

  /** Ends a branch, whose weight is not exactly 0. */
  void add(RealRegister weight) {
    if (depth == 0) {
      write(weight, MAX_WEIGHT_ERROR);
    } else if (weight.value() > weight.error()) {
      partial.push(sourceCode, targetCode, weight, choice, label);
    } else {
      throw new FallbackToEvaluator();
    }
  }

  private void write(RealRegister weight, double maxError) {
    double value = weight.value();
    boolean stays =
        targetCode[0] == sourceCode[0]
            && (targetCode.length == 1 || Arrays.equals(targetCode, sourceCode));
    if (value > Moves.FAINT) {
      double relative = weight.relativeError();
      if (relative > maxError && !stays) {
        throw new FallbackToEvaluator();
      }
      error = relative > error && !stays ? relative : error;
    } else if (value < 0 || weight.error() > 0x1p-1060) {
      throw new FallbackToEvaluator();
    }
    if (!stays) {
      row.add(targetCode, value > Moves.FAINT ? value : Moves.FAINT);
    }
    if (listener != null) {
      listener.move(
          targetCode,
          Math.max(value, Moves.FAINT),
          value > Moves.FAINT ? weight.relativeError() : 0,
          choice,
          label);
    }
    if (completion.discrete() && (stays || !stepped)) {
      RealRegister sum = stays ? stay : moved;
      sum.add(sum, weight);
    }
  }

  /** Completes the row, or returns false if it must be left to the evaluator. */
  boolean finish() {
    if (absorbed || (choices == 0 && completion.waits())) {
      row.stay(1, 0);
      return true;
    }
    if (choices == 0 || (completion.discrete() && !balance())) {
      return false;
    }
    row.error(error);
    return true;
  }

  /** Makes a discrete row sum to 1, and sets its stay. */
  private boolean balance() {
    if (stepped) {
      return stay.isZero() || setStay(0);
    }
    total.add(moved, stay);
    double stayError = 0;
    if (completion.normalizes()) {
      if (!(total.value() > 0 && total.relativeError() < 1e-11 && row.divide(total.value()))) {
        return false;
      }
      error += 1.01 * (total.relativeError() + Real.ROUNDOFF);
      stay.divide(stay, total);
    } else if (hasRest || completion.restStays()) {
      if (!placeRest()) {
        return false;
      }
    } else if (!total.isOne()) {
      // A sum that rounding cannot tell from 1 is divided out, which moves each weight this much.
      stayError = 1.01 * (Math.abs(total.value() - 1) + total.error());
      if (total.isExact() || stayError > MAX_GAP || !isRounding()) {
        return false;
      }
      error += stayError;
    }
    return stay.isZero() || setStay(stayError);
  }

  /** Whether the row's gap is within what is forgiven of any row, or within the sum's own error. */
  private boolean isRounding() {
    return Math.abs(total.value() - 1) <= Math.max(RowGap.ROUNDING, total.error());
  }

  private boolean placeRest() {
    if (left.subtract(one, total).isZero()) {
      return true;
    }
    BranchCode.copy(hasRest ? restCode : sourceCode, targetCode);
    choice = hasRest ? restChoice : choice;
    label = hasRest ? restLabel : 0;
    if (left.value() <= left.error()) {
      return false;
    }
    add(left);
    return true;
  }

  private boolean setStay(double moreError) {
    if (stay.value() <= Moves.FAINT) {
      row.stay(Moves.FAINT, 0);
      return stay.error() < 0x1p-1060;
    }
    row.stay(stay.value(), stay.relativeError() + moreError);
    return stay.relativeError() <= MAX_STAY_ERROR;
  }
}
