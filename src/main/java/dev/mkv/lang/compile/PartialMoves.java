package dev.mkv.lang.compile;

import dev.mkv.lang.check.JointCommand;
import java.util.Arrays;
import org.apache.commons.rng.UniformRandomProvider;

/**
 * The moves of the parts of joint commands while compiled code gathers them. A move is held as the
 * change that it makes to the packed state, so the changes of different parts simply add up. The
 * moves form a stack: when a part ends, it is multiplied into the product that lies below it.
 */
final class PartialMoves {
  private final int words;
  private final RealRegister sum = new RealRegister();
  private final RealRegister one = new RealRegister().set(1);
  private final RealRegister factor = new RealRegister();
  long[] changes;
  RealRegister[] weights = new RealRegister[0];
  int[] choices = new int[0];
  long[] labels = new long[0];
  int size;

  PartialMoves(int words) {
    this.words = words;
    changes = new long[0];
  }

  /** Pushes the move from one packed state to another. */
  void push(long[] source, long[] target, RealRegister weight, int choice, long label) {
    reserve(1);
    changes[size * words] = target[0] - source[0];
    for (int word = 1; word < words; word++) {
      changes[size * words + word] = target[word] - source[word];
    }
    weights[size].set(weight);
    choices[size] = choice;
    labels[size++] = label;
  }

  private void reserve(long more) {
    if (size + more > weights.length) {
      grow(more);
    }
  }

  private void grow(long more) {
    if (more > JointCommand.MAX_MOVES) {
      throw new FallbackToEvaluator();
    }
    int old = weights.length;
    int length = (int) Math.max(size + more, 2L * old + 16);
    changes = Arrays.copyOf(changes, length * words);
    weights = Arrays.copyOf(weights, length);
    choices = Arrays.copyOf(choices, length);
    labels = Arrays.copyOf(labels, length);
    for (int k = old; k < length; k++) {
      weights[k] = new RealRegister();
    }
  }

  /** The total weight of the moves from a position on, in a register that is reused. */
  RealRegister sum(int from) {
    sum.set(0);
    for (int k = from; k < size; k++) {
      sum.add(sum, weights[k]);
    }
    return sum;
  }

  void divide(int from, RealRegister divisor) {
    for (int k = from; k < size; k++) {
      weights[k].divide(weights[k], divisor);
    }
  }

  /** Pushes the move that changes nothing and has weight 1. */
  void pushStay(long[] source, long label) {
    push(source, source, one, 0, label);
  }

  /**
   * Replaces the moves from {@code product} on by the product of those before {@code part} with
   * those from there on.
   *
   * @param partChoices the number of choices among the latter, or 0 if they count as one choice
   */
  void multiply(int product, int part, int partChoices) {
    if (part == product + 1 && size == part + 1) {
      join(product, part, product, partChoices);
      size = part;
    } else {
      multiplyMany(product, part, partChoices);
    }
  }

  private void multiplyMany(int product, int part, int partChoices) {
    int firsts = part - product;
    int seconds = size - part;
    reserve((long) firsts * seconds);
    // The part moves out of the way, and the product is filled in from its end, which frees each
    // factor only after its last use.
    int end = product + firsts * seconds;
    int kept = seconds == 1 ? part : Math.max(end, part);
    for (int k = seconds - 1; k >= 0 && kept != part; k--) {
      copy(part + k, kept + k);
    }
    for (int first = firsts - 1; first >= 0; first--) {
      for (int second = seconds - 1; second >= 0; second--) {
        join(product + first, kept + second, product + first * seconds + second, partChoices);
      }
    }
    size = end;
  }

  /**
   * Replaces the moves from a position on by those of some copies that each make one of them. The
   * weights are multinomial, and are built up one kind of move at a time.
   */
  void listCopies(int from, int copies) {
    merge(from);
    int kinds = size - from;
    int first = size;
    // While they are built, `choices` holds the number of copies that have not yet picked.
    pushNothing(copies);
    for (int kind = from; kind < from + kinds - 1; kind++) {
      for (int partial = size - 1; partial >= first; partial--) {
        int last = partial;
        for (int k = 1; choices[last] > 0; k++) {
          reserve(1);
          join(last, kind, size, 0);
          weights[size].multiply(weights[size], factor.set(choices[size]--));
          weights[size].divide(weights[size], factor.set(k));
          last = size++;
        }
      }
      if (size > JointCommand.MAX_MOVES) {
        throw new FallbackToEvaluator();
      }
    }
    for (int partial = first; partial < size; partial++) {
      for (; choices[partial] > 0; choices[partial]--) {
        join(partial, from + kinds - 1, partial, 0);
      }
    }
    for (int partial = first; partial < size; partial++) {
      copy(partial, from + partial - first);
    }
    size -= kinds;
  }

  /** Keeps, of the moves from a position on, those that make a given change. */
  void keep(int from, long[] change) {
    for (int k = size - 1; k >= from; k--) {
      if (!Arrays.equals(changes, k * words, (k + 1) * words, change, 0, words)) {
        copy(--size, k);
      }
    }
  }

  /** Adds up the moves from a position on that have the same change and the same label. */
  void merge(int from) {
    for (int k = size - 1; k > from; k--) {
      for (int other = from; other < k; other++) {
        if (labels[k] == labels[other]
            && Arrays.equals(
                changes, k * words, (k + 1) * words, changes, other * words, (other + 1) * words)) {
          weights[other].add(weights[other], weights[k]);
          copy(--size, k);
          break;
        }
      }
    }
  }

  private void pushNothing(int choice) {
    reserve(1);
    Arrays.fill(changes, size * words, (size + 1) * words, 0);
    weights[size].set(one);
    choices[size] = choice;
    labels[size++] = 0;
  }

  /** As {@link #listCopies}, but leaves one drawn outcome, which has the weight of all. */
  void drawCopies(int from, int copies, UniformRandomProvider random) {
    double total = sum(from).value();
    int end = size;
    pushNothing(0);
    for (int k = 0; k < copies; k++) {
      double left = random.nextDouble() * total;
      int move = from;
      for (; move + 1 < end && left >= weights[move].value(); move++) {
        left -= weights[move].value();
      }
      addChange(move, end);
    }
    weights[end].approximate(Math.pow(total, copies));
    copy(end, from);
    size = from + 1;
  }

  /**
   * As {@link #multiply}, but leaves at most two moves: the one in which no part changes, and then
   * one that is drawn from the others and has their whole weight. The factor before {@code part}
   * must have that form too.
   */
  void multiplyByDrawing(int product, int part, UniformRandomProvider random) {
    if (part == product || part == size) {
      size = product;
      return;
    }
    boolean couldStay = stays(product);
    int old = part - 1;
    boolean hasMoved = !couldStay || old > product;
    double still = couldStay ? weights[product].value() : 0;
    double moved = hasMoved ? weights[old].value() : 0;
    double staying = 0;
    double leaving = 0;
    int drawn = -1;
    for (int k = part; k < size; k++) {
      double weight = weights[k].value();
      if (stays(k)) {
        staying += weight;
      } else {
        leaving += weight;
        drawn = drawn < 0 || random.nextDouble() * leaving < weight ? k : drawn;
      }
    }
    double total = moved * staying + (moved + still) * leaving;
    if (drawn >= 0) {
      // Only the earlier parts move, or they and this one do, or only this one does.
      double way = hasMoved ? random.nextDouble() * total : total;
      if (way < moved * staying) {
        drawn = old;
      } else if (way < moved * (staying + leaving)) {
        addChange(old, drawn);
      }
    }
    size = product;
    if (couldStay && staying > 0) {
      weights[size++].approximate(still * staying);
    }
    if (drawn >= 0 || hasMoved) {
      copy(drawn >= 0 ? drawn : old, size);
      choices[size] = 0;
      weights[size++].approximate(total);
    }
  }

  private void addChange(int from, int to) {
    for (int word = 0; word < words; word++) {
      changes[to * words + word] += changes[from * words + word];
    }
  }

  private boolean stays(int move) {
    for (int word = 0; word < words; word++) {
      if (changes[move * words + word] != 0) {
        return false;
      }
    }
    return true;
  }

  private void copy(int from, int to) {
    System.arraycopy(changes, from * words, changes, to * words, words);
    weights[to].set(weights[from]);
    choices[to] = choices[from];
    labels[to] = labels[from];
  }

  private void join(int first, int second, int to, int partChoices) {
    changes[to * words] = changes[first * words] + changes[second * words];
    for (int word = 1; word < words; word++) {
      changes[to * words + word] = changes[first * words + word] + changes[second * words + word];
    }
    weights[to].multiply(weights[first], weights[second]);
    choices[to] =
        partChoices == 0 ? choices[first] : choices[first] * partChoices + choices[second];
    labels[to] = labels[first] + labels[second];
  }
}
