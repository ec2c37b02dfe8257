package dev.rekindle.cli.push;

import java.util.Locale;

/** A bar on standard error. Where that is no terminal, it prints a line for each tenth of a push that takes a while. */
final class Progress {
    private static final int WIDTH = 30;
    private static final long REDRAW_NANOS = 200_000_000;
    private static final long QUIET_NANOS = 1_000_000_000;

    @SuppressWarnings("SystemConsoleNull") // Java 17 has no other way to tell, and 25 is back to this one.
    private final boolean terminal = System.console() != null;

    private final long start = System.nanoTime();
    private final long total;
    private long bytes;
    private long files;
    private long rows;
    private long drawnAt = start;
    private long tenths;
    private boolean showing;

    Progress(long total) {
        this.total = Math.max(1, total);
    }

    synchronized void advance(long moreBytes, long moreFiles) {
        bytes += moreBytes;
        files += moreFiles;
        long now = System.nanoTime();
        long reached = 10 * bytes / total;
        if (terminal && now - drawnAt > REDRAW_NANOS) {
            System.err.print("\r" + line(now) + "\033[K");
            drawnAt = now;
            showing = true;
        } else if (!terminal && reached > tenths && now - start > QUIET_NANOS) {
            System.err.println(line(now));
        }
        tenths = reached;
    }

    synchronized void addRows(long more) {
        rows += more;
    }

    /** Prints a line of its own. A file's name cannot steer the terminal. */
    synchronized void say(String text) {
        clear();
        System.err.println(text.replaceAll("\\p{Cc}", "?"));
    }

    synchronized void clear() {
        if (showing) {
            System.err.print("\r\033[K");
            showing = false;
        }
    }

    private String line(long now) {
        double share = Math.min(1, (double) bytes / total);
        int filled = (int) (share * WIDTH);
        return String.format(
                Locale.ROOT,
                "[%s%s] %3d%%  %,d files  %,d rows  %.1f s",
                "#".repeat(filled),
                " ".repeat(WIDTH - filled),
                (int) (100 * share),
                files,
                rows,
                (now - start) / 1e9);
    }
}
