package dev.mkv.repl;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.Mkv;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.DumbTerminal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A conversation with the REPL. */
class ReplTest {
  @Test
  void itReadsOnWhileAStatementIsOpenAndSurvivesErrors(@TempDir Path folder) throws IOException {
    String typed =
        """
        chain Coin {
          states heads, tails
          state -> heads : 0.25,
            tails : rest
        }
        let x = 10; 1 / 0
        x
        stationary[tails] != 0.5
        stationary[tails]
        :quit
        123 + 1
        """;
    var screen = new ByteArrayOutputStream();
    Path history = folder.resolve("history");
    try (Terminal terminal =
        new DumbTerminal(
            new ByteArrayInputStream(typed.getBytes(StandardCharsets.UTF_8)), screen)) {
      Repl.converse(terminal, Mkv.create(), history, false);
    }
    String shown = screen.toString(StandardCharsets.UTF_8);
    for (String expected : List.of("division by zero", "unknown name `x`", "true", "0.75")) {
      assertTrue(shown.contains(expected), shown);
    }
    assertFalse(shown.contains("124"), shown);
    assertTrue(Files.readString(history).contains("chain Coin {\\n"));
  }

  @Test
  void itGoesOnWithoutAHistoryFileThatCannotBeUsed(@TempDir Path folder) throws IOException {
    Path plain = Files.createFile(folder.resolve("plain"));
    for (Path history : List.of(folder, plain.resolve("history"))) {
      var screen = new ByteArrayOutputStream();
      var typed = new ByteArrayInputStream("6 * 7\n6 * 8\n".getBytes(StandardCharsets.UTF_8));
      try (Terminal terminal = new DumbTerminal(typed, screen)) {
        Repl.converse(terminal, Mkv.create(), history, false);
      }
      String shown = screen.toString(StandardCharsets.UTF_8);
      assertTrue(shown.matches("(?s).*history is not saved.*42.*48.*"), shown);
      assertFalse(shown.matches("(?s).*not saved.*not saved.*"), shown);
    }
  }

  @Test
  void anInterruptionEndsPipedInput() throws IOException {
    Thread worker = Thread.currentThread();
    var screen =
        new StringWriter() {
          @Override
          public void flush() {
            worker.interrupt();
          }
        };
    var typed = new BufferedReader(new StringReader("6 * 7; 6 * 8\n6 * 9\n:list\n"));
    Repl.read(typed, new PrintWriter(screen), Mkv.create());
    assertTrue(Thread.interrupted());
    assertTrue(screen.toString().matches("42\\s+interrupted.*\\s+"), screen.toString());
  }

  @Test
  void fileCommandsSayWhatHappened(@TempDir Path folder) throws IOException {
    String typed =
        ":load @/a.mkv\n:save @/no/a.mkv\n:save @/a.mkv\n".replace("@", folder.toString());
    var screen = new StringWriter();
    assertFalse(
        Repl.read(
            new BufferedReader(new StringReader(typed)), new PrintWriter(screen), Mkv.create()));
    assertTrue(
        screen.toString().matches("(?s)there is no file .*there is no folder .*saved .*"),
        screen.toString());
  }
}
