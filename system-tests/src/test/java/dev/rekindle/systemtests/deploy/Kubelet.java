package dev.rekindle.systemtests.deploy;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rekindle.testkit.Commands;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Program;
import dev.rekindle.testkit.Repository;
import dev.rekindle.testkit.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Runs a release's pods as their specs say: with that environment, those files at those paths, that user and a read-only
 * root. Each is a process under bubblewrap with a loopback address of its own, and finds names only in this class's DNS.
 */
final class Kubelet implements AutoCloseable {
    private final Release release;
    private final Map<String, Map<String, String>> secrets;
    private final Path directory;
    private final List<Pod> pods = new ArrayList<>();

    record Pod(String service, String address, JsonNode template, Program program, Endpoint endpoint) {
        boolean passes(String probe) {
            String path = template.findPath(probe).at("/httpGet/path").asText();
            return endpoint.get(path).statusCode() == 200;
        }
    }

    /** {@code secrets} gives each Secret's data by its name. */
    Kubelet(Release release, Map<String, Map<String, String>> secrets, Path directory) {
        this.release = release;
        this.secrets = secrets;
        this.directory = directory;
    }

    /** Some containers and distributions deny user namespaces. */
    static boolean canConfine() {
        try {
            Commands.run(Path.of("."), List.of("bwrap", "--unshare-user", "--ro-bind", "/", "/", "true"));
            return true;
        } catch (IllegalStateException denied) {
            return false;
        }
    }

    /** Returns once every pod is ready. {@code reach} gives the endpoint at an address, for a probe's scheme. */
    List<Pod> start(BiFunction<String, String, Endpoint> reach) throws IOException {
        writeHosts(Stream.empty());
        for (JsonNode deployment : release.all("Deployment")) {
            JsonNode template = deployment.at("/spec/template");
            String service = template.at("/spec/containers/0/name").asText();
            for (int replica = 0; replica < deployment.at("/spec/replicas").asInt(); replica++) {
                String address = "127.0.0." + (2 + pods.size());
                Endpoint endpoint =
                        reach.apply(address, template.findPath("scheme").asText());
                List<String> command = command(service, template.path("spec"), address);
                pods.add(new Pod(
                        service,
                        address,
                        template,
                        new Program("pod-" + service, command, Map.of(), endpoint::isReady),
                        endpoint));
            }
        }
        pods.forEach(pod -> pod.program().launch());
        pods.forEach(pod -> pod.program().start());
        return pods;
    }

    /** Gives the headless Services their pods' addresses, and each of {@code others} the usual loopback one. */
    void publishNames(String... others) {
        Stream<String> headless = release.all("Service").stream()
                .filter(service -> service.at("/spec/clusterIP").asText().equals("None"))
                .flatMap(service -> pods.stream()
                        .filter(pod -> Release.selects(
                                service.at("/spec/selector"), pod.template().at("/metadata/labels")))
                        .map(pod -> pod.address() + " " + Release.name(service)));
        writeHosts(Stream.concat(headless, Stream.of(others).map(name -> "127.0.0.1 " + name)));
    }

    @Override
    public void close() {
        pods.forEach(pod -> pod.program().close());
    }

    private void writeHosts(Stream<String> lines) {
        Unchecked.run(() -> {
            Path draft = Files.write(
                    Files.createDirectories(directory.resolve("dns")).resolve("draft"),
                    Stream.concat(Stream.of("127.0.0.1 localhost pod"), lines).toList());
            Files.move(draft, draft.resolveSibling("hosts"), StandardCopyOption.ATOMIC_MOVE);
        });
    }

    private List<String> command(String service, JsonNode pod, String address) throws IOException {
        JsonNode container = pod.at("/containers/0");
        List<String> command = new ArrayList<>(List.of(
                "bwrap", "--unshare-user", "--unshare-uts", "--hostname", "pod", "--clearenv", "--dev", "/dev"));
        command.addAll(List.of("--uid", pod.at("/securityContext/runAsUser").asText()));
        command.addAll(List.of("--gid", pod.at("/securityContext/runAsGroup").asText()));
        command.addAll(image(service));
        command.addAll(List.of("--ro-bind", directory.resolve("dns").toString(), "/dns"));
        for (JsonNode mount : container.path("volumeMounts")) {
            JsonNode volume = pod.path("volumes")
                    .valueStream()
                    .filter(declared -> declared.path("name").equals(mount.path("name")))
                    .findFirst()
                    .orElseThrow();
            command.add(mount.path("readOnly").asBoolean() ? "--ro-bind" : "--bind");
            command.addAll(
                    List.of(fill(volume).toString(), mount.path("mountPath").asText()));
        }
        for (JsonNode variable : container.path("env")) {
            boolean isAddress = variable.findPath("fieldPath").asText().equals("status.podIP");
            command.addAll(List.of(
                    "--setenv",
                    variable.path("name").asText(),
                    isAddress ? address : variable.required("value").asText()));
        }
        if (container.at("/securityContext/readOnlyRootFilesystem").asBoolean()) {
            command.addAll(List.of("--remount-ro", "/"));
        }
        command.addAll(Program.java(List.of(
                "-Djdk.net.hosts.file=/dns/hosts",
                "-Dsun.net.inetaddr.ttl=2",
                "-Dsun.net.inetaddr.negative.ttl=2",
                "-jar",
                "quarkus-run.jar")));
        return command;
    }

    /** This machine's Java stands in for the base image, and the service is where Jib puts it. */
    private static List<String> image(String service) throws IOException {
        List<String> arguments = new ArrayList<>();
        try (Stream<Path> etc = Files.list(Path.of("/etc"));
                Stream<Path> app = Files.list(Repository.file(service + "/target/quarkus-app"))) {
            Stream.concat(
                            Stream.of("/usr", "/lib", "/lib64", "/proc", "/sys", System.getProperty("java.home")),
                            etc.map(Path::toString).filter(path -> path.matches("/etc/(java.*|ssl|ld.so.cache)")))
                    .forEach(path -> arguments.addAll(List.of("--ro-bind-try", path, path)));
            app.forEach(path -> arguments.addAll(List.of("--ro-bind", path.toString(), "/app/" + path.getFileName())));
        }
        arguments.addAll(List.of("--chdir", "/app"));
        return arguments;
    }

    private Path fill(JsonNode volume) throws IOException {
        Path root = Files.createTempDirectory(directory, volume.path("name").asText());
        if (volume.has("configMap")) {
            JsonNode data = release.get(
                            "ConfigMap", volume.at("/configMap/name").asText())
                    .path("data");
            for (Map.Entry<String, JsonNode> file : data.properties()) {
                Files.writeString(root.resolve(file.getKey()), file.getValue().asText());
            }
        }
        for (JsonNode secret : volume.findValues("secret")) {
            Map<String, String> data =
                    requireNonNull(secrets.get(secret.path("name").asText()), secret::toString);
            for (JsonNode item : secret.path("items")) {
                Path file = root.resolve(item.path("path").asText());
                Files.createDirectories(file.getParent());
                Files.writeString(file, requireNonNull(data.get(item.path("key").asText()), secret::toString));
            }
        }
        return root;
    }
}
