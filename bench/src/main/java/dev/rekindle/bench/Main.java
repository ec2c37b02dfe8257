package dev.rekindle.bench;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Exits with 1 if a figure misses its target, and with 2 if the command line is wrong. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws Exception {
        boolean quick = arguments.length == 2 && arguments[1].equals("--quick");
        if (arguments.length != (quick ? 2 : 1) || !arguments[0].matches("[a-z]+(-[a-z]+)*")) {
            exitWithUsage();
        }
        Class<?> type = Class.forName(Main.class.getModule(), className(arguments[0]));
        if (type == null) {
            exitWithUsage();
            return;
        }
        List<Figure> figures = type.asSubclass(Benchmark.class)
                .getDeclaredConstructor()
                .newInstance()
                .run(quick);
        figures.forEach(figure -> System.out.println(figure.line()));
        System.exit(figures.stream().allMatch(Figure::meetsTarget) ? 0 : 1);
    }

    private static String className(String name) {
        return Arrays.stream(name.split("-"))
                .map(word -> word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1))
                .collect(Collectors.joining("", Main.class.getPackageName() + ".", "Benchmark"));
    }

    private static void exitWithUsage() {
        System.err.println("Usage: bench/run NAME [--quick], with a name from docs/performance.md");
        System.exit(2);
    }
}
