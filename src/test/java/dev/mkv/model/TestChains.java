package dev.mkv.model;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.FileGrant;
import dev.mkv.base.Monitor;
import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.check.Checker;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.TypedStatement;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Source;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.library.Library;
import dev.mkv.model.declared.DeclaredModel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes models from the text of their declarations, for the tests of the layers below queries. */
public final class TestChains {
  private TestChains() {}

  /** The discrete chain with these lines. */
  public static Model discrete(String lines) {
    return declared("chain C {\n" + lines + "\n}");
  }

  public static Model continuous(String lines) {
    return declared("continuous chain C {\n" + lines + "\n}");
  }

  /** The chain that the last statement of a script declares. */
  public static Model declared(String script) {
    return model(definition(script));
  }

  /** The declaration that ends a script. */
  public static ChainDefinition definition(String script) {
    List<ScriptError> errors = new ArrayList<>();
    var checker =
        new Checker(
            Library.signatures(),
            statement -> {
              throw new AssertionError("these scripts import nothing");
            });
    List<TypedStatement> steps =
        checker.check(new Source("test", script, Path.of(".")), errors, Monitor.NONE);
    assertEquals(
        List.of(), Lists.mapped(errors, error -> error.span().text() + ": " + error.reason()));
    return ((TypedStatement.Declare) steps.get(steps.size() - 1)).chain();
  }

  public static Model model(ChainDefinition definition) {
    Workspace workspace = new Library(ComputeSettings.DEFAULT, FileGrant.NONE).workspace();
    return DeclaredModel.declare(workspace, definition, new Env(Map.of()));
  }

  /** One of a chain's {@code let}s, as a function of its state. */
  public static StateFunction function(Model model, String name) {
    Span span = new Source("test", name, Path.of(".")).span();
    return new StateFunction(
        model.workspace, model.space(), model.env(), model.meaning(name), span);
  }

  /** The value of a term in a state, or nothing if it fails there. */
  public static Optional<Value> valueAt(Model model, Term term, long... values) {
    Env env = model.env();
    for (int k = 0; k < values.length; k++) {
      env = env.with(model.space().variables().get(k), Value.of(values[k]));
    }
    try {
      return Optional.of(model.workspace.evaluator().evaluate(term, env));
    } catch (ScriptError undefined) {
      return Optional.empty();
    }
  }
}
