package dev.rekindle.testkit.chaos;

import dev.rekindle.testkit.Question;
import org.jspecify.annotations.Nullable;

/**
 * A question, and who puts it.
 *
 * @param user null for the administrator
 * @param guarded which rows it gives is a matter of rights
 */
record Ask(Question question, String token, @Nullable Viewer user, boolean guarded) {
    Ask strictly() {
        return new Ask(question.strict(true), token, user, guarded);
    }
}
