package dev.rekindle.catalog.kinds;

import dev.rekindle.catalog.Spec;
import java.util.List;

/**
 * The latest purge of the source that has this name. Each new version makes every process forget what it holds of the
 * tables, so a process that was cut off does so when it comes back.
 *
 * @param id differs for each purge
 */
public record Purge(List<String> tables, String id) implements Spec {}
