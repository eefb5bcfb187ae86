package dev.mkv.library.call;

import dev.mkv.base.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The data files that one run or session has read, which it must not replace. Threads share it. */
public final class FilesRead {
  /** Each file, with the name that the script gave it. */
  private final Map<Path, String> names = new ConcurrentHashMap<>();

  void add(Path file, String name) {
    if (Files.isRegularFile(file)) {
      names.putIfAbsent(file.toAbsolutePath(), name);
    }
  }

  /** Whether this path was read, as opposed to another name of the same file. */
  public boolean contains(Path file) {
    Path wanted = file.toAbsolutePath().normalize();
    return names.keySet().stream().anyMatch(read -> read.normalize().equals(wanted));
  }

  /** Refuses a file that was read, under whatever name or link. */
  public void requireUnread(Path file, String name) {
    names.forEach(
        (read, readAs) -> {
          if (isSameFile(read, file)) {
            throw new Failure(
                "saving would replace the data in "
                    + name
                    + ", which this run has read"
                    + (readAs.equals(name) ? "" : " as " + readAs),
                "save under another name");
          }
        });
  }

  private static boolean isSameFile(Path read, Path file) {
    try {
      return Files.exists(file) && Files.isSameFile(read, file);
    } catch (IOException noLongerThere) {
      return false;
    }
  }
}
