package dev.mkv.script;

import dev.mkv.Answer;
import dev.mkv.Inputs;
import dev.mkv.Mkv;
import dev.mkv.MkvException;
import dev.mkv.Problem;
import dev.mkv.Script;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.util.List;
import java.util.Objects;
import javax.script.AbstractScriptEngine;
import javax.script.Bindings;
import javax.script.Compilable;
import javax.script.CompiledScript;
import javax.script.ScriptContext;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineFactory;
import javax.script.ScriptException;
import javax.script.SimpleBindings;
import org.jspecify.annotations.Nullable;

/** Runs each script by itself: bindings give its params, and its last answer is the result. */
final class MkvScriptEngine extends AbstractScriptEngine implements Compilable {
  private final ScriptEngineFactory factory;
  private final Mkv settings;

  MkvScriptEngine(ScriptEngineFactory factory, Mkv settings) {
    this.factory = factory;
    this.settings = settings;
  }

  @Override
  public Object eval(String script, ScriptContext context) throws ScriptException {
    return compile(script, context).eval(context);
  }

  @Override
  public Object eval(Reader script, ScriptContext context) throws ScriptException {
    return eval(read(script), context);
  }

  @Override
  public CompiledScript compile(String script) throws ScriptException {
    return compile(script, getContext());
  }

  @Override
  public CompiledScript compile(Reader script) throws ScriptException {
    return compile(read(script));
  }

  private CompiledScript compile(String script, ScriptContext named) throws ScriptException {
    try {
      return new Compiled(
          settings.compile(Objects.toString(named.getAttribute(FILENAME), "script"), script));
    } catch (MkvException failed) {
      throw located(failed);
    }
  }

  @Override
  public Bindings createBindings() {
    return new SimpleBindings();
  }

  @Override
  public ScriptEngineFactory getFactory() {
    return factory;
  }

  private static String read(Reader script) throws ScriptException {
    var text = new StringWriter();
    try {
      script.transferTo(text);
    } catch (IOException unreadable) {
      throw new ScriptException(unreadable);
    }
    return text.toString();
  }

  private static ScriptException located(MkvException failed) {
    Problem first = failed.problems().get(0);
    var located =
        new ScriptException(
            first.cause() + "; " + first.remedy(), first.file(), first.line(), first.column());
    located.initCause(failed);
    return located;
  }

  private final class Compiled extends CompiledScript {
    private final Script script;

    Compiled(Script script) {
      this.script = script;
    }

    @Override
    public @Nullable Object eval(ScriptContext context) throws ScriptException {
      try {
        Inputs inputs = Inputs.none();
        for (String name : script.params()) {
          Object value = context.getAttribute(name);
          inputs = value == null ? inputs : inputs.withHostValue(name, value);
        }
        List<Answer> answers = script.run(inputs);
        return answers.isEmpty() ? null : answers.get(answers.size() - 1).value().toHostValue();
      } catch (MkvException failed) {
        throw located(failed);
      } catch (IllegalArgumentException wrongBinding) {
        throw new ScriptException(wrongBinding);
      }
    }

    @Override
    public ScriptEngine getEngine() {
      return MkvScriptEngine.this;
    }
  }
}
