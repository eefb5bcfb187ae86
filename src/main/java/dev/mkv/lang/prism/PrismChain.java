package dev.mkv.lang.prism;

import dev.mkv.base.Monitor;
import dev.mkv.io.PrismExport;
import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Source;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.syntax.prism.PrismReader;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A model in the PRISM language, typed and lowered.
 *
 * <p>Each enabled command, and each way to pick the commands of a joint command, is one choice. In
 * a {@code dtmc} the choices of a state are equally likely, and in an {@code mdp} a policy picks
 * one. The action of a move is its only event.
 */
public final class PrismChain {
  private final ChainDefinition definition;
  private final Type.Chain type;

  private final List<OpenConstant> open;

  /** What its properties may refer to. */
  final Vocabulary vocabulary;

  /**
   * The names of a model.
   *
   * @param labels its own, and "init" and "deadlock"
   */
  record Vocabulary(PrismScope scope, Map<String, Term> labels, List<RewardStructure> rewards) {}

  PrismChain(
      ChainDefinition definition, Type.Chain type, List<OpenConstant> open, Vocabulary vocabulary) {

    this.definition = definition;
    this.type = type;

    this.open = open;
    this.vocabulary = vocabulary;
  }

  /** Reads and checks a model. It gives nothing if it adds any error to {@code found}. */
  public static Optional<PrismChain> read(
      Source source, Collection<Signature> builtins, List<ScriptError> found, Monitor monitor) {
    try {
      return new ModelLowering(
              PrismReader.model(source, monitor),
              new PrismTerms(builtins),
              new PrismErrors(found, monitor))
          .lower();
    } catch (ScriptError error) {
      found.add(error);
      return Optional.empty();
    }
  }

  /** The chain of an explicit export, whose errors are placed at the start of a source. */
  public static PrismChain of(PrismExport export, Source source, Collection<Signature> builtins) {
    return new ExportLowering(export, new Span(source, 0, 0), new PrismTerms(builtins)).lower();
  }

  public ChainDefinition definition() {
    return definition;
  }

  public Type.Chain type() {
    return type;
  }

  /** Whether it is an {@code mdp}. */
  public boolean hasDecisions() {
    return definition.decision() != null;
  }

  /** The constants that are its parameters. */
  public List<OpenConstant> openConstants() {
    return open;
  }

  /** The condition that holds in its initial states. */
  public Term initial() {
    return Objects.requireNonNull(vocabulary.labels.get("init"));
  }

  /** The condition that holds in the states which have no move. */
  public Term deadlock() {
    return Objects.requireNonNull(vocabulary.labels.get("deadlock"));
  }
}
