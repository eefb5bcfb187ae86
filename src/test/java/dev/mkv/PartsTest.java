package dev.mkv;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Holds random models with parts against their flat twins, whose moves are multiplied out here with
 * every copy kept apart. {@code -Dparts=N} tries N models of each kind.
 */
class PartsTest {
  private static final int MODELS = Integer.getInteger("parts", 8);
  private static final int STATES = 3;

  /** How a part is written. */
  private enum Form {
    INSTANCE,
    LISTED,
    IN_PLACE,
    NESTED,
    COPIES
  }

  /**
   * A rule of a part. A loaded one is twice as likely while another part is away from its start.
   */
  private record Rule(int from, int to, int weight, boolean named, boolean loaded) {}

  /** A part, whose copies take the places from {@code first} on among those of the twin. */
  private record Part(Form form, List<Rule> rules, int first, int copies, int watched) {}

  private record Move(int[] target, double weight, int events) {}

  @Test
  void continuousModelsAgreeWithTheirTwins() {
    IntStream.range(0, MODELS).forEach(seed -> new RandomModel(seed, true).check());
  }

  @Test
  void discreteModelsAgreeWithTheirTwins() {
    IntStream.range(0, MODELS).forEach(seed -> new RandomModel(seed, false).check());
  }

  private static final class RandomModel {
    private final boolean continuous;
    private final boolean together;
    private final List<Part> parts = new ArrayList<>();

    /** The part at each place of the twin's state. */
    private final List<Part> places = new ArrayList<>();

    RandomModel(int seed, boolean continuous) {
      this.continuous = continuous;
      together = continuous && seed % 4 != 0;
      var random = new SplittableRandom(seed);
      List<Form> forms = new ArrayList<>(List.of(Form.values()));
      forms.removeIf(form -> form == Form.COPIES && !continuous);
      // The larger models are compiled, and their joint moves are drawn in a simulation.
      int size = seed % 2 == 0 ? 3 : 6;
      while (places.size() < size) {
        Form form = forms.get(random.nextInt(forms.size()));
        List<Rule> rules = new ArrayList<>();
        for (int k = 0; k < 7; k++) {
          int from = k % STATES;
          int to = k < STATES ? (k + 1) % STATES : random.nextInt(STATES);
          boolean named = k >= STATES && random.nextInt(8) > 0;
          rules.add(new Rule(from, to, random.nextInt(1, 7), named, random.nextBoolean()));
        }
        int copies = form == Form.COPIES ? Math.min(3, size - places.size()) : 1;
        var part = new Part(form, rules, places.size(), copies, random.nextInt(parts.size() + 1));
        parts.add(part);
        IntStream.range(0, copies).forEach(k -> places.add(part));
      }
    }

    void check() {
      String declared = script();
      String score = "score^2";
      Session session = Mkv.create().session();
      session.eval(declared);
      double[] expected = continuous ? integrated() : stepped();
      List<String> queries = List.of("expect(" + score + ") after 3", "flow(e) within 3");
      for (int k = 0; k < queries.size(); k++) {
        String query = queries.get(k);
        assertEquals(expected[k], number(session, query), 1e-9 * expected[k], declared + query);
        session.eval("let found = estimate(" + query + ") runs 600 seed 1");
        double allowed = 5 * number(session, "found.se") + 1e-9;
        assertEquals(expected[k], number(session, "found.estimate"), allowed, declared + query);
      }
    }

    private static double number(Session session, String query) {
      return session.eval(query).get(0).value().asDouble();
    }

    private String script() {
      String chain = continuous ? "continuous chain " : "chain ";
      var before = new StringBuilder();
      var whole = new StringBuilder(chain + "Whole {\n");
      var score = new StringJoiner(" + ");
      for (int k = 0; k < parts.size(); k++) {
        Part part = parts.get(k);
        String load = "(if " + total(part.watched) + " > 0 then 2 else 1)";
        String instance = "C" + k + "(load = " + load + ")";
        before.append(chain + "C" + k + "(load: rate) " + body(part, "x", "load"));
        before.append(chain + "N" + k + "(load: rate) { part inner = C" + k + "(load) }\n");
        String written =
            switch (part.form) {
              case INSTANCE -> "= " + instance;
              case LISTED -> "= [" + instance + " for j in 1..1]";
              case IN_PLACE -> body(part, "x" + k, load);
              case NESTED -> "= N" + k + "(load = " + load + ")";
              case COPIES -> "= copies(" + instance + ", " + part.copies + ")";
            };
        whole.append("part p" + k + " " + written + "\n");
        score.add((k + 1) + " * " + total(k));
      }
      return before
          + ""
          + whole
          + "let score = "
          + score
          + (together ? "\ntogether e" : "")
          + "\n}\n";
    }

    private String body(Part part, String variable, String load) {
      var body = new StringBuilder("{ states " + variable + " in 0..2; start 0\n");
      for (Rule rule : part.rules) {
        body.append(rule.named ? "on e: " : "").append(rule.from + " -> " + rule.to + " : ");
        body.append(rule.weight + "/" + scale() + (rule.loaded ? " * " + load : "") + "\n");
      }
      return body + (continuous ? "" : "when true -> " + variable + " : rest\n") + "}\n";
    }

    private int scale() {
      return continuous ? 6 : 40;
    }

    /** The sum of the states of a part's copies, as a script writes it. */
    private String total(int k) {
      String name = "p" + k;
      return switch (parts.get(k).form) {
        case INSTANCE, IN_PLACE -> name;
        case LISTED -> "sum(q.x for q in " + name + ")";
        case NESTED -> name + ".inner.x";
        case COPIES -> "(" + name + "[1] + 2 * " + name + "[2])";
      };
    }

    private static int total(Part part, int[] state) {
      return IntStream.range(0, part.copies).map(k -> state[part.first + k]).sum();
    }

    private List<Move> movesOf(int place, int[] state) {
      Part part = places.get(place);
      int load = total(parts.get(part.watched), state) > 0 ? 2 : 1;
      List<Move> moves = new ArrayList<>();
      double left = 1;
      for (Rule rule : part.rules) {
        if (rule.from == state[place]) {
          int[] target = state.clone();
          target[place] = rule.to;
          double weight = rule.weight * (rule.loaded ? load : 1) / (double) scale();
          moves.add(new Move(target, weight, rule.named ? 1 : 0));
          left -= weight;
        }
      }
      if (!continuous) {
        moves.add(new Move(state, left, 0));
      }
      return moves;
    }

    private List<Move> row(int[] state) {
      List<Move> apart = new ArrayList<>();
      List<Move> joint = List.of(new Move(state, 1, together ? 1 : 0));
      for (int place = 0; place < state.length; place++) {
        List<Move> shared = new ArrayList<>();
        for (Move move : movesOf(place, state)) {
          (!continuous || (together && move.events > 0) ? shared : apart).add(move);
        }
        joint = product(joint, shared, place);
      }
      apart.addAll(joint);
      return apart;
    }

    private List<Move> product(List<Move> firsts, List<Move> seconds, int place) {
      List<Move> product = new ArrayList<>();
      for (Move first : firsts) {
        for (Move second : seconds) {
          int[] target = first.target.clone();
          target[place] = second.target[place];
          int events = continuous ? 1 : first.events + second.events;
          product.add(new Move(target, first.weight * second.weight, events));
        }
      }
      return product;
    }

    private int[] state(int number) {
      return IntStream.range(0, places.size())
          .map(k -> number / (int) Math.pow(STATES, k) % STATES)
          .toArray();
    }

    private static int number(int[] state) {
      int number = 0;
      for (int k = state.length - 1; k >= 0; k--) {
        number = number * STATES + state[k];
      }
      return number;
    }

    /** The twin's matrix or generator, with a last column that gains the events. */
    private double[][] matrix() {
      int size = (int) Math.pow(STATES, places.size());
      double[][] matrix = new double[size + 1][size + 1];
      for (int from = 0; from < size; from++) {
        for (Move move : row(state(from))) {
          matrix[from][number(move.target)] += move.weight;
          matrix[from][from] -= continuous ? move.weight : 0;
          matrix[from][size] += move.weight * move.events;
        }
      }
      matrix[size][size] = continuous ? 0 : 1;
      return matrix;
    }

    private static double[] times(double[] mass, double[][] matrix, double factor) {
      double[] product = new double[mass.length];
      for (int from = 0; from < mass.length; from++) {
        for (int to = 0; to < mass.length; to++) {
          product[to] += factor * mass[from] * matrix[from][to];
        }
      }
      return product;
    }

    private double[] stepped() {
      double[][] matrix = matrix();
      double[] mass = new double[matrix.length];
      mass[0] = 1;
      for (int step = 0; step < 3; step++) {
        mass = times(mass, matrix, 1);
      }
      return answers(mass);
    }

    /**
     * Follows the forward equations by Taylor series, over times in which about two jumps occur.
     */
    private double[] integrated() {
      double[][] matrix = matrix();
      double fastest =
          IntStream.range(0, matrix.length).mapToDouble(k -> -matrix[k][k]).max().orElseThrow();
      int pieces = (int) (1.5 * fastest) + 1;
      double[] mass = new double[matrix.length];
      mass[0] = 1;
      for (int piece = 0; piece < pieces; piece++) {
        double[] term = mass;
        for (int order = 1; order <= 28; order++) {
          term = times(term, matrix, 3.0 / pieces / order);
          for (int k = 0; k < mass.length; k++) {
            mass[k] += term[k];
          }
        }
      }
      return answers(mass);
    }

    /** The mean square of the score, and the expected number of events. */
    private double[] answers(double[] mass) {
      double mean = 0;
      for (int number = 0; number < mass.length - 1; number++) {
        int[] state = state(number);
        int score =
            IntStream.range(0, parts.size()).map(k -> (k + 1) * total(parts.get(k), state)).sum();
        mean += mass[number] * score * score;
      }
      return new double[] {mean, mass[mass.length - 1]};
    }
  }
}
