package dev.rekindle.systemtests.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import dev.rekindle.testkit.Unchecked;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.openshift.api.model.monitoring.v1.PrometheusRule;
import io.fabric8.openshift.api.model.monitoring.v1.ServiceMonitor;
import java.util.List;

/** Checks a resource against the model that Fabric8 generates from the API's schemas. */
final class KubernetesModel {
    private static final List<Class<? extends HasMetadata>> KINDS = List.of(
            ConfigMap.class,
            Deployment.class,
            HorizontalPodAutoscaler.class,
            Ingress.class,
            NetworkPolicy.class,
            PersistentVolumeClaim.class,
            PodDisruptionBudget.class,
            PrometheusRule.class,
            Secret.class,
            Service.class,
            ServiceAccount.class,
            ServiceMonitor.class);

    /** The model would otherwise keep fields that it does not know. */
    private static final ObjectMapper STRICT = new ObjectMapper()
            .setAnnotationIntrospector(new JacksonAnnotationIntrospector() {
                @Override
                public Boolean hasAnySetter(Annotated member) {
                    return false;
                }
            });

    private KubernetesModel() {}

    /** Fails on an unknown field, and on a value that does not come back from the model as it went in. */
    static void check(JsonNode resource) {
        Class<? extends HasMetadata> kind = KINDS.stream()
                .filter(known ->
                        HasMetadata.getKind(known).equals(resource.path("kind").asText()))
                .filter(known -> HasMetadata.getApiVersion(known)
                        .equals(resource.path("apiVersion").asText()))
                .findFirst()
                .orElseThrow(() -> new AssertionError("Unknown kind or version: " + resource));
        JsonNode readBack =
                Unchecked.get(() -> STRICT.readTree(STRICT.writeValueAsString(STRICT.treeToValue(resource, kind))));
        assertThat((Object) readBack).isEqualTo(resource);
    }
}
