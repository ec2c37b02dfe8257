package dev.rekindle.sources.capture;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextRowsTest {
    private final RowReader reader = new RowReader(Spelling.UTF8, Set.of("id", "a b", "note"));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT: id[integer]:123 \"a b\"[text]:'it''s' note[text]:null",
                "UPDATE: id[integer]:123 \"a b\"[text]:unchanged-toast-datum note[text]:''''",
                "UPDATE: old-key: id[integer]:123 note[text]:'x' new-tuple: id[integer]:12 \"a b\"[text]:'' note[text]:null",
                "DELETE: id[integer]:123 note[text]:'x'' y'"
            })
    void aMessageCutAnywhereSaysNothingThatTheWholeOneDoesNot(String message) {
        LoggedRow whole = requireNonNull(TextRows.read(message, 0, true, reader));

        for (int length = "INSERT:".length(); length < message.length(); length++) {
            LoggedRow cut = requireNonNull(TextRows.read(message.substring(0, length), 0, false, reader));

            assertThat(whole.old().entrySet()).containsAll(cut.old().entrySet());
            assertThat(whole.after().entrySet()).containsAll(cut.after().entrySet());
            assertThat(cut.differing()).isNull();
        }
    }
}
