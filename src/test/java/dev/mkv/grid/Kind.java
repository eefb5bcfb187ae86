package dev.mkv.grid;

import static dev.mkv.grid.Textbook.one;

import java.util.List;
import java.util.function.DoubleFunction;

/**
 * A kind of chain. Each is made from a family with a parameter p, which is 0.3.
 *
 * @param name its words are what the table of refusals knows it by
 * @param chain how it is made from {@code Base}, a member of the family
 * @param matrix the same chain as the textbook has it, for any p
 */
record Kind(String name, String family, String chain, DoubleFunction<Textbook> matrix) {
  /** An infinite chain is so far from its start at this state that no compared digit changes. */
  private static final int FAR = 40;

  private static final String RULES =
      """
      0 -> 1 : p, 0 : rest
      1 -> 0 : 1/4, 2 : p, 1 : rest
      2 -> 0 : 1/2, 1 : 1/4, 2 : rest
      """;

  static final String FAMILIES =
      """
      chain Walk(p: prob = 0.3) { states 0..2; RULES }
      continuous chain Flow(p: rate = 0.3) {
        states 0..2; 0 -> 1 : p; 1 -> 0 : 1/4, 2 : p; 2 -> 0 : 1/2, 1 : 1/4
      }
      chain Timed(p: prob = 0.3) { states 0..2; when step < 0 -> 0; RULES }
      chain Hidden(p: prob = 0.3) { states 0..2; start 0; emit uniform({state}); RULES }
      chain Roomy(p: prob = 0.3) { states 0..inf; when state > 2 -> 0; RULES }
      chain Reached(p: prob = 0.3) { states 0..inf; reachable from 0; RULES }
      chain Detour(p: prob = 0.3) {
        states 0..3; 0 -> 3 : p, 0 : rest; 3 -> 1
        1 -> 0 : 1/4, 2 : p, 1 : rest; 2 -> 0 : 1/2, 1 : 1/4, 2 : rest
      }
      chain Sampler(p: prob = 0.3) {
        states i in 0..2; i -> (i + k) mod 3 : 1/2 for k in 1..2; metropolis [1, p / 2, 1/2][i]
      }
      chain Ruin(p: prob = 0.3) {
        states 0..3; absorbing 2, 3; 0 -> 1 : p, 3 : 1/4, 0 : rest; 1 -> 0 : 1/2, 2 : 1/2
      }
      chain Ring(p: prob = 0.3) { states i in 0..3; i -> (i + 1) mod 4 : p, (i - 1) mod 4 : rest }
      chain Still(p: prob = 0.3) { states 0..0; 0 -> 0 }
      chain Two(p: prob = 0.3) { matrix [[1 - p, p], [1/2, 1/2]] }
      chain Queue(p: prob = 0.3) { states 0..inf; birth p / 2; death 1/2 }
      # With p at most 1 it cannot escape, so no formula has a condition that leaves 0.3 out.
      continuous chain Server(p: prob = 0.3) { states 0..inf; birth p / 2; death 1/2 }
      chain Drift(p: prob = 0.3) { states 0..inf; birth 1/2; death p / 2 }
      """
          .replace("RULES", RULES);

  static final String WALK_FILE = "from,0,1,2\n0,0.7,0.3,0\n1,0.25,0.45,0.3\n2,0.5,0.25,0.25\n";

  /** Each pair of states of Two, 1,000 times, and what follows it in exact proportion. */
  static final String TRIPLES_FILE =
      """
      path,n
      0>0>0,700
      0>0>1,300
      0>1>0,500
      0>1>1,500
      1>0>0,700
      1>0>1,300
      1>1>0,500
      1>1>1,500
      """;

  private static final String COUNTS = "counts [[700, 300, 0], [250, 450, 300], [500, 250, 250]]";
  private static final String TRIPLES =
      "paths('triples.csv', state = 'path', split = '>', weight = 'n')";

  static final List<Kind> ALL =
      List.of(
          new Kind("discrete", "Walk", "Base", Kind::walk),
          new Kind("continuous", "Flow", "Base", Kind::flow),
          new Kind("timed", "Timed", "Base", Kind::walk),
          new Kind("hidden", "Hidden", "Base", Kind::walk),
          new Kind("sampler", "Sampler", "Base", Kind::sampler),
          new Kind("reducible", "Ruin", "Base", Kind::ruin),
          new Kind("periodic", "Ring", "Base", Kind::ring),
          new Kind("single", "Still", "Base", p -> Textbook.of(new double[] {1})),
          new Kind("reached", "Reached", "Base", Kind::walk),
          new Kind(
              "infinite roomy", "Roomy", "Base", p -> walk(p).continued(Textbook.Beyond.APART)),
          new Kind("infinite queue", "Queue", "Base", p -> queue(false, p / 2, 0.5)),
          new Kind("infinite continuous", "Server", "Base", p -> queue(true, p / 2, 0.5)),
          new Kind("infinite transient", "Drift", "Base", Kind::drift),
          new Kind("infinite lazy", "Queue", "lazy of Base", p -> queue(false, p / 4, 0.25)),
          new Kind("reversed", "Walk", "reversed of (reversed of Base)", Kind::walk),
          new Kind("lazy", "Walk", "lazy of Base", p -> walk(p).lazy()),
          new Kind("every", "Walk", "every(2) of Base", p -> walk(p).every(2)),
          new Kind("skeleton", "Flow", "every(2) of Base", p -> flow(p).every(2)),
          new Kind("embedded", "Flow", "embedded of Base", p -> flow(p).embedded()),
          new Kind(
              "restricted", "Queue", "restrict(0..2) of Base", p -> line(3, false, p / 2, 0.5)),
          new Kind("censored", "Detour", "censor(0..2) of Base", Kind::walk),
          new Kind("lumped", "Walk", "lump(state[0]) of product(Base, Two(0.5))", Kind::walk),
          new Kind("pairs snake", "Two", "snake(1) of Base", Kind::snake),
          new Kind("pairs product", "Two", "product(Base, Base)", Kind::product),
          new Kind("given loaded", "Walk", "load('walk.csv')", Kind::walk),
          new Kind("given fitted free", "Walk", "fit " + COUNTS, Kind::walk),
          new Kind("given fitted family", "Walk", "fit " + COUNTS + " to Walk(p = ?)", Kind::walk),
          new Kind("given fitted pairs order", "Two", "fit " + TRIPLES + " order 2", Kind::snake),
          new Kind(
              "given fitted pairs mixture", "Two", "fit " + TRIPLES + " mixture 2", Kind::snake));

  boolean is(String word) {
    return List.of(name.split(" ")).contains(word);
  }

  /** A chain of one state has no parameter that data could tell, and so no fit and no interval. */
  boolean has(Way way) {
    return !(is("single") && way == Way.INTERVAL);
  }

  /** How a script writes the state that the textbook numbers k. */
  String state(int k) {
    String pair = k / 2 + ", " + k % 2;
    return !is("pairs") ? "" + k : is("product") ? "(" + pair + ")" : "[" + pair + "]";
  }

  /** The textbook's number of a state, in a script. */
  String number(String state) {
    return is("pairs") ? "(2 * " + state + "[0] + " + state + "[1])" : state;
  }

  private static Textbook walk(double p) {
    return Textbook.of(new double[][] {{0, p, 0}, {0.25, 0, p}, {0.5, 0.25, 0}});
  }

  private static Textbook flow(double p) {
    return new Textbook(3, true, walk(p)::weight);
  }

  private static Textbook sampler(double p) {
    double[] weight = {1, p / 2, 0.5};
    return new Textbook(3, false, (i, j) -> Math.min(1, weight[j] / weight[i]) / 2);
  }

  private static Textbook ruin(double p) {
    return Textbook.of(
        new double[][] {{0, p, 0, 0.25}, {0.5, 0, 0.5, 0}, new double[4], new double[4]});
  }

  private static Textbook ring(double p) {
    return new Textbook(4, false, (i, j) -> j == (i + 1) % 4 ? p : one(i == (j + 1) % 4) * (1 - p));
  }

  private static Textbook line(int size, boolean continuous, double up, double down) {
    return new Textbook(size, continuous, (i, j) -> j == i + 1 ? up : one(j == i - 1) * down);
  }

  private static Textbook queue(boolean continuous, double up, double down) {
    return line(FAR, continuous, up, down).continued(Textbook.Beyond.RECURRENT);
  }

  private static Textbook drift(double p) {
    return line(FAR, false, 0.5, p / 2).stopped(FAR - 1).continued(Textbook.Beyond.TRANSIENT);
  }

  private static double two(double p, int i, int j) {
    return i == 1 ? 0.5 : j == 1 ? p : 1 - p;
  }

  private static Textbook snake(double p) {
    return new Textbook(4, false, (i, j) -> one(i % 2 == j / 2) * two(p, i % 2, j % 2));
  }

  private static Textbook product(double p) {
    return new Textbook(4, false, (i, j) -> two(p, i / 2, j / 2) * two(p, i % 2, j % 2));
  }
}
