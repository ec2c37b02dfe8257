package dev.rekindle.access.identity;

import static dev.rekindle.access.identity.Node.assertRefused;
import static dev.rekindle.testkit.LdapServer.passwordOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.access.Login;
import dev.rekindle.access.Principal;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Change;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.SecretRef;
import dev.rekindle.catalog.kinds.Group;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Ldap;
import dev.rekindle.catalog.kinds.Provider;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.testkit.Authority;
import dev.rekindle.testkit.LdapServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LdapTest {
    private static final Authority AUTHORITY = new Authority();
    private static final Authority.Issued CERTIFICATE = AUTHORITY.issue("localhost");
    private static final String CA = AUTHORITY.file().toString();

    private final Node node = new Node();
    private final LdapServer server = new LdapServer(CERTIFICATE);
    private final String viewer = server.addUser("viewer", "l: north", "l: east");
    private final String other = server.addUser("other");
    private final String sales = server.addGroup("sales", "UID=Viewer," + LdapServer.PEOPLE);
    private final String staff = server.addGroup("staff", sales, other);

    @BeforeEach
    void addProvider() {
        provide(server.ldapsUrl(), false, CA, null);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aLoginSyncsTheUserAndIsThenRememberedBriefly() {
        server.replace(sales, "member", viewer, staff);
        Principal first = signIn("viewer");
        assertThat(first)
                .isEqualTo(new Principal(
                        "viewer", false, List.of("sales", "staff"), Map.of("region", List.of("east", "north"))));
        assertThat(node.current().all(Kinds.GROUP))
                .extracting(Entity::name)
                .containsExactlyInAnyOrder("sales", "staff");
        int binds = server.binds();
        assertThat(signIn("viewer")).isSameAs(first);
        assertThat(server.binds()).isEqualTo(binds);

        long revision = node.current().revision();
        node.pass(Duration.ofSeconds(61));
        assertThat(signIn("viewer")).isSameAs(first);
        assertThat(server.binds()).isGreaterThan(binds);
        assertThat(node.current().revision()).isEqualTo(revision);

        server.replace(viewer, "userPassword", "changed");
        server.replace(sales, "member", other);
        node.pass(Duration.ofSeconds(61));
        assertRefused("not valid", () -> signIn("viewer"));
        assertThat(node.who("viewer", "changed").groups()).isEmpty();
    }

    @Test
    void requestsThatComeTogetherShareOneBind() {
        List<CompletableFuture<Login>> logins = Stream.generate(
                        () -> node.identities.byPassword("viewer", passwordOf("viewer")))
                .limit(50)
                .toList();
        logins.forEach(CompletableFuture::join);
        assertThat(server.binds()).as("the reader's and the user's").isEqualTo(2);
    }

    @Test
    void anySpellingIsTheSameUserAndANameIsNeverAFilter() {
        assertThat(node.who(" VIEWER", passwordOf("viewer")).name()).isEqualTo("viewer");
        server.delete(other);
        server.addUser("Other");
        node.put(Kinds.USER, "other", Node.of("corp", false, true));
        assertRefused("disabled", () -> signIn("Other"));
        server.addUser("twice", "uid: alias");
        assertRefused("not valid", () -> node.who("alias", passwordOf("twice")));
        for (String name : List.of("view*", "*", "viewer)(uid=*", "\\76iewer", "")) {
            assertRefused("not valid", () -> node.who(name, passwordOf("viewer")));
        }
    }

    @Test
    void emptyPasswordsTokensAndLocalUsersNeverReachTheDirectory() {
        node.put(Kinds.USER, "local", Node.local());
        assertRefused("not valid", () -> node.who("viewer", ""));
        assertRefused("not valid", () -> node.who("viewer", node.tokenFor("local")));
        assertRefused("not valid", () -> node.who("viewer", Node.ADMIN_TOKEN));
        assertRefused("not valid", () -> signIn("local"));
        assertRefused("not valid", () -> signIn("admin"));
        assertThat(server.binds()).isZero();
    }

    @Test
    void guessesAreThrottledEvenAgainstARememberedPassword() {
        signIn("viewer");
        for (String spelling : List.of("viewer", "Viewer", "VIEWER", " viewer", "viewer")) {
            assertRefused("not valid", () -> node.who(spelling, "guess"));
        }
        int binds = server.binds();
        assertRefused(ErrorCode.RATE_LIMITED, "Too many", () -> node.who("viewer", "guess"));
        assertRefused(ErrorCode.RATE_LIMITED, "Too many", () -> signIn("viewer"));
        assertThat(server.binds()).isEqualTo(binds);
        assertThat(signIn("other").name()).isEqualTo("other");
        node.pass(Attempts.WINDOW);
        assertThat(signIn("viewer").name()).isEqualTo("viewer");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noPasswordGoesToAServerThatIsNotVerified(boolean startTls) {
        Function<LdapServer, String> url = startTls ? LdapServer::plainUrl : LdapServer::ldapsUrl;
        provide(url.apply(server), startTls, null, null);
        assertRefused(ErrorCode.RIGHTS_UNCONFIRMED, "cannot be asked", () -> signIn("viewer"));
        try (LdapServer misnamed = new LdapServer(AUTHORITY.issue("elsewhere.invalid"))) {
            provide(url.apply(misnamed), startTls, CA, null);
            assertRefused(ErrorCode.RIGHTS_UNCONFIRMED, "cannot be asked", () -> signIn("viewer"));
            assertThat(server.binds() + misnamed.binds()).isZero();
        }
        provide(url.apply(server), startTls, CA, null);
        assertThat(signIn("viewer").name()).isEqualTo("viewer");
        assertThatThrownBy(() -> provide("ldap://ldap.invalid", false, null, null))
                .hasMessageContaining("in clear");
    }

    @Test
    void aSyncPagesThroughEveryoneAndWritesOnlyWhatDiffers() {
        IntStream.range(0, 1_200).forEach(i -> server.addUser("user-" + i));
        assertThat(sync()).isEqualTo(new DirectorySync.Outcome(1_202, 2, 0, 1_204, 0));
        assertThat(Users.require(node.current(), "viewer").groups()).containsExactly("sales", "staff");
        long revision = node.current().revision();
        signIn("viewer");
        assertThat(sync().written()).isZero();

        server.delete(viewer);
        server.failSearchesAfter(2);
        assertRefused(ErrorCode.RIGHTS_UNCONFIRMED, "admin limit exceeded", this::sync);
        assertThat(node.current().revision()).isEqualTo(revision);
        server.failSearchesAfter(Integer.MAX_VALUE);
        server.delete(sales);
        assertThat(sync()).isEqualTo(new DirectorySync.Outcome(1_201, 1, 0, 0, 2));
    }

    @Test
    void aSearchThatPointsElsewhereOrFindsNobodyChangesNothing() {
        sync();
        Catalog before = node.current();
        server.delete(viewer);
        String branch = "ou=branch," + LdapServer.PEOPLE;
        server.delete(other);
        assertRefused(ErrorCode.RIGHTS_UNCONFIRMED, "no users", this::sync);
        server.addUser("third");
        server.add(branch, "objectClass: referral", "ref: ldap://branch.invalid/" + branch);
        assertRefused(ErrorCode.RIGHTS_UNCONFIRMED, "referral", this::sync);
        assertThat(node.current()).isSameAs(before);
    }

    @Test
    void whoeverLeavesLosesEverythingAndTheNextHolderOfTheNameGetsNoneOfIt() {
        node.put(Kinds.USER, "viewer", Node.of("corp", false, false, "auditors"));
        Login held = node.identities.byPassword("viewer", passwordOf("viewer")).join();
        assertThat(held.principal(node.current()).groups()).containsExactly("auditors", "sales", "staff");
        String token = node.tokenFor("viewer");
        server.delete(viewer);
        sync();
        assertRefused("gone", () -> signIn("viewer"));
        assertThat(Users.find(node.current(), "viewer")).isEmpty();
        assertThat(node.current().find(Kinds.USER, "viewer").map(Entity::spec))
                .contains(Node.of("corp", false, false, "auditors"));

        server.addUser("viewer");
        sync();
        assertThat(Users.find(node.current(), "viewer")).isPresent();
        assertRefused("gone", () -> held.principal(node.current()));
        assertRefused("not valid", () -> node.who(token));
    }

    @Test
    void handMadeEntitiesAreLeftAlone() {
        node.put(Kinds.USER, "other", Node.local("own"));
        node.put(Kinds.GROUP, "Sales", new Group(List.of("own")));
        node.put(Kinds.GROUP, "own", new Group(List.of()));
        server.addUser("Admin");
        server.replace(server.addUser("odd"), "l", "a\0b");
        Catalog before = node.current();
        assertThat(sync()).isEqualTo(new DirectorySync.Outcome(1, 2, 3, 2, 0));
        assertThat(node.current().all(Kinds.USER)).containsAll(before.all(Kinds.USER));
        assertThat(node.current().all(Kinds.GROUP)).containsAll(before.all(Kinds.GROUP));
        assertThat(signIn("viewer").groups()).containsExactly("Sales", "staff");
        assertRefused("not valid", () -> node.who("OTHER", passwordOf("other")));
    }

    @Test
    void anOlderListingDoesNotUndoALogin() {
        sync();
        long readAfter = node.current().revision();
        People.Listing old = new People.Listing(
                List.of(new People.Person(viewer, "id", "viewer", Set.of("sales"), Map.of())),
                Set.of("sales", "staff"));
        server.replace(sales, "member", other);
        signIn("viewer");
        signIn("other");
        Entity<Provider> provider = node.current().find(Kinds.PROVIDER, "corp").orElseThrow();
        assertThat(Reconciliation.ofAll(node.current(), provider, old, readAfter))
                .isEqualTo(Change.NONE);
    }

    @Test
    void posixGroupsListNames() {
        server.add("cn=wheel," + LdapServer.GROUPS, "objectClass: posixGroup", "cn: wheel", "memberUid: viewer");
        provide(server.plainUrl(), false, null, "memberUid");
        assertThat(signIn("viewer").groups()).containsExactly("wheel");
        sync();
        assertThat(signIn("viewer").groups()).containsExactly("wheel");
    }

    @Test
    void deletingTheProviderEndsItsLogins() {
        Login held = node.identities.byPassword("viewer", passwordOf("viewer")).join();
        node.delete(Kinds.PROVIDER, "corp");
        assertRefused("changed or removed", () -> held.principal(node.current()));
        assertRefused("not valid", () -> signIn("viewer"));
    }

    private Principal signIn(String user) {
        return node.who(user, passwordOf(user));
    }

    private DirectorySync.Outcome sync() {
        return new DirectorySync(node).run("corp").join();
    }

    private void provide(String url, boolean startTls, String caFile, String memberAttribute) {
        Ldap ldap = new Ldap(
                url,
                startTls,
                caFile,
                LdapServer.READER,
                new SecretRef(server.readerSecret()),
                new Ldap.Search(LdapServer.PEOPLE, null, null),
                new Ldap.Search(LdapServer.GROUPS, null, null),
                memberAttribute,
                Map.of("region", "l"),
                false,
                null,
                null);
        node.put(Kinds.PROVIDER, "corp", new Provider(null, null, null, ldap));
    }
}
