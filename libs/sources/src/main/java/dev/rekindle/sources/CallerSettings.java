package dev.rekindle.sources;

import com.google.common.collect.Sets;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sql.SettingNames;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The session settings that a request may carry. Each is part of the key, and lasts for one transaction. */
final class CallerSettings {
    private CallerSettings() {}

    static void check(Map<String, String> settings) {
        settings.keySet().forEach(SettingNames::require);
    }

    static Set<String> customNames(Map<String, String> settings) {
        return Set.copyOf(Sets.filter(settings.keySet(), name -> !SettingNames.isBuiltIn(name)));
    }

    /** The role comes last, so that the others are set with the connection's own rights. */
    static List<Command> commands(Map<String, String> settings) {
        return settings.entrySet().stream()
                .sorted(Comparator.comparing(setting -> setting.getKey().equals("role")))
                .map(setting -> Command.set(setting.getKey(), setting.getValue()))
                .toList();
    }
}
