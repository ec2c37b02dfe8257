package dev.rekindle.flows.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Verify;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToLongFunction;

/** Flows, and which of them each must wait for. It has no cycle. */
public final class Graph {
    private final Map<String, Set<String>> needs = new TreeMap<>();
    private final SetMultimap<String, String> dependents = HashMultimap.create();
    private final List<String> order = new ArrayList<>();

    /**
     * A flow's need of itself, or of one that is not listed, is left out.
     *
     * @throws RekindleException that names a cycle
     */
    public Graph(Map<String, ? extends Collection<String>> given) {
        given.forEach((flow, others) -> {
            Set<String> own = new TreeSet<>(others);
            own.removeIf(other -> other.equals(flow) || !given.containsKey(other));
            needs.put(flow, own);
            own.forEach(other -> dependents.put(other, flow));
        });
        Countdown countdown = new Countdown();
        order.addAll(countdown.first());
        for (int next = 0; next < order.size(); next++) {
            order.addAll(countdown.after(order.get(next)));
        }
        if (order.size() < needs.size()) {
            throw cycleAmong(Set.copyOf(Sets.difference(needs.keySet(), Set.copyOf(order))));
        }
    }

    /** Throws as the constructor does. */
    public static void requireNoCycle(Map<String, ? extends Collection<String>> needs) {
        Verify.verify(new Graph(needs).order.size() == needs.size());
    }

    /** Tells which flows have nothing more to wait for. */
    final class Countdown {
        private final Multiset<String> ended = HashMultiset.create();

        List<String> first() {
            return needs.keySet().stream().filter(flow -> needs(flow).isEmpty()).toList();
        }

        List<String> after(String flow) {
            return dependents.get(flow).stream()
                    .filter(next -> ended.add(next, 1) + 1 == needs(next).size())
                    .toList();
        }
    }

    public Set<String> needs(String flow) {
        return Collections.unmodifiableSet(requireNonNull(needs.get(flow)));
    }

    /** For each flow, its own cost and that of the costliest chain of flows that wait for it. */
    private Map<String, Long> pathsFrom(ToLongFunction<String> cost) {
        Map<String, Long> paths = new HashMap<>();
        for (String flow : Lists.reverse(order)) {
            long rest = dependents.get(flow).stream()
                    .mapToLong(next -> paths.getOrDefault(next, 0L))
                    .max()
                    .orElse(0);
            paths.put(flow, Math.max(1, cost.applyAsLong(flow)) + rest);
        }
        return paths;
    }

    /** Longest path first, which also puts each flow after those that it needs. */
    public Comparator<String> priority(ToLongFunction<String> cost) {
        Map<String, Long> paths = pathsFrom(cost);
        return Comparator.<String>comparingLong(flow -> -paths.getOrDefault(flow, 0L))
                .thenComparing(Comparator.naturalOrder());
    }

    /** Each of these needs another of them, so following the needs leads into a cycle. */
    private RekindleException cycleAmong(Set<String> stuck) {
        Set<String> walked = new LinkedHashSet<>();
        String flow = Collections.min(stuck);
        while (walked.add(flow)) {
            flow = needs(flow).stream().filter(stuck::contains).findFirst().orElseThrow();
        }
        List<String> path = new ArrayList<>(walked);
        return new RekindleException(
                ErrorCode.INVALID_DEFINITION,
                "These flows read each other's tables in a cycle: %s -> %s."
                        .formatted(String.join(" -> ", path.subList(path.indexOf(flow), path.size())), flow));
    }
}
