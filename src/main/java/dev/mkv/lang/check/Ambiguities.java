package dev.mkv.lang.check;

import dev.mkv.lang.syntax.Expr;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds what could mean two things in the arguments and clauses of one query: a name that is both
 * the chain's and the script's, and an inner query that has no {@code of}. Where the two meanings
 * must differ it is an error at once. Where they may agree, the query compares them when it runs.
 */
public final class Ambiguities {
  /** The chain that the query's {@code of} gives, or null if it asks the current chain. */
  private final @Nullable Term asked;

  private final Map<String, Term.OtherMeaning> otherMeanings = new LinkedHashMap<>();

  /** The names that the script has, and that the chain's file may have too. */
  private final Set<String> possible = new HashSet<>();

  Ambiguities(@Nullable Term asked) {
    this.asked = asked;
  }

  /** The alternative meanings that can be compared with the chain's only at run time. */
  List<Term.OtherMeaning> otherMeanings() {
    return List.copyOf(otherMeanings.values());
  }

  /** Notes a use of one of the chain's names, which also has a meaning outside the query. */
  void name(Expr.Name name, NameBinding.Bound chains, Term yours, boolean local) {
    if (yours.type() instanceof Type.Chain && !local) {
      // No argument or clause of a query, other than `of`, takes a chain.
      return;
    }
    boolean constant = chains.kind() == Type.Kind.CONSTANT;
    if (!constant || Types.join(chains.term().type(), yours.type()) == null) {
      throw twoNames(name, chains.kind(), local);
    }
    otherMeanings.putIfAbsent(name.text(), new Term.OtherMeaning(name.span(), name.text(), yours));
  }

  /** Notes that only the chain's file will show whether it has a name that the script has. */
  void mayHave(String name) {
    possible.add(name);
  }

  /** Notes a use of a name from outside the query. */
  void outerName(Expr.Name name, Term yours) {
    if (possible.contains(name.text()) && !(yours.type() instanceof Type.Chain)) {
      otherMeanings.putIfAbsent(
          name.text(), new Term.OtherMeaning(name.span(), name.text(), yours));
    }
  }

  /** Notes an inner query that has no {@code of}, and so goes to the current chain. */
  void innerQuery(Span query, Term current) {
    if (asked == null || asked.equals(current)) {
      return;
    }
    if (!Types.fits(current.type(), asked.type())) {
      throw twoChains(query, "the current chain", "another");
    }
    otherMeanings.putIfAbsent(
        QueryNames.CHAIN, new Term.OtherMeaning(query, QueryNames.CHAIN, current));
  }

  static ScriptError twoNames(Expr.Name name, Type.Kind kind, boolean local) {
    String chains =
        switch (kind) {
          case STATE_VARIABLE -> "a state variable";
          case CONSTANT -> "a constant";
          default -> "a function of the state";
        };
    return new ScriptError(
        name.span(),
        "`"
            + name.text()
            + "` is both "
            + chains
            + " of the chain and "
            + (local ? "a `for` or `fn` variable" : "a name of the script")
            + ", and either could be meant",
        "rename one of them");
  }

  /** The error for an inner query that would go to one chain, inside a query of another. */
  public static ScriptError twoChains(Span query, String inner, String outer) {
    return new ScriptError(
        query,
        query.quoted()
            + " has no `of`, so it would ask "
            + inner
            + ", but the query around it asks "
            + outer,
        "say which chain it asks, in parentheses: `(" + query.excerpt(40) + " of NAME)`");
  }
}
