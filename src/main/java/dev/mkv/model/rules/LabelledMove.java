package dev.mkv.model.rules;

import dev.mkv.lang.check.Command;
import dev.mkv.numeric.real.Real;
import java.util.List;

/**
 * One way to move from a state, before it is added to the others that lead to the same target.
 *
 * @param choice numbers the enabled command that makes it, from 0. Each way to pick the commands of
 *     a joint move has a number of its own.
 * @param events what happens on it. An event stands once for each part that makes it.
 */
public record LabelledMove(long[] target, Real weight, int choice, List<Command.Event> events) {}
