package dev.mkv.repl;

import dev.mkv.Answer;
import dev.mkv.Assistant;
import dev.mkv.Mkv;
import dev.mkv.MkvException;
import dev.mkv.Session;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;
import java.util.logging.LogManager;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.impl.DumbTerminal;
import org.jline.utils.Signals;

/** Reads statements and commands, and prints their answers. A failed input changes nothing. */
public final class Repl {
  private static final String HINT =
      "Type statements as in a script. :help explains, and Ctrl-D leaves.";

  private static final String COMMANDS =
      """
      :help NAME   a query, function, chain or module, with an example
      :type EXPR   the type of an expression
      :list        the names that you have declared
      :load FILE   run a script here
      :save FILE   write the inputs that succeeded as a script
      :reset       forget everything
      :quit        leave
      Tab completes, Ctrl-R searches the history, and Ctrl-C stops a query.
      `ans` is the last answer.
      """;

  private static final int UNLIMITED = Integer.MAX_VALUE;

  private final PrintWriter out;
  private final Mkv settings;
  private final ProgressLine progress;
  private final IntSupplier columns;

  /** Whether Ctrl-C was pressed at a terminal. Any other interruption ends the conversation. */
  private final AtomicBoolean ctrlC = new AtomicBoolean();

  private Session session;
  private boolean failed;

  /** Shows progress only if {@code out} is a terminal that can erase it. */
  Repl(PrintWriter out, Mkv settings, boolean showProgress, IntSupplier columns) {
    this.columns = columns;
    this.out = out;
    this.progress = new ProgressLine(out, showProgress);
    this.settings = settings.withWatcher(progress);
    this.session = this.settings.session();
  }

  /** Runs the prompt on this process's terminal until the user leaves. */
  public static void open(Mkv settings) throws IOException {
    // JLine copes with an unknown kind of terminal, but would log a stack trace as it does.
    LogManager.getLogManager().reset();
    String chosen = System.getenv("MKV_HISTORY");
    Path history =
        chosen != null ? Path.of(chosen) : Path.of(System.getProperty("user.home"), ".mkv_history");
    try (Terminal terminal =
        TerminalBuilder.builder()
            .provider("jni")
            .dumb(true)
            .encoding(StandardCharsets.UTF_8)
            .build()) {
      if (terminal instanceof DumbTerminal) {
        // JLine passes signals on only to the other kinds, so Ctrl-C would end the process.
        Signals.register("INT", () -> terminal.raise(Terminal.Signal.INT));
      }
      converse(terminal, settings, history, System.getenv().getOrDefault("NO_COLOR", "").isEmpty());
    }
  }

  static void converse(Terminal terminal, Mkv settings, Path history, boolean colour) {
    boolean smart = !terminal.getType().startsWith(Terminal.TYPE_DUMB);
    var repl =
        new Repl(
            terminal.writer(),
            settings,
            smart,
            () -> terminal.getWidth() > 0 ? terminal.getWidth() : UNLIMITED);
    var inputs = new SavedHistory();
    LineReader reader =
        LineEditor.on(terminal, () -> repl.session.assistant(), inputs, history, colour && smart);
    Thread worker = Thread.currentThread();
    terminal.handle(
        Terminal.Signal.INT,
        signal -> {
          repl.ctrlC.set(true);
          worker.interrupt();
        });
    repl.say("mkv " + Mkv.version() + ". " + HINT);
    for (boolean goOn = true; goOn; ) {
      try {
        String input = reader.readLine("mkv> ");
        if (inputs.hasJustLostFile()) {
          repl.say(
              "the history is not saved, as "
                  + history
                  + " cannot be read or written; name another file in MKV_HISTORY");
        }
        goOn = repl.take(input);
      } catch (UserInterruptException abandoned) {
        repl.progress.restart();
      } catch (EndOfFileException end) {
        goOn = false;
      }
    }
  }

  /** Takes piped input, with no prompt or history, and says whether every input succeeded. */
  public static boolean read(BufferedReader in, PrintWriter out, Mkv settings) throws IOException {
    var repl = new Repl(out, settings, false, () -> UNLIMITED);
    var input = new StringBuilder();
    boolean inBrackets = false;
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      input.append(line).append('\n');
      // Reading the whole input again at each line of a long chain would take quadratic time.
      if (inBrackets && Assistant.depth("(" + line) > Assistant.depth(line)) {
        continue;
      }
      String text = input.toString();
      boolean finished = LineEditor.isFinished(text);
      inBrackets = !finished && Assistant.depth(text) > 0;
      if (finished) {
        if (!repl.take(text) || out.checkError()) {
          return !repl.failed;
        }
        input.setLength(0);
      }
    }
    repl.take(input.toString());
    return !repl.failed;
  }

  /** Does what an input says, and tells whether to go on. */
  private boolean take(String input) {
    String[] words = input.strip().split("\\s+", 2);
    progress.restart();
    if (words[0].equals(":quit") || words[0].equals(":q") || isToldToEnd()) {
      return false;
    }
    try {
      if (words[0].startsWith(":")) {
        command(words[0], words.length > 1 ? words[1] : "");
      } else if (!input.isBlank()) {
        session.eval(input, this::show);
      }
    } catch (MkvException error) {
      boolean lost = input.strip().matches("(help|quit|exit|q)(\\(\\w*\\))?|(\\?|help )\\w*");
      fail(
          Thread.currentThread().isInterrupted()
              ? "interrupted; nothing has changed"
              : lost ? HINT : error.getMessage());
    } finally {
      progress.restart();
    }
    return !isToldToEnd();
  }

  /** Forgets a Ctrl-C, even one that came too late to stop anything, so that it stops no more. */
  private boolean isToldToEnd() {
    boolean interrupted = Thread.interrupted();
    if (interrupted && !ctrlC.getAndSet(false)) {
      Thread.currentThread().interrupt();
      return true;
    }
    return false;
  }

  private void command(String name, String argument) {
    if (argument.isEmpty() && List.of(":type", ":load", ":save").contains(name)) {
      fail(COMMANDS.lines().filter(line -> line.startsWith(name)).findFirst().orElseThrow());
      return;
    }
    switch (name) {
      case ":help", ":h" ->
          say((argument.isEmpty() ? COMMANDS + "\n" : "") + session.assistant().help(argument));
      case ":type" -> say(session.assistant().typeOf(argument));
      case ":list" -> session.assistant().names().forEach((word, type) -> say(word + ": " + type));
      case ":load" -> load(unquoted(argument));
      case ":save" -> save(unquoted(argument));
      case ":reset" -> session = settings.session();
      default -> fail("there is no such command\n" + COMMANDS.strip());
    }
  }

  private static String unquoted(String argument) {
    return argument.replaceAll("^\"(.*)\"$", "$1");
  }

  private void load(String file) {
    try {
      session.load(Path.of(file), this::show);
    } catch (IOException | InvalidPathException unreadable) {
      fail(String.valueOf(unreadable.getMessage()));
    }
  }

  private void save(String file) {
    try {
      session.save(Path.of(file));
      say("saved " + file);
    } catch (IOException | InvalidPathException unwritten) {
      fail(String.valueOf(unwritten.getMessage()));
    }
  }

  private void show(Answer answer) {
    say(answer.text(columns.getAsInt()));
  }

  private void fail(String message) {
    failed = true;
    say(message);
  }

  private void say(String text) {
    progress.restart();
    out.println(text);
    out.flush();
  }
}
