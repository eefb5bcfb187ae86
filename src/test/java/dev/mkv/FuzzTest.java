package dev.mkv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs mutants of the project's own scripts and data files. Each must end in answers, or in errors
 * with a place, in the user's terms. {@code -Dmutants=N} makes a long run.
 */
class FuzzTest {
  private static final int MUTANTS = Integer.getInteger("mutants", 150);

  /** A mutant is stopped once it has reported progress this many times. */
  private static final int MAX_REPORTS = MUTANTS > 1000 ? 20_000 : 2000;

  /** A run that is still going after this long has ignored being stopped. */
  private static final Duration HUNG = Duration.ofMinutes(1);

  private static final Pattern JARGON =
      Pattern.compile(
          String.join(
              "|",
              "fault of its own|NaN|Infinity|\\bnull\\b(?! rec| .U)",
              "Exception|\\bjava\\.|dev\\.mkv|com\\.faster|\\w@\\p{XDigit}{6}",
              "<EOF>|LINE_END|mismatched|viable|extraneous",
              "[\\p{Cc}\\u202e&&[^\\n]]"));

  /** A line that starts a statement, and declares nothing. */
  private static final Pattern QUESTION =
      Pattern.compile("(?!(chain|continuous|counts|let|param|fn|import|use|fit)\\b)\\w.*");

  private static final List<String> USES =
      List.of(
          "plot(_)",
          "plot(_, log = \"y\")",
          "plot([{x = x, y = _} for x in 1..2])",
          "exact(_)",
          "save(_, \"out.csv\")",
          "save(_, \"out.mtx\")");

  /** A data file, and the call that reads it. */
  record Sample(String name, String call, String text) {}

  @TempDir Path folder;
  final List<String> scripts = new ArrayList<>();
  final List<Sample> samples = new ArrayList<>();

  private final AtomicInteger stopped = new AtomicInteger();

  @AfterEach
  void nearlyAllRanToTheirEnd() {
    assertTrue(stopped.get() < MUTANTS / 10, stopped + " were stopped");
  }

  @BeforeEach
  void gather() throws IOException {
    for (String source : List.of("examples", "stdlib", "src/test/scripts")) {
      try (Stream<Path> files = Files.list(Path.of(source))) {
        for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
          if (file.toString().endsWith(".mkv")) {
            for (String script : Files.readString(file).split("(?m)^(?=# --- )", -1)) {
              scripts.add(script.replaceAll("(?m)(^| +)#.*", "").strip() + "\n");
            }
          } else {
            Files.copy(file, folder.resolve(file.getFileName()));
          }
        }
      }
    }
    for (String sample : Files.readString(Path.of("src/test/samples.txt")).split("(?m)^--- ", -1)) {
      String[] parts = sample.split("\n", 2);
      if (parts[0].contains("\"")) {
        samples.add(new Sample(parts[0].split("\"", 3)[1], parts[0], parts[1]));
      }
    }
  }

  @Test
  void scripts() {
    for (int seed = 0; seed < MUTANTS; seed++) {
      String script = script(seed);
      assertTimeoutPreemptively(HUNG, () -> assertDoesNotThrow(() -> run(script), script), script);
    }
  }

  @Test
  void dataFiles() throws IOException {
    for (Sample sample : samples) {
      Files.writeString(folder.resolve(sample.name), sample.text);
      assertFalse(Mkv.create().withFilesIn(folder).compile("sample", sample.call).run().isEmpty());
    }
    for (int seed = 0; seed < MUTANTS; seed++) {
      Sample mutant = sample(seed);
      String shown = mutant.toString();
      assertTimeoutPreemptively(HUNG, () -> assertDoesNotThrow(() -> read(mutant), shown), shown);
    }
  }

  @Test
  void aStateThatANumberedFamilyLacksIsNamed() throws IOException {
    Files.writeString(folder.resolve("seen.csv"), "s\n1\n2\n64\n");
    Script script =
        Mkv.create()
            .withFilesIn(folder)
            .compile(
                "fit",
                "chain C(p: prob) { states 1..2; 1 -> 2 : p, 1 : rest; 2 -> 1 }\n"
                    + "fit paths(\"seen.csv\") to C");
    assertTrue(assertThrows(MkvException.class, script::run).getMessage().contains("the state 64"));
  }

  /** Keeps few of a script's questions, so that a mutant is quick and gets as far as its slip. */
  String script(long seed) {
    var mutator = new Mutator(seed, scripts);
    List<String> lines = new ArrayList<>(mutator.pick(scripts).lines().toList());
    if (mutator.oneIn(3)) {
      lines.add(mutator.pick(mutator.pick(scripts).lines().toList()));
    }
    long questions = lines.stream().filter(FuzzTest::isQuestion).count();
    lines.removeIf(line -> isQuestion(line) && !mutator.oneIn(1 + (int) questions / 3));
    lines.replaceAll(line -> isQuestion(line) ? reworded(line, mutator) : line);
    return mutator.mutate(String.join("\n", lines));
  }

  /** Has an assertion print its first side, and now and then passes the answer on. */
  private static String reworded(String question, Mutator mutator) {
    String asked = question.replaceFirst("^assert (.*?)( [~=]= [^()]*)?$", "$1");
    return mutator.oneIn(3) ? mutator.pick(USES).replace("_", asked) : asked;
  }

  private static boolean isQuestion(String line) {
    return QUESTION.matcher(line).matches()
        && line.replaceAll("[^(\\[{]", "").length() == line.replaceAll("[^)\\]}]", "").length();
  }

  Sample sample(long seed) {
    var mutator = new Mutator(seed, samples.stream().map(Sample::text).toList());
    Sample sample = mutator.pick(samples);
    return mutator.oneIn(8)
        ? new Sample(sample.name, mutator.mutate(sample.call), sample.text)
        : new Sample(sample.name, sample.call, mutator.mutate(sample.text));
  }

  void read(Sample sample) throws IOException {
    Files.write(folder.resolve(sample.name), sample.text.getBytes(UTF_8));
    run(sample.call);
  }

  void run(String script) {
    Thread runner = Thread.currentThread();
    var reports = new AtomicInteger();
    Watcher budget =
        (stage, fraction) -> {
          if (reports.incrementAndGet() == MAX_REPORTS) {
            runner.interrupt();
          }
        };
    Mkv mkv = Mkv.create().withFilesIn(folder).withWatcher(budget).withStateLimit(20_000);
    Assistant editor = mkv.session().assistant();
    editor.highlight(script);
    editor.complete(script.substring(0, Math.floorMod(script.hashCode(), script.length() + 1)));
    try {
      mkv.compile("mutant", script)
          .run(Inputs.none(), answer -> assertPlain(answer.text() + answer.json()));
    } catch (MkvException failed) {
      if (failed.getCause() != null) {
        throw failed;
      }
      for (Problem problem : failed.problems()) {
        assertTrue(problem.line() > 0 && problem.column() > 0, problem.text());
        assertFalse(problem.cause().isBlank() || problem.remedy().isBlank(), problem.text());
        assertPlain(problem.text() + problem.json());
      }
    } finally {
      stopped.addAndGet(Thread.interrupted() ? 1 : 0);
    }
  }

  private static void assertPlain(String output) {
    assertFalse(JARGON.matcher(output).find(), output);
  }
}
