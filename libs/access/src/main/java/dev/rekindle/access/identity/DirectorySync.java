package dev.rekindle.access.identity;

import static java.util.Objects.requireNonNull;

import com.unboundid.ldap.sdk.LDAPException;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Change;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Ldap;
import dev.rekindle.catalog.kinds.Provider;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

/** Copies a whole directory's users and groups into the catalog. Runs may overlap, on one node or several. */
public final class DirectorySync {
    private final Definitions definitions;
    private final Workers workers = new Workers("directory-sync", 2);

    /**
     * What a sync found and did.
     *
     * @param skipped users whose name is taken, or whose entry cannot be stored
     */
    public record Outcome(int users, int groups, int skipped, int written, int deleted) {}

    public DirectorySync(Definitions definitions) {
        this.definitions = definitions;
    }

    /** Does not block. A failure changes nothing, and its message is for administrators. */
    public CompletableFuture<Outcome> run(String name) {
        return run(name, () -> {});
    }

    /** {@code fence} runs while no other change can commit, and stops this one by throwing. */
    public CompletableFuture<Outcome> run(String name, Runnable fence) {
        Catalog before = definitions.confirmed();
        Entity<Provider> provider = before.find(Kinds.PROVIDER, name)
                .filter(found -> found.spec().ldap() != null)
                .orElseThrow(() -> new RekindleException(ErrorCode.NOT_FOUND, "There is no such LDAP provider."));
        return workers.run(() -> read(provider)).thenCompose(listing -> {
            AtomicReference<Change> made = new AtomicReference<>(Change.NONE);
            return definitions
                    .change(provider.id().toString(), catalog -> {
                        fence.run();
                        if (!Providers.Version.of(provider).standsIn(catalog)) {
                            throw new RekindleException(
                                    ErrorCode.VERSION_CONFLICT, provider.id() + " changed during its sync.");
                        }
                        Change change = Reconciliation.ofAll(catalog, provider, listing, before.revision());
                        made.set(change);
                        return change;
                    })
                    .thenApplyAsync(after -> outcome(after, provider, listing, requireNonNull(made.get())));
        });
    }

    private static People.Listing read(Entity<Provider> provider) {
        Ldap ldap = requireNonNull(provider.spec().ldap());
        String problem;
        try (Directory directory = Directory.open(ldap)) {
            People.Listing listing = new People(directory, ldap).all();
            if (!listing.people().isEmpty()) {
                return listing;
            }
            // This is how a server answers an account that has lost its right to search.
            problem = "the search found no users";
        } catch (LDAPException | IOException | RekindleException e) {
            problem = Directory.describe(e);
        }
        throw new RekindleException(
                ErrorCode.RIGHTS_UNCONFIRMED, "%s was not synced: %s.".formatted(provider.id(), problem));
    }

    private static Outcome outcome(Catalog catalog, Entity<Provider> provider, People.Listing listing, Change change) {
        int skipped = (int) listing.people().stream()
                .filter(person ->
                        Reconciliation.nameOf(catalog, provider, person).isEmpty())
                .count();
        return new Outcome(
                listing.people().size() - skipped,
                listing.groups().size(),
                skipped,
                change.puts().size(),
                change.deletes().size());
    }
}
