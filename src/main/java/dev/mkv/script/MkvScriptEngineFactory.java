package dev.mkv.script;

import dev.mkv.Mkv;
import java.util.List;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineFactory;
import org.jspecify.annotations.Nullable;

/** Makes the engines that {@code javax.script.ScriptEngineManager} finds under the name "mkv". */
public final class MkvScriptEngineFactory implements ScriptEngineFactory {
  private static final String NAME = "mkv";

  private final Mkv settings;

  /** Engines whose scripts touch no file. */
  public MkvScriptEngineFactory() {
    this(Mkv.create());
  }

  /** Engines with these settings, such as a granted directory or a time limit. */
  public MkvScriptEngineFactory(Mkv settings) {
    this.settings = settings;
  }

  @Override
  public ScriptEngine getScriptEngine() {
    return new MkvScriptEngine(this, settings);
  }

  @Override
  public String getEngineName() {
    return NAME;
  }

  @Override
  public String getEngineVersion() {
    return Mkv.version();
  }

  @Override
  public List<String> getExtensions() {
    return List.of(NAME);
  }

  @Override
  public List<String> getMimeTypes() {
    return List.of("text/x-mkv");
  }

  @Override
  public List<String> getNames() {
    return List.of(NAME);
  }

  @Override
  public String getLanguageName() {
    return NAME;
  }

  @Override
  public String getLanguageVersion() {
    return Mkv.version();
  }

  @Override
  public @Nullable Object getParameter(String key) {
    return switch (key) {
      case ScriptEngine.ENGINE, ScriptEngine.LANGUAGE, ScriptEngine.NAME -> NAME;
      case ScriptEngine.ENGINE_VERSION, ScriptEngine.LANGUAGE_VERSION -> Mkv.version();
      case "THREADING" -> "STATELESS";
      default -> null;
    };
  }

  /** Values have no methods, so the object is the function's first argument. */
  @Override
  public String getMethodCallSyntax(String object, String method, String... arguments) {
    return method
        + "("
        + object
        + (arguments.length == 0 ? "" : ", ")
        + String.join(", ", arguments)
        + ")";
  }

  @Override
  public String getOutputStatement(String text) {
    return '"'
        + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n").replace("\r", "\\r")
        + '"';
  }

  @Override
  public String getProgram(String... statements) {
    return String.join("\n", statements);
  }
}
