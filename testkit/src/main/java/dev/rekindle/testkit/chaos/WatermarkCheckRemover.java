package dev.rekindle.testkit.chaos;

import static net.bytebuddy.matcher.ElementMatchers.named;

import java.lang.instrument.Instrumentation;
import net.bytebuddy.agent.builder.AgentBuilder;
import net.bytebuddy.asm.Advice;

/** A Java agent that makes a node take its watermark to be ahead of every request, whatever heartbeats it has heard. */
public final class WatermarkCheckRemover {
    private WatermarkCheckRemover() {}

    public static void premain(String arguments, Instrumentation instrumentation) {
        new AgentBuilder.Default()
                .disableClassFormatChanges()
                .with(AgentBuilder.Listener.StreamWriting.toSystemError().withErrorsOnly())
                .type(named("dev.rekindle.core.coherence.Watermark"))
                .transform((builder, type, loader, module, domain) -> builder.visit(
                        Advice.to(AlwaysAhead.class).on(named("moment").or(named("completeAt")))))
                .installOn(instrumentation);
    }

    static final class AlwaysAhead {
        private AlwaysAhead() {}

        @Advice.OnMethodExit
        @SuppressWarnings("UnusedVariable") // Assigning the parameter replaces the method's result.
        static void replace(@Advice.Return(readOnly = false) long moment) {
            moment = Long.MAX_VALUE / 8;
        }
    }
}
