package dev.mkv.lang.check;

import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A guarded command, which is the one form of a chain's rules. In a state where it is enabled, each
 * of its branches gives a move. The moves of all the enabled commands add up.
 *
 * @param event what happens when one of its moves is made, if that has a name
 * @param source the one state in which it can be enabled, if it names one. This is kept apart from
 *     the guard so that a state's commands can be looked up among very many.
 * @param guard the condition under which it is enabled
 */
public record Command(
    Span span, @Nullable Event event, @Nullable Term source, Term guard, List<Branch> branches) {
  /**
   * The label of a command.
   *
   * @param name what the script calls it, which is empty for a birth or a death with no name
   * @param direction 1 for a {@code birth} line, -1 for a {@code death} line, and otherwise 0
   */
  public record Event(String name, int direction) {
    /** A move to the next state in order. The lowering of the rules gives it its target. */
    public static final Event BIRTH = new Event("", 1);

    /** A move to the previous state in order. */
    public static final Event DEATH = new Event("", -1);

    public Event(String name) {
      this(name, 0);
    }

    /** The names of what happens, each once for every part that makes it. */
    public static List<String> names(@Nullable Event event) {
      return event == null || event.name.isEmpty() ? List.of() : List.of(event.name.split(" "));
    }

    /**
     * The label of a command that is made of two others. Its name has theirs, with a space between.
     */
    public static @Nullable Event both(@Nullable Event first, @Nullable Event second) {
      String name =
          (String.join(" ", names(first)) + " " + String.join(" ", names(second))).strip();
      return name.isEmpty() ? null : new Event(name);
    }
  }

  /**
   * One move for each iteration of some loops, or a single move if there are no loops. A move of
   * weight 0 is not made, so its updates need not lead to a state.
   *
   * @param updates what changes, all at once; with none, the chain stays where it is
   * @param weight a probability or a rate, which is multiplied by the probabilities of the loops'
   *     outcomes; null for {@code rest}, which is the probability that the other moves leave over
   */
  public record Branch(
      Span span, List<Term.Loop> loops, List<Update> updates, @Nullable Term weight) {
    public Branch withUpdates(List<Update> others) {
      return new Branch(span, loops, others, weight);
    }

    /** The branch with a function applied to its weight, unless that is {@code rest}. */
    public Branch reweighted(UnaryOperator<Term> function) {
      return new Branch(span, loops, updates, weight == null ? null : function.apply(weight));
    }

    private Branch map(UnaryOperator<Term> function) {
      List<Update> changed = Lists.mapped(updates, update -> update.map(function));
      return new Branch(span, Terms.map(loops, function), changed, weight).reweighted(function);
    }
  }

  /**
   * A new value for the state variable at a position, or for a part of it.
   *
   * @param path the positions that lead to the part, such as r and c for {@code t[r][c]}; it is
   *     empty for the whole variable
   */
  public record Update(int variable, List<Term> path, Term value) {
    /** A new value for the whole variable. */
    public Update(int variable, Term value) {
      this(variable, List.of(), value);
    }

    public boolean isWhole() {
      return path.isEmpty();
    }

    private Update map(UnaryOperator<Term> function) {
      return new Update(variable, Lists.mapped(path, function), function.apply(value));
    }
  }

  /** A command that is enabled in every state. */
  public static Command always(Span span, @Nullable Event event, List<Branch> branches) {
    return new Command(span, event, null, Term.TRUE, branches);
  }

  /** It is 1 for a birth, -1 for a death, and 0 for any other command. */
  public int direction() {
    return event == null ? 0 : event.direction;
  }

  public Command withBranches(List<Branch> others) {
    return new Command(span, event, source, guard, others);
  }

  /** The command with a function applied to each of its terms. */
  public Command map(UnaryOperator<Term> function) {
    return new Command(
        span,
        event,
        source == null ? null : function.apply(source),
        function.apply(guard),
        Lists.mapped(branches, branch -> branch.map(function)));
  }

  /** Every term in it. */
  public List<Term> terms() {
    List<Term> terms = new ArrayList<>();
    map(
        term -> {
          terms.add(term);
          return term;
        });
    return terms;
  }
}
