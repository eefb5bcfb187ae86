package dev.mkv.library;

import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.FilesRead;
import dev.mkv.library.call.Invocation;
import java.lang.ref.WeakReference;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/**
 * What calls have read from files, so that evaluating anew reads nothing again. Threads share it.
 */
final class FileCache {
  /** It is dropped once nothing can make the call again. */
  private record Reading(WeakReference<Span> call, Map<String, Value> arguments, Value result) {}

  final FilesRead files = new FilesRead();

  private final Deque<Reading> newestFirst = new ConcurrentLinkedDeque<>();

  void keep(Span call, Map<String, Value> arguments, Value result) {
    for (Iterator<Reading> all = newestFirst.iterator(); all.hasNext(); ) {
      Reading old = all.next();
      if (old.call.refersTo(null) || (old.call.refersTo(call) && old.arguments.equals(arguments))) {
        all.remove();
      }
    }
    newestFirst.addFirst(new Reading(new WeakReference<>(call), arguments, result));
  }

  /** What this call gave before with the same arguments, or null. */
  @Nullable Value find(Invocation call) {
    for (Reading reading : newestFirst) {
      if (reading.call.refersTo(call.term().span())
          && reading.arguments.entrySet().stream()
              .allMatch(given -> call.value(given.getKey()).equals(given.getValue()))) {
        return reading.result;
      }
    }
    return null;
  }
}
