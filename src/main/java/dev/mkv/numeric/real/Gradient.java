package dev.mkv.numeric.real;

import dev.mkv.base.Failure;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The slope of a {@link Dual} number with respect to many variables at once.
 *
 * <p>It is a linear combination of other gradients, which is only noted down. {@link #partials}
 * then finds every partial derivative in one pass backward, each with its bound. Gradients that
 * share a variable belong to one thread.
 */
public final class Gradient extends Augmented {
  private static final Real[] NONE = new Real[0];

  private final Node node;

  /** The index of this gradient among its node's outputs. */
  private final int output;

  /** A linear map from gradients to gradients. */
  private static final class Node {
    final Supplier<Real[]> source;
    final UnaryOperator<Real[]> transpose;

    /** The derivative of the final answer by each output. */
    final Real[] adjoints;

    Real[] inputs = NONE;
    int readers;

    Node(Supplier<Real[]> source, int outputs, UnaryOperator<Real[]> transpose) {
      this.source = source;
      this.transpose = transpose;
      adjoints = new Real[outputs];
      Arrays.fill(adjoints, Rational.ZERO);
    }
  }

  private Gradient(Node node, int output) {
    this.node = node;
    this.output = output;
  }

  private static Gradient of(Supplier<Real[]> inputs, UnaryOperator<Real[]> transpose) {
    return new Gradient(new Node(inputs, 1, transpose), 0);
  }

  /** The gradient of a new independent variable. */
  public static Gradient variable() {
    return of(() -> NONE, by -> NONE);
  }

  /** A gradient, or an exact 0, that is worked out only if the final answer depends on it. */
  public static Gradient later(Supplier<Real> gradient) {
    return of(() -> new Real[] {gradient.get()}, by -> by);
  }

  /** The image of gradients and zeros under a square matrix, given a product with its transpose. */
  public static Real[] mapped(Real[] inputs, UnaryOperator<Real[]> transpose) {
    var node = new Node(() -> inputs, inputs.length, transpose);
    Real[] outputs = new Real[inputs.length];
    Arrays.setAll(outputs, output -> new Gradient(node, output));
    return outputs;
  }

  /** Whether a number is dual, with a gradient for its slope. */
  public static boolean isSlopeOf(Real number) {
    return number instanceof Dual && Dual.slope(number) instanceof Gradient;
  }

  /**
   * The derivatives by some variables. It may be called only once for all the gradients that share
   * those variables.
   */
  public static Real[] partials(Real slope, List<Gradient> variables) {
    Deque<Node> ready = new ArrayDeque<>();
    if (slope instanceof Gradient last) {
      countReaders(last.node);
      last.node.adjoints[last.output] = Rational.ONE.ball();
      ready.push(last.node);
    }
    while (!ready.isEmpty()) {
      Node node = ready.pop();
      Real[] shares = node.transpose.apply(node.adjoints);
      for (int k = 0; k < shares.length; k++) {
        if (node.inputs[k] instanceof Gradient input) {
          Real[] adjoints = input.node.adjoints;
          adjoints[input.output] = adjoints[input.output].plus(shares[k]);
          if (--input.node.readers == 0) {
            ready.push(input.node);
          }
        }
      }
    }
    Real[] partials = new Real[variables.size()];
    Arrays.setAll(partials, k -> variables.get(k).node.adjoints[0]);
    return partials;
  }

  private static void countReaders(Node last) {
    Deque<Node> open = new ArrayDeque<>(List.of(last));
    while (!open.isEmpty()) {
      Node node = open.pop();
      node.inputs = node.source.get();
      for (Real input : node.inputs) {
        if (input instanceof Gradient gradient && gradient.node.readers++ == 0) {
          open.push(gradient.node);
        }
      }
    }
  }

  @Override
  protected Real add(Real other) {
    if (!(other instanceof Gradient)) {
      throw dropped();
    }
    return of(() -> new Real[] {this, other}, by -> new Real[] {by[0], by[0]});
  }

  @Override
  protected Real multiply(Real factor) {
    if (factor instanceof Augmented) {
      throw dropped();
    }
    return of(() -> new Real[] {this}, by -> new Real[] {by[0].times(factor)});
  }

  @Override
  public Real negate() {
    return of(() -> new Real[] {this}, by -> new Real[] {by[0].negate()});
  }

  @Override
  public Real rounded() {
    return this;
  }

  /** A gradient is taken not to be 0, so that nothing is mistaken for a constant. */
  @Override
  public boolean hasSign() {
    return true;
  }

  @Override
  public boolean isConstant() {
    return false;
  }

  @Override
  public int signum() {
    throw dropped();
  }

  @Override
  public Real plain() {
    throw dropped();
  }

  @Override
  protected Real reciprocal() {
    throw dropped();
  }

  @Override
  public Failure undecided(String choice) {
    return dropped();
  }

  @Override
  protected String augmentation() {
    return "a gradient";
  }
}
