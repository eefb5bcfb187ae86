package dev.mkv.numeric.analysis;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** A chain with decimal weights, and its powers in 80-digit arithmetic to judge answers by. */
public final class Model {
  static final MathContext DIGITS = new MathContext(80);
  private static final BigDecimal NEGLIGIBLE = new BigDecimal("1e-500");

  final TimeKind time;
  private final List<TreeMap<Integer, BigDecimal>> rows = new ArrayList<>();

  public Model(TimeKind time, int size) {
    this.time = time;
    for (int state = 0; state < size; state++) {
      rows.add(new TreeMap<>());
    }
  }

  /** Often reducible or periodic, with weights spread over up to {@code orders} powers of ten. */
  public static Model random(SplittableRandom random, TimeKind time, int orders) {
    int period = time == TimeKind.DISCRETE && random.nextInt(3) == 0 ? random.nextInt(2, 4) : 1;
    int size = period * random.nextInt(period == 1 ? 2 : 1, 6 / period + 1);
    var model = new Model(time, size);
    for (int from = 0; from < size; from++) {
      for (int k = random.nextInt(4); k > 0; k--) {
        int to = (period * random.nextInt(size / period) + from + 1) % size;
        var weight = BigDecimal.valueOf(random.nextInt(1, 33), 2 + random.nextInt(orders + 1));
        model.move(from, to, weight);
      }
      if (period > 1) {
        model.move(from, (from + 1) % size, BigDecimal.ONE.subtract(model.exit(from)));
      }
    }
    return model;
  }

  public Model move(int from, int to, String weight) {
    return move(from, to, new BigDecimal(weight));
  }

  Model move(int from, int to, BigDecimal weight) {
    if (from != to && weight.signum() > 0) {
      rows.get(from).merge(to, weight, BigDecimal::add);
    }
    return this;
  }

  Model stop(int state) {
    rows.get(state).clear();
    return this;
  }

  public int size() {
    return rows.size();
  }

  private BigDecimal exit(int state) {
    return rows.get(state).values().stream().reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  public FiniteChain chain() {
    return chain(0, new SplittableRandom(0));
  }

  /** With every weight and stay truly off, up or down, by nearly all of the error it declares. */
  public FiniteChain chain(double error, SplittableRandom random) {
    int[] start = new int[size() + 1];
    int[] target = new int[rows.stream().mapToInt(Map::size).sum()];
    double[] weight = new double[target.length];
    double[] stays = new double[time == TimeKind.DISCRETE ? size() : 0];
    int at = 0;
    for (int state = 0; state < size(); state++) {
      for (var move : rows.get(state).entrySet()) {
        target[at] = move.getKey();
        weight[at++] = Math.max(Moves.FAINT, move.getValue().doubleValue() * off(error, random));
      }
      start[state + 1] = at;
      if (time == TimeKind.DISCRETE) {
        stays[state] = BigDecimal.ONE.subtract(exit(state)).doubleValue() * off(error, random);
      }
    }
    var moves = new Moves(start, target, weight, error + Real.ROUNDOFF);
    return new FiniteChain(time, moves, new Vector(stays, moves.error()), Integer::toString);
  }

  private static double off(double error, SplittableRandom random) {
    return 1 + (random.nextBoolean() ? 0.99 : -0.99) * error;
  }

  /** A chain of {@code copies} times the states, whose state divided by that moves as this one. */
  Model blownUp(int copies, SplittableRandom random) {
    var large = new Model(time, size() * copies);
    for (int from = 0; from < large.size(); from++) {
      for (var move : rows.get(from / copies).entrySet()) {
        BigDecimal half = move.getValue().divide(BigDecimal.valueOf(2));
        large.move(from, move.getKey() * copies + (from + 1) % copies, half);
        large.move(from, move.getKey() * copies + random.nextInt(copies), half);
      }
    }
    return large;
  }

  /** P^n by squaring, or exp(Qt) by squaring its Taylor series. */
  public BigDecimal[][] after(BigDecimal span) {
    if (time == TimeKind.DISCRETE) {
      return power(matrix(BigDecimal.ONE, BigDecimal.ONE), span.toBigIntegerExact());
    }
    BigInteger parts = BigInteger.TWO.pow(span.toBigInteger().bitLength() + 30);
    BigDecimal part = span.divide(new BigDecimal(parts), DIGITS);
    BigDecimal[][] sum = matrix(BigDecimal.ONE, BigDecimal.ZERO);
    for (int k = 16; k > 0; k--) {
      sum = product(matrix(BigDecimal.ZERO, part.divide(BigDecimal.valueOf(k), DIGITS)), sum);
      for (int state = 0; state < size(); state++) {
        sum[state][state] = sum[state][state].add(BigDecimal.ONE);
      }
    }
    return power(sum, parts);
  }

  /** The identity times {@code diagonal}, plus the generator times {@code factor}. */
  private BigDecimal[][] matrix(BigDecimal diagonal, BigDecimal factor) {
    var matrix = new BigDecimal[size()][size()];
    for (int from = 0; from < size(); from++) {
      BigDecimal[] row = matrix[from];
      Arrays.fill(row, BigDecimal.ZERO);
      rows.get(from).forEach((to, weight) -> row[to] = weight.multiply(factor));
      row[from] = diagonal.subtract(exit(from).multiply(factor));
    }
    return matrix;
  }

  private BigDecimal[][] power(BigDecimal[][] base, BigInteger exponent) {
    BigDecimal[][] result = matrix(BigDecimal.ONE, BigDecimal.ZERO);
    for (int bit = exponent.bitLength() - 1; bit >= 0; bit--) {
      result = product(result, result);
      result = exponent.testBit(bit) ? product(result, base) : result;
    }
    return result;
  }

  /** A positive entry is kept at {@link #NEGLIGIBLE} or above, so that 0 means impossible. */
  private BigDecimal[][] product(BigDecimal[][] left, BigDecimal[][] right) {
    var product = new BigDecimal[size()][size()];
    for (int i = 0; i < size(); i++) {
      for (int j = 0; j < size(); j++) {
        BigDecimal sum = BigDecimal.ZERO;
        for (int k = 0; k < size(); k++) {
          if (left[i][k].signum() != 0 && right[k][j].signum() != 0) {
            sum = sum.add(left[i][k].multiply(right[k][j]), DIGITS);
          }
        }
        product[i][j] = sum.signum() > 0 ? sum.max(NEGLIGIBLE) : sum;
      }
    }
    return product;
  }

  public static Real real(String decimal) {
    return Rational.of(new BigDecimal(decimal));
  }

  /** Holds an answer to its own bound. */
  public static void assertEncloses(BigDecimal truth, Real answer) {
    Rational centre = Reals.guess(answer);
    BigDecimal value = centre.decimal(DIGITS);
    double radius = answer instanceof Rational ? 0 : answer.ball().radius();
    BigDecimal allowed = new BigDecimal(radius).add(truth.abs().movePointLeft(45));
    assertTrue(
        value.subtract(truth).abs().compareTo(allowed) <= 0, () -> answer + " misses " + truth);
  }

  /** Also holds the bound to a relative tolerance, and what is impossible to exactly 0. */
  public static void assertEncloses(BigDecimal truth, Real answer, double tolerance) {
    assertEncloses(truth, answer);
    double radius = answer instanceof Rational ? 0 : answer.ball().radius();
    assertTrue(
        radius <= tolerance * Math.max(1e-300, truth.abs().doubleValue()),
        () -> answer + " is too loose");
    assertTrue(truth.signum() != 0 || answer.isZero(), () -> answer + " should be exactly 0");
  }
}
