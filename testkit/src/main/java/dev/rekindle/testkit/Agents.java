package dev.rekindle.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.bytebuddy.agent.builder.AgentBuilder;

/** Java agents that take a safeguard out of a node, to show that a check notices. The product has no such switch. */
public final class Agents {
    private Agents() {}

    /** Writes the agent's jar, which is only a manifest, into the directory. {@code needed} are classes that it refers to. */
    public static String javaOption(Path directory, Class<?> agent, Class<?>... needed) {
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.putValue("Premain-Class", agent.getName());
        attributes.put(
                Attributes.Name.CLASS_PATH,
                Stream.concat(Stream.<Class<?>>of(agent, AgentBuilder.class), Stream.of(needed))
                        .map(type -> type.getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .toString())
                        .collect(Collectors.joining(" ")));
        Path jar = directory.resolve("agent.jar");
        Unchecked.run(() -> new JarOutputStream(Files.newOutputStream(jar), manifest).close());
        return "-javaagent:" + jar;
    }
}
