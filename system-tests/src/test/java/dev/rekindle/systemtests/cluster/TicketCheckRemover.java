package dev.rekindle.systemtests.cluster;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.rekindle.core.coherence.Ledger;
import dev.rekindle.core.coherence.Verdict;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.bytebuddy.agent.builder.AgentBuilder;
import net.bytebuddy.asm.Advice;

/**
 * A Java agent that makes a node's {@link Ledger} deaf to every verdict but admission, so that it serves a result
 * whatever has become of its ticket. The product has no such switch, and must not have one.
 */
public final class TicketCheckRemover {
    private TicketCheckRemover() {}

    /** Writes the agent's jar, which is only a manifest, into the directory. */
    static String javaOption(Path directory) throws IOException {
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.putValue("Premain-Class", TicketCheckRemover.class.getName());
        attributes.put(
                Attributes.Name.CLASS_PATH,
                Stream.of(TicketCheckRemover.class, AgentBuilder.class, Verdict.class)
                        .map(type -> type.getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .toString())
                        .collect(Collectors.joining(" ")));
        Path jar = directory.resolve("agent.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return "-javaagent:" + jar;
    }

    public static void premain(String arguments, Instrumentation instrumentation) {
        new AgentBuilder.Default()
                .disableClassFormatChanges()
                .with(AgentBuilder.Listener.StreamWriting.toSystemError().withErrorsOnly())
                .type(named("dev.rekindle.core.coherence.Ledger"))
                .transform((builder, type, loader, module, domain) -> builder.visit(
                        Advice.to(OnlyAdmissions.class).on(named("enter").and(takesArguments(Verdict.class)))))
                .installOn(instrumentation);
    }

    static final class OnlyAdmissions {
        private OnlyAdmissions() {}

        @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
        static boolean skip(@Advice.Argument(0) Verdict verdict) {
            return verdict.status() != Verdict.Status.ADMITTED;
        }
    }
}
