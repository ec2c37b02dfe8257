package dev.rekindle.runtime;

import com.google.common.collect.Streams;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.config.ConfigSourceContext;
import io.smallrye.config.ConfigSourceFactory;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.PropertiesConfigSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.spi.ConfigSource;

/** Turns {@code rekindle.tls.*} into Quarkus's settings: the one HTTP port speaks TLS, and no plain one is opened. */
public final class TlsDefaults implements ConfigSourceFactory {
    /** Above the libraries' defaults, and below anything that an operator sets. */
    private static final int ORDINAL = 200;

    private static final Pattern OWN_KEY_STORE =
            Pattern.compile("quarkus\\.tls\\.key[.-]store\\.(pem\\.[^*]+\\.cert|(p12|jks)\\.path)");

    @Override
    public Iterable<ConfigSource> getConfigSources(ConfigSourceContext context) {
        boolean certificate = isSet(context, "rekindle.tls.cert");
        if (certificate != isSet(context, "rekindle.tls.key")) {
            throw new ConfigurationException(
                    "Give both rekindle.tls.cert and rekindle.tls.key (--tls-cert and --tls-key), or neither.");
        }
        Map<String, String> settings = new HashMap<>();
        if (certificate) {
            settings.put("quarkus.tls.key-store.pem.rekindle.cert", "${rekindle.tls.cert}");
            settings.put("quarkus.tls.key-store.pem.rekindle.key", "${rekindle.tls.key}");
        }
        if (certificate || Streams.stream(context.iterateNames()).anyMatch(OWN_KEY_STORE.asMatchPredicate())) {
            settings.put("quarkus.tls.reload-period", "${rekindle.tls.reload-period:1m}");
            settings.put("quarkus.tls.protocols", "TLSv1.3,TLSv1.2");
            settings.put("quarkus.http.ssl-port", "${quarkus.http.port:8080}");
            settings.put("quarkus.http.insecure-requests", "disabled");
        }
        return List.of(new PropertiesConfigSource(settings, "TLS defaults", ORDINAL));
    }

    private static boolean isSet(ConfigSourceContext context, String key) {
        ConfigValue value = context.getValue(key);
        return value != null && value.getValue() != null && !value.getValue().isEmpty();
    }
}
