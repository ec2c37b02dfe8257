package dev.rekindle.systemtests.cluster;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.rekindle.core.coherence.Ledger;
import dev.rekindle.core.coherence.Verdict;
import dev.rekindle.testkit.Agents;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import net.bytebuddy.agent.builder.AgentBuilder;
import net.bytebuddy.asm.Advice;

/**
 * A Java agent that makes a node's {@link Ledger} deaf to every verdict but admission, so that it serves a result
 * whatever has become of its ticket. The product has no such switch, and must not have one.
 */
public final class TicketCheckRemover {
    private TicketCheckRemover() {}

    static String javaOption(Path directory) {
        return Agents.javaOption(directory, TicketCheckRemover.class, Verdict.class);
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
