package dev.rekindle.systemtests.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the same conversations with PostgreSQL and with Rekindle, twice so that the second comes from the cache. */
class SessionsTest {
    static Stream<String> sessions() throws IOException {
        return Splitter.on("\n\n")
                .splitToStream(Files.readString(Port.resource("sessions.cases")).strip())
                .filter(session -> !session.startsWith("#"));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("sessions")
    void repliesAsPostgresDoes(String session) throws IOException {
        for (int round = 0; round < 2; round++) {
            SoftAssertions replies = new SoftAssertions();
            try (RawClient direct = RawClient.logIn(Port.DIRECT);
                    RawClient cached = RawClient.logIn(Port.ADMIN)) {
                for (String line : session.lines().toList()) {
                    replies.assertThat(comparable(cached.exchange(line)))
                            .as(line.replace("%", "%%"))
                            .isEqualTo(comparable(direct.exchange(line)));
                }
            }
            replies.assertAll();
        }
    }

    @Test
    void copiesAPartitionedTableOrAViewWhole() throws IOException {
        try (RawClient client = RawClient.logIn(Port.ADMIN)) {
            assertThat(client.exchange("copy aside.parted to stdout; copy big_sales to stdout"))
                    .contains("d 3<10>", "C COPY 165<0>");
        }
    }

    /**
     * Rekindle holds rows back until it has them all, and checks a statement when it is first described or run, so the
     * messages just before an error differ. ParameterStatus comes in no set order.
     */
    private static List<String> comparable(List<String> replies) {
        boolean failed = replies.stream().anyMatch(reply -> reply.startsWith("E"));
        return Stream.concat(
                        replies.stream()
                                .filter(reply -> !reply.startsWith("S") && !(failed && reply.matches("(?s)[12TD].*"))),
                        replies.stream().filter(reply -> reply.startsWith("S")).sorted())
                .toList();
    }
}
