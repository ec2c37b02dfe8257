package dev.rekindle.catalog.apply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.kinds.User;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them. */
class SubmissionTest {
    private static final String USER = """
            kind: User
            name: zoë
            description: |
              two
              lines
            attributes: {country: no, release: [1.10]}
            """;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void byteOrderMarksAndLineEndsChangeNothing(String charset) {
        byte[] saved = ("\uFEFF" + USER.replace("\n", "\r\n")).getBytes(Charset.forName(charset));
        assertThat(only(Submission.of(Map.of("a.yaml", saved)))).isEqualTo(only(submit(USER)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "---\n# nothing\n---\n{kind: USER, name: zoë, description: \"two\\nlines\\n\", groups: ~,"
                        + " attributes: {<<: {country: se, release: 1.10}, country: no}}\n...\n---\n",
                "[\n\t{\"kind\": \"user\", \"name\": \"zo\\u00eb\", \"description\": \"two\\nlines\\n\","
                        + "\n\t\"attributes\": {\"country\": \"no\", \"release\": 1.10}}\n]"
            })
    void otherSpellingsMeanTheSame(String text) {
        Entity<?> user = only(submit(text));
        assertThat(user).isEqualTo(only(submit(USER)));
        assertThat(((User) user.spec()).attributes())
                .isEqualTo(Map.of("country", List.of("no"), "release", List.of("1.10")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            kind: User~name: a~disabled: hunter2               | a.yaml:3: User/a: disabled: It must be true or false.
            kind: User~name: a~groups: *hunter2                | a.yaml:3: This is not valid YAML or JSON, at column 9: an alias
            kind: User~name: a~groups: !hunter2 x              | a.yaml:3: Tags are not supported.
            kind: User~name: a~groups: "hunter2                | a quote is not closed
            {kind: User, name: a, password:hunter2}            | a.yaml:1: User/a: password...: There is no such field.
            kind: User~name: a~kind: hunter2                   | a.yaml:3: The field "kind" is given twice.
            kind: hunter2~name: a                              | a.yaml:1: kind: It must be one of
            kind: Folder~name: hunter2/x                       | a.yaml:2: name: A name has
            kind: User~name: " hunter2"                        | a.yaml:2: name: A name has
            hunter2                                            | a.yaml:1: A definition has fields
            kind: Grant~name: a~on: x~access: deny             | a.yaml:1: Grant/a: to: A value is required.
            kind: User~name: a~groups:~- a~- [hunter2]         | a.yaml:5: User/a: groups[1]: It must be one value.
            kind: User~name: a~properties:~  maxStale: hunter2 | a.yaml:4: User/a: properties.maxStale: It must be a duration
            kind: User~name: a~---~kind: user~name: a          | a.yaml:5: User/a: name: It is defined twice: see a.yaml:1.
            kind: User~name: a~groups: sales, hunter2          | a.yaml:3: User/a: groups: Write several values as
            kind: User~name: a~groups: &a [*a]                 | at most 16 levels
            kind: Source~name: a~draft: true~url: pg://u:hunter2@h/d | a.yaml:4: Source/a: url: Even in a draft
            kind: Source~name: a~draft: true~pasword: hunter2  | a.yaml:4: Source/a: pasword: Even in a draft
            """)
    void aFaultHasItsPlaceAndQuotesNoValue(String lines, String expected) {
        assertThat(submit(lines.replace('~', '\n')).faults().toString())
                .contains(expected)
                .doesNotContain("hunter2");
    }

    @Test
    void whatIsPastALimitIsRefused() {
        String aliases = IntStream.range(1, 12)
                .mapToObj(n -> "a%d: &a%d [%s]\n".formatted(n, n, ("*a" + (n - 1) + ", ").repeat(9)))
                .collect(Collectors.joining("", "a0: &a0 x\n", ""));
        for (String text :
                List.of(aliases, "[".repeat(100_000), "a: " + "[".repeat(100_000), "a: " + "x".repeat(3 << 20))) {
            assertThat(submit(text).faults()).singleElement().asString().contains("may have at most");
        }
        assertThat(Submission.of(Map.of("a.yaml", USER.getBytes(StandardCharsets.ISO_8859_1)))
                        .faults()
                        .toString())
                .contains("Save it as UTF-8");
        assertThatThrownBy(() -> submit("- {}\n".repeat(10_000))).hasMessageEndingWith("more faults than these 100.");
    }

    private static Submission submit(String text) {
        return Submission.of(Map.of("a.yaml", text.getBytes(UTF_8)));
    }

    private static Entity<?> only(Submission submission) {
        assertThat(submission.faults()).isEmpty();
        return Iterables.getOnlyElement(submission.items()).entity();
    }
}
