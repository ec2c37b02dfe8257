package dev.rekindle.testkit;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the services of one deployment have in common. */
final class Installation {
    private final String token = UUID.randomUUID().toString();
    private final String secret = UUID.randomUUID().toString();
    private final Map<Endpoint, Integer> pgPorts = new ConcurrentHashMap<>();
    private final List<Integer> peerPorts;

    Installation(int peers) {
        peerPorts = Stream.generate(Ports::free).limit(peers).toList();
    }

    /** Of the service that is made in this place. One past the first peers is not in anyone's list. */
    int peerPort(int index) {
        return index < peerPorts.size() ? peerPorts.get(index) : Ports.free();
    }

    int pgPort(Service node) {
        return requireNonNull(pgPorts.get(node.endpoint()));
    }

    /** It is not started. Of two options for one setting, the later stands. */
    Service service(String module, int peerPort, List<String> javaOptions, Map<String, String> environment) {
        Endpoint endpoint = new Endpoint(Ports.free(), token);
        List<String> arguments = new ArrayList<>(List.of(
                "-Dquarkus.http.host=127.0.0.1",
                "-Dquarkus.log.category.\"org.infinispan.CLUSTER\".level=INFO",
                "-Dquarkus.http.port=" + endpoint.port(),
                "-Drekindle.admin-token=" + token,
                "-Drekindle.cluster.secret=" + secret,
                "-Drekindle.cluster.port=" + peerPort,
                "-Drekindle.cluster.peers="
                        + peerPorts.stream().map(Ports::address).collect(Collectors.joining(","))));
        if (module.equals("cache-service")) {
            arguments.add("-Drekindle.postgres.port=" + pgPorts.computeIfAbsent(endpoint, node -> Ports.free()));
        }
        arguments.addAll(javaOptions);
        arguments.add("-jar");
        arguments.add(
                Repository.file(module + "/target/quarkus-app/quarkus-run.jar").toString());
        return new Service(new Program(module, Program.java(arguments), environment, endpoint::isReady), endpoint);
    }

    /** Starts those that are not running, together, and waits until they are one cluster. */
    static void start(List<Service> services) {
        services.forEach(service -> service.program().launch());
        services.forEach(service -> service.program().start());
        services.forEach(service -> Patience.until(
                "the services have formed one cluster",
                () -> service.endpoint().metric("rekindle_cluster_members"),
                members -> members == services.size()));
    }
}
